//! Which columns of a panel's table hold judgements, and which say whose and on what.

use foldhash::HashSet;
use thetabox_files::Progress;
use thetabox_files::tables::{Table, UnusedColumns};
use thetabox_files::text::{fold, quoted};

use super::headings::{self, GRADE, ITEM, MARKS, PANELIST, ROUND};

use crate::cuts::rated::Rated;
use crate::cuts::unit::{Rating, page_number};
use crate::error::CutsError;
use crate::{Error, Result};

/// What tells one judgement from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Facet {
    Panelist,
    Item,
    Grade,
    Round,
}

impl Facet {
    pub const COUNT: usize = 4;
}

/// A column of judgements, with what its heading says of them.
pub(super) struct Values<'t> {
    pub column: usize,
    pub round: Option<u32>,
    pub name: Option<(Facet, &'t str)>,
}

pub(super) struct Columns<'t> {
    /// The column of each [`Facet`].
    pub keys: [Option<usize>; Facet::COUNT],
    pub values: Vec<Values<'t>>,
    pub marks: Option<usize>,
}

impl<'t> Columns<'t> {
    /// The headings of the judgements name the first of item, panelist and grade that has no column of its own.
    pub fn of(
        table: &'t Table,
        items: Option<&Rated<'_>>,
        ignored: &[String],
        progress: Progress<'_>,
    ) -> Result<Self> {
        let unused = UnusedColumns::of(table);
        for name in ignored {
            let is_named = |cell: &str| fold(cell) == fold(name.trim());
            let in_cells =
                || table.rows().any(|row| (0..table.header().len()).any(|it| is_named(row.text(it))));
            if unused.take(&[name.trim()]).is_none() && !in_cells() {
                return Err(Error::file(table.path(), format!("it has no {} to leave out", quoted(name))));
            }
        }
        if items.is_none() && headings::is_template(table.header()) {
            return Ok(Self::of_template(&unused));
        }
        let is_item = |name: &str| items.is_some_and(|items| items.position(name).is_some());
        let keys @ [panelist, item, grade, _] = keys(&unused, items, progress)?;
        let across = match (panelist, item, grade) {
            (_, None, _) if items.is_some() => Some(Facet::Item),
            (None, ..) => Some(Facet::Panelist),
            (_, _, None) => Some(Facet::Grade),
            _ => None,
        };
        let is_judgement = |cell: &str| match items {
            Some(_) => Rating::parse(cell).is_some(),
            None => page_number(cell).is_some() || thetabox_files::text::number(cell).is_some(),
        };
        let has_extremes = headings::has_extremes(table.header().iter().map(String::as_str));
        let is_aside = |heading: &str| {
            headings::is_summary(heading, has_extremes)
                || headings::is_detail(heading)
                || headings::booklet_label(heading).is_some()
        };
        let mut candidates: Vec<(usize, &str)> = (unused.iter())
            .filter(|&(column, heading)| match across {
                Some(Facet::Item) if is_item(heading) => true,
                _ => !is_aside(heading) && table.rows().any(|row| is_judgement(row.text(column))),
            })
            .collect();
        let marks = candidates.iter().position(|it| headings::is_among(MARKS, it.1) && !is_item(it.1));
        let marks = marks.filter(|_| candidates.len() > 1).map(|at| candidates.remove(at).0);
        // `R2` alone may be a rater, and so may `Rater R2`. After several people's names it is a round.
        let people = HashSet::from_iter(candidates.iter().map(|it| headings::without_round(it.1, true).1));
        let may_be_short =
            across != Some(Facet::Item) && (panelist.is_some() || people.len() > 1 && !people.contains(""));
        let values = |&(column, heading): &(usize, &'t str)| {
            let (round, name) = match across {
                Some(Facet::Item) if is_item(heading) => (None, heading),
                _ => headings::without_round(heading, may_be_short),
            };
            let is_unnamed = name.is_empty() || headings::is_value(name) || headings::is_among(MARKS, name);
            Values {
                column,
                round,
                name: across.filter(|_| !is_unnamed || is_item(name)).map(|it| (it, name)),
            }
        };
        let mut values: Vec<Values<'t>> = candidates.iter().map(values).collect();
        // Beside a column such as `page`, another with numbers is a detail.
        if across.is_none() && values.iter().any(|it| headings::is_value(&table.header()[it.column])) {
            values.retain(|it| headings::is_value(&table.header()[it.column]));
        } else if across == Some(Facet::Grade) && values.iter().any(|it| it.name.is_none()) {
            values.retain(|it| it.name.is_none());
        }
        let has_items = values
            .iter()
            .filter_map(|it| it.name)
            .any(|(_, name)| is_item(name) || items.is_some_and(|items| items.items.is_empty()));
        if across == Some(Facet::Item) && !has_items {
            return Err(Error::in_file(table.path(), CutsError::NoItems));
        }
        let is_unclear = |value: &&Values<'_>| {
            let clashes = |other: &Values<'_>| {
                other.column != value.column && (other.name.is_some() || other.round == value.round)
            };
            value.name.is_none() && values.iter().any(clashes)
        };
        if let Some(value) = values.iter().rfind(is_unclear) {
            return Err(Error::at(table.heading_place(value.column), CutsError::UnclearColumn));
        }
        for value in &values {
            unused.take_at(value.column);
        }
        unused.report(progress);
        Ok(Self { keys, values, marks })
    }

    /// A booklet's own table says what each column is, so a grade may have any name.
    fn of_template(unused: &UnusedColumns<'t>) -> Self {
        let is_grade = |&(column, _): &(usize, &str)| (2..unused.table.header().len() - 1).contains(&column);
        let values = |(column, grade)| Values { column, round: None, name: Some((Facet::Grade, grade)) };
        let values = unused.iter().filter(is_grade).map(values).collect();
        Self { keys: [Some(0), None, None, Some(1)], values, marks: None }
    }
}

/// Takes the column of each [`Facet`].
fn keys(
    unused: &UnusedColumns<'_>,
    items: Option<&Rated<'_>>,
    progress: Progress<'_>,
) -> Result<[Option<usize>; Facet::COUNT]> {
    let table = unused.table;
    let cells = |column| table.rows().map(move |row| row.text(column)).filter(|cell| !cell.is_empty());
    let names_items = |&column: &usize| {
        let known = cells(column).filter(|cell| items.is_some_and(|items| items.position(cell).is_some()));
        2 * known.count() > cells(column).count()
    };
    let (mut panelist, grade, round) = (unused.take(PANELIST), unused.take(GRADE), unused.take(ROUND));
    // Where items are numbered, a column of ratings can pass for their names, so only the first is tried.
    let first = unused.filled().map(|(column, _)| column).next();
    let item = items
        .and_then(|_| unused.take(ITEM).or_else(|| first.filter(names_items).map(|it| unused.take_at(it))));
    let is_known = items.is_none_or(|items| !items.items.is_empty());
    if panelist.is_none() && item.is_none() && is_known {
        let has_names =
            |&column: &usize| grade.is_none() && cells(column).all(|cell| Rating::parse(cell).is_none());
        panelist = unused
            .take(&["name", "氏名", "id"])
            .or_else(|| first.filter(has_names).map(|it| unused.take_at(it)));
        let heading = panelist.map(|column| quoted(&table.header()[column]));
        heading.inspect(|it| {
            progress.note(&format!("{}: {it} is taken to name the panelists", table.path().display()))
        });
    } else if panelist.is_none() && unused.filled().any(|(_, heading)| headings::is_value(heading)) {
        panelist = unused.take(&["name", "氏名"]);
    }
    if panelist.is_none() && item.is_none() && (items.is_some() || grade.is_none()) {
        let wanted = if items.is_some() { "`panelist` or `item`" } else { "`panelist`" };
        return Err(Error::file(
            table.path(),
            format!("it needs a column headed {wanted}, to say what its rows are"),
        ));
    }
    Ok([panelist, item, grade, round])
}
