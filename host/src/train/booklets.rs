//! Finds the booklets of a fixed design from the pattern of items given.
//!
//! A booklet may stand for a class of its own ability only if it was handed out before the answers. Patterns
//! that follow from the answers, as in adaptive and multistage exams, would bias every slope as groups.

use super::partition::Partition;
use crate::tables::Responses;

/// Smaller groups are pooled, and smaller booklets show no design.
pub(super) const LEAST_GROUP: usize = 10;
/// Two patterns are one booklet, with a few answers missing, when they share this much of their union.
const ALIKE: f64 = 0.75;
/// More booklets than this is adaptive data, or a matrix design handed out at random.
const MAX_BOOKLETS: usize = 300;
/// A booklet's own items are those that this share of its examinees were given.
const USUALLY_GIVEN: f64 = 0.8;
/// In a fixed design, at least this share of responses are to the booklet's own items.
const CRISP: f64 = 0.95;
/// Where scores on shared items order two booklets' examinees this well, those scores chose the booklet.
const ROUTED: f64 = 0.985;
/// A routing stage is at least this share of a booklet. Fewer shared items are a link, however well they part
/// two very different classes.
const LEAST_STAGE: f64 = 0.15;
const ROUTING_SAMPLE: usize = 100;

/// Each form's booklet, or `None` if the data show no fixed design.
pub(crate) fn booklet_of_each_form(responses: &Responses) -> Option<Vec<usize>> {
    let rows_of_form = responses.examinees_by_form();
    let (booklet_of_form, count) = cluster(responses, &rows_of_form)?;
    if count < 2 {
        return None;
    }
    let mut booklets = vec![Booklet { given: vec![0; responses.items().len()], rows: Vec::new() }; count];
    for (form, &rows) in rows_of_form.iter().enumerate() {
        responses
            .form(form)
            .iter()
            .for_each(|&item| booklets[booklet_of_form[form]].given[usize::from(item)] += rows);
    }
    for row in responses.rows_with_answers() {
        booklets[booklet_of_form[responses.form_of(row)]].rows.push(row);
    }
    let large = || booklets.iter().enumerate().filter(|(_, booklet)| booklet.rows.len() >= LEAST_GROUP);
    let all: usize = large().flat_map(|(_, booklet)| &booklet.given).sum();
    let own: usize =
        large().flat_map(|(_, booklet)| booklet.given.iter().filter(|&&given| booklet.is_usual(given))).sum();
    if 10 * all < 7 * responses.count() || (own as f64) < CRISP * all as f64 {
        return None;
    }
    let mut routes = Partition::new(count);
    for (index, one) in large() {
        for (other_index, other) in large().take_while(|other| other.0 < index) {
            if routes.leader(index) != routes.leader(other_index) && is_routed(responses, one, other) {
                routes.join(index, other_index);
            }
        }
    }
    Some(booklet_of_form.into_iter().map(|booklet| routes.leader(booklet)).collect())
}

#[derive(Clone)]
struct Booklet {
    /// For each item, how many of the booklet's examinees were given it.
    given: Vec<usize>,
    rows: Vec<usize>,
}

impl Booklet {
    fn is_usual(&self, given: usize) -> bool {
        given as f64 >= USUALLY_GIVEN * self.rows.len() as f64
    }
}

/// Puts each form with the first alike among the commonest and longest. Returns their clusters and the count.
fn cluster(responses: &Responses, rows_of_form: &[usize]) -> Option<(Vec<usize>, usize)> {
    let mut forms: Vec<usize> =
        (0..responses.forms()).filter(|&form| !responses.form(form).is_empty()).collect();
    forms.sort_by_key(|&form| std::cmp::Reverse((rows_of_form[form], responses.form(form).len())));
    let (mut leaders, mut cluster_of) = (Vec::<(Vec<bool>, usize)>::new(), vec![0; responses.forms()]);
    for form in forms {
        let items = responses.form(form);
        let alike = |(has, length): &(Vec<bool>, usize)| {
            let shared = items.iter().filter(|&&item| has[usize::from(item)]).count();
            shared as f64 >= ALIKE * (length + items.len() - shared) as f64
        };
        cluster_of[form] = leaders.iter().position(alike).unwrap_or(leaders.len());
        if cluster_of[form] == leaders.len() {
            (leaders.len() < MAX_BOOKLETS).then_some(())?;
            let mut has = vec![false; responses.items().len()];
            items.iter().for_each(|&item| has[usize::from(item)] = true);
            leaders.push((has, items.len()));
        }
    }
    Some((cluster_of, leaders.len()))
}

fn is_routed(responses: &Responses, one: &Booklet, other: &Booklet) -> bool {
    let shared: Vec<bool> =
        one.given.iter().zip(&other.given).map(|(&a, &b)| one.is_usual(a) && other.is_usual(b)).collect();
    let length = |booklet: &Booklet| booklet.given.iter().filter(|&&given| booklet.is_usual(given)).count();
    let stage = shared.iter().filter(|&&shared| shared).count();
    if stage == 0 || (stage as f64) < LEAST_STAGE * length(one).min(length(other)) as f64 {
        return false;
    }
    let totals = |booklet: &Booklet| -> Vec<u32> {
        let total = |&row: &usize| {
            responses
                .row(row)
                .iter()
                .filter(|&(item, _)| shared[item])
                .map(|(_, score)| u32::from(score))
                .sum()
        };
        booklet.rows.iter().step_by(booklet.rows.len().div_ceil(ROUTING_SAMPLE)).map(total).collect()
    };
    let (one, other) = (totals(one), totals(other));
    let balance: i64 = one.iter().flat_map(|one| other.iter().map(move |other| one.cmp(other) as i64)).sum();
    0.5 + 0.5 * balance.abs() as f64 / (one.len() * other.len()) as f64 >= ROUTED
}
