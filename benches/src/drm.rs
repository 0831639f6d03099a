//! The DRM trainer against PyTorch, in speed and accuracy, and fold-in against the posterior mean.

use std::path::Path;

use anyhow::{Context, Result};
use thetabox::Progress;
use thetabox::compare::statistics::{pearson, rmse};
use thetabox::model::{Model, Parameters};
use thetabox::synthetic::{self, generator, normal};
use thetabox::train::{Options, train};
use thetabox_core::{Method, ModelKind};

use crate::designs::{Assignment, Design, ItemGenerator, Sample, trained_abilities};
use crate::peers::{finish, in_repository, median, python, thetabox, write_wide};

const BASELINE: &str = "../shared/baselines/drm_torch.py";
const SEEDS: u64 = 10;
const LINKED: Design = Design {
    generator: ItemGenerator::Stated,
    assignment: Assignment::ByAbility,
    items: 30,
    common: 5,
    form_size: 100,
};

pub fn run() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let has_baseline = in_repository(BASELINE).exists();
    if !has_baseline {
        println!("{BASELINE} is absent, so PyTorch's figures are left out.\n");
    }
    speed()?;
    accuracy(folder.path(), has_baseline)?;
    newcomers()
}

/// The baseline's abilities, and the seconds that its epochs took.
fn pytorch(table: &Path, seed: u64) -> Result<(Vec<f64>, f64)> {
    let finished = finish(python(BASELINE)?.arg(table).arg(seed.to_string()))?;
    let mut rows = csv::Reader::from_reader(finished.stdout.as_bytes());
    let abilities = rows.deserialize().map(|row| row.map(|(_, theta): (String, f64)| theta));
    let seconds = finished.stderr.lines().last().context("the baseline printed no time")?.parse()?;
    Ok((abilities.collect::<Result<_, _>>()?, seconds))
}

fn drm(sample: &Sample, seed: u64) -> Result<Model> {
    Ok(train(
        &sample.responses,
        &Options { kind: ModelKind::Drm, seed, ..Options::default() },
        Progress::Hidden,
    )?)
}

pub fn speed() -> Result<()> {
    let (scratch, has_baseline) = (tempfile::tempdir()?, in_repository(BASELINE).exists());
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
        if has_baseline {
            theirs.push(pytorch(&table, 0)?.1);
        }
    }
    let ours = median(ours);
    println!("10,000 examinees × 455 items, 50 answered each, 300 epochs; median of 3");
    println!("  thetabox, whole process  {ours:.3} s");
    if has_baseline {
        let theirs = median(theirs);
        println!("  PyTorch, epochs alone    {theirs:.3} s: {:.1}× as long (target: 4×)", theirs / ours);
    }
    Ok(())
}

fn accuracy(folder: &Path, has_baseline: bool) -> Result<()> {
    let table = folder.join("linked.csv");
    let (mut ours, mut theirs, mut reversals) = (0.0, 0.0, 0);
    for seed in 0..SEEDS {
        let sample = LINKED.draw(seed)?;
        let abilities = trained_abilities(&drm(&sample, seed)?);
        ours += sample.rmse(&abilities) / SEEDS as f64;
        reversals += usize::from(pearson(&abilities, &sample.abilities) < 0.0);
        if has_baseline {
            write_wide(&sample.responses, &table)?;
            theirs += sample.rmse(&pytorch(&table, seed)?.0) / SEEDS as f64;
        }
    }
    println!(
        "\nRMSE of trained abilities; ten forms assigned by ability, 30 items, 5 common, 100 examinees each"
    );
    println!("  thetabox  {ours:.3}, with {reversals} of {SEEDS} seeds reversed");
    if has_baseline {
        println!(
            "  PyTorch   {theirs:.3}: ours differs by {:+.1}% (target: within 5%)",
            100.0 * (ours / theirs - 1.0)
        );
    }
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
