//! The bundled example: model-written answers, essays and prose, with model-labelled marks.

use std::fs;
use std::path::Path;

use thetabox::{Error, Result, write_file};

const FILES: [(&str, &str); 7] = [
    ("answers.csv", include_str!("../assets/demo/answers.csv")),
    ("questions.csv", include_str!("../assets/demo/questions.csv")),
    ("essays-en.csv", include_str!("../assets/demo/essays-en.csv")),
    ("essays-ja.csv", include_str!("../assets/demo/essays-ja.csv")),
    ("corpus-ja.txt", include_str!("../assets/demo/corpus-ja.txt")),
    ("typos-ja.txt", include_str!("../assets/demo/typos-ja.txt")),
    ("README.txt", include_str!("../assets/demo/README.txt")),
];

/// Writes the example's tables and texts, and a `README.txt` that labels them, creating `folder`.
///
/// If the folder has other files of those names, it refuses and writes nothing.
///
/// ```
/// let folder = tempfile::tempdir().unwrap();
/// thetabox_writing::example::write(folder.path())?;
/// assert!(folder.path().join("answers.csv").exists());
/// # Ok::<(), thetabox::Error>(())
/// ```
pub fn write(folder: &Path) -> Result<()> {
    // Excel needs the byte-order mark to see that a table is UTF-8.
    let marked = |name: &str, text: &str| {
        [if name.ends_with(".csv") { "\u{feff}" } else { "" }, text.trim_start_matches('\u{feff}')].concat()
    };
    let files = FILES.map(|(name, text)| (folder.join(name), marked(name, text).into_bytes()));
    for (path, ours) in &files {
        if path.exists() && fs::read(path).ok().as_ref() != Some(ours) {
            let message = "this is not the example's own file, and it would be lost; choose another folder";
            return Err(Error::file(path, message));
        }
    }
    fs::create_dir_all(folder).map_err(|cause| Error::io(folder, cause))?;
    files.iter().try_for_each(|(path, contents)| write_file(path, contents))
}
