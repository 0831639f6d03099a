//! Tries an exam before the day, with the code that devices run.

mod abilities;
mod audit;
mod miscalibration;
mod page;
mod reading;
mod summary;
mod tally;
mod text;

pub(crate) use abilities::{Abilities, BANDS};
use foldhash::HashMap;
pub use reading::{PassageUse, Reading, Spread};
pub use summary::{Accuracy, BandSummary, ItemUse, Length, Summary, TopicShare};
pub(crate) use tally::{Examinee, Tally};
pub(crate) use text::percent;
use thetabox_core::{Bank, ItemId, Posterior, Response};
use thetabox_files::Progress;
use thetabox_stats::responses::Responses;

use crate::Result;
use crate::error::BankError;

/// Beyond this many examinees nothing more is learned.
const MOST_EXAMINEES: usize = 100_000_000;

/// Who sits a simulated exam.
#[derive(Debug, Clone, Copy)]
pub enum Examinees<'r> {
    /// This many, drawn from the model's population, who answer as the model says.
    Simulated(usize),
    /// Real people, who are asked only items that they answered. Their estimate from all of those stands in for
    /// their true ability. [`read_responses`](crate::pack::read_responses) reads their table.
    Real(&'r Responses),
}

/// Gives the exam to `examinees`. The same `seed` gives the same summary.
///
/// ```
/// use thetabox_files::Progress;
/// use thetabox_office::{exam::Exam, pack::pack};
/// use thetabox_office::simulate::{Examinees, simulate};
/// use thetabox_core::Bank;
/// # let (model, _) = thetabox_stats::synthetic::sample();
///
/// let exam = Exam::parse("stop = { max_items = 6, se = 0 }\nexposure.max_rate = 1")?;
/// let packed = pack(Some(&model), None, &exam, Progress::Hidden)?;
/// let summary = simulate(&Bank::open(&packed.bytes)?, Examinees::Simulated(1000), 1, Progress::Hidden)?;
/// assert_eq!((summary.overall.mean_length, summary.violations), (6.0, 0));
/// # Ok::<(), thetabox_office::Error>(())
/// ```
pub fn simulate(bank: &Bank<'_>, examinees: Examinees<'_>, seed: u64, progress: Progress) -> Result<Summary> {
    if bank.model().is_none() {
        return Err(BankError::NoModel.into());
    }
    let abilities = Abilities::of(bank.prior());
    let task = |count: usize| progress.task("Simulating", Some(count as u64));
    let tally = match examinees {
        Examinees::Simulated(count) if !(1..=MOST_EXAMINEES).contains(&count) => {
            return Err(BankError::SimulationSize(count).into());
        }
        Examinees::Simulated(count) => {
            Tally::run(bank, &abilities, count, seed, &task(count), |_, generator| {
                Some(Examinee { theta: abilities.draw(None, generator), scores: None })
            })?
        }
        Examinees::Real(responses) => {
            let (count, ids) = (responses.examinees(), ids_in(bank, responses));
            Tally::run(bank, &abilities, count, seed, &task(count), |row, _| {
                real(bank, &ids, responses, row)
            })?
        }
    };
    if tally.total().examinees == 0 {
        return Err(BankError::NothingAnswered.into());
    }
    Ok(Summary::of(bank, &tally, matches!(examinees, Examinees::Real(_))))
}

/// For each item of `responses`, its place in the bank.
fn ids_in(bank: &Bank<'_>, responses: &Responses) -> Vec<Option<ItemId>> {
    let by_name: HashMap<&str, ItemId> =
        bank.items().filter_map(|item| Some((bank.name(item)?, item))).collect();
    responses.items().iter().map(|item| by_name.get(item.name.as_str()).copied()).collect()
}

fn real(bank: &Bank<'_>, ids: &[Option<ItemId>], responses: &Responses, row: usize) -> Option<Examinee> {
    let given = responses.row(row).iter().filter_map(|(item, score)| Some((ids[item]?, score)));
    let counted = given.clone().filter(|&(item, _)| bank.is_scored(item));
    let counted = counted.filter_map(|(item, score)| Some(Response { curve: bank.curve(item)?, score }));
    counted.clone().next()?;
    let mut scores = vec![None; bank.items().len()];
    given.for_each(|(item, score)| scores[item.index()] = Some(score));
    Some(Examinee {
        theta: Posterior::after(bank.prior(), counted.clone()).eap(counted).theta,
        scores: Some(scores),
    })
}
