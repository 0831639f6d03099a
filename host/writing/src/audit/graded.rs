//! One question as every method sees it: the answers that have text and a mark, with marks as grades from 0.

use super::{Answers, Question};

/// A finer scale is merged into this many bands.
const MOST_GRADES: usize = 11;

pub(super) struct Graded<'a> {
    pub question: &'a Question,
    /// Each answer's position in the question's `answers`.
    pub positions: Vec<usize>,
    pub texts: Vec<&'a str>,
    pub grades: Vec<usize>,
    /// The mark that each grade stands for. There are at least two, and the first is no credit.
    pub marks: Vec<f32>,
}

/// What a method makes of one answer.
#[derive(Debug, Clone, Copy, Default)]
pub struct Verdict {
    /// From 0 to 1.
    pub suspicion: f64,
    /// The likeliest grade other than the one given.
    pub rival: usize,
    /// Whether the method's own rule picks it out.
    pub flagged: bool,
}

impl<'a> Graded<'a> {
    pub fn all(answers: &'a Answers) -> Vec<Self> {
        // The lowest mark of the table is no credit, unless it is the only one.
        let lowest = answers.marks().fold(f32::INFINITY, f32::min);
        let next = answers.marks().filter(|&mark| mark > lowest).reduce(f32::min);
        let (none, some) = next.map_or((0.0, 1.0), |next| (lowest, next));
        answers.questions.iter().map(|question| Self::new(question, none, some)).collect()
    }

    fn new(question: &'a Question, no_credit: f32, some_credit: f32) -> Self {
        let marked = || {
            let answers = question.answers.iter().enumerate().filter(|(_, answer)| !is_blank(&answer.text));
            answers.filter_map(|(position, answer)| Some((position, answer.text.as_str(), answer.mark?)))
        };
        let mut seen: Vec<_> = marked().map(|(.., mark)| mark).chain([no_credit]).collect();
        seen.sort_unstable_by(f32::total_cmp);
        seen.dedup();
        if seen.len() == 1 {
            seen.push(some_credit);
        }
        let (last, top) = (seen.len() - 1, seen.len().min(MOST_GRADES) - 1);
        let grade = |mark| (seen.partition_point(|&lower| lower < mark) * top + last / 2) / last;
        Self {
            question,
            positions: marked().map(|(position, ..)| position).collect(),
            texts: marked().map(|(_, text, _)| text).collect(),
            grades: marked().map(|(.., mark)| grade(mark)).collect(),
            marks: (0..=top).map(|grade| seen[grade * last / top]).collect(),
        }
    }

    pub fn top(&self) -> usize {
        self.marks.len() - 1
    }
}

pub(super) fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}

/// The likeliest grade other than `given`.
pub(super) fn rival(chances: &[f64], given: usize) -> usize {
    let others = (0..chances.len()).filter(|&grade| grade != given);
    others.max_by(|&a, &b| chances[a].total_cmp(&chances[b])).unwrap_or(given)
}
