//! The module that is embedded in a page asks the items that the host would, and gives the same score to the bit.

use std::collections::HashSet;
use std::process::Command;

use rand::RngExt;
use serde_json::Value;
use thetabox::model::Parameters;
use thetabox::take::{HostReceipt, HostSession, read_result};
use thetabox::train::{Options, train};
use thetabox::{Progress, synthetic};
use thetabox_core::{Bank, ModelKind, Step};

use crate::devices::banks::{fixed_length, packed, two_pl, wording_for};
use crate::support::{Scratch, repository};

/// Gives seeded sittings of `exam.bank` in WebAssembly, then each again on the host with the same id and options.
fn assert_wasm_matches_the_host(scratch: &Scratch, sittings: usize) {
    scratch.succeeds("kiosk exam.bank -o exam.html");
    let mut node = Command::new("node");
    node.arg(repository().join("tests/browser/sittings.js")).arg(scratch.path("exam.html"));
    let output = node.arg(sittings.to_string()).output().expect("Node.js; `tests/setup node` installs it");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let bytes = scratch.read("exam.bank");
    let bank = Bank::open(&bytes).unwrap();
    let (mut ids, mut scores) = (HashSet::new(), HashSet::new());
    for line in String::from_utf8(output.stdout).unwrap().lines() {
        let (printed, mut buffer) = (serde_json::from_str::<Value>(line).unwrap(), Vec::new());
        let code = printed["code"].as_str().unwrap().as_bytes();
        let wasm: HostReceipt<'_> =
            read_result(code, &bank, &bank.open_key().unwrap(), &mut buffer).unwrap().receipt().unwrap();

        let mut session = HostSession::start(&bank, wasm.sitting).unwrap();
        for (number, answer) in wasm.answers.iter().enumerate() {
            assert_eq!(session.step(), Step::Ask(answer.item), "{}", wasm.examinee);
            assert_eq!(printed["shown"][number], bank.question(answer.item).unwrap().text);
            session.choose(answer.option.unwrap()).unwrap();
        }
        let host = session.finish(wasm.examinee).unwrap();
        let bits =
            |it: &HostReceipt<'_>| [it.outcome.estimate.theta, it.outcome.estimate.se].map(f32::to_bits);
        assert_eq!((bits(&wasm), wasm.outcome, &wasm.answers), (bits(&host), host.outcome, &host.answers));
        ids.insert(wasm.sitting.0);
        scores.insert(bits(&wasm));
    }
    assert_eq!(ids.len(), sittings);
    assert!(scores.len() > sittings / 2, "sittings so alike show little");
}

#[test]
fn a_thousand_sittings_with_exposure_control_give_the_same_bits() {
    let (scratch, random) = (Scratch::new(), &mut synthetic::generator(1, 0));
    let item = |_| Parameters::two_pl(random.random_range(0.5..2.5), random.random_range(-3.0..3.0));
    let model = synthetic::model(ModelKind::TwoPl, (0..300).map(item));
    packed(&scratch, &model, &wording_for(&model), "[stop]\nmin_items = 8\nmax_items = 30\nse = 0.3");
    assert_wasm_matches_the_host(&scratch, 1000);
}

#[test]
fn guessing_and_partial_credit_give_the_same_bits_by_every_method_and_selection_rule() {
    let (scratch, random) = (Scratch::new(), &mut synthetic::generator(2, 0));
    for (kind, steps, guessing) in [(ModelKind::ThreePl, 1, 0.2), (ModelKind::Gpcm, 2, 0.0)] {
        let item = |_| Parameters {
            guessing,
            difficulties: (0..steps).map(|_| random.random_range(-2.5..2.5)).collect(),
            ..Parameters::two_pl(random.random_range(0.5..4.0), 0.0)
        };
        let model = synthetic::model(kind, (0..80).map(item));
        let items = wording_for(&model).replace(",A\n", if steps == 1 { ",A\n" } else { ",\n" });
        for (method, rule) in
            [("eap", "posterior-variance"), ("map", "posterior-information"), ("wle", "information")]
        {
            let rules = format!("[scoring]\nmethod = '{method}'\n[selection]\nrule = '{rule}'");
            packed(&scratch, &model, &items, &(fixed_length(12) + &rules));
            assert_wasm_matches_the_host(&scratch, 30);
        }
    }
}

#[test]
fn a_deep_response_model_folds_in_to_the_same_bits() {
    let (scratch, random) = (Scratch::new(), &mut synthetic::generator(3, 0));
    let abilities: Vec<_> = (0..400).map(|_| synthetic::normal(random, 0.0, 1.0)).collect();
    let responses = synthetic::responses(&two_pl(40), &abilities, |_| 0..40, random).unwrap();
    let model =
        train(&responses, &Options { kind: ModelKind::Drm, ..Options::default() }, Progress::Hidden).unwrap();
    packed(&scratch, &model, &wording_for(&model), &(fixed_length(12) + "[scoring]\nmethod = 'fold-in'"));
    assert_wasm_matches_the_host(&scratch, 20);
}
