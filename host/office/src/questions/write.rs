//! Any question file as an items table.

use std::path::Path;

use thetabox_files::Result;
use thetabox_files::tables::{Cell, TableWriter};
use thetabox_stats::responses::{Mark, option_letter};

use super::{ItemSheet, SheetItem, TypedKey};

impl ItemSheet {
    /// Writes a table that reads back as the same questions, to `file` or to standard output.
    pub fn write(&self, file: Option<&Path>) -> Result<()> {
        let folder = file.and_then(Path::parent).unwrap_or(Path::new(""));
        let options = self.items.iter().map(|item| item.options.len()).max().unwrap_or(0);
        let rows: Vec<_> = self.items.iter().map(|item| cells(item, options, folder)).collect();
        let is_used = |column: usize| rows.iter().any(|row| !row[column].1.is_empty());
        let columns: Vec<_> =
            (0..rows.first().map_or(0, Vec::len)).filter(|&column| is_used(column)).collect();
        let header: Vec<_> = columns.iter().map(|&column| &rows[0][column].0).collect();
        let mut table = TableWriter::create(file, &header)?;
        rows.iter()
            .try_for_each(|row| table.row(columns.iter().map(|&column| Cell::Text(&row[column].1))))?;
        table.finish()
    }
}

/// Each heading with its cell.
fn cells(item: &SheetItem, options: usize, folder: &Path) -> Vec<(String, String)> {
    let written_kind = item.written.map_or("", |terms| if terms.is_essay { "essay" } else { "written" });
    let (kind, key, match_case) = match &item.typed {
        None => (written_kind, item.key.map_or("", option_letter).to_owned(), false),
        Some(TypedKey::Number { low, high }) if low == high => ("number", low.clone(), false),
        Some(TypedKey::Number { low, high }) => ("number", format!("{low}..{high}"), false),
        Some(TypedKey::Text { accepted, match_case }) => {
            ("text", accepted.replace('|', "\\|").replace('\n', " | "), *match_case)
        }
    };
    let image = item.image.as_ref().map(|image| match image.path.strip_prefix(folder) {
        Ok(relative) => relative.to_owned(),
        Err(_) => std::path::absolute(&image.path).unwrap_or_else(|_| image.path.clone()),
    });
    let marks = item.weight.or(item.written.and_then(|terms| Some(Mark::whole(terms.marks?.into()))));
    let yes = |is_so: bool| if is_so { "yes" } else { "" }.to_owned();
    let option = |position: usize| {
        let heading = format!("option_{}", option_letter(position as u8).to_lowercase());
        (heading, item.options.get(position).cloned().unwrap_or_default())
    };
    let owned = |(heading, cell): (&str, String)| (heading.to_owned(), cell);
    let rest = [
        ("key", key),
        ("type", kind.to_owned()),
        ("match_case", yes(match_case)),
        ("limit", item.written.map(|terms| terms.limit.to_string()).unwrap_or_default()),
        ("marks", marks.map(|marks| marks.to_string()).unwrap_or_default()),
        ("topic", item.topic.clone().unwrap_or_default()),
        ("image", image.map(|path| path.display().to_string()).unwrap_or_default()),
        ("image_alt", item.image.as_ref().map(|image| image.alt.clone()).unwrap_or_default()),
        ("enemies", item.enemies.join(";")),
        ("pretest", yes(item.pretest)),
    ];
    let first = [("item", item.name.clone()), ("question", item.question.clone())];
    first.map(owned).into_iter().chain((0..options).map(option)).chain(rest.map(owned)).collect()
}
