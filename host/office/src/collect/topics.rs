//! How an examinee did on each topic.

use serde::Serialize;
use thetabox_core::format::TopicSummary;
use thetabox_core::{Answer, ItemId, Marks, Report};
use thetabox_stats::model::Drm;

use super::marker::Marker;
use crate::Result;
use crate::capacity::HostReceipt;

/// How an examinee did on one topic.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct TopicResult {
    /// The topic's position in the bank.
    pub topic: usize,
    /// The points earned.
    pub points: Marks,
    /// The points that its questions were worth, with those that were not reached and count as wrong.
    pub possible: Marks,
    /// The points that someone of the same overall ability earns on them.
    pub expected: Option<f32>,
    /// The number of its questions that were not reached and count as wrong.
    pub forfeited: usize,
}

impl Marker<'_> {
    /// The topics in the `report` of a `receipt`. The core sums only answers, so it is given `forfeited` as wrong ones.
    pub(super) fn topics(
        &self,
        receipt: &HostReceipt<'_>,
        report: &Report<'_>,
        forfeited: &[ItemId],
    ) -> Result<Vec<TopicResult>> {
        let result = |(topic, it): (usize, TopicSummary<'_>)| TopicResult {
            topic,
            points: it.points,
            possible: it.possible,
            expected: it.expected,
            forfeited: forfeited.iter().filter(|&&item| self.plain.topic_of(item) == Some(topic)).count(),
        };
        let results = |report: &Report<'_>| {
            report.topics().enumerate().filter(|(_, it)| it.answered > 0).map(result).collect()
        };
        if forfeited.is_empty() {
            return Ok(results(report));
        }
        let mut whole = receipt.clone();
        whole.forfeited.clear();
        let room = whole.answers.capacity() - whole.answers.len();
        whole.answers.extend(forfeited.iter().take(room).map(|&item| Answer {
            item,
            option: None,
            score: 0,
        }));
        Ok(results(&whole.report::<{ Drm::MAX_WIDTH }>(&self.as_corrected())?))
    }
}
