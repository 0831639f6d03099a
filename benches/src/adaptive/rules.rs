//! What the blueprint, the exposure caps and each selection rule cost in precision.

use anyhow::Result;
use rand::seq::index;
use thetabox::Progress;
use thetabox::score::score;
use thetabox::synthetic::{self, generator, normal};
use thetabox_core::Method;

use super::pool::{BLUEPRINT, CAPPED, ITEMS, Pool, THIRTY_ITEMS, UNCAPPED};
use super::verdict;

const EXAMINEES: usize = 100_000;

pub fn constraints(pool: &Pool) -> Result<()> {
    let free = pool.simulate(&[THIRTY_ITEMS, UNCAPPED], EXAMINEES)?.overall;
    let summary = pool.simulate(&[THIRTY_ITEMS, BLUEPRINT, CAPPED], EXAMINEES)?;
    let (bound, violations) = (&summary.overall, summary.violations);
    println!("\n## 30 items, equal topic shares, max_rate = 0.2, {EXAMINEES} examinees\n\n{summary}");
    println!("{violations} violations: {}", verdict(violations == 0));
    println!("Worst rate {:.4} (at most 0.21): {}", bound.max_exposure, verdict(bound.max_exposure <= 0.21));
    let price = bound.rmse / free.rmse;
    println!(
        "RMSE {:.4} is {price:.3}× the unconstrained {:.4} (at most 1.2×): {}",
        bound.rmse,
        free.rmse,
        verdict(price <= 1.2)
    );
    let coverage = 100.0 * bound.coverage.unwrap_or(0.0);
    println!(
        "95% intervals cover {coverage:.1}% (94% to 96%): {}",
        verdict((94.0..=96.0).contains(&coverage))
    );

    let unbanded =
        pool.simulate(&[THIRTY_ITEMS, BLUEPRINT, CAPPED, "exposure.band_rate = 1"], EXAMINEES)?.overall;
    println!(
        "With no band cap: RMSE {:.4}, mean SE {:.4}, worst rate {:.3}",
        unbanded.rmse, unbanded.mean_se, unbanded.max_exposure
    );

    let goal = rmse_of_random_forms(pool)?;
    println!("\n## The same constraints against random 60-item forms, whose RMSE is {goal:.4}\n");
    for length in 24..=30 {
        let stop = format!("stop = {{ max_items = {length}, se = 0 }}\n");
        let rmse = pool.simulate(&[&stop, BLUEPRINT, CAPPED], EXAMINEES)?.overall.rmse;
        println!("{length} items: RMSE {rmse:.4}");
        if rmse <= goal {
            println!("Reached in {length} items (at most 26): {}", verdict(length <= 26));
            return Ok(());
        }
    }
    println!("Not reached in 30 items: {}", verdict(false));
    Ok(())
}

/// Each examinee gets a form of their own, so that no lucky form sets the goal.
fn rmse_of_random_forms(pool: &Pool) -> Result<f64> {
    let (mut answers, mut forms) = (generator(3, 0), generator(3, 1));
    let abilities: Vec<f32> = (0..EXAMINEES).map(|_| normal(&mut answers, 0.0, 1.0)).collect();
    let form =
        |_| index::sample(&mut forms, ITEMS, 60).into_iter().collect::<std::collections::BTreeSet<_>>();
    let responses = synthetic::responses(&pool.model, &abilities, form, &mut answers)?;
    let scores = score(&pool.model, &responses, Method::Eap, Progress::Hidden)?;
    let errors =
        scores.iter().zip(&abilities).filter_map(|(score, truth)| Some(score.estimate?.theta - truth));
    Ok((errors.map(|error| f64::from(error).powi(2)).sum::<f64>() / EXAMINEES as f64).sqrt())
}

pub fn criteria(pool: &Pool) -> Result<()> {
    println!("\n## RMSE by selection rule, without constraints\n");
    println!("| rule | 5 items | 10 items | 30 items |\n|---|---|---|---|");
    for rule in ["information", "posterior-information", "posterior-variance"] {
        print!("| {rule} |");
        for length in [5, 10, 30] {
            let rules = format!("selection.rule = '{rule}'\nstop = {{ max_items = {length}, se = 0 }}\n");
            print!(" {:.4} |", pool.simulate(&[&rules, UNCAPPED], EXAMINEES)?.overall.rmse);
        }
        println!();
    }
    Ok(())
}
