//! Scores a sitting from its facts alone, without replaying the selection.

use super::item_set::ItemSet;
use super::{Answer, Outcome, StopReason};
use crate::bank::HAS_PARTS;
use crate::estimate::{CalibrationError, Dependence};
use crate::model::Surprise;
use crate::{
    Bank, Curve, Error, Estimate, FileKind, Grade, ItemId, Marks, Method, Network, Posterior, Receipt, Reply,
    Response, ScaleScore,
};

/// Everything that is reported about one sitting.
#[derive(Debug, Clone)]
pub struct Report<'r> {
    /// The ability, worked out afresh, and why the exam ended.
    pub outcome: Outcome,
    /// The number of scored questions answered.
    pub answered: usize,
    /// Whether that reached `min_items`. In a free form that was handed in or ran out of time, blanks count too.
    pub complete: bool,
    /// The scale score, unless nothing was answered.
    pub score: Option<ScaleScore>,
    /// The grade, if the exam has grades and is complete.
    pub grade: Option<Grade<'r>>,
    bank: &'r Bank<'r>,
    answers: &'r [Answer],
    /// The blanks of a free form that was seen whole.
    blanks: &'r [ItemId],
}

/// How an examinee did on one topic. An adaptive exam keeps most people near half marks, so compare `points`
/// with `expected`, not with `possible`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TopicSummary<'r> {
    /// The topic.
    pub name: &'r str,
    /// The number of scored questions answered.
    pub answered: usize,
    /// The points earned.
    pub points: Marks,
    /// The points that those questions were worth, with any blanks of a free form.
    pub possible: Marks,
    /// The points that someone of the same overall ability earns on them, if the bank has a model.
    pub expected: Option<f32>,
}

impl<'r> Report<'r> {
    /// A summary of each of the bank's topics.
    #[doc(hidden)]
    pub fn topics(&self) -> impl Iterator<Item = TopicSummary<'r>> {
        let theta = self.outcome.estimate.theta;
        self.bank.topics().enumerate().map(move |(position, topic)| {
            let bank = self.bank;
            let is_counted =
                |answer: &Answer| bank.topic_of(answer.item) == Some(position) && bank.is_scored(answer.item);
            let blanks = self.blanks.iter().map(|&item| Answer { item, option: None, score: 0 });
            let answers = self.answers.iter().copied().chain(blanks).filter(is_counted);
            let expected = |Response { curve, .. }| {
                (1..=curve.highest_score()).map(|k| f32::from(k) * curve.probability(theta, k)).sum::<f32>()
            };
            TopicSummary {
                name: topic.name,
                answered: self.answers.iter().copied().filter(is_counted).count(),
                points: bank.total_marks(answers.clone().map(|answer| (answer.item, answer.score))),
                possible: answers.clone().map(|answer| bank.full_marks(answer.item)).sum(),
                expected: bank
                    .model()
                    .map(|_| responses(bank, answers).map(expected).fold(0.0, |sum, it| sum + it)),
            }
        })
    }
}

impl<const QUESTIONS: usize> Receipt<'_, QUESTIONS> {
    /// Scores the sitting again from its answers. For an authentic result, the outcome is the one recorded.
    ///
    /// `WIDTH` is the widest network that can be folded in, as in [`Session`](crate::Session).
    pub fn report<'r, const WIDTH: usize>(&'r self, bank: &'r Bank<'r>) -> Result<Report<'r>, Error> {
        self.check_bank(bank)?;
        let forfeited = self.forfeited.iter().map(|&item| Answer { item, option: None, score: 0 });
        let counted = self.answers.iter().copied().chain(forfeited);
        // A bit for each item would take 8 KiB. An item is sought among the earlier ones only if one shares its bit.
        let mut met = ItemSet::<128>::EMPTY;
        for (earlier, answer) in counted.clone().enumerate() {
            let bit = ItemId(answer.item.0 % ItemSet::<128>::CAPACITY as u16);
            if met.view().contains(bit)
                && counted.clone().take(earlier).any(|other| other.item == answer.item)
            {
                return Err(Error::NoSuchItem(answer.item.0));
            }
            met.insert(bit);
            answer.check(bank)?;
        }
        let posterior = Posterior::after(bank.prior(), responses(bank, counted.clone()));
        let estimate = estimate::<WIDTH>(bank, &posterior, counted, bank.rules().method)?;
        let answered = self.answers.iter().filter(|answer| bank.is_scored(answer.item)).count();
        // In a free form a blank is the examinee's choice, so it is no sign of an exam that was cut short.
        let is_whole_form = bank.is_free()
            && matches!(self.outcome.stop_reason, StopReason::HandedIn | StopReason::Time)
            && answered >= bank.form().least_answers.into();
        let reached = match bank.model() {
            _ if !is_whole_form => answered,
            Some(_) => answered + self.forfeited.len(),
            None => bank.rules().max_items.into(),
        };
        let complete = reached >= bank.rules().min_items.into();
        Ok(Report {
            outcome: Outcome { estimate, ..self.outcome },
            answered,
            complete,
            score: (reached > 0).then(|| bank.scale_score(estimate)),
            grade: bank.grade(estimate).filter(|_| complete),
            bank,
            answers: &self.answers,
            blanks: if is_whole_form { &self.forfeited } else { &[] },
        })
    }

    /// The items to [`exclude`](crate::Session::exclude) from the same examinee's next sitting: those answered,
    /// and the first one forfeited, which was on the screen. Any blank of a free form may have been.
    pub fn seen(&self, bank: &Bank<'_>) -> Result<impl Iterator<Item = ItemId>, Error> {
        self.check_bank(bank)?;
        let shown = self.forfeited.iter().take(if bank.is_free() { QUESTIONS } else { 1 });
        Ok(self.answers.iter().map(|answer| answer.item).chain(shown.copied()))
    }

    fn check_bank(&self, bank: &Bank<'_>) -> Result<(), Error> {
        if self.bank == bank.fingerprint() {
            Ok(())
        } else {
            Err(Error::OtherBank { kind: FileKind::Result })
        }
    }
}

impl Answer {
    /// The answer of someone who chose the option at this position in the bank.
    pub(super) fn choosing(bank: &Bank<'_>, item: ItemId, option: u8) -> Result<Self, Error> {
        let unreadable = if bank.is_sealed() { Error::Sealed } else { Error::NoSuchItem(item.0) };
        let score = bank.question(item).ok_or(unreadable)?.score(Reply::Option(option))?;
        Ok(Self { item, option: Some(option), score })
    }

    fn check(self, bank: &Bank<'_>) -> Result<(), Error> {
        let highest = bank.highest_score(self.item).ok_or(Error::NoSuchItem(self.item.0))?;
        match self.option {
            Some(option) if !bank.is_sealed() && Self::choosing(bank, self.item, option)? != self => {
                Err(FileKind::Result.malformed("a score does not match its option"))
            }
            _ if self.score > highest => Err(Error::NoSuchScore { score: self.score, highest }),
            _ => Ok(()),
        }
    }
}

/// The answers that count, with their curves.
pub(super) fn responses<'b>(
    bank: &'b Bank<'b>,
    answers: impl DoubleEndedIterator<Item = Answer> + Clone,
) -> impl DoubleEndedIterator<Item = Response<'b>> + Clone {
    answers
        .filter(|answer| bank.is_scored(answer.item))
        .filter_map(|answer| Some(response(bank.curve(answer.item)?, answer.score)))
}

/// In a form with no model every curve is a right/wrong placeholder, whatever scores its item has.
#[inline(always)]
pub(super) fn response(curve: Curve<'_>, score: u8) -> Response<'_> {
    Response { curve, score: if HAS_PARTS { score.min(curve.highest_score()) } else { score } }
}

/// The estimate by `method`, from the `posterior` after `answers`.
pub(super) fn estimate<const WIDTH: usize>(
    bank: &Bank<'_>,
    posterior: &Posterior<'_>,
    answers: impl DoubleEndedIterator<Item = Answer> + Clone,
    method: Method,
) -> Result<Estimate, Error> {
    let counted = responses(bank, answers.clone());
    let given_items = match method {
        _ if bank.model().is_none() => {
            let scored = answers.filter(|answer| bank.is_scored(answer.item));
            let marks = bank.total_marks(scored.map(|answer| (answer.item, answer.score)));
            return Ok(Estimate { theta: marks.into(), se: 0.0 });
        }
        Method::Eap => posterior.eap(counted),
        Method::Map => posterior.map(counted),
        Method::Wle => posterior.wle(counted),
        // `WIDTH` is a constant, so a device with no room for a network carries none of its code.
        Method::FoldIn if WIDTH == 0 => {
            let needed = bank.network().ok_or(Error::NoNetwork)?.width();
            return Err(Error::NetworkTooWide { needed, capacity: 0 });
        }
        Method::FoldIn => {
            let extras = answers.clone().filter_map(|answer| bank.layout.surprises.get(answer.item.index()));
            fold_in::<WIDTH>(bank.network().ok_or(Error::NoNetwork)?, counted.zip(extras))?
        }
    };
    Ok(bank.widen(given_items, answers.map(|answer| answer.item), method))
}

/// Not inlined, so that the other methods do not have its arrays on the stack.
#[inline(never)]
fn fold_in<'r, const WIDTH: usize>(
    network: &Network<'_>,
    responses: impl Iterator<Item = (Response<'r>, Surprise)> + Clone,
) -> Result<Estimate, Error> {
    network.fold_in::<WIDTH>(responses)
}

impl Bank<'_> {
    /// `estimate`, which took `items` as known and independent, with the standard error that is reported.
    #[doc(hidden)]
    #[inline(always)]
    pub fn widen(
        &self,
        estimate: Estimate,
        mut items: impl Iterator<Item = ItemId> + Clone,
        method: Method,
    ) -> Estimate {
        widened(self, with_dependence(self, estimate, items.clone()), &mut || items.next(), method)
    }
}

/// `estimate` with what the dependence of `items` on one passage adds to its error.
#[inline(always)]
pub(super) fn with_dependence(
    bank: &Bank<'_>,
    estimate: Estimate,
    items: impl Iterator<Item = ItemId> + Clone,
) -> Estimate {
    let Some(variance) = bank.testlet_variance() else { return estimate };
    let (mut dependence, scored) = (Dependence::of(estimate), items.filter(|&item| bank.is_scored(item)));
    // A fixed form may leave a passage and come back to it.
    for item in scored.clone() {
        let passage = bank.passage_of(item);
        let beside =
            scored.clone().filter(|&it| it == item || passage.is_some() && bank.passage_of(it) == passage);
        if beside.clone().next() == Some(item) {
            dependence.add_passage(beside.filter_map(|item| bank.curve(item)));
        }
    }
    dependence.widened(variance)
}

/// `estimate` with the error in the calibration of the items added to its own.
#[inline(never)]
pub(super) fn widened(
    bank: &Bank<'_>,
    estimate: Estimate,
    next_item: &mut dyn FnMut() -> Option<ItemId>,
    method: Method,
) -> Estimate {
    let errors = core::iter::from_fn(next_item).filter_map(|item| bank.calibration_error(item));
    CalibrationError::mean(errors).widen(estimate, &bank.prior(), method)
}
