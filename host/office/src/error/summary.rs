//! Why groups could not be summarised.

use thetabox_files::text::{listed, quoted};

#[derive(Debug, thiserror::Error)]
pub enum SummaryError {
    #[error("neither the responses nor the roster has a column named {}; the roster has {}", quoted(column), match others.is_empty() {
        true => "only ids and names".into(),
        false => listed(others),
    })]
    NoColumn { column: String, others: Vec<String> },
    #[error("the column {} is named twice", quoted(.0))]
    ColumnTwice(String),

    #[error("the weight of {} is {}, and a weight is a number from 0 up", quoted(id), match cell.is_empty() {
        true => "missing".into(),
        false => quoted(cell),
    })]
    BadWeight { id: String, cell: String },
    #[error(
        "the earlier exam has the item {}, which the model lacks, so nothing says that the two are on one scale",
        quoted(.0)
    )]
    EarlierItemUnknown(String),
    #[error("the comma in the weight {} could mark thousands or decimals; write the weights without one", quoted(.0))]
    CommaInWeight(String),
    #[error("growth needs the responses to an earlier exam")]
    NothingBefore,
    #[error("the number of plausible values must be from 1 to {most}, not {draws}")]
    Draws { draws: u32, most: u32 },
}
