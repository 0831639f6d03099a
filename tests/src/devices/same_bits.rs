//! Every board asks the items that the host would, and gives the same score to the bit.

use std::path::Path;

use rand::RngExt;
use thetabox::model::{Model, Parameters};
use thetabox::synthetic;
use thetabox::tables::ReadOptions;
use thetabox::take::{HostReceipt, HostSession};
use thetabox_core::{Bank, ItemId, ModelKind, Reply, Step};

use super::banks::{fixed_length, packed, receipt, wording, wording_for};
use super::device::{ANSWER_PROMPT, BOARDS, Device};
use crate::exams::passages::fixtures::Reading;
use crate::support::{Scratch, reference_data};

/// The item on the screen, and the letter of an option that earns `score_on` it.
fn answer(bank: &Bank<'_>, screen: &str, score_on: &dyn Fn(&str) -> u8) -> (ItemId, char) {
    let letter_of =
        |option: &str| ('A'..='J').find(|letter| screen.contains(&format!("\n  {letter}) {option}\r\n")));
    let mut shown = bank.items().filter_map(|item| {
        let question = bank
            .question(item)
            .filter(|it| screen.contains(&format!("\n{}\r\n", it.text.replace('\n', "\r\n"))))?;
        let letters: Vec<_> =
            question.options.iter().map(|option| letter_of(option)).collect::<Option<_>>()?;
        let score = score_on(bank.name(item)?);
        Some((
            item,
            letters[usize::from((0..10).find(|&at| question.score(Reply::Option(at)) == Ok(score)).unwrap())],
        ))
    });
    shown.next().unwrap_or_else(|| panic!("no question of the bank is on this screen: {screen}"))
}

/// Seats `examinees` one after another at each board, then replays each sitting on the host.
fn assert_boards_match_the_host(path: &Path, examinees: usize, score: impl Fn(usize, &str) -> u8) {
    assert_these_match_the_host(&BOARDS, path, examinees, score);
}

fn assert_these_match_the_host(
    boards: &[&'static str],
    path: &Path,
    examinees: usize,
    score: impl Fn(usize, &str) -> u8,
) {
    let bytes = std::fs::read(path).unwrap();
    let bank = Bank::open(&bytes).unwrap();
    for &board in boards {
        let mut device = Device::boot(board, path);
        for examinee in 0..examinees {
            let (id, mut asked) = (format!("s{examinee}"), Vec::new());
            let mut screen = device.enter(format!("{id}\r"));
            while screen.ends_with(ANSWER_PROMPT) {
                let (item, letter) = answer(&bank, &screen, &|name| score(examinee, name));
                asked.push(item);
                screen = device.enter(format!("{letter}\r"));
            }
            let receipt = receipt(path, &screen);

            let mut host = HostSession::start(&bank, receipt.sitting).unwrap();
            while let Step::Ask(item) = host.step() {
                host.mark(score(examinee, bank.name(item).unwrap())).unwrap();
            }
            let expected = host.finish(&id).unwrap();
            let facts = |receipt: &HostReceipt<'_>| {
                let answers: Vec<_> = receipt.answers.iter().map(|it| (it.item, it.score)).collect();
                let estimate = receipt.outcome.estimate;
                (receipt.bank, answers, estimate.theta.to_bits(), estimate.se.to_bits(), receipt.outcome)
            };
            assert_eq!(facts(&receipt), facts(&expected), "{board}, {id}");
            assert!(expected.answers.iter().map(|it| it.item).eq(asked), "{board}, {id}");
            assert_eq!(receipt.examinee, id);
            assert!(expected.answers.len() >= 5, "an exam this short shows little");
        }
    }
}

/// Trains both models on `responses.csv`, and gives each one's exam to its first examinees, who answer as they
/// did there and miss any item that they were not given.
fn assert_trained_banks_match(scratch: &Scratch, training_options: &str, rules: &str) {
    for (kind, exams) in [("2pl", &[("eap", 6)][..]), ("drm", &[("eap", 6), ("fold-in", 1)])] {
        scratch.succeeds(&format!("train responses.csv {training_options} --model {kind} -o {kind}.model"));
        let model = Model::load(&scratch.path(&format!("{kind}.model"))).unwrap();
        let responses =
            model.read_responses(&[scratch.path("responses.csv")], &ReadOptions::default()).unwrap();
        let score = |examinee, name: &str| {
            let given =
                responses.row(examinee).iter().find(|&(item, _)| responses.items()[item].name == name);
            given.map_or(0, |(_, score)| score)
        };
        for &(method, examinees) in exams {
            scratch.write("rules.toml", format!("{rules}\n[scoring]\nmethod = '{method}'"));
            scratch.succeeds(&format!(
                "pack {kind}.model --items items.csv --exam rules.toml -o bank --force --unsealed"
            ));
            assert_boards_match_the_host(&scratch.path("bank"), examinees, score);
        }
    }
}

#[test]
fn banks_trained_on_ecpe_give_its_examinees_the_same_bits_everywhere() {
    let Some(path) = reference_data("responses/ecpe.csv") else { return };
    let text = std::fs::read_to_string(path).unwrap();
    let names = text.lines().next().unwrap().split(',').skip(1).map(|name| name.trim_matches('"'));
    let scratch = Scratch::new();
    scratch.write("responses.csv", &text).write("items.csv", wording(names));
    assert_trained_banks_match(&scratch, "", "[stop]\nmin_items = 8\nmax_items = 20\nse = 0.5");
}

#[test]
fn banks_trained_on_the_bundled_example_give_the_same_bits_everywhere() {
    let scratch = Scratch::new();
    scratch.succeeds("demo -o .");
    let rules = String::from_utf8(scratch.read("exam.toml")).unwrap();
    assert_trained_banks_match(&scratch, "--items items.csv", &rules);
}

#[test]
fn guessing_and_steep_items_give_the_same_bits_by_every_method() {
    let random = &mut synthetic::generator(1, 0);
    let item = |index| Parameters {
        guessing: random.random_range(0.0..0.3),
        ..Parameters::two_pl(
            random.random_range(if index < 4 { 10.0..25.0 } else { 0.5..2.5 }),
            random.random_range(-3.0..3.0),
        )
    };
    let model = synthetic::model(ModelKind::ThreePl, (0..200).map(item));
    let scratch = Scratch::new();
    for method in ["eap", "map", "wle"] {
        let rules = format!("{}[scoring]\nmethod = '{method}'", fixed_length(15));
        assert_boards_match_the_host(
            &packed(&scratch, &model, &wording_for(&model), &rules),
            4,
            scores_to(1),
        );
    }
}

#[test]
fn partial_credit_gives_the_same_bits_by_every_method_and_selection_rule() {
    let random = &mut synthetic::generator(2, 0);
    let item = |_| Parameters {
        difficulties: (0..2).map(|_| random.random_range(-2.5..2.5)).collect(),
        ..Parameters::two_pl(random.random_range(0.5..2.5), 0.0)
    };
    let model = synthetic::model(ModelKind::Gpcm, (0..60).map(item));
    let (scratch, items) = (Scratch::new(), wording_for(&model).replace(",A\n", ",\n"));
    for (method, rule) in
        [("eap", "posterior-variance"), ("map", "posterior-information"), ("wle", "information")]
    {
        let rules =
            format!("{}[scoring]\nmethod = '{method}'\n[selection]\nrule = '{rule}'", fixed_length(8));
        assert_boards_match_the_host(&packed(&scratch, &model, &items, &rules), 4, scores_to(2));
    }
}

#[test]
fn a_fixed_form_with_no_model_gives_the_same_result_everywhere() {
    let scratch = Scratch::new();
    scratch.write("items.csv", wording(["q1", "q2", "q3", "q4", "q5", "q6"]));
    scratch.succeeds("pack --items items.csv -o form --unsealed");
    assert_boards_match_the_host(&scratch.path("form"), 3, scores_to(1));
}

#[test]
fn passages_and_their_dependence_give_the_same_bits_where_they_fit() {
    let (scratch, reading) = (Scratch::new(), Reading::of(&[0, 1, 2, 3, 5, 12].repeat(5)).with_variance(0.5));
    let mut lines = reading.table().lines().map(str::to_owned).collect::<Vec<_>>();
    for (number, line) in lines.iter_mut().enumerate() {
        *line += &match number {
            0 => ",topic,pretest".into(),
            _ => format!(",t{},{}", number % 2, if number % 11 == 1 { "yes" } else { "" }),
        };
    }
    for rules in [
        "stop = { max_items = 16, se = 0.55 }\ntopics = { t0 = 0.5, t1 = 0.5 }\nexposure.max_rate = 0.5",
        "stop = { max_items = 12 }\nselection.rule = 'fixed'\nscoring.method = 'wle'",
    ] {
        let bank = packed(&scratch, &reading.model, &lines.join("\n"), rules);
        assert_these_match_the_host(&["mps2-an386", "virt"], &bank, 4, scores_to(1));
    }
    let form = packed(
        &scratch,
        &Reading::of(&[3, 4]).model,
        &Reading::of(&[3, 4]).table(),
        "selection.rule = 'fixed'",
    );
    assert_boards_match_the_host(&form, 2, scores_to(1));
}

/// Examinee 0 gets no marks, examinee 1 full marks, and the others random ones.
fn scores_to(highest: u8) -> impl Fn(usize, &str) -> u8 {
    move |examinee, item| match examinee {
        0 => 0,
        1 => highest,
        _ => synthetic::generator(examinee as u64, item[1..].parse().unwrap()).random_range(0..=highest),
    }
}
