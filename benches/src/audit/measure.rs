//! Flips marks, and measures how well a method finds them.

use anyhow::Result;
use thetabox::synthetic::generator;
use thetabox_files::Progress;
use thetabox_writing::audit::{Answers, Method, Options, audit};

use crate::peers::mean;

const FLIPPED_SHARE: f64 = 0.01;

/// The answers with some marks flipped, and which, question after question.
pub struct Repeat {
    pub answers: Answers,
    pub flipped: Vec<bool>,
    pub seed: u64,
}

impl Repeat {
    pub fn new(mut answers: Answers, seed: u64) -> Self {
        let mut all: Vec<_> =
            answers.questions.iter_mut().flat_map(|question| &mut question.answers).collect();
        let (mut flipped, count) = (vec![false; all.len()], (FLIPPED_SHARE * all.len() as f64).round());
        for index in rand::seq::index::sample(&mut generator(seed, 1 << 32), all.len(), count as usize) {
            all[index].mark = all[index].mark.map(|mark| 1.0 - mark);
            flipped[index] = true;
        }
        Self { answers, flipped, seed }
    }

    pub fn without_model_answers(&self) -> Self {
        let mut answers = self.answers.clone();
        answers.questions.iter_mut().for_each(|question| question.model_answers.clear());
        Self { answers, flipped: self.flipped.clone(), seed: self.seed }
    }

    pub fn audited(&self, method: Method) -> Result<Ranking> {
        let options = Options { method, seed: self.seed, ..Options::default() };
        let findings = audit(&self.answers, &options, Progress::Hidden)?.findings;
        let by_id: std::collections::HashMap<_, _> =
            findings.iter().map(|found| (&found.answer.id, found)).collect();
        let answers = self.answers.questions.iter().flat_map(|question| &question.answers);
        let found = answers.map(|answer| by_id[&answer.id]);
        Ok(self.ranking(found.map(|found| (found.suspicion.unwrap_or_default(), found.flagged))))
    }

    /// From each answer's suspicion and flag, question after question.
    pub fn ranking(&self, verdicts: impl IntoIterator<Item = (f64, bool)>) -> Ranking {
        let row = |((suspicion, flagged), &flipped)| Row { suspicion, flagged, flipped };
        let mut rows: Vec<_> = verdicts.into_iter().zip(&self.flipped).map(row).collect();
        rows.sort_by(|a, b| b.suspicion.total_cmp(&a.suspicion));
        Ranking(rows)
    }
}

#[derive(Clone, Copy)]
pub struct Row {
    pub suspicion: f64,
    pub flagged: bool,
    pub flipped: bool,
}

/// One list for all the questions, most suspect first.
pub struct Ranking(pub Vec<Row>);

impl Ranking {
    /// The precision as each flip is found. Ties are found together, as in scikit-learn.
    fn precisions(&self) -> Vec<f64> {
        let (mut precisions, mut seen) = (Vec::new(), 0);
        for tied in self.0.chunk_by(|a, b| a.suspicion == b.suspicion) {
            let found = precisions.len() + tied.iter().filter(|row| row.flipped).count();
            seen += tied.len();
            precisions.resize(found, found as f64 / seen as f64);
        }
        precisions
    }

    pub fn average_precision(&self) -> f64 {
        mean(self.precisions())
    }

    /// The precision of the shortest list that has this share of the flips.
    pub fn precision_at(&self, recall: f64) -> f64 {
        let precisions = self.precisions();
        precisions[((recall * precisions.len() as f64 - 1e-9).ceil() as usize).max(1) - 1]
    }

    pub fn flagged_recall(&self) -> f64 {
        mean(self.0.iter().filter(|row| row.flipped).map(|row| row.flagged.into()))
    }
}

/// A method's ranking in each repeat.
pub struct Outcome {
    pub name: String,
    pub rankings: Vec<Ranking>,
}

impl Outcome {
    pub fn of(name: &str, method: Method, repeats: &[Repeat]) -> Result<Self> {
        let rankings = repeats.iter().map(|repeat| repeat.audited(method)).collect::<Result<_>>()?;
        Ok(Self { name: name.into(), rankings })
    }

    pub fn mean(&self, measure: impl Fn(&Ranking) -> f64) -> f64 {
        mean(self.rankings.iter().map(measure))
    }

    fn rows(&self) -> impl Iterator<Item = &Row> {
        self.rankings.iter().flat_map(|ranking| &ranking.0)
    }

    pub fn print_all(title: &str, outcomes: &[Self]) {
        println!("\n{title}\n");
        println!(
            "| method | repeats | average precision | precision at recall 0.25 | 0.5 | 0.75 | 0.9 | flagged: recall | precision |"
        );
        println!("{}|", "| --- ".repeat(9));
        for outcome in outcomes {
            let (average, repeats) = (outcome.mean(Ranking::average_precision), outcome.rankings.len());
            let variance = outcome.mean(|ranking| (ranking.average_precision() - average).powi(2));
            let error = (variance / (repeats - 1).max(1) as f64).sqrt();
            print!("| {} | {repeats} | {average:.3} ± {error:.3} |", outcome.name);
            for recall in [0.25, 0.5, 0.75, 0.9] {
                print!(" {:.2} |", outcome.mean(|ranking| ranking.precision_at(recall)));
            }
            let precision = mean(outcome.rows().filter(|row| row.flagged).map(|row| row.flipped.into()));
            println!(" {:.2} | {precision:.2} |", outcome.mean(Ranking::flagged_recall));
        }
    }

    pub fn print_calibration(&self) {
        println!(
            "\nCalibration of {}\n\n| suspicion | answers | mean suspicion | share flipped |",
            self.name
        );
        println!("{}|", "| --- ".repeat(4));
        for band in [0.0, 0.01, 0.05, 0.2, 0.5, 0.9, 1.0].windows(2) {
            let is_inside = |row: &&Row| (band[0]..band[1]).contains(&row.suspicion.min(0.999));
            let rows = || self.rows().filter(is_inside);
            let (claimed, found) =
                (mean(rows().map(|row| row.suspicion)), mean(rows().map(|row| row.flipped.into())));
            println!("| {} to {} | {} | {claimed:.3} | {found:.3} |", band[0], band[1], rows().count());
        }
    }
}
