//! The options that say how to read a table of responses.

use std::path::PathBuf;

use thetabox::jobs::ResponseFiles;
use thetabox::tables::{Attempt, Blank, Cells, ReadOptions, Reading};
use thetabox_terminal::choice;

const BLANKS: [(Blank, &str, &str); 3] = [
    (
        Blank::Wrong,
        "wrong",
        "The question was shown and skipped. Those that are not on the examinee's form stay not given",
    ),
    (Blank::NotGiven, "not-given", "The question was never shown"),
    (
        Blank::AllWrong,
        "all-wrong",
        "Everyone was shown every question, so even empty blocks that look like another form were skipped",
    ),
];
const ATTEMPTS: [(Attempt, &str, &str); 2] = [
    (Attempt::First, "first", "The earliest, so that trying again gains nothing"),
    (Attempt::Last, "last", "The latest"),
];
const CELLS: [(Cells, &str, &str); 2] = [
    (Cells::Text, "text", "The text of the option that was chosen"),
    (Cells::Codes, "codes", "Its letter or position, or a mark"),
];

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Reading responses")]
pub struct ReadArgs {
    /// What empty cells mean, and -, . and -1. Needed where they could be skipped questions; the model remembers it
    #[arg(long, value_name = "MEANING", value_parser = choice(BLANKS))]
    blank: Option<Blank>,
    /// Cell values that mean not given, besides NA
    #[arg(long, value_name = "VALUES", value_delimiter = ',', allow_hyphen_values = true)]
    missing: Vec<String>,
    /// Cell values that count as wrong, such as a scanner's * for two filled bubbles
    #[arg(long, value_name = "VALUES", value_delimiter = ',', allow_hyphen_values = true)]
    wrong: Vec<String>,
    /// The column that names each examinee's form, if it is not called form, version or booklet
    #[arg(long, value_name = "COLUMN")]
    form: Option<String>,
    /// Which attempt counts where an id has several rows [default: first, in another tool's export]
    #[arg(long, value_name = "WHICH", value_parser = choice(ATTEMPTS))]
    count: Option<Attempt>,
    /// The column of examinees' ids, if its name is not a usual one
    #[arg(long, value_name = "COLUMN")]
    id: Option<String>,
    /// Columns or items to leave out
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Columns that are items, although they are named like a total or a pupil's details
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    keep: Vec<String>,
    /// Cells of numeric and short-answer questions are what examinees typed, to be marked against --items
    #[arg(long)]
    typed_answers: bool,
    /// What the cells of questions with options hold, where a cell such as 3 could be either
    #[arg(long, value_name = "KIND", value_parser = choice(CELLS))]
    cells: Option<Cells>,
    /// The sheet of a workbook, by name or by number from 1
    #[arg(long)]
    sheet: Option<String>,
    /// A table form,position,item that says which item each form has at each position
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// The headings are the items' own names, although the model's --map had them as positions. With --map, this
    /// is said of the files that it does not list
    #[arg(long)]
    item_names: bool,
    /// Columns with the same name in several files or forms are the same item
    #[arg(long, conflicts_with = "map")]
    same_items: bool,
    /// Rows with the same id in several files are the same examinee
    #[arg(long)]
    same_examinees: bool,
}

impl ReadArgs {
    /// Whether nothing is said but which attempt counts.
    pub fn only_counts(&self) -> bool {
        *self == Self { count: self.count, ..Self::default() }
    }

    pub fn of(self, paths: Vec<PathBuf>, items: Option<PathBuf>) -> ResponseFiles {
        let Self { blank, missing, wrong, .. } = self;
        let options = ReadOptions {
            reading: Reading { blank, missing, wrong, ..Reading::default() },
            form: self.form,
            count: self.count,
            cells: self.cells,
            id: self.id,
            ignore: self.ignore,
            sheet: self.sheet,
            map: self.map,
            keep: self.keep,
            typed_answers: self.typed_answers,
            item_names: self.item_names,
            same_items: self.same_items,
            same_examinees: self.same_examinees,
            ..ReadOptions::default()
        };
        ResponseFiles { paths, items, options }
    }
}
