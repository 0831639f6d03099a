//! Marks that stand among an examinee's other answers, as on paper.

use thetabox_files::Place;
use thetabox_files::tables::Header;
use thetabox_files::text::fold;
use thetabox_stats::responses::Mark;

use super::{MarkCell, MarkColumns, Marks, Verdict};
use crate::Result;

impl Marks {
    /// Adds the mark that is in `cell`. It is an error if a table of marks gives another.
    pub fn enter(&mut self, id: &str, question: &str, mark: Mark, cell: &Place) -> Result<()> {
        let (line, heading) = cell.cell.clone().unwrap_or_default();
        let columns =
            MarkColumns { id: 0, question: 0, mark: 0, answer: None, others: Vec::new(), is_scorers: false };
        self.files.push((Header { path: cell.path.clone(), line: 0, headings: vec![heading] }, columns));
        let entry = self.questions.entry(fold(question));
        let key = (self.ids.number(id), entry.index());
        entry.or_insert_with(|| question.to_owned());
        let file = self.files.len() - 1;
        self.add(key, MarkCell { verdict: Verdict::Marked(mark), answer: None, file, line: line as u32 })
    }
}
