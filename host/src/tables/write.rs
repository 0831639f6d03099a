//! Writes responses, and says what they hold.

use std::path::Path;

use super::{Cell, Coding, Responses, TableWriter};
use crate::Result;

impl Responses {
    /// Writes the table to a file, or to standard output, so that it reads back the same.
    pub fn write(&self, file: Option<&Path>) -> Result<()> {
        let header: Vec<&str> =
            ["id"].into_iter().chain(self.items().iter().map(|item| &*item.name)).collect();
        let mut table = TableWriter::create(file, &header)?;
        for (id, row) in self.ids().iter().zip(self.rows()) {
            let mut cells = vec![Cell::Text("NA"); header.len()];
            cells[0] = Cell::Text(id);
            for (item, score) in row.iter() {
                cells[item + 1] = Cell::Integer(match &self.items()[item].coding {
                    Coding::Scores(values) => values[usize::from(score)].into(),
                    Coding::Key(_) => score.into(),
                });
            }
            table.row(cells)?;
        }
        table.finish()
    }

    /// Two lines that say what was read.
    pub fn summary(&self) -> String {
        format!(
            "Read {} examinees and {} items.\n{} responses.",
            self.examinees(),
            self.items().len(),
            self.count()
        )
    }
}
