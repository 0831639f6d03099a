//! The options that `train` and `compare` share.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use thetabox::tables::{ItemSheet, ReadOptions};
use thetabox::train::{Assumption, Grouping, Options};
use thetabox_core::ModelKind;

use crate::reading::ReadArgs;

#[derive(clap::Args)]
pub struct CalibrationArgs {
    /// Keys to mark answers by: a table with item and key columns, GIFT or Aiken
    #[arg(long, value_name = "FILE")]
    pub items: Option<PathBuf>,
    /// The column whose groups each get a mean and SD on each form [default: group]
    #[arg(long, value_name = "COLUMN")]
    group: Option<String>,
    /// What is known of forms that share no item and no examinee
    #[arg(long, value_name = "ASSUMPTION")]
    assume: Option<Assumption>,
}

impl CalibrationArgs {
    /// The default training, with these groups and this assumption.
    pub fn training(&self) -> Options {
        let grouping = self.group.clone().map_or(Grouping::Auto, Grouping::Column);
        Options { grouping, assume: self.assume, ..Options::default() }
    }

    /// The options of `reading`, with these keys and this column of groups.
    pub fn read_options(&self, reading: &ReadArgs, partial_credit: bool) -> thetabox::Result<ReadOptions> {
        Ok(ReadOptions {
            items: self.items.as_deref().map(ItemSheet::read).transpose()?,
            attributes: self.group.iter().cloned().collect(),
            partial_credit,
            ..reading.options()
        })
    }
}

/// Parses the name of a model.
pub fn kinds() -> impl TypedValueParser<Value = ModelKind> {
    PossibleValuesParser::new(ModelKind::ALL.map(ModelKind::name))
        .try_map(|name| ModelKind::ALL.into_iter().find(|kind| kind.name() == name).ok_or("no such model"))
}
