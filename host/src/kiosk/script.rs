//! The page's script. A `file://` page cannot import modules, so they are joined into one.

macro_rules! modules {
    ($($name:literal),*) => { [$(include_str!(concat!("../../assets/kiosk/scripts/", $name, ".js"))),*] };
}

/// Each module comes after those whose values it uses while it loads.
const MODULES: &[&str] = &modules![
    "words-en",
    "words-ja",
    "display",
    "dom",
    "browser",
    "guard",
    "keys",
    "fit",
    "engine",
    "storage",
    "files",
    "app",
    "forms",
    "people",
    "bar",
    "updates",
    "entrance",
    "picture",
    "question",
    "writing",
    "examinee",
    "corrections",
    "results",
    "desk",
    "main"
];

/// The modules without their imports, each of which is one line.
pub(super) fn joined() -> String {
    let lines = MODULES.iter().flat_map(|module| module.lines());
    lines.filter(|line| !line.starts_with("import ")).flat_map(|line| [line, "\n"]).collect()
}
