//! Reads one file of responses, and accounts for its columns.

use foldhash::HashSet;
use thetabox_files::tables::{Header, Stream};
use thetabox_files::text::{fold, quoted};
use thetabox_stats::responses::{Account, Attribute};

use super::columns::{Columns, Role};
use super::part::Part;
use super::request::Request;
use super::{headings, long, wide};
use crate::{Note, Result};

pub fn read(
    mut stream: Stream<'_>,
    header: Header,
    mut sample: Vec<Vec<String>>,
    request: &Request<'_>,
    account: &mut Account,
) -> Result<Part> {
    sample.retain(|row| !row.iter().take(3).any(|cell| headings::is_summary_row(cell)));
    let columns = Columns::decide(&header, &sample, request)?;
    let is_long = columns.roles.contains(&Role::ItemNames);
    let read = if is_long { long::read } else { wide::read };
    let part = read(&mut stream, header, &columns, request, account)?;
    if part.rows.len() == 0 {
        return Err(stream.source.error("there are no examinees below the header").into());
    }
    let names = |role| columns.with_role(role).map(|column| &part.header.headings[column]);
    let mut facts = vec![columns.tool.unwrap_or(if is_long { "long" } else { "wide" }).to_owned()];
    facts.extend(stream.source.sheet.as_ref().map(|sheet| format!("sheet {}", quoted(sheet))));
    facts.push(match names(Role::Id).next() {
        None => Account::NUMBERED.to_owned(),
        Some(name) if name.is_empty() => "ids from the row names".to_owned(),
        Some(name) => format!("ids from {}", quoted(name)),
    });
    let form = columns.attributes.iter().find(|(name, _)| name == Attribute::FORM);
    facts.extend(form.map(|&(_, column)| format!("forms from {}", quoted(&part.header.headings[column]))));
    facts.extend(
        names(Role::Responses).filter(|_| is_long).map(|name| format!("responses from {}", quoted(name))),
    );
    account.files.push((part.header.path.display().to_string(), facts.join(", ")));
    // An export has an item's answers under its name, and its marks beside them.
    let items: HashSet<&String> = columns.items.iter().map(|column| &column.item).collect();
    let is_news = |name: &&String| request.ignored.contains(&fold(name)) || !items.contains(name);
    account.left_out.extend(names(Role::LeftOut).filter(|name| !name.is_empty()).filter(is_news).cloned());
    account.left_out.extend(columns.ignored_items.iter().cloned());
    note_odd_names(&part, request, account);
    Ok(part)
}

/// A 0/1 column such as `tutored` cannot be told from an item, except by a person who reads its name.
fn note_odd_names(part: &Part, request: &Request<'_>, account: &mut Account) {
    let names = part.columns.iter().map(|column| &column.item);
    let odd: Vec<_> =
        names.filter(|name| headings::stem(name).is_none() && !request.knows(name)).cloned().collect();
    if !odd.is_empty() && 4 * odd.len() < part.columns.len() {
        account.notes.insert(request.word(Note::OddNames(odd)));
    }
}
