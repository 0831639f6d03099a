//! Question files: GIFT, Aiken, typed keys and images, and what commands make of them.

mod accepting;
mod aiken;
mod comparison;
mod gift;
mod images;
mod properties;
mod typed;
mod workbooks;

use thetabox::Progress;
use thetabox::pack::{Exam, Packed, pack};
use thetabox::tables::{ItemSheet, SheetItem, TypedKey};

fn parse(name: &str, text: impl AsRef<[u8]>) -> Result<Vec<SheetItem>, String> {
    ItemSheet::parse(name, text.as_ref()).map(|sheet| sheet.items).map_err(|error| error.to_string())
}

fn fixed_form(sheet: &ItemSheet) -> Result<Packed, String> {
    pack(None, Some(sheet), &Exam::default(), Progress::Hidden).map_err(|error| error.to_string())
}

fn number(low: &str, high: &str) -> Option<TypedKey> {
    Some(TypedKey::Number { low: low.into(), high: high.into() })
}

fn text(accepted: &str) -> Option<TypedKey> {
    Some(TypedKey::Text { accepted: accepted.into(), match_case: false })
}

/// A text as other programs save it.
fn resaved(text: &str) -> Vec<Vec<u8>> {
    let windows = text.replace('\n', "\r\n");
    let (shift_jis, _, is_lossy) = encoding_rs::SHIFT_JIS.encode(&windows);
    assert!(!is_lossy);
    vec![
        format!("\u{feff}{windows}").into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', " \t\n").into(),
        text.trim_end().into(),
        format!("\u{feff}{windows}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        shift_jis.into_owned(),
    ]
}
