//! A simulation's summary as a person reads it in a terminal.

use std::fmt;

use super::{Accuracy, Summary};
use crate::tables::printable;

pub(super) fn percent(share: impl Into<Option<f64>>) -> String {
    share.into().map_or("-".into(), |share| format!("{:.1}%", 100.0 * share))
}

impl Accuracy {
    pub(super) const HEADINGS: [&str; 7] =
        ["examinees", "length", "bias", "RMSE", "mean SE", "coverage", "exposure"];

    pub(super) fn cells(&self) -> [String; 7] {
        [
            self.examinees.to_string(),
            format!("{:.1}", self.mean_length),
            format!("{:+.3}", self.bias),
            format!("{:.3}", self.rmse),
            format!("{:.3}", self.mean_se),
            percent(self.coverage),
            percent(self.max_exposure),
        ]
    }
}

impl Summary {
    /// Each band's figures under its name, and then everyone's.
    pub(super) fn rows(&self) -> impl Iterator<Item = (&str, [String; 7])> {
        let bands = self.bands.iter().map(|band| (band.range.as_str(), band.accuracy.cells()));
        bands.chain([("everyone", self.overall.cells())])
    }

    /// The figures that concern the exam as a whole.
    pub(super) fn facts(&self) -> Vec<(&'static str, String)> {
        let share = |count: u64| percent(count as f64 / self.overall.examinees as f64);
        let reasons: Vec<String> =
            self.stop_reasons.iter().map(|(reason, &count)| format!("{reason} {}", share(count))).collect();
        let scored = self.items.iter().filter(|item| item.difficulty.is_some()).count();
        let facts = [
            (
                "Correlation",
                Some(format!("{:.3}", self.correlation)).filter(|_| self.correlation.is_finite()),
            ),
            ("Right grade", self.grade_accuracy.map(percent)),
            ("Stopped by", Some(reasons.join(", "))),
            ("Overlap", Some(format!("two examinees share {} of their questions", percent(self.overlap)))),
            ("Unused items", Some(format!("{} of {scored}", self.unused_items))),
            ("Violations", Some(self.violations.to_string())),
            ("Incomplete", Some(share(self.incomplete)).filter(|_| self.incomplete > 0)),
        ];
        facts.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }

    /// What the errors are measured against.
    pub(super) fn reference(&self) -> &'static str {
        if self.real {
            "Real examinees: errors are against each one's estimate from all their answers."
        } else {
            "Simulated examinees: errors are against their true ability."
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}\n", self.reference())?;
        for (name, cells) in
            [("ability", Accuracy::HEADINGS.map(String::from))].into_iter().chain(self.rows())
        {
            write!(out, "{name:<12}")?;
            cells.iter().try_for_each(|cell| write!(out, "{cell:>9} "))?;
            writeln!(out)?;
        }
        writeln!(out)?;
        self.facts().iter().try_for_each(|(name, value)| writeln!(out, "{name:<14}{value}"))?;
        if !self.topics.is_empty() {
            writeln!(out, "\n{:>6}{:>9}{:>10}  topic", "items", "target", "achieved")?;
        }
        for topic in &self.topics {
            let (target, achieved) = (percent(topic.target), percent(topic.achieved));
            writeln!(out, "{:>6}{target:>9}{achieved:>10}  {}", topic.items, printable(&topic.topic))?;
        }
        if !self.needs.is_empty() {
            writeln!(out)?;
        }
        self.needs.iter().try_for_each(|need| writeln!(out, "{}", printable(need)))
    }
}
