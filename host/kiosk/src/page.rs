//! The parts of the tablet's page, for a host to put together.

/// The page, as a MiniJinja template.
pub const TEMPLATE: &str = include_str!("../page/page.html");

/// Every style sheet.
pub const STYLE: &str = concat!(
    include_str!("../page/base.css"),
    include_str!("../page/controls.css"),
    include_str!("../page/screens.css"),
    include_str!("../page/question.css"),
    include_str!("../page/passage.css"),
    include_str!("../page/navigation.css"),
    include_str!("../page/parts.css"),
    include_str!("../page/content.css"),
);

/// The part of that which lays out a question's content.
pub const CONTENT_STYLE: &str = include_str!("../page/content.css");

/// The rule that gives a page its font for formulas, since a tablet may have none.
pub fn maths_font() -> String {
    let font = data_encoding::BASE64.encode(include_bytes!("../page/font/maths.woff2"));
    format!("@font-face {{ font-family: thetabox-maths; src: url(data:font/woff2;base64,{font}); }}")
}

/// The rest of this crate, as `host/kiosk/build` compiled it.
pub const MODULE: &[u8] = include_bytes!("../page/kiosk.wasm");

/// The service worker that keeps a web app offline.
pub const WORKER: &str = include_str!("../page/web-app/worker.js");

/// A web app's icon, as a PNG of 512 × 512.
pub const ICON: &[u8] = include_bytes!("../page/web-app/icon.png");

/// The module that gets pictures from a camera.
pub const CAMERA: &str = include_str!("../page/scripts/camera.js");

macro_rules! scripts {
    ($($name:literal),*) => { [$(include_str!(concat!("../page/scripts/", $name, ".js"))),*] };
}

/// Each module comes after those whose values it uses while it loads.
const SCRIPTS: &[&str] = &scripts![
    "bidi",
    "display",
    "dom",
    "browser",
    "guard",
    "keys",
    "formula",
    "fit",
    "engine",
    "storage",
    "files",
    "hub",
    "app",
    "forms",
    "people",
    "pin",
    "bar",
    "updates",
    "entrance",
    "media",
    "picture",
    "sound",
    "content",
    "options",
    "order",
    "parts",
    "passage",
    "feedback",
    "question",
    "navigation",
    "asking",
    "writing",
    "examinee",
    "link",
    "joining",
    "camera",
    "qr",
    "moving",
    "corrections",
    "results",
    "desk",
    "main"
];

/// The page's modules as one script, since a `file://` page cannot import them. Each import is one line.
pub fn script() -> String {
    let lines = SCRIPTS.iter().flat_map(|module| module.lines());
    lines.filter(|line| !line.starts_with("import ")).flat_map(|line| [line, "\n"]).collect()
}
