//! The bundled example: model-written answers, essays and prose, with model-labelled marks.

use std::path::Path;

use thetabox::Result;
use thetabox::example::write_files;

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
pub fn write(folder: &Path) -> Result<()> {
    // Excel needs the byte-order mark to see that a table is UTF-8.
    let marked = |name: &str, text: &str| {
        [if name.ends_with(".csv") { "\u{feff}" } else { "" }, text.trim_start_matches('\u{feff}')].concat()
    };
    write_files(folder, &FILES.map(|(name, text)| (name, marked(name, text))))
}
