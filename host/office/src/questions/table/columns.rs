//! The columns of a table of questions.

use thetabox_core::format::MAX_OPTIONS;
use thetabox_files::Result;
use thetabox_files::tables::{TableRow, UnusedColumns};
use thetabox_files::text::{self, fold, quoted};
use thetabox_stats::responses::option_letter;

use super::kind::Kind;
use crate::questions::Occasion;

pub const NAME: &[&str] =
    &["item", "item id", "item name", "id", "問題番号", "question number", "question no", "no"];
pub const QUESTION: &[&str] = &["question", "question text", "stem", "問題文"];
pub const KEY: &[&str] = &["key", "answer key", "correct answer", "answer", "correct", "正解", "正答"];

/// The headings of the feedback on a whole answer. An export writes the first of each.
pub const OF_THE_WHOLE: [(Occasion, &[&str]); 4] = [
    (Occasion::Always, &["feedback", "general feedback", "explanation", "解説"]),
    (Occasion::Right, &["feedback_right", "feedback correct", "correct feedback"]),
    (Occasion::PartlyRight, &["feedback_partly", "feedback partial", "partially correct feedback"]),
    (Occasion::Wrong, &["feedback_wrong", "feedback incorrect", "incorrect feedback"]),
];
/// The most columns of feedback on single answers.
pub const MOST_ANSWERS: usize = 200;

/// Each column of feedback, with its occasion in a row of options.
fn feedback_columns(unused: &UnusedColumns<'_>) -> Vec<(Occasion, usize)> {
    let of_option = |position: usize| {
        let letter = (position < 26).then(|| option_letter(position as u8).to_owned());
        let mut labels = letter.into_iter().chain([(position + 1).to_string()]);
        let column =
            labels.find_map(|it| unused.take(&[&format!("feedback{it}"), &format!("option{it}feedback")]));
        Some((Occasion::Chosen(position), column?))
    };
    let of_whole =
        OF_THE_WHOLE.into_iter().filter_map(|(occasion, names)| Some((occasion, unused.take(names)?)));
    (0..MOST_ANSWERS).filter_map(of_option).chain(of_whole).collect()
}

/// A cell that holds something, with its column.
pub(super) fn cell<'t>(row: TableRow<'t>, column: Option<usize>) -> Option<(usize, &'t str)> {
    column.map(|column| (column, row.text(column))).filter(|(_, text)| !text.is_empty())
}

pub(super) struct Columns {
    pub name: usize,
    pub question: Option<usize>,
    pub options: Vec<usize>,
    pub key: Option<usize>,
    pub kind: Option<usize>,
    pub tolerance: Option<usize>,
    pub match_case: Option<usize>,
    pub limit: Option<usize>,
    pub marks: Option<usize>,
    pub image: Option<usize>,
    pub image_alt: Option<usize>,
    pub audio: Option<usize>,
    pub plays: Option<usize>,
    pub passage: Option<usize>,
    pub format: Option<usize>,
    pub partial: Option<usize>,
    pub weights: Option<usize>,
    pub topic: Option<usize>,
    pub enemies: Option<usize>,
    pub pretest: Option<usize>,
    pub feedback: Vec<(Occasion, usize)>,
}

impl Columns {
    /// Takes the columns that it knows out of `unused`.
    pub fn find(unused: &UnusedColumns<'_>) -> Result<Self> {
        let table = unused.table;
        let any = |names: &[&str]| unused.take(names);
        let question = any(QUESTION);
        let option = |position: u8| {
            let letter = (position < 26).then(|| option_letter(position).to_owned());
            let labels = Vec::from_iter(letter.into_iter().chain([(position + 1).to_string()]));
            let mut prefixes = ["option", "choice", "選択肢"].into_iter();
            prefixes.find_map(|prefix| labels.iter().find_map(|label| any(&[&format!("{prefix}{label}")])))
        };
        let mut options: Vec<_> = (0..2 * MAX_OPTIONS as u8).map_while(option).collect();
        if options.is_empty() && question.is_some() {
            options = (0..MAX_OPTIONS as u8).map_while(|position| any(&[option_letter(position)])).collect();
        }
        // An office may have a `type` of its own, such as `recall`.
        let names_kinds = |&column: &usize| {
            table.rows().any(|row| {
                Kind::named(row.text(column)).is_some_and(|kind| {
                    !kind.is_typed() || options.first().is_none_or(|&first| row.text(first).is_empty())
                })
            })
        };
        let names_markup = |&column: &usize| {
            table.rows().any(|row| matches!(&*fold(row.text(column)), "plain" | "markdown" | "html"))
        };
        let mut kinds =
            ["answer type", "question type", "type", "形式"].into_iter().filter_map(|it| table.column(it));
        Ok(Self {
            name: any(NAME).map_or_else(|| table.require("item"), Ok)?,
            question,
            key: any(KEY),
            kind: kinds.find(names_kinds).map(|column| unused.take_at(column)),
            options,
            tolerance: any(&["tolerance", "許容誤差"]),
            match_case: any(&["match case", "case sensitive"]),
            limit: any(&["limit", "max length", "max characters", "字数", "字数制限"]),
            marks: any(&["marks", "max marks", "points", "max points", "max score", "weight", "配点"]),
            image: any(&["image", "image file", "picture", "figure", "画像"]),
            image_alt: any(&["image alt", "alt", "alt text", "image description", "代替テキスト"]),
            audio: any(&["audio", "audio file", "sound", "音声"]),
            plays: any(&["plays", "max plays", "再生回数"]),
            passage: any(&["passage", "本文"]),
            format: table.column("format").filter(names_markup).map(|column| unused.take_at(column)),
            partial: any(&["partial", "partial credit", "部分点"]),
            weights: any(&["weights"]),
            topic: any(&["topic", "分野"]),
            enemies: any(&["enemies", "enemy"]),
            pretest: any(&["pretest"]),
            feedback: feedback_columns(unused),
        })
    }

    /// Each single column under its usual heading.
    #[rustfmt::skip]
    pub fn by_heading(&self) -> [(&'static str, Option<usize>); 19] {
        [
            ("question", self.question), ("key", self.key), ("tolerance", self.tolerance),
            ("match_case", self.match_case), ("limit", self.limit), ("image", self.image),
            ("image_alt", self.image_alt), ("passage", self.passage), ("topic", self.topic),
            ("enemies", self.enemies), ("pretest", self.pretest), ("item", Some(self.name)), ("type", self.kind),
            ("marks", self.marks), ("audio", self.audio), ("plays", self.plays), ("format", self.format),
            ("partial", self.partial), ("weights", self.weights),
        ]
    }

    /// The headings that the table lacks, of those that a slip could have hidden.
    pub fn missing(&self) -> impl Iterator<Item = &'static str> {
        let known = self.by_heading().into_iter().take_while(|&(heading, _)| heading != "item");
        known.filter(|(_, column)| column.is_none()).map(|(name, _)| name)
    }

    pub fn kind_named(&self, row: TableRow<'_>) -> Option<Kind> {
        Kind::named(cell(row, self.kind)?.1)
    }

    pub fn enemies<'t>(
        &self,
        row: TableRow<'_>,
        find: impl Fn(&str) -> Option<&'t str>,
    ) -> Result<Vec<String>> {
        let Some((column, list)) = cell(row, self.enemies) else { return Ok(Vec::new()) };
        let pieces = list.split([',', ';', '|', '、', '\n']).map(str::trim);
        // A space separates names, unless it is part of one.
        let names = pieces.flat_map(|piece| {
            find(piece).map_or_else(|| piece.split_whitespace().collect(), |_| vec![piece])
        });
        let enemy = |name| {
            find(name)
                .map(str::to_owned)
                .ok_or_else(|| row.error(column, format!("there is no item {}", quoted(name))))
        };
        names.filter(|name| !text::is_absent(&fold(name))).map(enemy).collect()
    }
}

pub(super) fn yes_or_no(row: TableRow<'_>, column: Option<usize>) -> Result<bool> {
    let Some((column, mark)) = cell(row, column) else { return Ok(false) };
    match (&*fold(mark), text::number(mark)) {
        ("yes" | "y" | "true" | "x" | "○" | "✓", _) | (_, Some(1.0)) => Ok(true),
        ("no" | "n" | "false" | "×", _) | (_, Some(0.0)) => Ok(false),
        (folded, _) if text::is_absent(folded) => Ok(false),
        _ => Err(row.error(column, format!("{} is neither yes nor no", quoted(mark)))),
    }
}
