//! Groups' means, shares and intervals against a known truth, and against TAM.

mod coverage;
mod recovery;
mod speed;

use anyhow::Result;
use thetabox::Progress;
use thetabox::model::Model;
use thetabox::summary::{Sample, Summary};
use thetabox::tables::{Attribute, ReadOptions, Responses};
use thetabox_core::ModelKind;

use crate::peers::reference_responses;

/// Four grades, of which the top one holds a fifth of a standard normal population.
const CUTS: [f64; 3] = [-1.0, 0.0, 0.8];

#[derive(clap::Args)]
pub struct Args {
    /// The parts to run [default: all]
    parts: Vec<Part>,
}

#[derive(Clone, PartialEq, clap::ValueEnum)]
enum Part {
    Recovery,
    Coverage,
    Speed,
}

pub fn run(Args { parts }: Args) -> Result<()> {
    let Some(ecpe) = reference_responses("ecpe") else { return Ok(()) };
    let mut short = super::fit(ModelKind::TwoPl, &Responses::read(&[&ecpe], &ReadOptions::default())?, None)?;
    short.items.truncate(20);
    let is_asked = |part| parts.is_empty() || parts.contains(&part);
    if is_asked(Part::Recovery) {
        recovery::run(&short)?;
    }
    if is_asked(Part::Coverage) {
        coverage::run(&short)?;
    }
    if is_asked(Part::Speed) {
        speed::run(&ecpe)?;
    }
    Ok(())
}

/// A column in which every `size` examinees in turn make a group.
fn runs_of(name: &str, size: usize, examinees: usize) -> Attribute {
    Attribute {
        name: name.into(),
        levels: (1..=examinees.div_ceil(size)).map(|group| group.to_string()).collect(),
        of_row: (0..examinees).map(|row| (row / size) as u32).collect(),
    }
}

fn summarise(
    model: &Model,
    responses: &Responses,
    by: &[Attribute],
    weights: Option<&[f64]>,
) -> Result<Summary> {
    Ok(Summary::estimate(Sample { model, responses, by, weights }, &CUTS, Progress::Hidden)?)
}

fn grade_of(ability: f32) -> usize {
    CUTS.partition_point(|&cut| cut <= ability.into())
}
