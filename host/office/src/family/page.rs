//! The sheets, in words and bars.

use serde::Serialize;
use thetabox_core::{Estimate, ScaleScore};
use thetabox_files::page::render;
use thetabox_files::text::fixed;
use thetabox_stats::topics::{Remark, TopicScore};

use super::pupils::{Pupil, Pupils};
use super::subject::{Growth, Percentile, PupilResult, Scaling, Subject};
use crate::Result;
use crate::collect::TopicResult;
use crate::exam::ReportingScale;
use crate::languages::{Direction, Html, Words};

/// A bar runs this many SDs each way from the population's mean.
const REACH: f32 = 3.0;

/// Writes pages in one language.
pub(crate) struct Sheets<'w> {
    pub words: Words<'w>,
}

#[derive(Serialize)]
struct Page<'a> {
    language: String,
    direction: Direction,
    /// Whether the words run the other way from the layout.
    is_mirrored: bool,
    title: String,
    subtitle: Html,
    made_by: Html,
    sheets: Vec<Sheet<'a>>,
}

#[derive(Serialize)]
struct Sheet<'a> {
    id: &'a str,
    name: Option<&'a str>,
    details: &'a [(&'a str, &'a str)],
    subjects: Vec<Section<'a>>,
    footnote: Html,
}

#[derive(Serialize)]
struct Section<'a> {
    title: &'a str,
    language: &'a str,
    figures: Vec<(Html, Html)>,
    notices: &'a [Html],
    bar: Option<Bar>,
    bands: Vec<Band>,
    meaning: Option<(Html, &'a str)>,
    findings: Vec<Html>,
    headings: Vec<Html>,
    topics: Vec<TopicRow<'a>>,
    message: Option<&'a str>,
}

/// A score and its interval, in hundredths of the width from the left.
#[derive(Serialize)]
struct Bar {
    at: f32,
    from: f32,
    to: f32,
}

/// A grade's part of the bar.
#[derive(Serialize)]
struct Band {
    name: Html,
    cut: Option<String>,
    from: f32,
    to: f32,
    is_earned: bool,
}

#[derive(Serialize)]
struct TopicRow<'a> {
    name: &'a str,
    cells: Vec<Html>,
    bar: Option<Bar>,
    remark: Option<(&'static str, Html)>,
}

impl Sheets<'_> {
    /// One page with every pupil's sheet.
    pub fn of_all(&self, pupils: &Pupils<'_>) -> Result<String> {
        self.page(&pupils.all)
    }

    /// A page for each pupil, which holds nothing of any other.
    pub fn of_each(&self, pupils: &Pupils<'_>) -> impl Iterator<Item = Result<String>> {
        pupils.all.chunks(1).map(|pupil| self.page(pupil))
    }

    fn page(&self, pupils: &[Pupil<'_>]) -> Result<String> {
        let words = &self.words;
        let page = Page {
            language: words.language(),
            direction: words.exam_direction(),
            is_mirrored: words.direction() != words.exam_direction(),
            title: words.say("family.title", &[]),
            subtitle: words.html("family.subtitle", &[("count", &pupils.len())]),
            made_by: words.html("slip.madeBy", &[("version", &env!("CARGO_PKG_VERSION"))]),
            sheets: pupils.iter().map(|pupil| self.sheet(pupil)).collect(),
        };
        Ok(render(include_str!("../../assets/report/family.html"), &page)?)
    }

    fn say(&self, key: &str) -> Html {
        self.words.html(key, &[])
    }

    fn sheet<'a>(&self, pupil: &'a Pupil<'a>) -> Sheet<'a> {
        let any = |has: fn(&PupilResult) -> bool| pupil.results.iter().any(|(_, result)| has(result));
        let footnotes = [
            ("slip.adaptive", any(|it| it.estimate.is_some())),
            ("family.aboutRange", any(|it| it.estimate.is_some())),
            ("family.aboutTopics", any(|it| !it.topics.is_empty())),
            ("family.aboutPoints", any(|it| !it.points.is_empty())),
        ];
        Sheet {
            id: pupil.id,
            name: pupil.name,
            details: &pupil.details,
            subjects: pupil.results.iter().map(|(subject, result)| self.section(subject, result)).collect(),
            footnote: self.words.sentences(footnotes.map(|(key, applies)| applies.then(|| self.say(key)))),
        }
    }

    fn section<'a>(&self, subject: &'a Subject, result: &'a PupilResult) -> Section<'a> {
        let scaled = subject.scaling.as_ref().map(|scaling| scaling.reported).zip(result.score);
        let standing = result.percentile.map(|percentile| self.standing(subject, percentile));
        let growth = result
            .growth
            .zip(subject.scaling.as_ref().zip(result.score))
            .map(|(it, (scaling, now))| self.growth(it, scaling, now));
        let (more_figures, mut findings): (Vec<_>, Vec<_>) = standing.into_iter().chain(growth).unzip();
        let is_close =
            |(_, it): (_, ScaleScore)| subject.grades.cuts.iter().any(|&cut| it.low < cut && cut < it.high);
        if scaled.is_some_and(is_close) {
            findings.insert(0, self.say("family.nearCut"));
        }
        let (headings, topics): (&[&str], _) = match &subject.scaling {
            Some(scaling) => (
                &["slip.topic", "family.questions", "shared.score", "slip.range"],
                result.topics.iter().map(|topic| self.topic(subject, scaling, topic)).collect(),
            ),
            None => (
                &["slip.topic", "slip.points"],
                result.points.iter().map(|it| self.points(subject, it)).collect(),
            ),
        };
        let meaning = |rank| Some((self.words.grade(&subject.grades.names, rank), subject.meaning(rank)?));
        Section {
            title: &subject.title,
            language: &subject.language,
            figures: result.figures.iter().cloned().chain(more_figures).collect(),
            notices: &result.notices,
            bar: scaled.map(|(scale, score)| Bar::of(score, scale)),
            bands: scaled.map_or(Vec::new(), |(scale, _)| self.bands(subject, scale, result.grade)),
            meaning: result.grade.and_then(meaning),
            findings,
            headings: headings.iter().map(|key| self.say(key)).collect(),
            topics,
            message: subject.rules.message.as_deref(),
        }
    }

    fn bands(&self, subject: &Subject, scale: ReportingScale, earned: Option<usize>) -> Vec<Band> {
        let (names, cuts) = (&subject.grades.names, &subject.grades.cuts);
        let band = |rank: usize| {
            let cut = rank.checked_sub(1).map(|below| cuts[below]);
            Band {
                name: self.words.grade(names, rank),
                cut: cut.map(|cut| cut.to_string()),
                from: cut.map_or(0.0, |cut| position(cut, scale)),
                to: cuts.get(rank).map_or(100.0, |&cut| position(cut, scale)),
                is_earned: earned == Some(rank),
            }
        };
        (0..names.len()).map(band).filter(|band| band.from < band.to).collect()
    }

    /// A figure, and the sentences that explain it.
    fn standing(&self, subject: &Subject, percentile: Percentile) -> ((Html, Html), Html) {
        let words = &self.words;
        let (place, group, range) = match percentile {
            Percentile::OfPopulation { place, low, high } => {
                let range = words.html("family.percentileRange", &[("low", &low), ("high", &high)]);
                (place, self.say("family.ofPopulation"), (low < high).then_some(range))
            }
            Percentile::OfCohort { place, pupils } => {
                (place, words.html("family.ofCohort", &[("count", &pupils)]), None)
            }
        };
        let named =
            subject.rules.compared_with.as_ref().map(|it| words.html("family.ofGroup", &[("group", it)]));
        let sentences = [named.or(Some(group)), Some(self.say("family.aboutPercentile")), range];
        ((self.say("family.percentile"), words.figure(place)), words.sentences(sentences))
    }

    /// A figure, and the sentences that explain it. The change is that between the two scores as they are shown.
    fn growth(&self, growth: Growth, scaling: &Scaling, now: ScaleScore) -> ((Html, Html), Html) {
        let (words, scale, Growth { before, change }) = (&self.words, scaling.reported, growth);
        let verdict = match change.is_clear() {
            true if change.size > 0.0 => "family.grew",
            true => "family.fell",
            false => "family.unclear",
        };
        let ScaleScore { value: before, high, .. } =
            scaling.scale.score(Estimate { se: change.se, ..before });
        let margin = high - before;
        let shown = f64::from(scale.rounded_down(now.value) - scale.rounded_down(before));
        let (sign, margin) = (if shown > 0.0 { "+" } else { "" }, fixed(margin.into(), scale.decimals()));
        let figure = words.figure(format!("{sign}{} ± {margin}", fixed(shown, scale.decimals())));
        let earlier = words.html("family.before", &[("score", &scale.shown(before))]);
        ((self.say("family.change"), figure), words.sentences([Some(earlier), Some(self.say(verdict))]))
    }

    fn topic<'a>(&self, subject: &'a Subject, scaling: &Scaling, topic: &TopicScore) -> TopicRow<'a> {
        let (words, scale, score) = (&self.words, scaling.reported, scaling.scale.score(topic.estimate));
        let range = words.range(scale.shown(score.low), scale.shown(score.high));
        TopicRow {
            name: &subject.topics[topic.topic],
            cells: vec![words.figure(topic.answered), words.figure(scale.shown(score.value)), range],
            bar: Some(Bar::of(score, scale)),
            remark: topic.remark.map(|remark| match remark {
                Remark::Strength => (remark.name(), self.say("family.strength")),
                Remark::Weakness => (remark.name(), self.say("family.weakness")),
            }),
        }
    }

    fn points<'a>(&self, subject: &'a Subject, topic: &TopicResult) -> TopicRow<'a> {
        let cells = vec![self.words.figure(format!("{} / {}", topic.points, topic.possible))];
        TopicRow { name: &subject.topics[topic.topic], cells, bar: None, remark: None }
    }
}

impl Bar {
    fn of(score: ScaleScore, scale: ReportingScale) -> Self {
        let [at, from, to] = [score.value, score.low, score.high].map(|score| position(score, scale));
        Self { at, from, to }
    }
}

fn position(score: f32, ReportingScale { mean, sd }: ReportingScale) -> f32 {
    (50.0 + 50.0 * (score - mean) / (REACH * sd)).clamp(0.0, 100.0)
}
