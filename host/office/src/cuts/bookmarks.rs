//! The bookmark method: each panelist names a page, and the cut is the median of those pages' abilities.

use std::path::Path;

use thetabox_files::Progress;
use thetabox_files::tables::TableWriter;
use thetabox_files::text::quoted;
use thetabox_stats::cuts::Spread;

use super::panel::{BOOKLET_HEADING, FIRST_COLUMNS, Judgement, Panel, Sitting};
use super::standard::Metric;
use super::unit::page_number;
use super::{Booklet, Panelist, Round};
use crate::error::CutsError;
use crate::{Error, Result};

/// Which page a panelist names.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Bookmark {
    /// The last that a borderline examinee masters, as the booklet asks.
    #[default]
    LastMastered,
    /// The first that they do not.
    FirstMissed,
}

/// Writes the empty table for a booklet's bookmarks.
pub(crate) fn write_template(path: &Path, booklet: &Booklet, grades: &[String]) -> Result<()> {
    let label = format!("{BOOKLET_HEADING} {}", booklet.label());
    let headings = FIRST_COLUMNS.into_iter().chain(grades.iter().map(String::as_str)).chain([&*label]);
    let mut table = TableWriter::create(Some(path), &Vec::from_iter(headings))?;
    table.keep_typed_text(1)?;
    Ok(table.finish()?)
}

/// Each grade's rounds.
pub(crate) fn bookmarks(
    panel: &Panel<'_>,
    booklet: &Booklet,
    bookmark: Bookmark,
    metric: &Metric,
    progress: Progress<'_>,
) -> Result<Vec<(String, Vec<Round>)>> {
    if let Some(label) = panel.booklet_label().filter(|label| *label != booklet.label()) {
        let fault = format!(
            "it is for booklet {label}, but the booklet given is {}, whose pages differ; give the one that the panel had",
            booklet.label()
        );
        return Err(Error::file(panel.path(), fault));
    }
    let (first, count) = (1 + usize::from(bookmark == Bookmark::FirstMissed), booklet.pages.len());
    let last = first + count - 1;
    let page = |judgement: &Judgement<'_>| {
        let page = page_number(judgement.text()).filter(|page| (first..=last).contains(page));
        let expected = format!("a page from {first} to {last}");
        page.ok_or_else(|| {
            judgement.error(CutsError::NoJudgement { cell: judgement.text().into(), expected })
        })
    };
    panel.rounds(|Sitting { grade, round, panelists }| {
        let panelist = |(name, judgements): &(&str, Vec<&Judgement<'_>>)| {
            let page = page(judgements[0])?;
            let cut = metric.score(booklet.pages[page - first].theta);
            Ok(Panelist { name: (*name).into(), judgement: page as f64, cut })
        };
        let panelists = panelists.iter().map(panelist).collect::<Result<Vec<_>>>()?;
        let at_ends = panelists.iter().filter(|it| [first, last].contains(&(it.judgement as usize))).count();
        if 2 * at_ends >= panelists.len() {
            progress.note(&format!(
                "in round {round}, half or more of the bookmarks for {} are at an end of the booklet, so the cut may \
                 lie beyond its items",
                quoted(grade)
            ));
        }
        let spread = Spread::of_median(&Vec::from_iter(panelists.iter().map(|it| it.cut)));
        Ok(Round::new(round, spread, panelists, metric))
    })
}
