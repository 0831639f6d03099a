//! Beside catpie, a port of catR, and PyPI mirt.

use anyhow::{Context, Result};
use rand::RngExt;
use serde_json::{Value, json};
use thetabox::synthetic::generator;
use thetabox::take::HostSession;
use thetabox_core::{Bank, SittingId, Step};

use super::pool::{BLUEPRINT, CAPPED, Pool, THIRTY_ITEMS, UNCAPPED};
use super::verdict;
use crate::peers;

const LENGTH: usize = 30;

fn number(value: &Value) -> Result<f64> {
    value.as_f64().context("the peer left out a number")
}

pub fn agreement(pool: &Pool) -> Result<()> {
    let mut generator = generator(2, 0);
    let mut script = |right: f64| (0..LENGTH).map(|_| u8::from(generator.random_bool(right))).collect();
    let scripts: Vec<Vec<u8>> = (0..=40).map(|step| script(f64::from(step) / 40.0)).collect();
    let peer = pool.ask_peer("scripts", json!({ "scripts": scripts }))?;
    let bytes = pool.pack(&[THIRTY_ITEMS, UNCAPPED])?;
    let bank = Bank::open(&bytes)?;
    let (mut same, mut theta_gap, mut se_gap) = (0, 0.0_f64, 0.0_f64);
    for (script, theirs) in scripts.iter().zip(peer["exams"].as_array().context("the peer gave no exams")?) {
        let mut session = HostSession::start(&bank, SittingId([0; 16]))?;
        let mut asked = Vec::new();
        while let Step::Ask(item) = session.step() {
            session.mark(script[asked.len()])?;
            let name = bank.name(item);
            asked.push(pool.model.items.iter().position(|known| Some(&*known.item.name) == name));
        }
        same += usize::from(json!(asked) == theirs["items"]);
        theta_gap = theta_gap.max((f64::from(session.estimate().theta) - number(&theirs["theta"])?).abs());
        se_gap = se_gap.max((f64::from(session.estimate().se) - number(&theirs["se"])?).abs());
    }
    println!("\n## Agreement with catpie, from all wrong to all right\n");
    println!(
        "The same {LENGTH} items in {same} of {} scripts; θ within {theta_gap:.1e}, SE within {se_gap:.1e}: {}",
        scripts.len(),
        verdict(same == scripts.len() && theta_gap.max(se_gap) < 1e-3)
    );
    Ok(())
}

pub fn exposure(pool: &Pool) -> Result<()> {
    const PEER_EXAMINEES: usize = 5000;
    let peer = pool.ask_peer("exposure", json!({ "max_rate": 0.2, "examinees": PEER_EXAMINEES }))?;
    println!("\n## Beside PyPI mirt, at max_rate = 0.2 with equal topic shares\n");
    println!(
        "| engine | examinees | RMSE | mean SE | worst rate | worst in a band |\n|---|---|---|---|---|---|"
    );
    let row = |name: &str, examinees, [rmse, se, overall, in_band]: [f64; 4]| {
        println!("| {name} | {examinees} | {rmse:.4} | {se:.4} | {overall:.3} | {in_band:.3} |");
    };
    let [rmse, se, overall, in_band] =
        ["rmse", "mean_se", "max_exposure", "in_band"].map(|key| number(&peer[key]));
    row("PyPI mirt, Sympson-Hetter", PEER_EXAMINEES, [rmse?, se?, overall?, in_band?]);
    for (name, band_cap) in [("thetabox, no band cap", "exposure.band_rate = 1\n"), ("thetabox", "")] {
        let summary = pool.simulate(&[THIRTY_ITEMS, BLUEPRINT, CAPPED, band_cap], 100_000)?;
        let in_band = summary.bands.iter().map(|band| band.accuracy.max_exposure).fold(0.0, f64::max);
        let ours = summary.overall;
        row(name, 100_000, [ours.rmse, ours.mean_se, ours.max_exposure, in_band]);
    }
    println!(
        "\nThe peer's RMSE has a standard error of 1%; mean SE measures the same thing ten times as closely."
    );
    Ok(())
}

pub fn speed(pool: &Pool) -> Result<()> {
    const EXAMINEES: usize = 50_000;
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, pool.pack(&[THIRTY_ITEMS, UNCAPPED])?)?;
    let time = |_| {
        let options = ["--json", "--examinees", &EXAMINEES.to_string()];
        Ok(peers::finish(peers::thetabox()?.arg("simulate").arg(file.path()).args(options))?.seconds)
    };
    let ours = peers::median((0..3).map(time).collect::<Result<_>>()?);
    let theirs = number(&pool.ask_peer("speed", json!({ "examinees": EXAMINEES }))?["seconds"])?;
    let per_step = |seconds: f64| 1e6 * seconds / (EXAMINEES * LENGTH) as f64;
    println!("\n## Speed\n");
    println!(
        "Without constraints a step takes {:.2} µs, and {:.2} µs in PyPI mirt: {:.1}× (target 5×): {}",
        per_step(ours),
        per_step(theirs),
        theirs / ours,
        verdict(theirs >= 5.0 * ours)
    );
    let start = std::time::Instant::now();
    pool.pack(&[THIRTY_ITEMS, BLUEPRINT, CAPPED])?;
    println!("Packing with a blueprint and exposure control takes {:.2} s", start.elapsed().as_secs_f64());
    Ok(())
}
