//! Questions that are read can be packed, and their own keys earn the mark.

use std::path::Path;

use thetabox::Progress;
use thetabox::pack::{Exam, pack};
use thetabox::tables::{Composite, FULL_CREDIT, ItemSheet, Part, PartKey, SheetItem, TypedKey};
use thetabox_core::{Bank, MAX_TYPED, Reply};

pub fn gift_samples() -> Vec<Vec<u8>> {
    let samples = [
        "// [tag:pretest]\n$CATEGORY: $course$/top/a//b\n\n::t:: x {~%-50%a#no =b ~[plain]c\\=d ####so} y\n\n山は{FALSE#a#b}",
        "a{#=%100%-1.5e3:0.25# =%100%-1600..-1499,5 =%0%7 ~#no}\n\nb{#200:5%}\n\nc{=%100%東京# =2\\*2 =%0%*}",
        "[html]<p style\\='underline'>H<sub>2</sub>&amp;<sup>x</sup><br><b>bold</b></p><ol type\\=i start\\=2><li>a</ol>\
         <pre> <ruby>山<rp>(</rp><rt>やま</rt></ruby></pre><img src\\=\"@@PLUGINFILE@@/a%20b.png\" alt\\=c>{T}\n\ng{T}",
        "[markdown]![a](b.png \"c\") <u>d</u>{=[html]<i>e</i> ~f}\n\ng{T}",
        "A passage.\n\nPair.{=a -> x =b -> y = -> z}\n\n{~%50%a ~%50%b ~%-100%c}?\n\nSo {~=a~b} and {=c* =%50%d} or {#1}.",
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

pub fn table_samples() -> Vec<Vec<u8>> {
    let rows = [
        "a\tmultiple\tWhich?\tx\ty\tz [fixed]\t%70%A %30%B %-100%C\t2.5\nb\torder\tSort.\tx\ty\tz\tC A B",
        "a\tmatch\tPair.\t$1$ -> x\t2 -> y\t-> z\nb\tgaps\tSo ___ or ___.\t\t\t\t1..2; x|y\n\
         c\tgaps\t{=a ~%50%b ~c} {#1:2} {2:SA:=x*}",
        "a\t\t$$\\sum_{k=1}^n \\frac{\\sqrt[3]{k}}{2} \\left(\\begin{matrix}a&b\\\\c&d\\end{matrix}\\right)$$ \\$5\t\
         \\(x^{-1}\\text{ m}\\)\t$\\overline{AB} \\le 90^\\circ$\t\tA",
        "p\tpassage\t<ol type=a start=2><li>x<sub>2</sub></ol><table><tr><td rowspan=2><u>y</u></table>\n\
         a\t\t<math><mfrac><mi>a</mi><msqrt><mn>2</mn></msqrt></mfrac></math><pre> z</pre>\t\
         <ruby>山<rt>やま</rt></ruby>\t<span style='font-weight:bold'>&lt;</span>\t\tB\t\thtml\tp",
        "a\t\t\"# So\n\n- *a* `b`\n  1. **c** $d_1$\n\n| e | f |\n|---|--:|\n| 1 | 2 |\n\n> g\n\n```\nh\n```\"\t\
         ![a dot](data:image/gif;base64,R0lGODlhAQABAAAAACwAAAAAAQABAAA7)\t~~y~~\t\tA\t\tmarkdown",
    ];
    let header = "item\ttype\tquestion\ta\tb\tc\tkey\tmarks\tformat\tpassage";
    rows.map(|rows| format!("{header}\n{rows}\n").into()).into()
}

pub fn run_table(input: &[u8]) -> bool {
    run("quiz.tsv", input)
}

/// Returns whether any question was fit to ask.
pub fn run(name: &str, input: &[u8]) -> bool {
    // No file that the input names is opened, since this folder does not exist.
    let parse = |name: &str| ItemSheet::parse(Path::new("no such folder").join(name), input).ok();
    // Under this name the contents decide the format.
    input.len().is_multiple_of(8).then(|| parse("quiz.txt"));
    let Some(mut sheet) = parse(name) else { return false };
    sheet.items.truncate(20);
    for item in &mut sheet.items {
        (item.image, item.pretest, item.enemies) = (None, false, Vec::new());
        if item.question.is_empty() {
            item.question = "?".into();
        }
    }
    // A table need not have keys, or options to go with them.
    let has_key = |item: &SheetItem| {
        let is_chosen = item.key.is_some() && item.options.len() > 1;
        is_chosen || item.typed.is_some() || item.composite.is_some() || item.written.is_some()
    };
    sheet.items.retain(|item| item.fault().is_none() && has_key(item));
    if sheet.items.is_empty() {
        return false;
    }
    let packed = match pack(None, Some(&sheet), &Exam::default(), Progress::Hidden) {
        Err(error) if error.to_string().contains("different marks") => return false,
        packed => packed.unwrap(),
    };
    let bank = Bank::open(&packed.bytes).unwrap();
    for item in bank.items() {
        let row = sheet.items.iter().find(|row| Some(&*row.name) == bank.name(item)).unwrap();
        for answer in row.typed.iter().flat_map(accepted) {
            assert!(
                answer.len() <= MAX_TYPED && row.typed.as_ref().unwrap().accepts(answer) == Ok(true),
                "{row:?}"
            );
        }
        if let Some(reply) = row.composite.as_ref().and_then(best_reply) {
            let score = bank.question(item).unwrap().score_stored(Reply::Parts(&reply)).unwrap();
            assert_eq!(bank.marks(item, score), bank.full_marks(item), "{row:?}");
        }
    }
    true
}

fn accepted(key: &TypedKey) -> Vec<&str> {
    match key {
        TypedKey::Number { low, high } => vec![low, high],
        TypedKey::Text { accepted, .. } => accepted.lines().collect(),
        TypedKey::Pattern { .. } => Vec::new(),
    }
}

/// None if a typed part does not start with a plain key that earns all of its credit.
fn best_reply(key: &Composite) -> Option<String> {
    let line = |part: &Part| match &part.key {
        PartKey::Options(options) => {
            Some(options.right().iter().map(|&at| char::from(b'A' + at as u8)).collect())
        }
        PartKey::Typed(keys) => accepted(&keys.first().filter(|(_, credit)| *credit == FULL_CREDIT)?.0)
            .first()
            .map(|&it| it.into()),
    };
    Some(key.parts.iter().map(line).collect::<Option<Vec<String>>>()?.join("\n"))
}
