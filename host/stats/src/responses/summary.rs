//! What was read, in two lines that the user can check at a glance.

use thetabox_files::text::{counted, grouped, listed, printable};

use super::{Account, Attribute, Item, Responses};

impl Responses {
    /// The number of items that the files have. Read against a model, [`items`](Self::items) has its others too.
    pub fn items_read(&self) -> usize {
        self.0.items.len() - self.0.account.absent_items
    }

    /// A file whose examinees were only numbered, so that their ids mean nothing in any other.
    pub fn file_without_ids(&self) -> Option<&str> {
        self.0
            .account
            .files
            .iter()
            .find(|(_, layout)| layout.contains(Account::NUMBERED))
            .map(|(file, _)| &**file)
    }

    /// Two lines that say what was read, safe for a terminal.
    pub fn summary(&self) -> String {
        let account = &self.0.account;
        let source = match &account.files[..] {
            [] => String::new(),
            [(name, layout)] => format!(" from {name} ({layout})"),
            files => format!(" from {} files", files.len()),
        };
        let (examinees, items) = (counted(self.examinees(), "examinee"), counted(self.items_read(), "item"));
        let mut first = vec![format!("Read {examinees} and {items}{source}")];
        first.extend(self.0.attributes.iter().map(|it| match &*it.name {
            Attribute::FORM => counted(it.levels.len(), "form"),
            name => format!("{} of `{name}`", counted(it.levels.len(), "value")),
        }));
        if !account.left_out.is_empty() {
            first.push(format!("not items: {}", listed(&account.left_out)));
        }
        first.extend(account.notes.iter().cloned());

        let is_partial = |item: &Item| item.highest_score() > 1;
        let kind = match (self.0.choices.is_empty(), self.0.items.iter().any(is_partial)) {
            (true, false) => "right or wrong",
            (true, true) => "with partial credit",
            (false, false) => "options marked against their keys",
            (false, true) => "options marked against their keys and partial credit",
        };
        let mut second = vec![format!("{}, {kind}", counted(self.count(), "response"))];
        if account.skipped > 0 {
            second.push(format!("{} counted as wrong", counted(account.skipped, "empty cell")));
        }
        if !self.0.reading.wrong.is_empty() {
            second.push(format!("{} counted as wrong", listed(&self.0.reading.wrong)));
        }
        if !self.0.forfeits.is_empty() {
            second.push(format!(
                "{} forfeited, which count as wrong in scores alone",
                grouped(self.0.forfeits.len())
            ));
        }
        let given = self.count() + self.0.forfeits.len();
        second.push(match (self.examinees() * self.items_read() - given, account.empty_by_design) {
            (0, _) => "everyone was given every item".to_owned(),
            (not_given, 0) => format!("{} not given", grouped(not_given)),
            (not_given, empty) => {
                format!(
                    "{} not given, with {} that follow a design",
                    grouped(not_given),
                    counted(empty, "empty cell")
                )
            }
        });
        let silent = self.rows().filter(|row| row.items.is_empty()).count();
        if silent > 0 {
            second.push(format!("{} with no answers", counted(silent, "examinee")));
        }
        printable(&format!("{}.\n{}.", first.join("; "), second.join("; "))).into_owned()
    }
}
