//! Topic scores and remarks, for examinees whose ability on each topic is known.

use anyhow::Result;
use thetabox::Progress;
use thetabox::model::Model;
use thetabox::score::score;
use thetabox::synthetic::{draw_score, generator, normal};
use thetabox::tables::ResponsesBuilder;
use thetabox::topics::{Remark, TopicScore, score_topics};
use thetabox_core::{Method, ModelKind};

use super::{items, percent};
use crate::markdown::print_header;
use crate::peers::mean;

const EXAMINEES: usize = 10_000;
/// The SD of an ability on a topic about the general one, where they differ.
const UNEVENNESS: f32 = 0.45;

pub fn run() -> Result<()> {
    print_header(
        "Topics, for 10,000 examinees in each cell",
        "model | items | topics | any remark, with even abilities | the same, weak class | the same, able class \
         | finds a weakness of 2 SD | error of a topic's score | error from its items alone | coverage",
    );
    let exams = [(20, 2), (20, 5), (40, 4), (40, 10), (80, 4)].map(|exam| (ModelKind::TwoPl, exam));
    for (kind, (count, topics)) in
        exams.into_iter().chain([ModelKind::ThreePl, ModelKind::Gpcm].map(|it| (it, (40, 4))))
    {
        let (model, random) = (&items(kind, count, 1.3, &mut generator(1, 0)), &mut generator(2, 0));
        let general: Vec<f32> = (0..EXAMINEES).map(|_| normal(random, 0.0, 1.0)).collect();
        let mut cells = Vec::new();
        for (centre, sd) in [(0.0, 1.0), (-1.5, 0.6), (1.5, 0.6)] {
            let (scores, _) = scored(model, topics, |row, _| centre + sd * general[row])?;
            let is_remarked = |own: &Vec<TopicScore>| own.iter().any(|topic| topic.remark.is_some()).into();
            cells.push(percent(mean(scores.iter().map(is_remarked)), 1.0));
        }
        let (scores, _) =
            scored(model, topics, |row, topic| general[row] - 2.0 * f32::from(topic == row % topics))?;
        let is_found = |row: usize| (scores[row][row % topics].remark == Some(Remark::Weakness)).into();
        cells.push(percent(mean((0..EXAMINEES).map(is_found)), 1.0));

        let own: Vec<f32> = (0..EXAMINEES * topics).map(|_| normal(random, 0.0, UNEVENNESS)).collect();
        let ability =
            |row: usize, topic| (1.0 - UNEVENNESS.powi(2)).sqrt() * general[row] + own[row * topics + topic];
        let (scores, alone) = scored(model, topics, ability)?;
        let error = |row: usize, theta: f32| f64::from(theta - ability(row, 0));
        let rmse = |theta: &dyn Fn(usize) -> f32| {
            100.0 * mean((0..EXAMINEES).map(|row| error(row, theta(row)).powi(2))).sqrt()
        };
        let first = |row: usize| scores[row][0].estimate;
        let holds = |row| (error(row, first(row).theta).abs() < 1.96 * f64::from(first(row).se)).into();
        println!(
            "| {kind} | {count} | {topics} | {} | {:.0} | {:.0} | {} |",
            cells.join(" | "),
            rmse(&|row| first(row).theta),
            rmse(&|row| alone[row]),
            percent(mean((0..EXAMINEES).map(holds)), 1.0)
        );
    }
    Ok(())
}

/// The topic scores, and each examinee's score from the first topic's items alone.
fn scored(
    model: &Model,
    topics: usize,
    ability: impl Fn(usize, usize) -> f32,
) -> Result<(Vec<Vec<TopicScore>>, Vec<f32>)> {
    let mut builder = ResponsesBuilder::new(model.items.iter().map(|known| known.item.clone()).collect());
    let random = &mut generator(3, 0);
    for row in 0..EXAMINEES {
        let curves = model.items.iter().filter_map(|known| known.curve()).enumerate();
        builder.push(
            "",
            curves.map(|(item, curve)| (item, draw_score(random, &curve, ability(row, item % topics)))),
        );
    }
    let responses = builder.finish();
    let overall: Vec<_> =
        score(model, &responses, Method::Eap, Progress::Hidden)?.iter().map(|it| it.estimate).collect();
    let of_items: Vec<_> = (0..model.items.len()).map(|item| Some(item % topics)).collect();
    let alone =
        score(model, &responses.filtered(|_, item| item % topics == 0), Method::Eap, Progress::Hidden)?;
    Ok((
        score_topics(model, &responses, &of_items, &overall, Progress::Hidden)?,
        alone.iter().filter_map(|score| Some(score.estimate?.theta)).collect(),
    ))
}
