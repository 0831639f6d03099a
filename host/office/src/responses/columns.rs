//! Decides from a table's header and first rows what each of its columns is.

use foldhash::{HashMap, HashSet};
use thetabox_files::tables::Header;
use thetabox_files::text::{self, fold, heading_key, listed};
use thetabox_stats::responses::Attribute;

use super::attempts::AttemptColumns;
use super::export::{self, EMAIL, Export, Exported};
use super::item_column::{Holds, ItemColumn};
use super::request::Request;
use super::sample::Sample;
use super::{cells, headings, item_columns};
use crate::error::ResponsesError;
use crate::{Error, Result, limits};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Id,
    Attribute,
    /// Responses: one item's in a wide table, and every item's in a long one.
    Responses,
    /// A long table's names of items.
    ItemNames,
    LeftOut,
    /// It has no heading, so it must be empty.
    Unnamed,
}

pub struct Columns {
    pub roles: Vec<Role>,
    /// The name and position of each attribute. One column may be several. One whose role is to be left out is only
    /// passed on, so nothing in it is an error.
    pub attributes: Vec<(String, usize)>,
    /// A wide table's items.
    pub items: Vec<ItemColumn>,
    /// Items that are ignored under another name than their heading.
    pub ignored_items: Vec<String>,
    /// Whether the cells of questions with options hold the options' text.
    pub has_option_text: bool,
    /// The tool that exported the table.
    pub tool: Option<&'static str>,
    /// Whether a repeated id is another attempt, and not an error.
    pub has_attempts: bool,
    pub attempts: AttemptColumns,
    /// Columns of answers that are marked here, each with that of its right answers.
    pub answers: Vec<(usize, usize)>,
}

/// A header whose columns are getting their roles.
struct Casting<'a> {
    header: &'a Header,
    request: &'a Request<'a>,
    sample: Sample<'a>,
    folded: Vec<String>,
    keys: Vec<String>,
    roles: Vec<Option<Role>>,
    /// For each column, whether it is an item whatever its heading suggests.
    is_known: Vec<bool>,
}

impl Columns {
    pub fn decide(header: &Header, rows: &[Vec<String>], request: &Request<'_>) -> Result<Self> {
        let names = &header.headings;
        let mut casting = Casting::new(header, rows, request);
        let exported = export::recognise(header, &casting.sample, request)?;
        let Exported { export, mut items, ignored_items, unused, mut answers } = exported.unwrap_or_default();
        unused.into_iter().for_each(|column| casting.roles[column] = Some(Role::LeftOut));
        items.iter().for_each(|item| casting.roles[item.origin] = Some(Role::Responses));
        let mut attributes = casting.attributes(export)?;
        let is_personal = casting.id(export)?;

        let long = if export.is_none() { casting.long()? } else { None };
        if long.is_none() {
            items = casting.items(items, export.is_some())?;
        }
        let (sample, coded) = (&casting.sample, || items.iter().filter(|item| item.holds == Holds::Codes));
        let has_option_text = match long {
            Some((item, response)) => cells::are_option_text(sample.pairs(item, response), request),
            None => {
                let pairs = coded().flat_map(|it| sample.cells(it.origin).map(|cell| (&*it.item, cell)));
                cells::are_option_text(pairs, request)
            }
        };
        for item in items.iter_mut().filter(|item| item.holds == Holds::Codes) {
            item.holds = request.holds(&item.item, has_option_text);
        }
        let is_heeded = |column: usize| !request.ignored.contains(&casting.folded[column]);
        if request.options.person_columns {
            let is_kept = |&column: &usize| {
                matches!(casting.roles[column], None | Some(Role::LeftOut))
                    && is_heeded(column)
                    && !casting.is_known[column]
                    && !names[column].is_empty()
                    && headings::is_about_person(&names[column], export.is_some() || long.is_some())
            };
            attributes.extend((0..names.len()).filter(is_kept).map(|column| (names[column].clone(), column)));
        }
        let AttemptColumns { order, grade } = AttemptColumns::find(names, &casting.keys);
        let grade = grade.filter(|&(column, _)| export.is_some() && is_heeded(column));
        let attempts = AttemptColumns { order: order.filter(|&column| is_heeded(column)), grade };
        if !items.iter().any(|item| matches!(item.holds, Holds::Answers { .. })) {
            answers.clear();
        }
        let columns = Self {
            roles: casting.roles.iter().map(|role| role.unwrap_or(Role::LeftOut)).collect(),
            attributes,
            items,
            ignored_items,
            has_option_text,
            tool: export.map(|export| export.tool),
            has_attempts: is_personal || request.options.count.is_some(),
            attempts,
            answers,
        };
        columns.check(header, &casting.folded, request)?;
        Ok(columns)
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = usize> {
        (0..self.roles.len()).filter(move |&column| self.roles[column] == role)
    }

    fn check(&self, header: &Header, folded: &[String], request: &Request<'_>) -> Result<()> {
        let mut first_with = HashMap::default();
        for (column, name) in
            folded.iter().enumerate().filter(|(_, name)| !name.is_empty() && self.tool.is_none())
        {
            let first = *first_with.entry(name).or_insert(column);
            if first != column && self.roles[first] != Role::LeftOut {
                let (first, second) = (text::column_letters(first), text::column_letters(column));
                let remedy = match text::number(name) {
                    Some(0.0 | 1.0) => "if this row is an examinee's, add a header above it",
                    _ => "give each its own",
                };
                let message = format!("the heading is repeated, in columns {first} and {second}; {remedy}");
                return Err(header.cell_error(header.line, column, message).into());
            }
        }
        let mut first_of = HashMap::default();
        for ItemColumn { item, origin, .. } in &self.items {
            header.name(header.line, *origin, item)?;
            let fault = match first_of.insert(fold(item), *origin).map(text::column_letters) {
                Some(other_column) => ResponsesError::RepeatedItem { item: item.clone(), other_column },
                None if request.refuses_item(item) => request.unknown_item(item),
                None => continue,
            };
            return Err(Error::at(header.place(header.line, *origin), fault));
        }
        match self.with_role(Role::Responses).count() {
            0 => Err(Error::file(
                &header.path,
                format!(
                    "no column holds responses; the header, in row {}, has {}. Give a column of scores for each item, or \
                 the columns id,item,resp, separated by commas, semicolons or tabs",
                    header.line,
                    listed(&header.headings)
                ),
            )),
            1..=limits::ITEMS => Ok(()),
            _ => Err(Error::file(&header.path, limits::passed(limits::ITEMS, "items"))),
        }
    }
}

impl<'a> Casting<'a> {
    fn new(header: &'a Header, rows: &'a [Vec<String>], request: &'a Request<'a>) -> Self {
        let names = &header.headings;
        let (folded, keys): (Vec<_>, _) = names.iter().map(|name| (fold(name), heading_key(name))).unzip();
        let role = |name: &String| match request.ignored.contains(name) {
            _ if name.is_empty() => Some(Role::Unnamed),
            is_ignored => is_ignored.then_some(Role::LeftOut),
        };
        let mut sample = Sample { rows, tokeniser: request.tokeniser.clone() };
        let all_items = !request.is_closed && item_columns::are_all_items(names, &mut sample);
        let is_known = |(column, name): (usize, &String)| {
            (all_items && column > 0) || request.item_called(name).is_some()
        };
        let (roles, is_known) =
            (folded.iter().map(role).collect(), names.iter().enumerate().map(is_known).collect());
        Self { header, request, sample, folded, keys, roles, is_known }
    }

    /// The column that the user means by `name`.
    fn named(&self, name: &str) -> Result<usize> {
        let (folded, key) = (fold(name.trim()), heading_key(name));
        let exact = self.folded.iter().position(|it| *it == folded);
        let loose = || self.keys.iter().position(|it| *it == key && !key.is_empty());
        exact.or_else(loose).ok_or_else(|| self.header.no_column(name).into())
    }

    fn is_free(&self, column: usize) -> bool {
        self.roles[column].is_none() && !self.is_known[column]
    }

    /// The free columns that have one of these headings, the best first.
    fn usual(&self, headings: &[&str]) -> Vec<usize> {
        let with = |heading| {
            (0..self.keys.len()).find(|&column| self.keys[column] == heading && self.is_free(column))
        };
        headings.iter().copied().filter_map(with).collect()
    }

    fn attributes(&mut self, export: Option<&Export>) -> Result<Vec<(String, usize)>> {
        let (options, mut attributes) = (self.request.options, Vec::new());
        let forms = [export.and_then(|export| export.form).as_slice(), headings::FORM].concat();
        let form = options.form.as_deref().map(|name| self.named(name)).transpose()?;
        let form = form.or(self.usual(&forms).first().copied());
        let asked = options.attributes.iter().map(|name| self.named(name)).collect::<Result<Vec<_>>>()?;
        let present =
            Vec::from_iter(options.optional_attributes.iter().filter_map(|name| self.named(name).ok()));
        for column in asked.into_iter().chain(present).chain(self.usual(&[Attribute::GROUP])) {
            if self.roles[column].is_none() {
                self.roles[column] = Some(Role::Attribute);
                attributes.push((
                    self.header.name(self.header.line, column, &self.header.headings[column])?.into(),
                    column,
                ));
            }
        }
        if let Some(column) = form {
            self.roles[column] = Some(Role::Attribute);
            attributes.push((Attribute::FORM.into(), column));
        }
        Ok(attributes)
    }

    /// Returns whether the tool gives that id to one person alone, so that a repeat is another attempt.
    fn id(&mut self, export: Option<&Export>) -> Result<bool> {
        let names = &self.header.headings;
        let is_full = |column: usize, is_id: fn(&str) -> bool| {
            self.sample.cells(column).filter(|cell| is_id(cell)).count() == self.sample.rows.len()
        };
        let of_tool = |&key: &&str| match key {
            EMAIL => (0..names.len())
                .find(|&column| self.is_free(column) && is_full(column, |cell| cell.contains('@'))),
            _ => self
                .usual(&[key])
                .pop()
                .filter(|&column| is_full(column, |cell| !text::is_absent(&fold(cell)))),
        };
        let personal: Vec<usize> = export.iter().flat_map(|export| export.ids).filter_map(of_tool).collect();
        let has_cells =
            |&column: &usize| self.sample.rows.is_empty() || self.sample.cells(column).next().is_some();
        let row_names = names.iter().position(|name| !name.is_empty()).and_then(|first| first.checked_sub(1));
        let row_names = row_names.filter(|&column| self.sample.cells(column).next().is_some());
        let usual = personal.iter().copied().chain(self.usual(headings::ID)).chain(row_names);
        let usual = usual.chain(self.usual(headings::STAND_IN_ID)).find(has_cells);
        let first = self.roles.iter().position(Option::is_none).filter(|&first| self.is_free(first));
        let first = first.filter(|&first| headings::detail(&names[first]).is_none());
        let id = match &self.request.options.id {
            Some(name) => Some(self.named(name)?),
            None => usual.or_else(|| first.filter(|&first| self.sample.has_ids(first))),
        };
        row_names.into_iter().for_each(|column| self.roles[column] = Some(Role::LeftOut));
        let Some(id) = id else { return Ok(false) };
        if self.roles[id].replace(Role::Id) == Some(Role::Attribute) {
            let fault = "this column cannot hold both the ids and the groups or forms";
            return Err(self.header.cell_error(self.header.line, id, fault).into());
        }
        Ok(personal.contains(&id))
    }

    /// A long table's columns of items and of responses.
    fn long(&mut self) -> Result<Option<(usize, usize)>> {
        let (items, responses) = (self.usual(headings::ITEM), self.usual(headings::RESPONSE));
        let Some((&item, &first)) = items.first().zip(responses.first()) else { return Ok(None) };
        let id = self.roles.iter().position(|&role| role == Some(Role::Id));
        let Some(id) = id.filter(|&id| !self.header.headings[id].is_empty()) else {
            return Err(Error::in_file(&self.header.path, ResponsesError::LongWithoutIds));
        };
        let varies =
            |&column: &usize| ![item, id].iter().any(|&other| self.sample.follows_from(column, other));
        let response = responses.into_iter().find(varies).unwrap_or(first);
        (self.roles[item], self.roles[response]) = (Some(Role::ItemNames), Some(Role::Responses));
        Ok(Some((item, response)))
    }

    /// Adds a wide table's other items to those that were `exported`.
    fn items(&mut self, exported: Vec<ItemColumn>, is_export: bool) -> Result<Vec<ItemColumn>> {
        let (names, request, mut items) = (&self.header.headings, self.request, exported);
        let name = |column: usize| request.item_called(&names[column]).unwrap_or(&names[column]);
        // Beside a tool's own columns, an item is one that somebody named or that is numbered like those.
        let taken: HashSet<&str> = items.iter().map(|it| &*it.item).collect();
        let headed = items.iter().filter(|it| it.item == names[it.origin] && !request.is_closed);
        let stems: HashSet<_> = headed.filter_map(|it| headings::stem(&it.item)).collect();
        let is_added = |column: usize| match self.is_known[column] {
            true => !taken.contains(name(column)),
            false => headings::stem(&names[column]).is_some_and(|stem| stems.contains(&stem)),
        };
        let open = (0..names.len())
            .filter(|&column| self.roles[column].is_none() && (!is_export || is_added(column)));
        let open = open.collect();
        for origin in
            item_columns::find(self.header, open, |column| self.is_known[column], &mut self.sample, request)?
        {
            self.roles[origin] = Some(Role::Responses);
            items.push(ItemColumn { item: name(origin).to_owned(), origin, holds: Holds::Codes });
        }
        items.sort_by_key(|item| item.origin);
        Ok(items)
    }
}
