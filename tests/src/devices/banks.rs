//! Banks with known parameters and placeholder wording.

use std::fmt::Write;
use std::path::PathBuf;

use thetabox::model::{Model, Parameters};
use thetabox::synthetic;
use thetabox_core::ModelKind;

use crate::journal::fixtures::Exam;
use crate::support::Scratch;

pub fn two_pl(items: usize) -> Model {
    let item = |index| Parameters::two_pl(1.0 + (index % 7) as f32 / 7.0, (index % 41) as f32 / 10.0 - 2.0);
    synthetic::as_if_trained(synthetic::model(ModelKind::TwoPl, (0..items).map(item)))
}

/// An items table in which A is right.
pub fn wording<'a>(items: impl IntoIterator<Item = &'a str>) -> String {
    items.into_iter().fold("item,question,option_a,option_b,option_c,key\n".into(), |mut table, name| {
        writeln!(table, "{name},Which answer to {name} is right?,this one,not this,nor this,A").unwrap();
        table
    })
}

pub fn wording_for(model: &Model) -> String {
    wording(model.items.iter().map(|known| known.item.name.as_str()))
}

/// What the last result code on `screen` holds.
pub fn receipt(bank: &std::path::Path, screen: &str) -> thetabox::take::HostReceipt<'static> {
    let bytes = std::fs::read(bank).unwrap();
    let bank = thetabox_core::Bank::open(&bytes).unwrap();
    let (code, buffer) = (super::device::result_code(screen).as_bytes(), Box::leak(Box::default()));
    thetabox::take::read_result(code, &bank, &bank.open_key().unwrap(), buffer).unwrap().receipt().unwrap()
}

/// Packs `exam.bank`.
pub fn packed(scratch: &Scratch, model: &Model, items: &str, rules: &str) -> PathBuf {
    scratch.write("model", model.to_bytes().unwrap()).write("items.csv", items).write("exam.toml", rules);
    scratch.succeeds("pack model --items items.csv --exam exam.toml -o exam.bank --force --unsealed");
    scratch.path("exam.bank")
}

/// A sealed bank, and a folder that holds it as `bank`.
pub fn sealed(model: &Model, items: &str, rules: &str) -> (Exam, Scratch) {
    let exam = Exam::sealing(&std::fs::read(packed(&Scratch::new(), model, items, rules)).unwrap());
    let scratch = exam.scratch();
    (exam, scratch)
}

/// Rules for an exam of exactly this many questions, which packs at once.
pub fn fixed_length(questions: usize) -> String {
    format!("[exposure]\nmax_rate = 1\n[stop]\nse = 0\nmin_items = {questions}\nmax_items = {questions}\n")
}
