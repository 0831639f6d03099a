//! The exam as a state machine: no clock, no random source and no input or output of its own.

use super::item_set::ItemSet;
use super::select::most_informative;
use super::{Answer, Outcome, SittingId, Step, StopReason};
use crate::format::Receipt;
use crate::{Bank, Error, Estimate, ItemId, Method, Posterior, Response};

/// Changes whenever the same bank and answers could give other items or another score.
const ENGINE_VERSION: u16 = 1;

/// One sitting of an adaptive exam.
///
/// The capacities fix its memory: `QUESTIONS` is the longest exam, `ITEM_WORDS` is
/// [`words_for_items`](crate::words_for_items) of the largest bank, and `WIDTH` is the widest network that it
/// can fold in. The [crate's example](crate) runs one.
#[derive(Debug, Clone)]
pub struct Session<'a, const QUESTIONS: usize = 64, const ITEM_WORDS: usize = 32, const WIDTH: usize = 64> {
    bank: &'a Bank<'a>,
    sitting: SittingId,
    posterior: Posterior<'a>,
    estimate: Estimate,
    answers: heapless::Vec<Answer, QUESTIONS>,
    closed: ItemSet<ITEM_WORDS>,
    pending: Option<ItemId>,
}

impl<'a, const QUESTIONS: usize, const ITEM_WORDS: usize, const WIDTH: usize>
    Session<'a, QUESTIONS, ITEM_WORDS, WIDTH>
{
    /// Checks that `bank` fits these capacities. A device calls this at boot, before anyone sits down.
    pub fn check(bank: &Bank<'_>) -> Result<(), Error> {
        let items = bank.items().len();
        let longest = items.min(bank.rules().max_items.into());
        let folds_in = bank.rules().method == Method::FoldIn;
        let width = bank.network().filter(|_| folds_in).map_or(0, |network| network.width());
        if items > ItemSet::<ITEM_WORDS>::CAPACITY {
            Err(Error::TooManyItems { needed: items, capacity: ItemSet::<ITEM_WORDS>::CAPACITY })
        } else if longest > QUESTIONS {
            Err(Error::ExamTooLong { needed: longest, capacity: QUESTIONS })
        } else if width > WIDTH {
            Err(Error::NetworkTooWide { needed: width, capacity: WIDTH })
        } else {
            Ok(())
        }
    }

    /// Starts a sitting, if the bank [fits](Self::check).
    pub fn start(bank: &'a Bank<'a>, sitting: SittingId) -> Result<Self, Error> {
        Self::check(bank)?;
        let prior = bank.prior();
        Ok(Self {
            bank,
            sitting,
            posterior: Posterior::new(prior),
            estimate: Estimate { theta: prior.mean(), se: prior.sd() },
            answers: heapless::Vec::new(),
            closed: ItemSet::EMPTY,
            pending: None,
        })
    }

    /// Keeps `item` from being chosen.
    pub fn exclude(&mut self, item: ItemId) {
        self.closed.insert(item);
    }

    /// The item to show, or the reason to stop. It stays the same until the item is answered.
    pub fn step(&mut self) -> Step {
        if let Some(item) = self.pending {
            return Step::Ask(item);
        }
        let (rules, answered) = (self.bank.rules(), self.answers.len());
        let precise = rules.target_se > 0.0 && self.estimate.se <= rules.target_se;
        if precise && answered >= rules.min_items.max(1).into() {
            return Step::Stop(StopReason::Precision);
        }
        if answered >= rules.max_items.into() {
            return Step::Stop(StopReason::Length);
        }
        self.pending =
            most_informative(&self.bank.layout, self.estimate.theta, |item| !self.closed.contains(item));
        self.pending.map_or(Step::Stop(StopReason::NoItemLeft), Step::Ask)
    }

    /// Answers the pending question with the option at position `option`, counted from 0.
    pub fn choose(&mut self, option: u8) -> Result<(), Error> {
        let question =
            self.pending.and_then(|item| self.bank.question(item)).ok_or(Error::NoQuestionPending)?;
        let score = question.scores.get(usize::from(option));
        self.record(Some(option), *score.ok_or(Error::NoSuchOption { options: question.options.len() })?)
    }

    /// Answers the pending question with a score that the caller has worked out.
    pub fn mark(&mut self, score: u8) -> Result<(), Error> {
        self.record(None, score)
    }

    fn record(&mut self, option: Option<u8>, score: u8) -> Result<(), Error> {
        let item = self.pending.ok_or(Error::NoQuestionPending)?;
        let curve = self.bank.curve(item).ok_or(Error::NoQuestionPending)?;
        if score > curve.highest_score() {
            return Err(Error::NoSuchScore { score, highest: curve.highest_score() });
        }
        let full = Error::ExamTooLong { needed: QUESTIONS + 1, capacity: QUESTIONS };
        self.answers.push(Answer { item, option, score }).map_err(|_| full)?;
        self.pending = None;
        self.closed.insert(item);
        self.posterior.observe(Response { curve, score });
        self.estimate = self.posterior.eap(self.responses());
        Ok(())
    }

    /// The answers so far, in order.
    pub fn answers(&self) -> &[Answer] {
        &self.answers
    }

    /// The posterior mean and SD so far.
    pub fn estimate(&self) -> Estimate {
        self.estimate
    }

    /// Scores the answers so far by `method`.
    pub fn estimate_by(&self, method: Method) -> Result<Estimate, Error> {
        match method {
            Method::Eap => Ok(self.estimate),
            Method::Map => Ok(self.posterior.map(self.responses())),
            Method::Wle => Ok(self.posterior.wle(self.responses())),
            Method::FoldIn => {
                let surprises = self.bank.layout.surprises;
                let extras =
                    self.answers.iter().map(|answer| surprises.get(answer.item.index()).unwrap_or_default());
                self.bank.network().ok_or(Error::NoNetwork)?.fold_in::<WIDTH>(self.responses().zip(extras))
            }
        }
    }

    /// The final score by the bank's method, and why the exam ended.
    pub fn outcome(&mut self) -> Result<Outcome, Error> {
        let stop_reason = match self.step() {
            Step::Stop(reason) => reason,
            Step::Ask(_) => StopReason::Unfinished,
        };
        Ok(Outcome { estimate: self.estimate_by(self.bank.rules().method)?, stop_reason })
    }

    /// Ends the sitting and returns its facts, from which the result code is made.
    pub fn finish<'e>(mut self, examinee: &'e str) -> Result<Receipt<'e, QUESTIONS>, Error> {
        let outcome = self.outcome()?;
        let (bank, sitting) = (self.bank.fingerprint(), self.sitting);
        Ok(Receipt { bank, engine: ENGINE_VERSION, sitting, examinee, outcome, answers: self.answers })
    }

    fn responses(&self) -> impl Iterator<Item = Response<'a>> + Clone {
        let bank = self.bank;
        self.answers
            .iter()
            .filter_map(move |answer| Some(Response { curve: bank.curve(answer.item)?, score: answer.score }))
    }
}
