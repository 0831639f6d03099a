//! Table 2: ten linked forms.

use anyhow::Result;
use thetabox::compare::statistics::{kendall, pearson};
use thetabox_core::Method;

use super::printed::TABLE_2;
use super::{GENERATORS, estimates, methods, replicate};
use crate::designs::{Assignment, Design};
use crate::markdown::{cells, print_header};
use crate::peers::mean;

/// Examinees on a form, and the seeds for that size.
const SIZES: [(usize, u64); 4] = [(50, 5), (100, 5), (500, 2), (1000, 1)];
const METHODS: [&str; 5] = ["DRM", "DRM, no costs", "2PL", "default", "true parameters"];
const DRM: usize = 0;
const TWO_PL: usize = 2;
const DEFAULT: usize = 3;

/// Each method's RMSE, Pearson and Kendall.
type Accuracy = [[f64; 3]; METHODS.len()];

pub fn table_2() -> Result<()> {
    let assignments = [(Assignment::Random, "at random"), (Assignment::ByAbility, "by ability")];
    for ((assignment, name), printed) in assignments.into_iter().zip(TABLE_2) {
        print_header(
            &format!("Table 2, forms assigned {name}: RMSE"),
            "items | common | examinees a form | paper: DRM | 2PL | stated: DRM | 2PL | default | swapped: DRM | 2PL | default",
        );
        let forms = [10, 30, 50].into_iter().flat_map(|items| [(items, 5), (items, 0)]);
        let conditions = forms.flat_map(|form| SIZES.map(|size| (form, size)));
        let mut rows = Vec::new();
        for (((items, common), (form_size, seeds)), printed) in conditions.zip(printed) {
            let [stated, swapped] = GENERATORS
                .map(|generator| accuracy(Design { generator, assignment, items, common, form_size }, seeds));
            let row = [stated?, swapped?];
            let ours = row.iter().flat_map(|found| [DRM, TWO_PL, DEFAULT].map(|method| found[method][0]));
            println!(
                "| {items} | {common} | {form_size} | {} |",
                cells(printed.iter().map(|method| method[0]).chain(ours))
            );
            rows.push(row);
        }
        summarise(name, &printed, &rows);
    }
    Ok(())
}

fn accuracy(design: Design, seeds: u64) -> Result<Accuracy> {
    let runs = replicate(design, seeds, |sample, seed| {
        let trained = methods(seed).map(|method| estimates(sample, &method));
        let truth = &sample.abilities;
        let measure = |found: Vec<f64>| [sample.rmse(&found), pearson(&found, truth), kendall(&found, truth)];
        let all = trained.into_iter().chain([sample.scores(&sample.truth, Method::Eap)]);
        all.map(|found| found.map(measure)).collect::<Result<Vec<_>>>()
    })?;
    Ok(std::array::from_fn(|method| means(runs.iter().map(|run| run[method]))))
}

fn means(rows: impl ExactSizeIterator<Item = [f64; 3]> + Clone) -> [f64; 3] {
    [0, 1, 2].map(|measure| mean(rows.clone().map(|row| row[measure])))
}

fn summarise(assigned: &str, printed: &[[[f64; 3]; 2]], rows: &[[Accuracy; 2]]) {
    print_header(
        &format!("Table 2, forms assigned {assigned}: means of the 24 conditions"),
        "method | paper: RMSE | Pearson | Kendall | stated: RMSE | Pearson | Kendall | swapped: RMSE | Pearson | Kendall",
    );
    for (method, name) in METHODS.into_iter().enumerate() {
        let paper = match [DRM, TWO_PL].iter().position(|&theirs| theirs == method) {
            Some(column) => cells(means(printed.iter().map(|row| row[column]))),
            None => "| |".to_owned(),
        };
        let ours = [0, 1].map(|generator| means(rows.iter().map(|row| row[generator][method])));
        println!("| {name} | {paper} | {} |", cells(ours.into_iter().flatten()));
    }
    let wins = |winner: usize, loser: usize| {
        [0, 1].map(|generator| {
            rows.iter().filter(|row| row[generator][winner][0] < row[generator][loser][0]).count()
        })
    };
    println!(
        "\nConditions with the lower RMSE, [stated, swapped]: DRM over 2PL {:?} (paper: {}); default over DRM {:?}.",
        wins(DRM, TWO_PL),
        printed.iter().filter(|[drm, two_pl]| drm[0] < two_pl[0]).count(),
        wins(DEFAULT, DRM),
    );
}
