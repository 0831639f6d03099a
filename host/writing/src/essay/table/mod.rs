//! A table of essays and their scores.

mod note;
mod traits;

use std::path::Path;

use foldhash::HashSet;
use indexmap::IndexMap;
use thetabox_files::Progress;
use thetabox_files::tables::Table;
use thetabox_files::text::{counted, listed};

pub use self::note::Note;
use crate::headings::{PROMPT, QUESTION, TEXT, find, read_table, require, require_id, require_rows};
use crate::{Error, Result};

/// A typical answer below this size is no essay. In bytes of UTF-8, which makes it some 35 English words, or 65
/// Japanese characters.
const SHORT_ANSWER: usize = 200;
/// Essays are at least this many times as long as the short answers beside them.
const ESSAY_RATIO: usize = 3;

/// One essay.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Essay {
    /// Whose it is. An id may recur with another question.
    pub id: String,
    /// The exam question that it answers, or nothing. Each question has a scale of its own.
    pub question: String,
    /// What the writer was asked, or nothing. All prompts share one scale.
    pub prompt: String,
    /// The essay.
    pub text: String,
    /// A marker's score on each of [`Essays::traits`], where there is one.
    pub scores: Vec<Option<f64>>,
}

/// Which columns of a table hold scores.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Traits {
    /// Every column of numbers, but for those that describe the writer or the sitting.
    #[default]
    Found,
    /// These. Essays that are only to be scored need none.
    Named(Vec<String>),
}

/// Essays to learn from, or to score.
///
/// ```
/// use thetabox_files::tables::Table;
/// use thetabox_writing::essay::{Essays, Traits};
///
/// let table = Table::parse("essays.csv", b"id,class,text,content\n007,2,I like cats.,3.5\n")?;
/// let essays = Essays::from_table(&table, &Traits::Found)?;
/// assert_eq!((&essays.traits[..], &essays.essays[0].scores[..]), (&["content".to_owned()][..], &[Some(3.5)][..]));
/// # Ok::<(), thetabox_writing::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Essays {
    /// The names of the traits.
    pub traits: Vec<String>,
    /// The essays, in the table's order.
    pub essays: Vec<Essay>,
    /// Whether the table has a `question` column, which the table of scores then has too.
    pub has_questions: bool,
    /// What the reader should know of how the table was read.
    pub notes: Vec<Note>,
}

impl Essays {
    /// Reads a table with `id`, `text` (or `answer`), a column for each trait, and optionally `prompt` and `question`.
    pub fn read(path: &Path, sheet: Option<&str>, traits: &Traits, progress: Progress<'_>) -> Result<Self> {
        Self::from_table(&read_table(path, sheet, &["text", "answer", "essay"], progress)?, traits)
    }

    /// Takes the essays of a table that is already read.
    pub fn from_table(table: &Table, traits: &Traits) -> Result<Self> {
        let (id, text) = (require_id(table)?, require(table, TEXT)?);
        let (prompt, question) = (find(table, PROMPT), find(table, QUESTION));
        if *traits != Traits::Named(Vec::new()) {
            require_rows(table)?;
        }
        let taken: Vec<usize> = [id, text].into_iter().chain(prompt).chain(question).collect();
        let mut notes = Vec::new();
        let columns = match traits {
            Traits::Found => traits::find(table, &taken, &mut notes)?,
            Traits::Named(names) => traits::named(table, names, &taken)?,
        };
        let scores = columns.iter().map(|&column| traits::scores(table, column, &mut notes));
        let scores = scores.collect::<Result<Vec<_>>>()?;
        let essays = table.rows().enumerate().map(|(index, row)| {
            if row.text(id).is_empty() {
                return Err(row.error(id, "this essay has no id").into());
            }
            let cell = |column: Option<usize>| column.map_or("", |column| row.text(column)).to_owned();
            Ok(Essay {
                id: cell(Some(id)),
                question: cell(question),
                prompt: cell(prompt),
                text: cell(Some(text)),
                scores: scores.iter().map(|column| column[index]).collect(),
            })
        });
        let essays = essays.collect::<Result<Vec<_>>>()?;
        let mut seen = HashSet::default();
        let repeats = essays.iter().filter(|essay| !seen.insert((&essay.id, &essay.question, &essay.prompt)));
        let repeats: Vec<_> = repeats.map(|essay| essay.id.clone()).collect();
        notes.extend((!repeats.is_empty()).then_some(Note::RepeatedIds(repeats)));
        let traits = columns.iter().map(|&column| table.header()[column].clone()).collect();
        Ok(Self { traits, essays, has_questions: question.is_some(), notes })
    }

    /// Keeps only the answers to these questions.
    pub fn keep_questions(&mut self, questions: &[String]) -> Result<()> {
        let is_asked = |question: &&String| self.essays.iter().any(|essay| essay.question == **question);
        if let Some(missing) = questions.iter().find(|question| !is_asked(question)) {
            return Err(Error::UnknownQuestion(missing.clone()));
        }
        self.essays.retain(|essay| questions.contains(&essay.question));
        Ok(())
    }

    /// Leaves out the questions with short answers, if others have essays, and adds a note. An exam's table has both.
    /// Wording says little of whether a short answer is right, and learning from them spoils the essays' scores.
    pub fn leave_out_short_answers(&mut self) {
        let mut sizes = IndexMap::<String, Vec<usize>>::new();
        for essay in self.essays.iter().filter(|essay| !essay.text.is_empty()) {
            sizes.entry(essay.question.clone()).or_default().push(essay.text.len());
        }
        sizes.values_mut().for_each(|sizes| sizes.sort_unstable());
        let median = |sizes: &Vec<usize>| sizes[sizes.len() / 2];
        let Some(longest) = sizes.values().map(median).max() else { return };
        if longest < SHORT_ANSWER {
            return self.notes.push(Note::OnlyShortAnswers);
        }
        sizes.retain(|_, sizes| median(sizes) < SHORT_ANSWER && ESSAY_RATIO * median(sizes) <= longest);
        if !sizes.is_empty() {
            self.essays.retain(|essay| !sizes.contains_key(&essay.question));
            self.notes.push(Note::ShortAnswers(sizes.into_keys().collect()));
        }
    }

    /// What was read, in a line.
    pub fn summary(&self) -> String {
        let traits = if self.traits.is_empty() {
            String::new()
        } else {
            format!(", with scores for {}", listed(&self.traits))
        };
        format!("Read {}{traits}.", counted(self.essays.len(), "essay"))
    }
}
