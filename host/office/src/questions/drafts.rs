//! Questions while they are being written: the rows of a table, which need not be sound yet.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use thetabox_core::format::MAX_OPTIONS;
use thetabox_files::disk::{create_file, folder_of};
use thetabox_files::tables::{Row, Rows, Table, cell_of};
use thetabox_files::text::fold;
use thetabox_files::{Error, Progress, Result};

use super::export::{heading, rows_for, self_contained};
use super::read::{confined_survey, sought};
use super::table::usual_rows;
use super::{ItemSheet, LeftOut, SheetItem, Survey};
use crate::content::Media;

/// A table of questions under thetabox's own headings. Nothing outside its folder is read for it.
#[derive(Debug, Clone)]
pub struct Drafts {
    /// Its file, which need not exist.
    pub path: PathBuf,
    /// A row for each question or passage.
    pub table: Rows,
}

/// Why a row cannot be asked.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Problem {
    /// The heading of the cell to mend, if one is to blame.
    pub column: String,
    /// What is wrong.
    pub reason: String,
}

/// A row's question, or none for a passage.
type Verdict = Result<Option<SheetItem>, Problem>;

impl Drafts {
    /// Reads the table at `path`, if there is one.
    pub fn open(path: &Path) -> Result<Self> {
        let table = match path.exists() {
            true => usual_rows(&Table::open(path, sought(Progress::Hidden))?)?,
            false => Rows::default(),
        };
        Ok(Self { path: path.into(), table })
    }

    /// The heading of an option's column, or with `of` as `feedback` that of its feedback.
    pub fn heading(of: &str, position: usize) -> String {
        heading(of, position)
    }

    /// Gives a table the columns that reading needs, even if they are empty: no option's may be left out before another.
    pub fn complete_headings(table: &mut Rows) {
        let options = Vec::from_iter((0..2 * MAX_OPTIONS).map(|position| heading("option", position)));
        let header = table.header();
        let count = options.iter().rposition(|it| header.contains(&&**it)).map_or(0, |last| last + 1);
        table.headings = header.into_iter().chain(["item", "question", "key"]).map(String::from).collect();
        table.headings.extend(options.into_iter().take(count));
    }

    /// What each row comes to. An error is a fault of the whole table.
    pub fn check(&self) -> Result<Vec<Verdict>> {
        if self.table.rows.is_empty() {
            return Ok(Vec::new());
        }
        let mut table = self.table.clone();
        Self::complete_headings(&mut table);
        // Passages alone are no questions, which reading would refuse.
        if table.rows.iter().all(is_passage) {
            table.rows.push(Row::from([("item".into(), "\u{fffd}".into())]));
        }
        let Survey { sheet, left_out, .. } =
            confined_survey(&self.path, Some(&table.to_csv()), Progress::Hidden)?;
        let (mut items, mut left_out) = (sheet.items.into_iter(), by_row(left_out));
        let verdict = |(row, line): (&Row, u64)| match left_out.remove(&line) {
            Some(LeftOut { cell, reason, .. }) => Err(Problem { column: cell.unwrap_or_default().1, reason }),
            None if is_passage(row) => Ok(None),
            None => items.next().map(askable).transpose(),
        };
        Ok(self.table.rows.iter().zip(2..).map(verdict).collect())
    }

    /// The same for the row at `position` alone, with any picture in its question.
    pub fn check_one(&self, position: usize) -> Result<Verdict> {
        let row = &self.table.rows[position];
        let [own, passage, enemies] =
            ["item", "passage", "enemies"].map(|heading| fold(cell_of(row, heading)));
        let bears_on_it = |&(at, other): &(usize, &Row)| {
            let name = fold(cell_of(other, "item"));
            at != position && (name == own || name == passage || enemies.contains(&name))
        };
        let others = self.table.rows.iter().enumerate().filter(bears_on_it).map(|(_, other)| other.clone());
        let rows = Vec::from_iter(others.chain([row.clone()]));
        let few = Self { path: self.path.clone(), table: Rows { rows, ..Rows::default() } };
        match few.check()?.pop() {
            Some(Ok(Some(item))) => Ok(Ok(Some(self_contained(&item)?))),
            other => Ok(other.unwrap_or(Ok(None))),
        }
    }

    /// Saves a picture or a recording beside the table, and returns what a cell calls it.
    pub fn keep(&self, media: &Media) -> Result<String> {
        let name = format!("{}-media", self.path.file_stem().unwrap_or_default().to_string_lossy());
        let folder = folder_of(&self.path).join(&name);
        std::fs::create_dir_all(&folder).map_err(|cause| Error::io(&folder, cause))?;
        create_file(&folder.join(media.file_name()), &media.bytes)?;
        Ok(format!("{name}/{}", media.file_name()))
    }

    /// Rows for this table from a question file of any format, whose pictures and recordings are saved beside it.
    ///
    /// A question that cannot be asked gets a row too, to be mended: a table's own, or else one whose `note` says why.
    pub fn rows_from(&self, source: &Path, progress: Progress<'_>) -> Result<Rows> {
        let Survey { sheet, left_out, .. } = confined_survey(source, None, progress)?;
        let mut table = self.rows_of(sheet)?;
        if left_out.iter().any(|it| it.row.is_some()) {
            put_back_faulty(
                &mut table.rows,
                &Table::open(source, sought(Progress::Hidden))?,
                by_row(left_out),
            )?;
            return Ok(table);
        }
        for LeftOut { name, reason, place, .. } in left_out {
            let cells = [("item", name.clone()), ("question", name), ("note", format!("{place}: {reason}"))];
            table.rows.push(cells.into_iter().map(|(heading, cell)| (heading.into(), cell)).collect());
        }
        Ok(table)
    }

    /// Rows for this table from questions that were read, whose pictures and recordings are saved beside it.
    pub fn rows_of(&self, mut sheet: ItemSheet) -> Result<Rows> {
        for image in sheet.items.iter_mut().filter_map(|item| item.image.as_mut()) {
            image.path = folder_of(&self.path).join(self.keep(&image.load()?)?);
        }
        let mut table = rows_for(&sheet, Some(&self.path))?;
        table.rows.iter_mut().for_each(|row| row.retain(|_, cell| !cell.is_empty()));
        Ok(table)
    }
}

fn is_passage(row: &Row) -> bool {
    cell_of(row, "type") == "passage"
}

fn by_row(left_out: Vec<LeftOut>) -> HashMap<u64, LeftOut> {
    left_out.into_iter().filter_map(|it| Some((it.row?, it))).collect()
}

/// A table of keys alone can be read, and cannot be sat.
fn askable(item: SheetItem) -> Result<SheetItem, Problem> {
    let problem = |column: &str, reason: &str| Err(Problem { column: column.into(), reason: reason.into() });
    match item.written.is_some() || item.as_composite().is_some() {
        _ if item.question.nodes().is_empty() && item.image.is_none() => {
            problem("question", "the question is empty")
        }
        false if item.options.len() < 2 => problem("option_a", "it needs two options or more"),
        false => problem("key", "no option is right"),
        true if item.options.len() == 1 => problem("option_b", "it needs two options or more"),
        true => Ok(item),
    }
}

/// Puts each row that was left out of `source` among the `rows` that were made from the others, where it stood.
fn put_back_faulty(rows: &mut Vec<Row>, source: &Table, left_out: HashMap<u64, LeftOut>) -> Result<()> {
    let own = usual_rows(source)?.rows;
    let is_faulty = Vec::from_iter(source.rows().map(|row| left_out.contains_key(&row.line())));
    let faulty = || own.iter().zip(&is_faulty).filter(|it| *it.1).map(|it| it.0);
    let needed = HashSet::from_iter(faulty().map(|row| fold(cell_of(row, "passage"))));
    let mut place = 0;
    for (row, &is_faulty) in own.iter().zip(&is_faulty) {
        let name = cell_of(row, "item");
        if is_faulty || (is_passage(row) && needed.contains(&fold(name))) {
            rows.insert(place, row.clone());
            place += 1;
        } else if !is_passage(row) {
            place += rows[place..].iter().position(|it| cell_of(it, "item") == name).map_or(0, |at| at + 1);
        }
    }
    Ok(())
}
