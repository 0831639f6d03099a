//! Marked answers, and the tables that they come in.

use std::path::Path;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use thetabox_files::tables::{Table, TableRow};
use thetabox_files::text::{fold, listed, quoted};
use thetabox_files::{Error, Progress, Result};

use crate::headings::{MARK, PROMPT, QUESTION, TEXT, find, read_table, require, require_id, require_rows};

/// What one examinee wrote for one question.
#[derive(Debug, Clone, PartialEq)]
pub struct Answer {
    /// The examinee. Ids that recur across questions give evidence of ability.
    pub id: String,
    /// The answer, which may be blank.
    pub text: String,
    /// The credit given, on any scale; `None` if it is not marked yet.
    pub mark: Option<f32>,
}

/// A question with all its answers.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Question {
    /// What the tables call it.
    pub name: String,
    /// Its wording, which only the page shows.
    pub prompt: String,
    /// Answers that deserve full marks.
    pub model_answers: Vec<String>,
    /// The examinees' answers.
    pub answers: Vec<Answer>,
}

/// The answers to audit.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Answers {
    /// The questions, in the order of the table.
    pub questions: Vec<Question>,
}

impl Answers {
    /// Reads a file, or standard input for `-`, as [`from_table`](Self::from_table) does. `sheet` chooses among
    /// those of a workbook.
    pub fn read(path: &Path, sheet: Option<&str>, progress: Progress<'_>) -> Result<Self> {
        Self::from_table(&read_table(path, sheet, &["answer", "mark"], progress)?)
    }

    /// Takes the columns `id`, `question`, `answer` and `mark`, and `prompt` and `model_answers` if they are there.
    pub fn from_table(table: &Table) -> Result<Self> {
        let (id, name) = (require_id(table)?, require(table, QUESTION)?);
        // Beside `answer`, a column `text` is the question's wording.
        let text = table.require("answer").or_else(|missing| find(table, TEXT).ok_or(missing))?;
        let (mark, prompt, models) = (require(table, MARK)?, find(table, PROMPT), model_column(table));
        require_rows(table)?;
        let mut questions = IndexMap::<_, (Question, Notation), foldhash::fast::RandomState>::default();
        for row in table.rows() {
            if let Some(column) = [id, name].into_iter().find(|&column| row.text(column).is_empty()) {
                return Err(row.error(column, "this cell is empty; every answer needs an id and a question"));
            }
            let (question, notation) = questions.entry(row.text(name)).or_default();
            question.describe(row, prompt, models);
            let mark = notation.read(row, mark)?;
            question.answers.push(Answer { id: row.text(id).into(), text: row.text(text).into(), mark });
        }
        let named = |(name, (question, _)): (&str, (Question, _))| Question { name: name.into(), ..question };
        let answers = Self { questions: questions.into_iter().map(named).collect() };
        if answers.marks().next().is_none() {
            return Err(Error::file(table.path(), "no answer has a mark yet; fill in the column mark first"));
        }
        Ok(answers)
    }

    /// Adds wording and model answers from a table with `question`, `text` and `model_answers`, in which `|`
    /// separates one model answer from the next.
    pub fn describe(&mut self, table: &Table) -> Result<()> {
        let name = require(table, QUESTION)?;
        let (prompt, models) = (table.column("text").or_else(|| find(table, PROMPT)), model_column(table));
        if prompt.is_none() && models.is_none() {
            table.require("model_answers")?;
        }
        let positions: HashMap<_, _> =
            self.questions.iter().map(|known| known.name.clone()).zip(0..).collect();
        let mut rows = table.rows().filter_map(|row| Some((row, *positions.get(row.text(name))?))).peekable();
        if rows.peek().is_none() {
            let names = listed(self.questions.iter().map(|question| &question.name));
            return Err(Error::file(table.path(), format!("it has none of the answers' questions: {names}")));
        }
        rows.for_each(|(row, position): (_, usize)| self.questions[position].describe(row, prompt, models));
        Ok(())
    }

    /// The ids that have two answers to one question. A row that was pasted twice would support its own mark.
    pub fn repeated_ids(&self) -> Vec<&str> {
        let ids = self.questions.iter().enumerate().flat_map(|(position, question)| {
            question.answers.iter().map(move |answer| (position, answer.id.as_str()))
        });
        let (mut seen, mut told) = (HashSet::default(), HashSet::default());
        ids.filter(|&pair| !seen.insert(pair) && told.insert(pair.1)).map(|pair| pair.1).collect()
    }

    pub(super) fn marks(&self) -> impl Iterator<Item = f32> {
        self.questions.iter().flat_map(|question| &question.answers).filter_map(|answer| answer.mark)
    }
}

impl Question {
    fn describe(&mut self, row: TableRow<'_>, prompt: Option<usize>, models: Option<usize>) {
        let cell = |column: Option<usize>| column.map_or("", |column| row.text(column));
        if self.prompt.is_empty() {
            cell(prompt).clone_into(&mut self.prompt);
        }
        for model in cell(models).split(['|', '｜']).map(str::trim).filter(|model| !model.is_empty()) {
            if !self.model_answers.iter().any(|known| known == model) {
                self.model_answers.push(model.into());
            }
        }
    }
}

fn model_column(table: &Table) -> Option<usize> {
    find(table, &["model_answers", "model_answer", "模範解答"])
}

/// How one question's marks have been written so far.
#[derive(Default)]
struct Notation {
    has_signs: bool,
    has_points: bool,
}

impl Notation {
    fn read(&mut self, row: TableRow<'_>, column: usize) -> Result<Option<f32>> {
        let cell = row.text(column);
        let refusal = |problem: &str| row.error(column, format!("{} {problem}", quoted(cell)));
        let word = fold(cell);
        let sign = match word.trim_end_matches(['\u{fe0e}', '\u{fe0f}']) {
            "true" | "wahr" | "vrai" | "verdadero" | "right" | "correct" | "yes" => Some(1.0),
            "○" | "◯" | "〇" | "⭕" | "✓" | "✔" | "正" | "正解" => Some(1.0),
            "△" | "partial" => Some(0.5),
            "false" | "falsch" | "faux" | "falso" | "wrong" | "incorrect" | "no" => Some(0.0),
            "×" | "✕" | "✖" | "✗" | "❌" | "誤" | "不正解" => Some(0.0),
            _ => None,
        };
        let points = || word.strip_suffix('点')?.trim().parse().ok();
        let mark = match sign.or_else(points) {
            Some(mark) => Some(mark),
            None => row.number(column).map_err(|_| {
                refusal("is not a mark; write a number, TRUE or FALSE, or ○, △ or ×, or leave it empty")
            })?,
        };
        let Some(mark) = mark.filter(|&mark| mark != -1.0) else { return Ok(None) };
        if !(0.0..1e6).contains(&mark) {
            return Err(refusal(
                "is not a mark; marks run from 0 up, and an unmarked answer's cell is empty",
            ));
        }
        self.has_signs |= sign.is_some_and(|mark| mark > 0.0);
        self.has_points |= mark > 1.0;
        if self.has_signs && self.has_points {
            return Err(refusal(
                "mixes signs such as ○ with marks above 1 in one question; use numbers alone",
            ));
        }
        // Adding zero turns −0 into 0.
        Ok(Some(mark as f32 + 0.0))
    }
}
