//! Small banks, and ways to sit them.

use thetabox::Progress;
use thetabox::model::{Model, Parameters};
use thetabox::pack::{Exam, Packed, pack};
use thetabox::synthetic::{self, generator, normal};
use thetabox::tables::{ItemSheet, SheetItem};
use thetabox_core::{Bank, ItemId, ModelKind, SittingId, Step, StopReason, session};

pub type TestSession<'a> = session!('a, questions: 128, items: 1024, width: 64);

pub const UNCAPPED: &str = "exposure.max_rate = 1\n";

pub fn fixed_length(length: usize) -> String {
    format!("{UNCAPPED}stop = {{ max_items = {length}, se = 0 }}\n")
}

pub fn two_pl(parameters: impl IntoIterator<Item = (f32, f32)>) -> Model {
    synthetic::model(ModelKind::TwoPl, parameters.into_iter().map(|(a, b)| Parameters::two_pl(a, b)))
}

pub fn typical(items: usize) -> Model {
    let mut generator = generator(7, 0);
    two_pl(
        (0..items).map(|_| (1.4 * normal(&mut generator, 0.0, 0.3).exp(), normal(&mut generator, 0.0, 1.0))),
    )
}

/// Questions whose key is A, in `topics` topics named t0, t1, ….
pub fn sheet(items: usize, topics: usize) -> ItemSheet {
    let row = |item: usize| SheetItem {
        name: format!("q{}", item + 1),
        question: format!("What is q{}?", item + 1).into(),
        options: ["right", "wrong", "worse", "none of the above"].map(Into::into).into(),
        key: Some(0),
        topic: Some(format!("t{}", item % topics)),
        ..SheetItem::default()
    };
    ItemSheet { items: (0..items).map(row).collect() }
}

pub fn try_pack(model: Option<&Model>, sheet: Option<&ItemSheet>, rules: &str) -> thetabox::Result<Packed> {
    pack(model, sheet, &Exam::parse(rules)?, Progress::Hidden)
}

/// The bytes are leaked, so that a test can hold the bank alone.
#[track_caller]
pub fn bank(model: Option<&Model>, sheet: Option<&ItemSheet>, rules: &str) -> Bank<'static> {
    Bank::open(try_pack(model, sheet, rules).unwrap().bytes.leak()).unwrap()
}

pub fn typical_bank(items: usize, rules: &str) -> Bank<'static> {
    bank(Some(&typical(items)), Some(&sheet(items, 3)), rules)
}

#[track_caller]
pub fn assert_refused<T>(result: thetabox::Result<T>, phrases: &[&str]) {
    let message = thetabox::remedies::explain(&result.err().expect("it should be refused")).unwrap();
    assert!(phrases.iter().all(|phrase| message.contains(phrase)), "{phrases:?} not all in: {message}");
}

/// Sitting ids that differ in one counter, the least random that a device could supply.
pub fn start<'a>(bank: &'a Bank<'a>, sitting: u32) -> TestSession<'a> {
    TestSession::start(bank, SittingId(u128::from(sitting).to_be_bytes())).unwrap()
}

#[track_caller]
pub fn asked(session: &mut TestSession<'_>) -> ItemId {
    match session.step() {
        Step::Ask(item) => item,
        Step::Stop(reason) => panic!("the exam stopped: {reason:?}"),
    }
}

/// Answers to the end. `is_right` gets the number of answers so far.
pub fn play(session: &mut TestSession<'_>, is_right: impl Fn(usize) -> bool) -> StopReason {
    loop {
        match session.step() {
            Step::Ask(_) => session.mark(is_right(session.answers().len()).into()).unwrap(),
            Step::Stop(reason) => return reason,
        }
    }
}

pub fn alternately(answered: usize) -> bool {
    answered.is_multiple_of(2)
}

pub fn name<'a>(bank: &Bank<'a>, item: ItemId) -> &'a str {
    bank.name(item).unwrap()
}

pub fn names<'a>(bank: &Bank<'a>, session: &TestSession<'_>) -> Vec<&'a str> {
    session.answers().iter().map(|answer| name(bank, answer.item)).collect()
}
