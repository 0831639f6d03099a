//! Tables 3 and 4: two populations, each on its own form of 50 items, 5 of them common.

use anyhow::Result;
use thetabox::Progress;
use thetabox::compare::statistics::wilcoxon;
use thetabox::compare::{Measure, Plan, compare};

use super::printed::{TABLE_3, TABLE_4};
use super::{GENERATORS, estimates, methods, replicate};
use crate::designs::{Assignment, Design, ItemGenerator, Sample};
use crate::markdown::{cells, print_header};
use crate::peers::mean;

/// Each population's distance from zero, and its variance.
const POPULATIONS: [(f32, f32); 4] = [(0.3, 0.7), (0.5, 0.5), (0.7, 0.3), (0.9, 0.1)];

pub fn design(generator: ItemGenerator, examinees: usize, (mean, variance): (f32, f32)) -> Design {
    let assignment = Assignment::TwoPopulations { mean, variance };
    Design { generator, assignment, items: 50, common: 5, form_size: examinees / 2 }
}

pub fn table_3() -> Result<()> {
    table("Table 3: RMSE", TABLE_3, [10, 2], |sample, seed| {
        methods(seed).iter().map(|method| Ok(vec![sample.rmse(&estimates(sample, method)?)])).collect()
    })
}

pub fn table_4() -> Result<()> {
    table("Table 4: held-out F", TABLE_4, [1, 1], |sample, seed| {
        let plan = Plan { halvings: 0, sample: Some(usize::MAX), seed, ..Plan::default() };
        let comparison = compare(&sample.responses, &methods(seed), &plan, Progress::Hidden)?;
        anyhow::ensure!(comparison.notes.is_empty(), "{:?}", comparison.notes);
        Ok(comparison.models.iter().map(|outcome| outcome.measures[&Measure::F].values.clone()).collect())
    })
}

/// `measure` gives each method's values on one sample. `seeds` are for 1,000 and for 10,000 examinees.
fn table(
    title: &str,
    printed: [[f64; 2]; 8],
    seeds: [u64; 2],
    measure: impl Fn(&Sample, u64) -> Result<Vec<Vec<f64>>> + Sync,
) -> Result<()> {
    let ours = "DRM | no costs | 2PL | default | p";
    print_header(title, &format!("examinees | means | paper: DRM | 2PL | stated: {ours} | swapped: {ours}"));
    let sizes = [1000, 10_000].into_iter().zip(seeds);
    let conditions = sizes.flat_map(|size| POPULATIONS.map(|populations| (size, populations)));
    for (((examinees, seeds), populations), printed) in conditions.zip(printed) {
        let mut row = printed.to_vec();
        for generator in GENERATORS {
            let runs = replicate(design(generator, examinees, populations), seeds, &measure)?;
            let values = [0, 1, 2, 3]
                .map(|method| runs.iter().flat_map(|run| run[method].clone()).collect::<Vec<_>>());
            row.extend(values.iter().map(|values| mean(values.iter().copied())));
            let [drm, _, two_pl, _] = &values;
            row.push(wilcoxon(drm, two_pl));
        }
        println!("| {examinees} | ±{} | {} |", populations.0, cells(row));
    }
    Ok(())
}
