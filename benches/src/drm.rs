//! The DRM trainer against PyTorch, in speed and accuracy, and fold-in against the posterior mean.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;
use thetabox::Progress;
use thetabox::compare::statistics::{pearson, rmse};
use thetabox::model::{Model, Parameters};
use thetabox::synthetic::{self, generator, normal};
use thetabox::train::{Options, train};
use thetabox_core::{Method, ModelKind};

use crate::designs::{Assignment, Design, ItemGenerator, Sample, trained_abilities};
use crate::peers::{field, finish, median, python, thetabox, write_wide};

const SEEDS: u64 = 10;
const LINKED: Design = Design {
    generator: ItemGenerator::Stated,
    assignment: Assignment::ByAbility,
    items: 30,
    common: 5,
    form_size: 100,
};

pub fn run() -> Result<()> {
    speed()?;
    accuracy()?;
    newcomers()
}

/// The baseline's abilities, and the seconds that its epochs took.
fn pytorch(table: &Path, seed: u64) -> Result<(Vec<f64>, f64)> {
    let printed = finish(python("benches/peers/drm.py")?.arg(table).arg(seed.to_string()))?.stdout;
    let abilities = serde_json::from_str::<Value>(&printed)?["abilities"].take();
    Ok((serde_json::from_value(abilities)?, field(&printed, "seconds")?))
}

fn drm(sample: &Sample, seed: u64) -> Result<Model> {
    Ok(train(
        &sample.responses,
        &Options { kind: ModelKind::Drm, seed, ..Options::default() },
        Progress::Hidden,
    )?)
}

pub fn speed() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    let table = folder.join("large.csv");
    write_wide(&Design { items: 50, form_size: 1000, ..LINKED }.draw(0)?.responses, &table)?;
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..3 {
        let mut command = thetabox()?;
        command
            .args(["train", "--model", "drm", "--blank", "not-given", "-o"])
            .arg(folder.join("large.model"))
            .arg(&table);
        ours.push(finish(&mut command)?.seconds);
        theirs.push(pytorch(&table, 0)?.1);
    }
    let (ours, theirs) = (median(ours), median(theirs));
    println!("10,000 examinees × 455 items, 50 answered each, 300 epochs; median of 3");
    println!("  thetabox, whole process  {ours:.3} s");
    println!("  PyTorch, epochs alone    {theirs:.3} s: {:.1}× as long (target: 4×)", theirs / ours);
    Ok(())
}

fn accuracy() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let table = folder.path().join("linked.csv");
    let (mut ours, mut theirs, mut reversals) = (0.0, 0.0, 0);
    for seed in 0..SEEDS {
        let sample = LINKED.draw(seed)?;
        let abilities = trained_abilities(&drm(&sample, seed)?);
        ours += sample.rmse(&abilities) / SEEDS as f64;
        reversals += usize::from(pearson(&abilities, &sample.abilities) < 0.0);
        write_wide(&sample.responses, &table)?;
        theirs += sample.rmse(&pytorch(&table, seed)?.0) / SEEDS as f64;
    }
    println!(
        "\nRMSE of trained abilities; ten forms assigned by ability, 30 items, 5 common, 100 examinees each"
    );
    println!("  thetabox  {ours:.3}, with {reversals} of {SEEDS} seeds reversed");
    println!(
        "  PyTorch   {theirs:.3}: ours differs by {:+.1}% (target: within 5%)",
        100.0 * (ours / theirs - 1.0)
    );
    Ok(())
}

/// Trains on 60 items, then scores new examinees on the first few.
fn newcomers() -> Result<()> {
    const LENGTHS: [usize; 4] = [5, 10, 30, 60];
    let mut errors = [[0.0; 2]; LENGTHS.len()];
    for seed in 0..3 {
        let random = &mut generator(seed, 0);
        let item = |_| Parameters::two_pl(normal(random, 0.3, 0.3).exp(), normal(random, 0.0, 1.0));
        let truth = synthetic::model(ModelKind::TwoPl, (0..60).map(item));
        let mut sit = |examinees: usize, length: usize| -> Result<Sample> {
            let abilities: Vec<f32> = (0..examinees).map(|_| normal(random, 0.0, 1.0)).collect();
            let responses = synthetic::responses(&truth, &abilities, |_| 0..length, random)?;
            Ok(Sample {
                responses,
                abilities: abilities.into_iter().map(f64::from).collect(),
                truth: truth.clone(),
            })
        };
        let model = drm(&sit(2000, 60)?, seed)?;
        for (length, errors) in LENGTHS.into_iter().zip(&mut errors) {
            let sample = sit(500, length)?;
            for (method, error) in [Method::FoldIn, Method::Eap].into_iter().zip(errors) {
                *error += rmse(&sample.scores(&model, method)?, &sample.abilities) / 3.0;
            }
        }
    }
    println!(
        "\nRMSE for 500 new examinees; 60 items trained on 2,000; mean of 3 seeds\n  items  fold-in  posterior mean"
    );
    for (length, [fold_in, posterior_mean]) in LENGTHS.into_iter().zip(errors) {
        println!("  {length:5}  {fold_in:7.2}  {posterior_mean:14.2}");
    }
    Ok(())
}
