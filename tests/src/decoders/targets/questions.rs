//! Questions that are read can be packed, and their own keys earn the mark.

use thetabox::Progress;
use thetabox::pack::{Exam, pack};
use thetabox::tables::{ItemSheet, TypedKey};
use thetabox_core::MAX_TYPED;

pub fn gift_samples() -> Vec<Vec<u8>> {
    let samples = [
        "// [tag:pretest]\n$CATEGORY: $course$/top/a//b\n\n::t:: x {~%-50%a#no =b ~[plain]c\\=d ####so} y\n\n山は{FALSE#a#b}",
        "a{#=%100%-1.5e3:0.25# =%100%-1600..-1499,5 =%0%7 ~#no}\n\nb{#200:5%}\n\nc{=%100%東京# =2\\*2 =%0%*}",
        "[html]<p style\\='underline'>H<sub>2</sub>&amp;<sup>x</sup><br><b>bold</b></p><ol type\\=i start\\=2><li>a</ol>\
         <pre> <ruby>山<rp>(</rp><rt>やま</rt></ruby></pre><img src\\=\"@@PLUGINFILE@@/a%20b.png\" alt\\=c>{T}",
        "[markdown]![a](b.png \"c\") <u>d</u>{=[html]<i>e</i> ~f}",
        "a{T}\n\n// [tag:short] [tag:limit=40] [tag:marks=3]\n::w:: Why?{####so}\n\nDiscuss.{}",
    ];
    samples.map(Vec::from).into()
}

pub fn aiken_samples() -> Vec<Vec<u8>> {
    let text = "Which,\nof these?\nA. one\nB) none of these\nANSWER: B\n\n日本の山は？\r\nＡ．富士山\r\nＢ．北岳\r\nanswer：ａ\r\n";
    vec![text.into(), format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()]
}

pub fn run_gift(input: &[u8]) -> bool {
    run("quiz.gift", input)
}

pub fn run_aiken(input: &[u8]) -> bool {
    run("quiz.aiken", input)
}

fn run(name: &str, input: &[u8]) -> bool {
    // Under this name the contents decide the format, which may then be a table.
    input.len().is_multiple_of(8).then(|| ItemSheet::parse("quiz.txt", input).ok());
    // A workbook holds a table whatever its name, and a table need not have questions to pack.
    let sheet = ItemSheet::parse(name, input).ok().filter(|_| !input.starts_with(b"PK"));
    let Some(mut sheet) = sheet else { return false };
    for item in &mut sheet.items {
        // No file that the input names is opened.
        (item.image, item.pretest) = (None, false);
        if item.question.is_empty() {
            item.question = "?".into();
        }
        let Some(key) = &item.typed else { continue };
        let answers = match key {
            TypedKey::Number { low, high } => vec![&low[..], high],
            TypedKey::Text { accepted, .. } => accepted.lines().collect(),
            TypedKey::Pattern { .. } => unreachable!("only a part has a pattern"),
        };
        for answer in answers {
            assert!(answer.len() <= MAX_TYPED && key.accepts(answer) == Ok(true), "{key:?}");
        }
    }
    sheet.items.truncate(20);
    pack(None, Some(&sheet), &Exam::default(), Progress::Hidden).unwrap();
    true
}
