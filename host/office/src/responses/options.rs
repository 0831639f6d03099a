//! How to read tables of responses.

use std::path::PathBuf;

use thetabox_files::Progress;
use thetabox_stats::responses::Reading;

use crate::questions::ItemSheet;

/// How to read wide or long tables of responses. `-` is standard input. Tables of marks for written answers,
/// `id,question,mark`, add items to the examinees with those ids.
///
/// ```
/// use thetabox_office::responses::ReadOptions;
/// use thetabox_stats::responses::Responses;
/// # let folder = tempfile::tempdir().unwrap();
/// # let file = folder.path().join("class.csv");
///
/// std::fs::write(&file, b"id,q1,q2,total\n007,1,0,1\n008,1,NA,1\n").unwrap();
/// let responses = Responses::read(&[file], &ReadOptions::default())?;
/// assert_eq!((responses.examinees(), responses.items().len(), responses.count()), (2, 2, 3));
/// # Ok::<(), thetabox_office::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct ReadOptions<'a> {
    /// What empty cells mean, and which other cells mean wrong or not given.
    pub reading: Reading,

    /// The column of examinees' ids, where its name is not a usual one.
    pub id: Option<String>,
    /// The column that names each examinee's form, where its name is not a usual one.
    pub form: Option<String>,
    /// Which of the rows with one id counts. In another tool's export the first does; elsewhere they are an error.
    pub count: Option<Attempt>,
    /// Columns, or items of a long table, to leave out.
    pub ignore: Vec<String>,
    /// Columns that are items, whatever their headings suggest.
    pub keep: Vec<String>,
    /// The sheet of a workbook.
    pub sheet: Option<String>,
    /// Columns to keep as [attributes](thetabox_stats::responses::Responses::attribute). A column named `group` always is one.
    pub attributes: Vec<String>,
    /// More such columns, which a table need not have.
    pub optional_attributes: Vec<String>,
    /// Whether names, classes and other columns about the examinees are kept as attributes too.
    pub person_columns: bool,
    /// Keys, for cells that are chosen options.
    pub items: Option<ItemSheet>,
    /// What the cells of questions with options hold, where the file cannot show it.
    pub cells: Option<Cells>,
    /// Whether the cells of numeric and short-answer questions hold what examinees typed, and not marks.
    pub typed_answers: bool,
    /// A table `form,position,item` that says which item each file's columns hold.
    pub map: Option<PathBuf>,
    /// Whether headings are the items' own names, even those that are remembered as [positions](Reading::positions).
    pub item_names: bool,
    /// Whether columns of the same name in several files are the same item.
    pub same_items: bool,
    /// Whether rows with the same id in several files are the same examinee.
    pub same_examinees: bool,
    /// Whether items may have scores other than 0 and 1.
    pub partial_credit: bool,
    /// Where to report progress.
    pub progress: Progress<'a>,
}

/// Which attempt counts when an examinee has several. An unfinished one does only if none is finished.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Attempt {
    /// The earliest, so that trying again gains nothing.
    #[default]
    First,
    /// The latest.
    Last,
}

/// What the cells of questions with options hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cells {
    /// The text of the option that was chosen.
    Text,
    /// The option's letter or position, or a mark.
    Codes,
}
