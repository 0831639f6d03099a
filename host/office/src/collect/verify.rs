//! One result: verified, marked again and scored again.

use thetabox_core::format::{ENGINE_VERSION, Event};
use thetabox_core::{
    Answer, Input, ItemId, Marking, Method, Question, Reply, Report, SealedResult, SittingId, StopReason,
    Transcript,
};
use thetabox_stats::model::Drm;
use thetabox_stats::responses::option_letter;

use super::history::History;
use super::marker::{Marker, bank_with};
use super::{Flag, Sitting, audit};
use crate::Result;
use crate::capacity::HostReceipt;
use crate::error::ResultsError;

/// Kiosks of different releases fold in to within this of each other.
const FOLD_IN_TOLERANCE: f32 = 0.01;

/// How the office's marks differ from a kiosk's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    None,
    /// A right text that a board, with no Unicode tables, is expected to miss.
    MissedText,
    Other,
}

#[expect(clippy::large_enum_variant, reason = "nearly all are sittings")]
pub(super) enum Verified {
    Over(Sitting),
    /// A handover, which is no result. The sitting's own may be among the others.
    Moving(SittingId, ResultsError),
}

impl Sitting {
    /// Once a code is authentic, whatever else is odd about it is a flag.
    pub(super) fn verify(code: &str, banks: &[Marker<'_>], buffer: &mut Vec<u8>) -> Result<Verified> {
        buffer.resize(code.len(), 0);
        let sealed = SealedResult::from_code(code, buffer)?;
        let bank = bank_with(sealed.bank(), banks)?;
        let marker = &banks[bank];
        let transcript = sealed.open(&marker.open.bank, &marker.open.key)?;
        let (opening, summary) = (transcript.opening(), transcript.summary());
        if transcript.is_handover() {
            return Ok(Verified::Moving(summary.id, ResultsError::Moving(summary.examinee.to_string())));
        }
        let mut receipt: HostReceipt<'_> = transcript.receipt()?;
        let change =
            Marker::mark_again(&transcript, &mut receipt.answers, |item| marker.plain.question(item));
        let (report, stop_reason) = (marker.report(&receipt)?, receipt.outcome.stop_reason);
        let mut written = vec![String::new(); marker.plain.written_questions().into()];
        for (place, text) in transcript.written() {
            written
                .get_mut(usize::from(place))
                .into_iter()
                .for_each(|answer| *answer = text.trim_end().into());
        }
        let has_ended = summary.outcome.is_some() && (written.is_empty() || summary.closing.is_some());
        let (is_whole, same_engine) =
            (summary.lost_records == 0 && has_ended, opening.engine == ENGINE_VERSION);
        let is_unfinished = summary.closing.unwrap_or(stop_reason) == StopReason::Unfinished;
        let score_differs = match change {
            Change::None if marker.plain.rules().method == Method::FoldIn => {
                let [ours, theirs] = [report.outcome.estimate, receipt.outcome.estimate];
                let rank = |estimate| marker.plain.grade(estimate).map(|grade| grade.rank);
                !((ours.theta - theirs.theta).abs() <= FOLD_IN_TOLERANCE && rank(ours) == rank(theirs))
            }
            Change::None => report.outcome != receipt.outcome,
            Change::MissedText => false,
            Change::Other => true,
        };
        let flags = [
            (Flag::Unfinished, is_unfinished && !summary.void),
            (Flag::Incomplete, !report.complete && !summary.void),
            (Flag::Void, summary.void),
            (Flag::Interrupted, summary.interruptions > 0),
            (Flag::Moved, summary.moves > 0),
            (Flag::Paused, summary.pauses > 0),
            (Flag::ExtraTime, summary.extra_seconds > 0),
            (Flag::IdCorrected, receipt.examinee != opening.examinee),
            (Flag::LostRecords, !is_whole),
            (Flag::ScoreDiffers, is_whole && score_differs),
            (Flag::SelectionDiffers, is_whole && same_engine && !audit::replays(&marker.plain, &transcript)),
            (Flag::NotAudited, is_whole && !same_engine),
        ];
        let mut unreached = match marker.plain.model() {
            // Marks are out of the whole form, whatever the rule for unfinished exams.
            None if report.answered + receipt.forfeited.len() < marker.form.len() => {
                audit::unreached(&marker.plain, &transcript)
            }
            _ => receipt.forfeited.to_vec(),
        };
        let asked = receipt.answers.iter().map(|answer| answer.item).chain(unreached.iter().copied());
        let dropped = asked.filter(|item| marker.dropped.contains(item)).collect();
        unreached.retain(|item| !marker.dropped.contains(item));
        let mut sitting = Self {
            flags: flags.into_iter().filter_map(|(flag, holds)| holds.then_some(flag)).collect(),
            seconds: summary.seconds,
            unix_time: Some(opening.unix_time).filter(|&time| time > 0),
            written,
            unreached,
            closing: summary.closing,
            dropped,
            former_ids: former_ids(&transcript),
            history: History::of(&transcript, &summary, &marker.plain),
            journal: opening.journal,
            number: opening.sitting,
            facts: transcript.bytes().to_vec(),
            ..Self::unscored(receipt.examinee, opening.id, bank, stop_reason)
        };
        // Dropping an item is not the examinee's doing, so it never makes a sitting incomplete.
        let is_graded = report.complete;
        if marker.dropped.is_empty() && marker.corrected.is_empty() {
            sitting.score(marker, &receipt, &report, is_graded)?;
        } else {
            Marker::mark_again(&transcript, &mut receipt.answers, |item| marker.question(item));
            receipt.answers.retain(|answer| !marker.dropped.contains(&answer.item));
            receipt.forfeited.retain(|item| !marker.dropped.contains(item));
            // The core would hold each option against the bank's own key.
            let mut marked = receipt.clone();
            marked.answers.iter_mut().for_each(|answer| answer.option = None);
            sitting.score(
                marker,
                &marked,
                &marked.report::<{ Drm::MAX_WIDTH }>(&marker.as_corrected())?,
                is_graded,
            )?;
        }
        (sitting.answers, sitting.forfeited) = (receipt.answers.to_vec(), receipt.forfeited.to_vec());
        if stop_reason == StopReason::HandedIn && is_whole && marker.plain.rules().pretest_items > 0 {
            let blanks = audit::blanks(&marker.plain, &transcript);
            sitting
                .forfeited
                .extend(blanks.filter(|it| !marker.plain.is_scored(*it) && !marker.dropped.contains(it)));
        }
        sitting.keep_replies(&transcript, marker);
        Ok(Verified::Over(sitting))
    }

    pub(super) fn score(
        &mut self,
        marker: &Marker<'_>,
        receipt: &HostReceipt<'_>,
        report: &Report<'_>,
        is_graded: bool,
    ) -> Result<()> {
        self.answered = report.answered;
        if self.flags.contains(&Flag::Void) || report.score.is_none() {
            return Ok(());
        }
        let (bank, estimate) = (&marker.plain, report.outcome.estimate);
        (self.estimate, self.score) = (bank.model().map(|_| estimate), report.score);
        let grade = match bank.model() {
            Some(_) => bank.grade(estimate).map(|grade| grade.name.into()),
            None => marker.grade_of_share(
                estimate.theta.into(),
                marker.full_marks_for(&receipt.answers, &self.unreached),
            ),
        };
        self.grade = grade.filter(|_| is_graded);
        self.topics = marker.topics(receipt, report, &self.unreached)?;
        Ok(())
    }
}

impl Marker<'_> {
    pub(super) fn report<'r>(&'r self, receipt: &'r HostReceipt<'_>) -> Result<Report<'r>> {
        Ok(receipt.report::<{ Drm::MAX_WIDTH }>(&self.open.bank)?)
    }

    /// Marks each reply by the key of its `question`. Returns the gravest change.
    fn mark_again<'q>(
        transcript: &Transcript<'_>,
        answers: &mut [Answer],
        question: impl Fn(ItemId) -> Option<Question<'q>>,
    ) -> Change {
        let replies = transcript.facts().filter_map(|fact| match fact.event {
            Event::Answer { reply, .. } => Some(reply),
            _ => None,
        });
        let mut change = Change::None;
        for (answer, reply) in answers.iter_mut().zip(replies) {
            let marked = question(answer.item).and_then(|it| {
                // A corrected key may give part marks where the bank's gave none.
                let reply = match (reply, it.input()) {
                    (Reply::Option(option), Input::Parts) => Reply::Parts(option_letter(option)),
                    (Reply::Typed(text), Input::Parts) => Reply::Parts(text),
                    _ => reply,
                };
                Some((it.marking, it.score_stored(reply).ok()?))
            });
            change = change.max(match marked {
                Some((_, score)) if score == answer.score => Change::None,
                Some((Marking::Text { .. }, score)) if score > answer.score => Change::MissedText,
                _ => Change::Other,
            });
            answer.score = marked.map_or(answer.score, |(_, score)| score);
        }
        change
    }
}

fn former_ids(transcript: &Transcript<'_>) -> Vec<String> {
    let (mut current, mut former) = (transcript.opening().examinee, Vec::new());
    for fact in transcript.facts() {
        if let Event::CorrectId(id) = fact.event {
            former.push(std::mem::replace(&mut current, id).to_owned());
        }
    }
    former
}
