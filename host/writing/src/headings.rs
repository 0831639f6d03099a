//! The headings that every tool knows in a table of written answers. The first of each list is the one that the manual uses.

use thetabox::tables::Table;
use thetabox::{Error, Result};

#[rustfmt::skip]
pub const ID: &[&str] = &[
    "id", "essay_id", "student_id", "candidate_id", "受験番号", "学籍番号", "生徒番号", "student", "candidate", "出席番号",
];
pub const TEXT: &[&str] =
    &["text", "answer", "essay", "full_text", "response", "本文", "作文", "解答", "回答", "答案"];
pub const PROMPT: &[&str] = &["prompt", "topic", "お題", "課題", "問題文"];
pub const QUESTION: &[&str] = &["question", "question_id", "問題番号", "設問", "問題"];
pub const MARK: &[&str] = &["mark", "marks", "score", "得点", "点数", "採点"];

/// The column with the earliest of `names`.
pub fn find(table: &Table, names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| table.column(name))
}

pub fn require(table: &Table, names: &[&str]) -> Result<usize> {
    find(table, names).map_or_else(|| table.require(names[0]), Ok)
}

pub fn require_rows(table: &Table) -> Result<()> {
    match table.rows().len() {
        0 => Err(Error::file(table.path(), "there are no rows below its header")),
        _ => Ok(()),
    }
}
