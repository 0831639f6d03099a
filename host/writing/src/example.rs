//! The bundled example: model-written answers, essays and prose, with model-labelled marks.

use std::path::Path;

use thetabox_files::Result;
use thetabox_files::disk::write_files;
use thetabox_files::outputs::{Output, PageKind, check_outputs};

use crate::model_file::{ESSAY_OUTPUT, TYPO_OUTPUT};

/// What the demo makes of the example.
const OUTPUTS: [(&str, Output<'_>); 7] = [
    ("audit.html", Output::Page(PageKind::Report)),
    ("essays-en.model", ESSAY_OUTPUT),
    ("essays-ja.model", ESSAY_OUTPUT),
    ("feedback-en.html", Output::Page(PageKind::Feedback)),
    ("feedback-ja.html", Output::Page(PageKind::Feedback)),
    ("demo.typos", TYPO_OUTPUT),
    ("typos.html", Output::Page(PageKind::Feedback)),
];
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
/// If the folder has other files of those names or of the demo's outputs, it refuses and writes nothing.
pub fn write(folder: &Path) -> Result<()> {
    for (name, output) in OUTPUTS.into_iter().filter(|_| folder.is_dir()) {
        check_outputs(&[(Some(&folder.join(name)), output)], [] as [&Path; 0])?;
    }
    // Excel needs the byte-order mark to see that a table is UTF-8.
    let marked = |name: &str, text: &str| {
        [if name.ends_with(".csv") { "\u{feff}" } else { "" }, text.trim_start_matches('\u{feff}')].concat()
    };
    write_files(folder, &FILES.map(|(name, text)| (name, marked(name, text))))
}
