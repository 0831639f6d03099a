//! Table 5's rows for the two data sets that are public, both from the R package CDM.

use anyhow::Result;
use thetabox::Progress;
use thetabox::compare::{Candidate, Measure, Plan, compare};
use thetabox::tables::{ReadOptions, Responses};

use super::methods;
use super::printed::TABLE_5;
use crate::markdown::{cells, print_header};
use crate::peers::reference_responses;

pub fn table_5() -> Result<()> {
    print_header(
        "Table 5",
        "data | method | paper: RMSE | Pearson | Kendall | F | ours: RMSE | Pearson | Kendall | F | log loss",
    );
    // With one form, the default is the one-population 2PL.
    let [drm, no_costs, two_pl, _] = methods(0);
    let scored = Candidate { name: "DRM, posterior mean".into(), raw_outputs: false, ..drm.clone() };
    let candidates = [drm, no_costs, two_pl, scored];
    for (name, printed) in TABLE_5 {
        let Some(file) = reference_responses(name) else { continue };
        let responses = Responses::read(&[file], &ReadOptions::default())?;
        let comparison = compare(&responses, &candidates, &Plan::default(), Progress::Hidden)?;
        anyhow::ensure!(comparison.notes.is_empty(), "{:?}", comparison.notes);
        for (method, outcome) in comparison.models.iter().enumerate() {
            let paper = printed.get(method).map_or("| | |".to_owned(), |&row| cells(row));
            let ours = [Measure::Rmse, Measure::Pearson, Measure::Kendall, Measure::F, Measure::LogLoss];
            println!(
                "| {name} | {} | {paper} | {} |",
                outcome.model,
                cells(ours.map(|measure| outcome.measures[&measure].mean))
            );
        }
    }
    Ok(())
}
