//! A slip for each examinee, all in one page to print and cut.

use serde::Serialize;
use thetabox_core::{Bank, StopReason};
use thetabox_files::page::render;
use thetabox_files::text::fixed;

use super::{Collection, Flag, Sitting, TopicResult};
use crate::Result;
use crate::languages::{Direction, Html, Translations, Words};

/// How much of its sitting's id a slip shows.
pub(super) const SITTING_DIGITS: usize = 12;
const NO_VALUE: &str = "–";

#[derive(Serialize)]
struct Slip<'a> {
    language: String,
    exam_language: &'a str,
    direction: Direction,
    /// Whether the words run the other way from the layout.
    is_mirrored: bool,
    title: &'a str,
    untitled: Html,
    id: &'a str,
    name: Option<&'a str>,
    figures: Vec<(Html, Html)>,
    notices: Vec<Html>,
    remarks: Vec<Html>,
    headings: Vec<Html>,
    topics: Vec<(&'a str, Vec<Html>)>,
    footnote: Html,
    sitting: String,
}

#[derive(Serialize)]
struct Page<'a> {
    language: String,
    direction: Direction,
    title: String,
    subtitle: Html,
    made_by: Html,
    slips: Vec<Slip<'a>>,
}

impl Collection<'_> {
    /// One HTML page with a slip for each sitting that counts, in its bank's language if that is a shipped one.
    pub fn slips(&self) -> Result<String> {
        self.translated_slips(&Translations::shipped())
    }

    /// The same in any of `translations`.
    pub fn translated_slips(&self, translations: &Translations) -> Result<String> {
        let slips: Vec<_> = self.counted().map(|sitting| self.slip(sitting, translations)).collect();
        let words = translations.for_exam(self.languages().first().unwrap_or(&"en"));
        let page = Page {
            language: words.language(),
            direction: words.direction(),
            title: words.say("slip.title", &[]),
            subtitle: words.html("slip.subtitle", &[("count", &slips.len())]),
            made_by: words.html("slip.madeBy", &[("version", &env!("CARGO_PKG_VERSION"))]),
            slips,
        };
        Ok(render(include_str!("../../assets/report/slips.html"), &page)?)
    }

    /// The banks' languages, each once.
    pub fn languages(&self) -> Vec<&str> {
        indexmap::IndexSet::<_>::from_iter(self.banks.iter().map(|it| it.plain.language()))
            .into_iter()
            .collect()
    }

    /// Each bank, with its sittings that count.
    pub(crate) fn by_bank(&self) -> impl Iterator<Item = (&Bank<'_>, Vec<&Sitting>)> {
        let sittings = |bank| self.counted().filter(|sitting| sitting.bank == bank).collect();
        self.banks.iter().enumerate().map(move |(bank, marker)| (&marker.plain, sittings(bank)))
    }

    fn slip<'s>(&'s self, sitting: &'s Sitting, translations: &Translations) -> Slip<'s> {
        let bank = &self.banks[sitting.bank].plain;
        let words = &translations.for_exam(bank.language());
        let say = |key| words.html(key, &[]);
        let (is_scaled, has_forfeits) = (self.is_scaled(sitting), !sitting.unreached.is_empty());
        let topic = |it: &TopicResult| {
            let cells = [
                Some(share(it.points, Some(it.possible))),
                has_forfeits.then(|| it.forfeited.to_string()),
                is_scaled.then(|| it.expected.map_or(NO_VALUE.into(), |points| fixed(points.into(), 1))),
            ];
            let cells = cells.into_iter().flatten().map(|cell| words.figure(cell));
            Some((bank.topics().nth(it.topic)?.name, cells.collect()))
        };
        let headings = [
            Some("slip.topic"),
            Some("slip.points"),
            has_forfeits.then_some("slip.notReached"),
            is_scaled.then_some("slip.expected"),
        ];
        Slip {
            language: words.language(),
            exam_language: bank.language(),
            direction: words.exam_direction(),
            is_mirrored: words.direction() != words.exam_direction(),
            title: bank.title(),
            untitled: say("shared.exam"),
            id: &sitting.examinee,
            name: self.name(&sitting.examinee).filter(|&name| name != sitting.examinee),
            figures: self.figures(sitting, words),
            notices: self.notices(sitting, words),
            remarks: self.remarks_on(sitting, words),
            headings: headings.into_iter().flatten().map(say).collect(),
            topics: sitting.topics.iter().filter_map(topic).collect(),
            footnote: words.sentences([is_scaled.then(|| say("slip.adaptive")), Some(say("slip.sitting"))]),
            sitting: sitting.id.to_string()[..SITTING_DIGITS].into(),
        }
    }

    /// Whether the score comes from a model, and so has an interval.
    fn is_scaled(&self, sitting: &Sitting) -> bool {
        sitting.score.is_some() && self.banks[sitting.bank].plain.model().is_some()
    }

    pub(crate) fn figures(&self, sitting: &Sitting, words: &Words<'_>) -> Vec<(Html, Html)> {
        let marker = &self.banks[sitting.bank];
        let bank = &marker.plain;
        let score = sitting.score.map_or(NO_VALUE.into(), |score| bank.shown_score(score.value).to_string());
        let interval = (sitting.score.filter(|_| self.is_scaled(sitting)))
            .map(|it| words.range(bank.shown_score(it.low), bank.shown_score(it.high)));
        // The bank words its lowest grade in English.
        let grade = |grade| bank.grade_missed(grade).map_or(words.quote(grade), |lowest| words.below(lowest));
        let asked = (!sitting.unreached.is_empty()).then(|| sitting.answered + sitting.unreached.len());
        let written = sitting.written.iter().filter(|text| !text.is_empty()).count();
        let written = (!sitting.written.is_empty()).then(|| share(written, Some(sitting.written.len())));
        let number = |text| words.figure(text);
        let figures = [
            ("shared.score", Some(number(share(score, sitting.out_of(marker))))),
            ("slip.range", interval),
            ("shared.grade", sitting.grade.as_deref().map(grade)),
            (
                "slip.writtenMarks",
                sitting.marks.map(|it| number(share(it.marks, it.possible.filter(|&all| all > 0)))),
            ),
            ("slip.answered", bank.scored_items().next().map(|_| number(share(sitting.answered, asked)))),
            ("slip.writtenAnswered", written.map(number)),
        ];
        words.named(figures)
    }

    /// Why the result may be less than it could have been.
    pub(crate) fn notices(&self, sitting: &Sitting, words: &Words<'_>) -> Vec<Html> {
        let say = |key| words.html(key, &[]);
        let cut_short =
            [sitting.stop_reason].into_iter().chain(sitting.closing).find_map(|reason| match reason {
                StopReason::Time => Some("slip.timeUp"),
                StopReason::Unfinished => Some("slip.unfinished"),
                _ => None,
            });
        let cost = match sitting.unreached.len() {
            0 => self.is_scaled(sitting).then(|| say("slip.rests")),
            count => Some(words.html("slip.forfeited", &[("count", &count)])),
        };
        let notices = [
            cut_short.map(|why| words.sentences([Some(say(why)), cost])),
            sitting.flags.contains(&Flag::Incomplete).then(|| say("slip.incomplete")),
            sitting.flags.contains(&Flag::Unmarked).then(|| say("slip.unmarked")),
        ];
        notices.into_iter().flatten().collect()
    }

    /// What the score does and does not include.
    pub(crate) fn remarks_on(&self, sitting: &Sitting, words: &Words<'_>) -> Vec<Html> {
        let written = match sitting.marks {
            _ if sitting.flags.contains(&Flag::Unmarked) => None,
            Some(_) if self.is_scaled(sitting) => Some("slip.writtenBeside"),
            Some(_) => Some("slip.writtenIncluded"),
            None => (!sitting.written.is_empty()).then_some("slip.writtenApart"),
        };
        let bank = &self.banks[sitting.bank].plain;
        let dropped: Vec<_> = sitting.dropped.iter().filter_map(|&item| bank.name(item)).collect();
        let list = dropped.join(&words.say("shared.betweenItems", &[]));
        let pretest = sitting.answers.len() - sitting.answered;
        let remarks = [
            written.map(|key| words.html(key, &[])),
            (!dropped.is_empty())
                .then(|| words.html("slip.dropped", &[("count", &dropped.len()), ("list", &list)])),
            (pretest > 0).then(|| words.html("slip.pretest", &[("count", &pretest)])),
        ];
        remarks.into_iter().flatten().collect()
    }
}

fn share(part: impl ToString, whole: Option<impl ToString>) -> String {
    part.to_string() + &whole.map(|whole| format!(" / {}", whole.to_string())).unwrap_or_default()
}

/// The examinee and the sitting of each slip in a page of them, as this or an earlier release wrote it.
pub(super) fn slips_in(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split(r#"<section class="slip""#).skip(1).filter_map(|rest| {
        let slip = rest.split_once("</p>\n</section>")?.0;
        let examinee = slip.rsplit_once("<bdi>")?.1.split_once("</bdi>")?.0;
        Some((examinee, slip.trim_end_matches("</bdi>").rsplit_once([' ', '>'])?.1))
    })
}
