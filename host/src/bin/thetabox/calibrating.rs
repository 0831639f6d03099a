//! The options that `train` and `compare` share.

use std::path::PathBuf;

use clap::builder::TypedValueParser;
use thetabox::train::{Assumption, Grouping, Options};
use thetabox_core::ModelKind;
use thetabox_terminal::choice;

const ASSUMPTIONS: [(Assumption, &str, &str); 2] = [
    (
        Assumption::EquivalentForms,
        "equivalent-forms",
        "The forms are equally hard, so higher scores mean abler examinees",
    ),
    (
        Assumption::EquivalentGroups,
        "equivalent-groups",
        "The groups are equally able, so higher scores mean an easier form",
    ),
];

#[derive(clap::Args)]
pub struct CalibrationArgs {
    /// Keys to mark answers by: a table with item and key columns, GIFT or Aiken
    #[arg(long, value_name = "FILE")]
    pub items: Option<PathBuf>,
    /// The column whose groups each get a mean and SD on each form [default: group]
    #[arg(long, value_name = "COLUMN")]
    group: Option<String>,
    /// What is known of forms that share no item and no examinee
    #[arg(long, value_name = "ASSUMPTION", value_parser = choice(ASSUMPTIONS))]
    assume: Option<Assumption>,
}

impl CalibrationArgs {
    /// The default training, with these groups and this assumption.
    pub fn training(&self) -> Options {
        let grouping = self.group.clone().map_or(Grouping::Auto, Grouping::Column);
        Options { grouping, assume: self.assume, ..Options::default() }
    }
}

/// Parses the name of a model.
pub fn kinds() -> impl TypedValueParser<Value = ModelKind> {
    choice(ModelKind::ALL.map(|kind| (kind, kind.name(), "")))
}
