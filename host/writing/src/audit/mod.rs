//! Finds the marks of short answers that deserve a second look.
//!
//! ```
//! use thetabox_files::{Progress, tables::Table};
//! use thetabox_writing::audit::{Answers, Options, audit};
//!
//! let table = "id,question,answer,mark
//! ann,q1,It evaporates.,1
//! bo,q1,it evaporates,1
//! cy,q1,It melts,0
//! di,q1,It evaporates,0
//! ed,q1,It evaporates!,1";
//! let answers = Answers::from_table(&Table::parse("answers.csv", table.as_bytes())?)?;
//! let audit = audit(&answers, &Options::default(), Progress::Hidden)?;
//! let flagged: Vec<_> = audit.flagged().map(|finding| finding.answer.id.as_str()).collect();
//! assert_eq!(flagged, ["di"]);
//! # Ok::<(), thetabox_writing::Error>(())
//! ```

mod answers;
mod consensus;
mod features;
mod findings;
mod folds;
mod graded;
mod logistic;
mod ngram;
mod options;
mod page;
#[doc(hidden)]
pub mod paper;
mod words;

use rayon::prelude::*;
use thetabox_files::Progress;

pub use self::answers::{Answer, Answers, Question};
pub use self::findings::{Audit, Finding, Summary};
use self::graded::{Graded, Verdict};
pub use self::options::{Flag, Method, Options};
use crate::Result;
use crate::encoder::Encoder;

/// Ranks every answer by how suspect its mark is.
pub fn audit<'a>(answers: &'a Answers, options: &Options<'_>, progress: Progress<'_>) -> Result<Audit<'a>> {
    let questions = Graded::all(answers);
    let (verdicts, slip_rate) = match (options.method, options.encoder) {
        (Method::Consensus, _) => {
            let (verdicts, slip_rate) = consensus::verdicts(&questions, progress)?;
            (verdicts, Some(slip_rate))
        }
        (Method::Ngram, _) => {
            let verdicts = |graded| progress.check().map(|()| ngram::verdicts(graded, options.seed));
            (questions.par_iter().map(verdicts).collect::<Result<_, _>>()?, None)
        }
        (_, Some(encoder)) => (by_paper(&questions, encoder, options, progress)?, None),
        (_, None) => {
            (by_paper(&questions, &Encoder::load(Encoder::MULTILINGUAL, progress)?, options, progress)?, None)
        }
    };
    Ok(Audit::new(&questions, verdicts, slip_rate, options))
}

fn by_paper(
    questions: &[Graded<'_>],
    encoder: &Encoder,
    options: &Options<'_>,
    progress: Progress<'_>,
) -> Result<Vec<Vec<Verdict>>> {
    let task = progress.task("Training networks", Some(questions.len() as u64));
    let verdicts = |graded: &Graded<'_>| {
        // A lone answer leaves nothing to learn from.
        let verdicts = if graded.texts.len() < 2 {
            vec![Verdict::default(); graded.texts.len()]
        } else {
            let vectors = paper::Vectors::new(&graded.texts, encoder, task.within())?;
            let mut trial =
                paper::Trial::new(&vectors, &graded.grades, graded.top(), options.seed, task.within());
            trial.verdicts(options.method, options.softmax)?
        };
        task.advance(1)?;
        Ok(verdicts)
    };
    questions.iter().map(verdicts).collect()
}
