//! A simulation's summary as a person reads it in a terminal.

use std::fmt;

use thetabox_files::text::{grouped, printable};

use super::{Accuracy, Length, Reading, Spread, Summary};

pub(crate) fn percent(share: impl Into<Option<f64>>) -> String {
    share.into().map_or("-".into(), |share| format!("{:.1}%", 100.0 * share))
}

/// Enough to show a thousandth of θ, of which there are `unit` points in one.
fn decimals(unit: f64) -> usize {
    (3.0 - unit.log10()).round().max(0.0) as usize
}

impl Length {
    /// Such as `26` or `24.3 (18 to 31)`.
    pub(super) fn with_range(&self) -> String {
        let Self { mean, shortest, longest, .. } = self;
        if shortest == longest { longest.to_string() } else { format!("{mean:.1} ({shortest} to {longest})") }
    }
}

impl Spread {
    /// Such as `5` or `4.6 (4 to 6)`. A large mean is rounded.
    pub(super) fn with_range(&self) -> String {
        let [fewest, most, rounded] =
            [self.fewest, self.most, self.mean.round() as u64].map(|it| grouped(it as usize));
        match self.mean {
            _ if fewest == most => most,
            mean @ ..100.0 => format!("{mean:.1} ({fewest} to {most})"),
            _ => format!("{rounded} ({fewest} to {most})"),
        }
    }
}

impl Reading {
    /// `share` words a number of exams.
    fn facts(&self, share: impl Fn(u64) -> String) -> [(&'static str, Option<String>); 6] {
        let (passages, each) = (self.passages.with_range(), self.questions_per_passage.with_range());
        let scored = || self.exposure.iter().filter(|passage| !passage.is_pretest);
        let use_of_passages = scored().next().map(|most| {
            let (unused, all) =
                (scored().filter(|passage| passage.exposure == 0.0).count(), scored().count());
            format!(
                "the most exposed is seen by {}; {unused} of {all} unused",
                percent(f64::from(most.exposure))
            )
        });
        let missed = |count, what| (count > 0).then(|| format!("{} of exams {what}", share(count)));
        [
            ("Passages", Some(format!("{passages}, with {each} questions on each"))),
            ("Words read", self.words.map(|words| words.with_range() + " in passages")),
            ("Passage use", use_of_passages),
            (
                "Dependence",
                self.testlet_variance.map(|it| format!("a testlet variance of {it:.2} is allowed for")),
            ),
            ("Extra reading", missed(self.over_max_passages, "go over max_passages")),
            ("Cut short", missed(self.under_min_questions, "give a passage fewer than min_questions")),
        ]
    }
}

impl Accuracy {
    pub(super) const HEADINGS: [&str; 7] =
        ["examinees", "scored", "bias", "RMSE", "mean SE", "coverage", "exposure"];

    /// Errors are multiplied by `unit`.
    fn cells(&self, unit: f64) -> [String; 7] {
        let decimals = decimals(unit);
        [
            self.examinees.to_string(),
            format!("{:.1}", self.mean_length),
            format!("{:+.decimals$}", unit * self.bias),
            format!("{:.decimals$}", unit * self.rmse),
            format!("{:.decimals$}", unit * self.mean_se),
            percent(self.coverage),
            percent(self.max_exposure),
        ]
    }
}

impl Summary {
    /// Each band's figures under its name, and then everyone's. Errors are multiplied by `unit`.
    pub(super) fn rows(&self, unit: f64) -> impl Iterator<Item = (&str, [String; 7])> {
        let bands = self.bands.iter().map(move |band| (band.range.as_str(), band.accuracy.cells(unit)));
        bands.chain([("everyone", self.overall.cells(unit))])
    }

    /// The figures that concern the exam as a whole.
    pub(super) fn facts(&self) -> Vec<(&'static str, String)> {
        let share = |count: u64| percent(count as f64 / self.overall.examinees as f64);
        let reasons: Vec<String> =
            self.stop_reasons.iter().map(|(reason, &count)| format!("{reason} {}", share(count))).collect();
        let scored = self.items.iter().filter(|item| item.difficulty.is_some()).count();
        let Length { pretest, written, .. } = self.length;
        let parts = [(self.overall.mean_length, "scored"), (pretest, "pretest"), (written as f64, "written")];
        let parts = parts.iter().filter(|(mean, _)| *mean > 0.0);
        let parts: Vec<_> =
            parts.map(|(mean, kind)| format!("{} {kind}", (10.0 * mean).round() / 10.0)).collect();
        let (rmse, margin) = (self.points(self.overall.rmse), self.margin());
        let questions = ("Questions", Some(format!("{}: {}", self.length.with_range(), parts.join(", "))));
        let reading = self.reading.iter().flat_map(|reading| reading.facts(share));
        let facts = [
            ("Scale points", Some(format!("RMSE {rmse}; a 95% interval is {margin} on average"))),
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
        let facts = [questions].into_iter().chain(reading).chain(facts);
        facts.filter_map(|(name, value)| Some((name, value?))).collect()
    }

    /// An error of θ in scale points.
    fn points(&self, error: f64) -> String {
        format!("{:.*}", decimals(self.points_per_theta), self.points_per_theta * error)
    }

    /// Half of the mean 95% interval, in scale points.
    pub(super) fn margin(&self) -> String {
        format!("±{}", self.points(1.96 * self.overall.mean_se))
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
            [("ability", Accuracy::HEADINGS.map(String::from))].into_iter().chain(self.rows(1.0))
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
