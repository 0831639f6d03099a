//! From a form's raw score to an ability, for scoring by hand.

use thetabox_core::{Bank, Estimate, ItemId, Method};
use thetabox_stats::diagnose::with_item;

/// The mean and SD of ability among those with each raw score from 0: the summed-score EAP.
pub(crate) fn conversion_table(bank: &Bank<'_>, items: &[ItemId]) -> Vec<Estimate> {
    let prior = bank.prior();
    let nodes: [f32; _] = Vec::from_iter(prior.nodes()).try_into().expect("the core has one grid");
    let mut totals = vec![nodes.map(|theta| f64::from(prior.log_density(theta)).exp())];
    for curve in items.iter().filter_map(|&item| bank.curve(item)) {
        let at_nodes = |score| nodes.map(|theta| curve.probability(theta, score).into());
        totals = with_item(totals, &Vec::from_iter((0..=curve.highest_score()).map(at_nodes)));
    }
    let (mut table, mut before) = (Vec::new(), Estimate { theta: nodes[0], se: 0.0 });
    for weights in totals {
        let moment = |power| nodes.iter().zip(weights).map(|(&at, it)| it * f64::from(at).powi(power)).sum();
        let [mass, first, second]: [f64; 3] = [0, 1, 2].map(moment);
        // On a very long form, a raw score may be too unlikely at every ability for a float to hold.
        if mass > 0.0 {
            let variance = second / mass - (first / mass).powi(2);
            before = Estimate { theta: (first / mass) as f32, se: variance.max(0.0).sqrt() as f32 };
        }
        table.push(bank.widen(before, items.iter().copied(), Method::Eap));
    }
    table
}
