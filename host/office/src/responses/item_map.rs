//! The table `form,position,item`, which says which item each form has at each position.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use thetabox_files::tables::{Sought, Table};
use thetabox_files::text::{self, fold, listed, quoted};
use thetabox_files::{Place, Progress};
use thetabox_stats::responses::Attribute;

use super::forms::Placement;
use super::item_column::ItemColumn;
use super::part::{Lines, Part};
use crate::error::ResponsesError;
use crate::{Error, Result, limits};

pub struct ItemMap {
    path: PathBuf,
    /// Each form's positions, by the form's name with its case and width folded.
    forms: HashMap<String, Vec<Position>>,
}

struct Position {
    /// A number from 1, or a heading.
    position: String,
    item: String,
    line: u64,
}

/// What a map says of one file.
pub struct Mapping<'m> {
    path: &'m Path,
    pub placement: Placement,
    /// For each form, its columns with their items, in the order of the map.
    items: Vec<Vec<(usize, &'m str)>>,
}

impl ItemMap {
    pub fn read(path: &Path, progress: Progress<'_>) -> Result<Self> {
        const HEADINGS: [&str; 3] = ["form", "position", "item"];
        let table = Table::open(path, Sought { headings: &HEADINGS, ..Sought::noting(progress) })?;
        let [form, position, item] = HEADINGS.map(|heading| table.require(heading));
        let (form, position, item) = (form?, position?, item?);
        let (mut forms, mut first_lines) = (HashMap::<_, Vec<_>>::default(), HashMap::default());
        for row in table.rows() {
            if let Some(column) =
                [form, position, item].into_iter().find(|&column| row.text(column).is_empty())
            {
                return Err(row.error(column, "this cell is empty").into());
            }
            let name = fold(row.text(form));
            for column in [position, item] {
                if let Some(first) =
                    first_lines.insert((name.clone(), column, fold(row.text(column))), row.line())
                {
                    let repeated = quoted(row.text(column));
                    return Err(row
                        .error(column, format!("this form already has {repeated}, in row {first}"))
                        .into());
                }
            }
            let place = Position {
                position: fold(row.text(position)),
                item: row.text(item).to_owned(),
                line: row.line(),
            };
            forms.entry(name).or_default().push(place);
        }
        Ok(Self { path: table.path().to_owned(), forms })
    }

    /// A file's form is its name, or else each row's is in its column of forms. A file with no form is left as it is
    /// if `others_are_named`.
    pub fn find(&self, part: &Part, others_are_named: bool) -> Result<Option<Mapping<'_>>> {
        let path = &part.header.path;
        let names = [Some(path.as_os_str()), path.file_name(), path.file_stem(), path.file_prefix()];
        let of_file =
            names.into_iter().flatten().find_map(|name| self.forms.get(&fold(&name.to_string_lossy())));
        let (forms, form_of_row) = match (of_file, part.attribute(Attribute::FORM)) {
            (Some(places), _) => (vec![places], vec![0; part.rows.len()]),
            (None, Some(attribute)) => {
                let places =
                    |name: &String| self.forms.get(&fold(name)).ok_or_else(|| self.no_form(name, part));
                (attribute.levels.iter().map(places).collect::<Result<_>>()?, attribute.of_row.clone())
            }
            (None, None) if others_are_named => return Ok(None),
            (None, None) => {
                return Err(self.no_form(&path.file_stem().unwrap_or_default().to_string_lossy(), part));
            }
        };
        let placement = Placement { forms: Vec::new(), form_of_row };
        let mut mapping = Mapping { path: &self.path, placement, items: Vec::new() };
        for places in forms {
            let mut columns = self.columns_of(places, part)?;
            mapping
                .items
                .push(columns.iter().copied().zip(places.iter().map(|place| &*place.item)).collect());
            columns.sort_unstable();
            mapping.placement.forms.push(columns.into_iter().map(|column| column as u16).collect());
        }
        Ok(Some(mapping))
    }

    /// The column at each place. Where the headings are numbered 1, 2, … in any order, position 3 is `Q3` and not
    /// the third column.
    fn columns_of(&self, places: &[Position], part: &Part) -> Result<Vec<usize>> {
        let names: Vec<String> = part.columns.iter().map(|column| fold(&column.item)).collect();
        let by_name: HashMap<&str, usize> = names.iter().map(String::as_str).zip(0..).collect();
        let number_in =
            |name: &String| name.trim_matches(|letter: char| !letter.is_ascii_digit()).parse::<usize>().ok();
        let by_number: HashMap<usize, usize> =
            names.iter().zip(0..).filter_map(|(name, at)| Some((number_in(name)?, at))).collect();
        let is_long = matches!(part.lines, Lines::Long { .. });
        let is_numbered = by_number.len() == names.len() && (is_long || by_number.contains_key(&1));
        let mut taken = HashSet::default();
        let column = |place: &Position| {
            let number =
                text::number(&place.position).filter(|number| number.fract() == 0.0).map(|it| it as usize);
            let found = match number {
                Some(number) if is_numbered => by_number.get(&number).copied(),
                Some(number) if !is_long => number.checked_sub(1).filter(|&column| column < names.len()),
                _ => by_name.get(&*place.position).copied(),
            };
            found.filter(|&column| taken.insert(column)).ok_or_else(|| {
                Place { path: self.path.clone(), cell: Some((place.line, "position".into())) }
                    .error(format!(
                        "{} has no column of its own for position {}; its items are {}",
                        part.header.path.display(),
                        quoted(&place.position),
                        listed(part.columns.iter().map(|column| &column.item))
                    ))
                    .into()
            })
        };
        places.iter().map(column).collect()
    }

    fn no_form(&self, name: &str, part: &Part) -> Error {
        let mut forms: Vec<_> = self.forms.keys().cloned().collect();
        forms.sort_unstable();
        Error::in_file(
            &self.path,
            ResponsesError::FormNotInMap { form: name.into(), file: part.header.path.clone(), forms },
        )
    }
}

impl Mapping<'_> {
    /// Renames a file's columns to items. Returns the headings that it had, unless they were the items' names already.
    pub fn rename(self, part: &mut Part) -> Result<Vec<String>> {
        let (mut columns, mut new_columns, mut renames) = (Vec::new(), Vec::new(), false);
        for items in self.items {
            let mut new_column = HashMap::default();
            for (column, item) in items {
                renames |= fold(&part.columns[column].item) != fold(item);
                new_column.insert(column as u16, columns.len() as u16);
                columns.push(ItemColumn { item: item.to_owned(), ..part.columns[column] });
            }
            new_columns.push(new_column);
        }
        if columns.len() > limits::ITEMS {
            return Err(Error::file(self.path, limits::passed(limits::ITEMS, "positions")));
        }
        let new_column =
            |row: usize, column: u16| new_columns[self.placement.form_of_row[row] as usize].get(&column);
        for row in 0..part.rows.len() {
            let is_stray = |&(column, _): &(usize, u8)| new_column(row, column as u16).is_none();
            if let Some((column, cell)) = part.rows.get(row).iter().find(is_stray) {
                let fault = ResponsesError::PositionNotInMap { map: self.path.into() };
                return Err(match &part.lines {
                    Lines::Wide(_) => part.row_error(row, column, fault),
                    Lines::Long { .. } => part.cell_error(column, cell, fault),
                });
            }
        }
        part.rows.rewrite(0, |row, cells| {
            cells.retain_mut(|(column, _)| new_column(row, *column).map(|new| *column = *new).is_some());
        });
        let headed = std::mem::replace(&mut part.columns, columns);
        Ok(if renames { headed.into_iter().map(|column| column.item).collect() } else { Vec::new() })
    }
}
