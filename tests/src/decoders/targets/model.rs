//! A model is listed, scores examinees, and is packed.

use thetabox::exchange::{Dialect, ParameterTable};
use thetabox::model::Model;
use thetabox::pack::{Exam, pack};
use thetabox::score::score;
use thetabox::tables::ResponsesBuilder;
use thetabox::{Progress, inspect};
use thetabox_core::Method;

use super::wrapping::{body, framed};
use super::{exams, input};

pub fn samples() -> Vec<Vec<u8>> {
    let files = exams::models().map(|model| model.to_bytes().unwrap());
    files.iter().map(|file| input(1, body(file))).chain([input(0, &files[0])]).collect()
}

pub fn run(input: &[u8]) -> bool {
    let file = match input.split_first() {
        Some((0, file)) => file.to_vec(),
        Some((_, body)) => framed(b"TBXM", body),
        None => return false,
    };
    let Ok(model) = Model::from_bytes(&file) else { return false };
    inspect::outline(&inspect::describe(&file, None).unwrap());
    for dialect in [Dialect::Thetabox, Dialect::Mirt, Dialect::Catr] {
        ParameterTable::new(&model, dialect).map(|table| (table.to_json(), table.notes())).ok();
    }
    let items: Vec<_> = model.items.iter().map(|known| known.item.clone()).collect();
    let mut responses = ResponsesBuilder::new(items.clone());
    for every in [1, 2, usize::MAX] {
        let score = |at: usize| if (at + 1).is_multiple_of(every) { items[at].highest_score() } else { 0 };
        responses.push("s", (0..items.len()).map(|at| (at, score(at))));
    }
    let (responses, is_quick) =
        (responses.finish(), model.drm.as_ref().is_none_or(|drm| exams::is_quick(&drm.network())));
    for method in Method::ALL.into_iter().filter(|&method| is_quick || method != Method::FoldIn) {
        let scores = score(&model, &responses, method, Progress::Hidden).unwrap_or_default();
        for estimate in scores.iter().filter_map(|score| score.estimate) {
            assert!(estimate.theta.is_finite() && estimate.se.is_finite(), "{method:?}: {estimate:?}");
        }
    }
    // Exposure control would simulate thousands of exams.
    let exam = Exam::parse("exposure.max_rate = 1\nstop = { max_items = 2, se = 0 }").unwrap();
    is_quick.then(|| pack(Some(&model), None, &exam, Progress::Hidden));
    true
}
