//! Question files of every format, their content and keys, and what commands make of them.

mod accepting;
mod aiken;
mod comparison;
mod content;
mod exports;
mod feedback;
mod feedback_qti;
mod gift;
mod guards;
mod images;
mod moodle;
mod properties;
mod public_banks;
mod qti;
mod tables;
mod typed;
mod workbooks;

use thetabox::Progress;
use thetabox::pack::{Exam, Packed, pack};
use thetabox::tables::{FULL_CREDIT, ItemSheet, Part, PartKey, SheetItem, TypedKey};

fn parse(name: &str, text: impl AsRef<[u8]>) -> Result<Vec<SheetItem>, String> {
    ItemSheet::parse(name, text.as_ref()).map(|sheet| sheet.items).map_err(|error| error.to_string())
}

fn fixed_form(sheet: &ItemSheet) -> Result<Packed, String> {
    pack(None, Some(sheet), &Exam::default(), Progress::Hidden).map_err(|error| error.to_string())
}

/// What each answer earns, in percent, such as `Match: 2×frog [amphibian 100, mammal 0]; …`.
fn key(item: &SheetItem) -> String {
    let percent = |credit: i32| (100.0 * f64::from(credit) / f64::from(FULL_CREDIT)).round();
    let typed = |key: &TypedKey| match key {
        TypedKey::Number { low, high } => format!("{low}..{high}"),
        TypedKey::Text { accepted: text, match_case } | TypedKey::Pattern { pattern: text, match_case } => {
            format!("\"{}\"{}", text.replace('\n', "|"), if *match_case { "!" } else { "" })
        }
    };
    let part = |part: &Part| {
        let (most, answers): (u8, Vec<_>) = match &part.key {
            PartKey::Typed(keys) => (1, keys.iter().map(|(key, credit)| (typed(key), *credit)).collect()),
            PartKey::Options(it) => {
                (it.most, it.options.iter().map(ToString::to_string).zip(it.credits.clone()).collect())
            }
        };
        let earning = answers
            .iter()
            .filter(|it| it.1 != 0)
            .map(|(text, credit)| format!("{text} {}", percent(*credit)));
        let weight = if part.weight == 1 { String::new() } else { format!("{}×", part.weight) };
        let most = if most == 1 { String::new() } else { format!(" up to {most}") };
        format!("{weight}{}[{}]{most}", part.prompt, earning.collect::<Vec<_>>().join(", "))
    };
    match (&item.composite, &item.typed, item.key) {
        (Some(key), ..) => {
            let parts: Vec<_> = key.parts.iter().map(part).collect();
            let strict = if key.is_all_or_nothing { " whole" } else { "" };
            format!("{:?}{strict}: {}", key.arrangement, parts.join("; "))
        }
        (_, Some(key), _) => typed(key),
        (.., Some(position)) => item.options[usize::from(position)].to_string(),
        _ => "written".into(),
    }
}

/// The start of a PNG file, which is all that is checked.
fn png(side: u32) -> Vec<u8> {
    [&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"[..], &side.to_be_bytes(), &side.to_be_bytes(), &[8, 0, 0, 0, 0]]
        .concat()
}

/// `png(8)` in base 64.
const PNG: &str = "iVBORw0KGgoAAAANSUhEUgAAAAgAAAAICAAAAAA=";

/// The questions of a file, if all of them can be shown.
fn shown(name: &str, contents: impl AsRef<[u8]>) -> Result<Vec<SheetItem>, String> {
    let scratch = crate::support::Scratch::new();
    let survey = ItemSheet::survey(&scratch.write(name, contents).path(name), Progress::Hidden);
    survey.and_then(|survey| survey.whole()).map(|sheet| sheet.items).map_err(|error| error.to_string())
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
