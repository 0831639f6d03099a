//! Which questions a form has. Information is worked out here from the 2PL's formula.

use proptest::prelude::*;
use rand::RngExt;
use thetabox::paper::Design;
use thetabox::synthetic::generator;
use thetabox::tables::ItemSheet;

use super::{assert_has, forms, print};
use crate::exams::fixtures::{fixed_length, sheet, try_pack, two_pl};
use crate::exams::parts::fixtures::WAV;
use crate::support::{Scratch, seeded};

#[derive(Debug, Clone)]
struct Item {
    slope: f32,
    difficulty: f32,
    passage: Option<usize>,
    enemy: Option<usize>,
}

impl Item {
    fn chance(&self, theta: f64) -> f64 {
        1.0 / (1.0 + (-f64::from(self.slope) * (theta - f64::from(self.difficulty))).exp())
    }

    fn information(&self, theta: f64) -> f64 {
        f64::from(self.slope).powi(2) * self.chance(theta) * (1.0 - self.chance(theta))
    }

    fn mean_information(&self) -> f64 {
        let density = |theta: f64| (-0.5 * theta * theta).exp() / std::f64::consts::TAU.sqrt();
        (-140..=140)
            .map(|step| f64::from(step) / 20.0)
            .map(|at| self.information(at) * density(at) / 20.0)
            .sum()
    }
}

fn drawn(seed: u64, count: usize, passage: impl Fn(usize) -> Option<usize>, enmity: f64) -> Vec<Item> {
    let mut random = generator(seed, 0);
    let item = |at: usize| Item {
        slope: random.random_range(0.6..2.2),
        difficulty: random.random_range(-2.0..2.0),
        passage: passage(at),
        enemy: (at > 0 && random.random_bool(enmity)).then(|| random.random_range(0..at)),
    };
    (0..count).map(item).collect()
}

/// Topics t0 and t1 alternate.
fn packed(items: &[Item], rules: &str) -> thetabox::Result<Scratch> {
    let (mut sheet, scratch) = (sheet(items.len(), 2), Scratch::new());
    for (row, item) in sheet.items.iter_mut().zip(items) {
        row.passage = item.passage.map(|passage| format!("This is passage {passage}.").into());
        row.enemies.extend(item.enemy.map(|enemy| format!("q{}", enemy + 1)));
    }
    let model = two_pl(items.iter().map(|item| (item.slope, item.difficulty)));
    scratch.write("bank", try_pack(Some(&model), Some(&sheet), rules)?.bytes);
    Ok(scratch)
}

/// The positions of each form's items, and the notes.
fn chosen(scratch: &Scratch, design: Design) -> thetabox::Result<(Vec<Vec<usize>>, String)> {
    let report = print(scratch, design)?;
    let positions =
        |names: &[String]| names.iter().map(|name| name[1..].parse::<usize>().unwrap() - 1).collect();
    Ok((report.forms.iter().map(|(_, names)| positions(names)).collect(), report.notes.join("\n")))
}

/// A passage whose questions are apart counts twice.
fn passages(items: &[Item], form: &[usize]) -> usize {
    let passages: Vec<_> = form.iter().map(|&at| items[at].passage).collect();
    passages.chunk_by(PartialEq::eq).filter(|run| run[0].is_some()).count()
}

/// Whether a form has no enemies, and within one question of 60% from topic t0.
fn is_allowed(items: &[Item], form: &[usize]) -> bool {
    let of_first_topic = form.iter().filter(|&at| at % 2 == 0).count();
    (10 * of_first_topic).abs_diff(6 * form.len()) < 10
        && form.iter().all(|&at| items[at].enemy.is_none_or(|enemy| !form.contains(&enemy)))
}

const BLUEPRINT: &str = "[topics]\nt0 = 0.6\nt1 = 0.4\n";

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn no_form_of_a_small_bank_is_better(
        seed: u64, length in 3..9_usize, most in 1..4_usize, alone in 0..8_usize, at_the_cut: bool,
    ) {
        let items = drawn(seed, 14, |at| at.checked_sub(alone).map(|at| at / 3), 0.35);
        let rule = if at_the_cut { "selection.rule = 'cut-score'\ngrades.pass = 600\n" } else { "" };
        let least = "passages.min_questions = 1\n";
        let scratch = packed(&items, &format!("{}{rule}{least}{BLUEPRINT}", fixed_length(1))).unwrap();
        let value = |it: &Item| if at_the_cut { it.information(1.0) } else { it.mean_information() };
        let values: Vec<f64> = items.iter().map(value).collect();
        let worth = |form: &[usize]| form.iter().map(|&at| values[at]).sum::<f64>();
        let keeps_rules = |form: &[usize]| is_allowed(&items, form) && passages(&items, form) <= most;
        let every_form = (0..1_u32 << 14)
            .filter(|set| set.count_ones() as usize == length)
            .map(|set| Vec::from_iter((0..14).filter(|at| set >> at & 1 == 1)));
        let best = every_form.filter(|form| keeps_rules(form)).map(|form| worth(&form)).reduce(f64::max);
        let design = Design { length: Some(length), passages: Some(most), ..Design::default() };
        match (chosen(&scratch, design), best) {
            (Ok((forms, _)), Some(best)) => {
                prop_assert!(forms[0].len() == length && keeps_rules(&forms[0]));
                prop_assert!((worth(&forms[0]) - best).abs() < 1e-4, "{} for {best}", worth(&forms[0]));
            }
            (found, best) => prop_assert!(found.is_err() && best.is_none(), "{found:?} for {best:?}"),
        }
    }
}

#[test]
fn forms_keep_the_exams_limits_on_passages() {
    let items = drawn(3, 120, |at| Some(at / 8), 0.0);
    let limits = "passages = { min_questions = 3, max_questions = 4, max_passages = 4 }\n";
    let scratch = packed(&items, &(fixed_length(14) + limits)).unwrap();
    for form in [1, 2].into_iter().flat_map(|count| chosen(&scratch, forms(count)).unwrap().0) {
        let sizes = Vec::from_iter(form.chunk_by(|one, other| one / 8 == other / 8).map(<[_]>::len));
        assert!(sizes.len() == 4 && sizes.iter().all(|size| (3..=4).contains(size)), "{form:?}");
    }
}

#[test]
fn parallel_forms_keep_the_rules_share_nothing_and_are_alike() {
    for has_passages in [false, true] {
        let items = drawn(5, 240, |at| has_passages.then_some(at / 8), 0.2);
        let scratch = packed(&items, &(fixed_length(20) + BLUEPRINT)).unwrap();
        let (forms, notes) = chosen(&scratch, forms(3)).unwrap();
        assert!(forms.iter().all(|form| is_allowed(&items, form) && passages(&items, form) <= 6));
        assert_eq!((std::collections::BTreeSet::from_iter(forms.concat()).len(), &*notes), (60, ""));
        let range = |of: &dyn Fn(&Item) -> f64| {
            let sums = forms.iter().map(|form| form.iter().map(|&at| of(&items[at])).sum::<f64>());
            (sums.clone().fold(f64::MAX, f64::min), sums.fold(0.0, f64::max))
        };
        for theta in [-1.5, 0.0, 1.5] {
            let (raw, information) =
                (range(&|item| item.chance(theta)), range(&|item| item.information(theta)));
            assert!(raw.1 - raw.0 < 0.5 && information.0 > 0.85 * information.1, "{raw:?} {information:?}");
        }
        let typical = items.iter().map(Item::mean_information).sum::<f64>() / 12.0;
        assert!(range(&Item::mean_information).0 > 1.2 * typical);
    }
}

#[test]
fn a_small_bank_shares_as_few_questions_as_it_can_and_says_so() {
    let scratch = packed(&drawn(2, 25, |_| None, 0.0), &fixed_length(10)).unwrap();
    assert_has(&chosen(&scratch, forms(3)).unwrap().1, &["more than one has each of 5 questions"]);
    assert!(!chosen(&scratch, forms(2)).unwrap().1.contains("more than one"));
}

#[test]
fn short_passages_raise_the_default_limit_and_not_one_that_was_given() {
    let items = drawn(3, 60, |at| Some(at / 2), 0.0);
    let scratch = packed(&items, &fixed_length(12)).unwrap();
    let (forms, notes) = chosen(&scratch, Design { length: Some(20), ..Design::default() }).unwrap();
    assert_eq!(passages(&items, &forms[0]), 10);
    assert_has(&notes, &["at most 6 passages, so one may have 10"]);
    scratch.refuses(
        "print bank -o p.html --length 20 --passages 9",
        &["no form of 20 questions", "raise --passages"],
    );
    scratch.refuses("print bank -o p.html --length 61", &["1 to 60 questions"]);
    scratch.refuses("print bank -o p.html --forms 27", &["1 to 26"]);
}

#[test]
fn recordings_are_left_out_where_the_bank_allows_and_pretest_items_always() {
    let scratch = Scratch::new();
    let table = "item,question,key,audio,pretest\nq1,One?,100,sound.wav,\nq2,Two?,200,,\nq3,Three?,300,,\nq4,Four?,400,,yes\n";
    let sheet =
        ItemSheet::read(&scratch.write("q.csv", table).write("sound.wav", WAV).path("q.csv")).unwrap();
    let model = two_pl([(2.0, 0.0), (1.0, 1.0), (0.9, -1.0)]);
    scratch.write("bank", try_pack(Some(&model), Some(&sheet), &fixed_length(2)).unwrap().bytes);
    let (forms, notes) = chosen(&scratch, Design::default()).unwrap();
    assert_eq!(forms, [[2, 1]], "the easier comes first");
    assert_has(&notes, &["without the 1 question", "1 pretest question not printed"]);
    assert_eq!(chosen(&scratch, Design { recordings: true, ..Design::default() }).unwrap().0, [[0, 1]]);
    let (forms, notes) = chosen(&scratch, Design { length: Some(3), ..Design::default() }).unwrap();
    assert_eq!(forms, [[2, 0, 1]]);
    assert_has(&notes, &["recordings to play"]);
}
