//! What a score rests on.

use crate::{Answer, ItemId, Outcome, SittingId};

/// The answers and score of one sitting.
#[derive(Debug, Clone, PartialEq)]
pub struct Receipt<'a, const QUESTIONS: usize> {
    /// [`Bank::fingerprint`](crate::Bank::fingerprint) of the bank that was sat.
    pub bank: u64,
    /// The version of the selection and scoring rules that ran.
    pub engine: u16,
    /// The sitting.
    pub sitting: SittingId,
    /// The examinee's id, as typed.
    pub examinee: &'a str,
    /// The score given, and why the exam ended.
    pub outcome: Outcome,
    /// Each item shown and its answer, in order.
    pub answers: heapless::Vec<Answer, QUESTIONS>,
    /// The items that an unfinished exam would have gone on to ask, and that count as answered wrongly.
    pub forfeited: heapless::Vec<ItemId, QUESTIONS>,
    /// How long the sitting took, if the device has a clock.
    pub seconds: u32,
}
