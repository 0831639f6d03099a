//! The exam as a state machine: no clock, no random source and no input or output of its own.

use super::chance::Chance;
use super::item_set::ItemSet;
use super::next::Standing;
use super::report::{estimate, response, responses};
use super::{Answer, Outcome, SittingId, Step, StopReason};
use crate::bank::{MAX_OPTIONS, Unfinished};
use crate::estimate::RunningPosterior;
use crate::{Bank, Error, Estimate, ItemId, Method, Question, Receipt};

/// Changes whenever the same bank and answers could give other items or another score, which for fold-in is one
/// that differs by 0.01.
pub const ENGINE_VERSION: u16 = 1;

/// The type of a [`Session`] with these capacities, which fix its memory.
///
/// | capacity | must cover | RAM |
/// | --- | --- | --- |
/// | `questions` | [`Bank::longest_exam`] | 6 bytes each |
/// | `items` | the number of [`Bank::items`] | a bit each, rounded up to a multiple of 32 |
/// | `width` | the network's, if the exam is scored by fold-in; otherwise 0 | 24 bytes of stack a unit |
#[macro_export]
macro_rules! session {
    ($bank:lifetime, questions: $questions:expr, items: $items:expr, width: $width:expr $(,)?) => {
        $crate::Session<$bank, { $questions }, { $crate::words_for_items($items) }, { $width }>
    };
}

/// One sitting of an adaptive exam.
///
/// By default it has room for 64 questions, 1,024 items and a network 64 units wide. [`session!`](crate::session!)
/// names one of other capacities. A [`Kiosk`](crate::Kiosk) runs one and journals it.
///
/// A session stores nothing and makes no result code: for a result that `thetabox collect` reads, use a kiosk.
///
/// ```
/// use thetabox_core::{Bank, Reply, SittingId, Step, session};
///
/// type Session<'a> = session!('a, questions: 5, items: 12, width: 0);
///
/// # let bytes = include_bytes!("../../sample.bank");
/// let bank = Bank::open(bytes)?;
/// let (key, mut buffer) = (bank.open_key().unwrap(), [0; 256]); // a sealed bank's key works alike
/// let mut session = Session::start(&bank, SittingId([7; 16]))?;
/// while let Step::Ask(item) = session.step() {
///     let question = bank.reveal(item, &key, &mut buffer)?;
///     let order = session.option_order(item, &question);
///     let picked = order[0]; // the first on the screen
///     session.mark(question.score(Reply::Option(picked))?)?;
/// }
/// let receipt = session.finish("007")?;
/// assert_eq!(receipt.answers.len(), 5);
/// println!("{}", bank.shown_score(bank.scale_score(receipt.outcome.estimate).value));
/// # Ok::<(), thetabox_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Session<'a, const QUESTIONS: usize = 64, const ITEM_WORDS: usize = 32, const WIDTH: usize = 64> {
    bank: &'a Bank<'a>,
    sitting: SittingId,
    chance: Chance,
    posterior: RunningPosterior<'a>,
    estimate: Estimate,
    answers: heapless::Vec<Answer, QUESTIONS>,
    /// The number of `answers` that count.
    scored: u16,
    closed: ItemSet<ITEM_WORDS>,
    /// The closed items, and those that exposure control refuses, which a long exam would otherwise try at every step.
    #[cfg(feature = "parts")]
    barred: alloc::boxed::Box<ItemSet<ITEM_WORDS>>,
    pending: Option<ItemId>,
    elapsed_seconds: u32,
    extra_seconds: u32,
}

impl<'a, const QUESTIONS: usize, const ITEM_WORDS: usize, const WIDTH: usize>
    Session<'a, QUESTIONS, ITEM_WORDS, WIDTH>
{
    /// Checks that `bank` fits these capacities. A device calls this at boot, before anyone sits down.
    pub fn check(bank: &Bank<'_>) -> Result<(), Error> {
        let (items, longest) = (bank.items().len(), bank.longest_exam());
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
        let (prior, chance) = (bank.prior(), Chance::of(sitting));
        Ok(Self {
            bank,
            sitting,
            chance,
            posterior: RunningPosterior::new(prior),
            estimate: Estimate { theta: prior.mean(), se: prior.sd() },
            answers: heapless::Vec::new(),
            scored: 0,
            closed: ItemSet::EMPTY,
            #[cfg(feature = "parts")]
            barred: {
                let mut barred = alloc::boxed::Box::new(ItemSet::EMPTY);
                let limits = bank.layout.admissions.iter().zip(bank.items());
                let refused =
                    limits.filter(|&(limit, item)| limit < u16::MAX && chance.admission(item) > limit.into());
                refused.for_each(|(_, item)| barred.insert(item));
                barred
            },
            pending: None,
            elapsed_seconds: 0,
            extra_seconds: 0,
        })
    }

    /// Keeps `item` from being chosen, as for one seen in an earlier sitting. An adaptive exam then takes the rest of
    /// its passage only if nothing else is left.
    pub fn exclude(&mut self, item: ItemId) {
        self.closed.insert(item);
        #[cfg(feature = "parts")]
        self.barred.insert(item);
    }

    /// Reports the seconds since the sitting began. Time never runs backwards here, whatever the clock does.
    pub fn tick(&mut self, elapsed_seconds: u32) {
        self.elapsed_seconds = self.elapsed_seconds.max(elapsed_seconds);
    }

    /// Grants extra time. A sitting whose time had run out goes on at the same question.
    pub fn add_time(&mut self, seconds: u32) {
        self.extra_seconds = self.extra_seconds.saturating_add(seconds);
    }

    /// Takes back extra time that was granted.
    pub(crate) fn remove_time(&mut self, seconds: u32) {
        self.extra_seconds = self.extra_seconds.saturating_sub(seconds);
    }

    /// The time left at the last [`tick`](Self::tick), if the exam is timed.
    pub fn seconds_left(&self) -> Option<u32> {
        self.seconds_left_with(0)
    }

    /// The time left, counting the seconds that were `kept` for the written questions.
    #[inline(always)]
    pub(crate) fn seconds_left_with(&self, kept: u32) -> Option<u32> {
        let (allowed, added) = (self.bank.rules().seconds, self.extra_seconds.saturating_add(kept));
        (allowed > 0).then(|| allowed.saturating_add(added).saturating_sub(self.elapsed_seconds))
    }

    /// The item to show, or the reason to stop. It stays the same until the item is answered or time runs out.
    pub fn step(&mut self) -> Step {
        match self.untimed_step() {
            Step::Ask(_) if self.seconds_left() == Some(0) => Step::Stop(StopReason::Time),
            step => step,
        }
    }

    fn untimed_step(&mut self) -> Step {
        if let Some(item) = self.pending {
            return Step::Ask(item);
        }
        let Self { bank, chance, ref posterior, estimate, ref answers, scored, .. } = *self;
        let (posterior, closed) = (posterior.posterior(), self.closed.view());
        #[cfg(feature = "parts")]
        let barred = self.barred.view();
        #[cfg(not(feature = "parts"))]
        let barred = closed;
        let standing = Standing { bank, chance, posterior, estimate, answers, scored, closed, barred };
        let step = standing.next();
        if let Step::Ask(item) = step {
            self.pending = Some(item);
        }
        step
    }

    /// The order in which this sitting shows an item's options, as their positions in the bank.
    ///
    /// When the examinee picks the option shown at `place`, pass `order[place]` to [`choose`](Self::choose).
    pub fn option_order(&self, item: ItemId, question: &Question<'_>) -> heapless::Vec<u8, MAX_OPTIONS> {
        self.chance.option_order(item, question.options.len(), question.fixed)
    }

    /// The same for each list of a question in parts. Three or more things to put in order never start in the
    /// right one. Two may, or to swap them would always be right.
    #[cfg(feature = "parts")]
    pub(crate) fn list_orders(
        &self,
        item: ItemId,
        parts: &crate::bank::Parts<'_>,
    ) -> alloc::vec::Vec<heapless::Vec<u8, MAX_OPTIONS>> {
        let order = |(list, salt): (&crate::bank::OptionList<'_>, u32)| {
            let draw = |attempt: u32| {
                self.chance.salted(salt << 8 | attempt).option_order(item, list.options.len(), list.fixed)
            };
            let gives_nothing_away = |order: &heapless::Vec<u8, MAX_OPTIONS>| {
                parts.arrangement != crate::Arrangement::Order || order.len() < 3 || !order.is_sorted()
            };
            (0..64).map(draw).find(gives_nothing_away).unwrap_or_else(|| draw(0))
        };
        parts.lists.iter().zip(1..).map(order).collect()
    }

    /// Answers the pending question with the option at position `option` in an unsealed bank, counted from 0.
    ///
    /// With a sealed bank, or a typed answer, pass [`Question::score`] to [`mark`](Self::mark).
    pub fn choose(&mut self, option: u8) -> Result<(), Error> {
        self.record(Answer::choosing(self.bank, self.answerable()?, option)?)
    }

    /// Answers the pending question with a score that the caller has worked out.
    pub fn mark(&mut self, score: u8) -> Result<(), Error> {
        self.record(Answer { item: self.answerable()?, option: None, score })
    }

    /// Restores a recorded answer, whichever item the selection would choose now.
    pub fn restore(&mut self, answer: Answer) -> Result<(), Error> {
        if self.answers.iter().any(|earlier| earlier.item == answer.item) {
            return Err(Error::NoSuchItem(answer.item.0));
        }
        self.record(answer)
    }

    fn answerable(&self) -> Result<ItemId, Error> {
        let item = self.pending.ok_or(Error::NoQuestionPending)?;
        if self.seconds_left() == Some(0) { Err(Error::TimeUp) } else { Ok(item) }
    }

    fn record(&mut self, answer: Answer) -> Result<(), Error> {
        let Answer { item, score, .. } = answer;
        let curve = self.bank.curve(item).ok_or(Error::NoSuchItem(item.0))?;
        let highest = self.bank.highest_score(item).unwrap_or(0);
        if score > highest {
            return Err(Error::NoSuchScore { score, highest });
        }
        let full = Error::ExamTooLong { needed: QUESTIONS + 1, capacity: QUESTIONS };
        let left = self.answers.last().and_then(|last| self.bank.passage_of(last.item));
        self.answers.push(answer).map_err(|_| full)?;
        // A passage is never returned to.
        if let Some(limits) = self.bank.passage_rules()
            && let Some(left) = left.filter(|&left| self.bank.passage_of(item) != Some(left))
        {
            limits.items_on(left).for_each(|item| self.exclude(item));
        }
        self.pending = None;
        self.exclude(item);
        self.bank.enemies(item).for_each(|enemy| self.exclude(enemy));
        if self.bank.is_scored(item) {
            self.scored += 1;

            let all = responses(self.bank, self.answers.iter().copied());
            self.estimate = self.posterior.observe(&response(curve, score), self.scored.into(), all);
        }
        Ok(())
    }

    /// The answers so far, in order, pretest questions included.
    pub fn answers(&self) -> &[Answer] {
        &self.answers
    }

    /// The posterior mean and SD so far, which take the items as known and the answers as independent.
    pub fn estimate(&self) -> Estimate {
        self.estimate
    }

    /// Scores the answers so far by `method`. The standard error allows for the calibration's, and for passages.
    pub fn estimate_by(&self, method: Method) -> Result<Estimate, Error> {
        estimate::<WIDTH>(self.bank, self.posterior.posterior(), self.answers.iter().copied(), method)
    }

    /// The outcome that [`finish`](Self::finish) would record now.
    pub fn outcome(&mut self) -> Result<Outcome, Error> {
        match self.untimed_step() {
            Step::Stop(_) => self.conclude(),
            Step::Ask(_) => self.clone().conclude(),
        }
    }

    /// Ends the sitting and returns its answers and score.
    pub fn finish<'e>(mut self, examinee: &'e str) -> Result<Receipt<'e, QUESTIONS>, Error> {
        let given = self.answers.len();
        let outcome = self.conclude()?;
        let mut forfeited = heapless::Vec::new();
        for item in self.forfeited_after(given) {
            let _ = forfeited.push(item);
        }
        self.answers.truncate(given);
        Ok(Receipt {
            bank: self.bank.fingerprint(),
            engine: ENGINE_VERSION,
            sitting: self.sitting,
            examinee,
            outcome,
            answers: self.answers,
            forfeited,
            seconds: self.elapsed_seconds,
        })
    }

    /// Answers every question that is still to come wrongly, and yields those that are scored.
    #[doc(hidden)]
    pub fn play_out(&mut self) -> impl Iterator<Item = ItemId> {
        let bank = self.bank;
        let next = move || match self.step() {
            Step::Ask(item) => self.mark(0).ok().map(|()| item),
            Step::Stop(_) => None,
        };
        core::iter::from_fn(next).filter(|&item| bank.is_scored(item))
    }

    /// Every question that wrong answers would still bring, pretest ones too, and then the reason to stop.
    #[doc(hidden)]
    pub fn steps_to_come(&self) -> impl Iterator<Item = Step> + use<'a, QUESTIONS, ITEM_WORDS, WIDTH> {
        let mut rest = Some(self.clone());
        core::iter::from_fn(move || {
            let session = rest.as_mut()?;
            let step = session.untimed_step();
            match step {
                Step::Ask(item) => session.record(Answer { item, option: None, score: 0 }).ok()?,
                Step::Stop(_) => rest = None,
            }
            Some(step)
        })
    }

    /// The items that [`conclude`](Self::conclude) added to the answers `given`.
    pub(crate) fn forfeited_after(&self, given: usize) -> impl Iterator<Item = ItemId> {
        self.answers.iter().skip(given).map(|answer| answer.item).filter(|&item| self.bank.is_scored(item))
    }

    /// Plays out what is left of the exam with wrong answers, if the rules say so, and scores it.
    pub(crate) fn conclude(&mut self) -> Result<Outcome, Error> {
        let stop_reason = match self.step() {
            Step::Stop(reason) => reason,
            Step::Ask(_) => StopReason::Unfinished,
        };
        let rules = self.bank.rules();
        while rules.unfinished == Unfinished::Wrong
            && let Step::Ask(item) = self.untimed_step()
        {
            self.record(Answer { item, option: None, score: 0 })?;
        }
        Ok(Outcome { estimate: self.estimate_by(rules.method)?, stop_reason })
    }
}
