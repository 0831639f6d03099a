//! A comparison trains each model up to thirty times, so a large file is sampled first.

use rand::seq::index;
use thetabox_numeric::random::generator;

use super::Plan;
use super::plan::{SAMPLE_STREAM, USUAL_EXAMINEES};
use crate::responses::{Attribute, Responses, ResponsesBuilder};

/// Past this many answers an item, more data seldom changes which model predicts best.
const ANSWERS_PER_ITEM: usize = 1000;

pub(super) fn draw(responses: &Responses, plan: &Plan) -> Responses {
    let all = responses.examinees();
    let share = (ANSWERS_PER_ITEM * responses.items().len()) as f64 / responses.count().max(1) as f64;
    let size = plan.sample.unwrap_or(USUAL_EXAMINEES.max((share * all as f64).round() as usize));
    if size >= all {
        return responses.clone();
    }

    let mut rows = index::sample(&mut generator(plan.seed, SAMPLE_STREAM), all, size).into_vec();
    rows.sort_unstable();
    let mut builder = ResponsesBuilder::new(responses.items().to_vec());
    rows.iter().for_each(|&row| builder.push(responses.ids().get(row), responses.row(row).iter()));

    let mut sample = builder.finish();
    for Attribute { name, levels, of_row } in responses.attributes() {
        let of_row = rows.iter().map(|&row| of_row[row]).collect();
        sample = sample.with_attribute(Attribute { name: name.clone(), levels: levels.clone(), of_row });
    }
    sample
}
