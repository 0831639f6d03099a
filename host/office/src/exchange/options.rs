//! What a table of parameters does not say itself.

use thetabox_files::Progress;

use crate::questions::ItemSheet;

/// A tool's way of tabulating item parameters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Dialect {
    /// item,a,b,c, with b1,b2,… for partial credit.
    #[default]
    Thetabox,
    /// R's mirt: a1,d,g,u, where d is an intercept.
    Mirt,
    /// R's catR: a,b,c,d, where d is an upper asymptote.
    Catr,
}

/// What a table of parameters does not say itself.
#[derive(Debug, Clone, Default)]
pub struct ImportOptions<'a> {
    /// The tool that wrote it.
    pub from: Dialect,
    /// The constant D that its slopes are multiplied by in their own formula, usually 1.7 if there is one.
    /// Without it, the table's `scaling`, or 1.
    pub scaling: Option<f64>,
    /// The mean ability. Without it, the table's `ability_mean`, or 0.
    pub ability_mean: Option<f32>,
    /// The SD of ability. Without it, the table's `ability_sd`, or 1.
    pub ability_sd: Option<f32>,
    /// The variance of ability from one passage to another. Without it, the table's `testlet_variance`, or none.
    pub testlet_variance: Option<f32>,
    /// Whether mirt's `a,b1,b2,…` are partial-credit items; its graded items have the same columns.
    pub gpcm: bool,
    /// The cell value that scores nothing on a partial-credit item.
    pub lowest_score: i16,
    /// Keys, for responses that are chosen options, and passages.
    pub items: Option<ItemSheet>,
    /// Columns that hold no parameter, whatever they look like.
    pub ignore: Vec<String>,
    /// Who is told of the columns that are not used.
    pub progress: Progress<'a>,
}
