//! What the other questions say about an answer and its writer.

use foldhash::HashMap;

use super::groups::Group;
use crate::audit::graded::Graded;

/// An ability is shrunk towards zero, as if its writer had also given this many average answers.
const PRIOR_ANSWERS: f32 = 3.0;
/// A phrase is a stock one when this many other questions have it and none gave it credit.
const STOCK_QUESTIONS: u32 = 2;

/// For each answer, its writer's mean credit on the other questions less those questions' means, from −1 to 1.
pub fn abilities(questions: &[Graded<'_>]) -> Vec<Vec<f32>> {
    let mut overall = HashMap::default();
    questions.iter().for_each(|graded| tally(graded, &mut overall));
    let elsewhere = |graded: &Graded<'_>| {
        let mut here = HashMap::default();
        tally(graded, &mut here);
        let ability = |id| {
            let ((sum, count), (own_sum, own_count)) = (overall[id], here[id]);
            (sum - own_sum) / (count - own_count + PRIOR_ANSWERS)
        };
        ids(graded).map(ability).collect()
    };
    questions.iter().map(elsewhere).collect()
}

fn ids<'a>(graded: &Graded<'a>) -> impl Iterator<Item = &'a str> {
    graded.positions.iter().map(|&position| graded.question.answers[position].id.as_str())
}

fn tally<'a>(graded: &Graded<'a>, totals: &mut HashMap<&'a str, (f32, f32)>) {
    let mean = graded.grades.iter().sum::<usize>() as f32 / graded.grades.len() as f32;
    for (id, &grade) in ids(graded).zip(&graded.grades) {
        let (sum, count) = totals.entry(id).or_default();
        *sum += (grade as f32 - mean) / graded.top() as f32;
        *count += 1.0;
    }
}

/// For each group, whether it is a stock phrase such as *I don't know*.
pub fn stock_phrases(questions: &[Vec<Group>]) -> Vec<Vec<bool>> {
    let credited = |group: &Group| u32::from(group.reaches(1) > 0.0);
    let mut seen = HashMap::<&str, (u32, u32)>::default();
    for group in questions.iter().flatten() {
        let (uses, credits) = seen.entry(&group.text).or_default();
        *uses += 1;
        *credits += credited(group);
    }
    let is_stock = |group: &Group| {
        let (uses, credits) = seen[group.text.as_str()];
        uses > STOCK_QUESTIONS && credits == credited(group)
    };
    questions.iter().map(|groups| groups.iter().map(is_stock).collect()).collect()
}
