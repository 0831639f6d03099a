//! The power fails at every byte of every write and erasure in a day's work, and again while the kiosk recovers.

use rand::RngExt;
use thetabox::synthetic::generator;
use thetabox_core::{Answer, Command, FlashStore, Outcome, Screen, SittingId, Store, Summary};

use super::fixtures::{Desk, Exam, admit};
use super::mock_flash::{MockFlash, Operation, provision};
use crate::exams::fixtures::fixed_length;

const PAGES: usize = 12;

/// Each sitting, less its time, and the code of each that is over.
type State = Vec<(Summary, Option<String>)>;

/// One command of the day, which was acknowledged once all its operations were done.
struct Step {
    operations: Vec<Operation>,
    before: State,
    after: State,
    /// The open sitting's time before it.
    seconds: u32,
}

struct Day {
    exam: Exam,
    morning: Vec<u8>,
    steps: Vec<Step>,
    /// How each sitting came out with the power on.
    results: Vec<(SittingId, Vec<Answer>, Outcome)>,
}

fn state(desk: &mut Desk<impl Store>) -> State {
    let sittings = desk.kiosk.sittings();
    let sitting = |number| {
        let summary = Summary { seconds: 0, ..desk.kiosk.summary(number).unwrap() };
        let code = (!summary.open).then(|| desk.code(number));
        (summary, code)
    };
    (1..=sittings).map(sitting).collect()
}

/// Everyone answers by this rule, so a sitting that is resumed must come out the same.
fn answer(number: usize) -> Command<'static> {
    Command::Choose(number as u8 % 4)
}

impl Day {
    fn new() -> Self {
        let exam = Exam::new(30, &format!("minutes = 30\n{}", fixed_length(3)));
        let mut flash = MockFlash::provisioned(&exam, PAGES);
        let morning = flash.bytes.clone();
        let confirm = |sitting, revision| Command::ConfirmExport { sitting, revision };
        let wait = [Command::Tick; 11];
        let commands = [
            &[admit("ana"), answer(1), Command::Pause, Command::Resume, answer(2)][..],
            &wait,
            &[answer(3), admit("bem"), Command::AddTime(60), answer(1), answer(2)],
            &wait,
            &[answer(3), Command::CorrectId { sitting: 2, examinee: "ben" }, Command::Void { sitting: 1 }],
            &[confirm(1, 8), confirm(2, 7), Command::Erase, admit("cho"), answer(1), answer(2), answer(3)],
        ];
        let (mut desk, mut steps) = (exam.boot(flash.store()).unwrap(), Vec::new());
        for command in commands.concat() {
            let (before, left) = (state(&mut desk), desk.kiosk.seconds_left());
            let extra = before.last().map_or(0, |(summary, _)| summary.extra_seconds);
            desk.now_ms += if command == Command::Tick { 10_000 } else { 0 };
            desk.does(command);
            let operations = std::mem::take(&mut desk.kiosk.store().flash().log);
            let seconds = left.map_or(0, |left| 1800 + extra - left);
            steps.push(Step { operations, before, after: state(&mut desk), seconds });
        }
        let codes = steps.iter().flat_map(|step| &step.after).filter_map(|(_, code)| code.as_ref());
        let results = codes
            .map(|code| exam.receipt(code))
            .map(|it| (it.sitting, it.answers.to_vec(), it.outcome))
            .collect();
        Self { exam, morning, steps, results }
    }

    /// Switches on, and checks that the step was done either wholly or not at all.
    fn recover<'f>(&self, flash: &'f mut MockFlash, step: &Step) -> Desk<FlashStore<&'f mut MockFlash>> {
        let mut desk = self.exam.boot(flash.store()).unwrap();
        let found = state(&mut desk);
        assert!(found == step.before || found == step.after, "{found:?} is neither side of {:?}", step.after);
        assert_eq!(desk.kiosk.lost_records(), 0);
        if found.last().is_some_and(|(summary, _)| summary.open) {
            assert!(matches!(desk.kiosk.screen().unwrap(), Screen::Held { interrupted: true, .. }));
            assert!(desk.kiosk.summary(desk.kiosk.sittings()).unwrap().seconds >= step.seconds);
        }
        desk
    }

    /// Finishes the open sitting or begins another, which shows that the journal still takes records and keeps them.
    fn carry_on(&self, desk: &mut Desk<impl Store>) {
        if desk.kiosk.seconds_left().is_none() {
            desk.does(admit("dev"));
            desk.now_ms += 10_000;
            desk.does(answer(1));
            let summary = desk.kiosk.summary(desk.kiosk.sittings()).unwrap();
            return assert_eq!((summary.answered, summary.seconds), (1, 10));
        }
        desk.does(Command::Resume).now_ms += 10_000;
        while desk.kiosk.is_asking() {
            let command = answer(desk.question().0);
            desk.does(command);
        }
        let receipt = self.exam.receipt(&desk.code(desk.kiosk.sittings()));
        assert!(self.results.contains(&(receipt.sitting, receipt.answers.to_vec(), receipt.outcome)));
    }

    /// Returns the number of cuts, and of further cuts during recovery.
    fn cut_everywhere(&self, at_once: bool) -> (usize, usize) {
        let (mut image, random, mut counts) =
            (self.morning.clone(), &mut generator(5, at_once.into()), (0, 0));
        for step in &self.steps {
            for operation in &step.operations {
                for cut in 0..operation.len() {
                    let mut torn = image.clone();
                    operation.tear(&mut torn, cut, at_once, random);
                    let mut flash = MockFlash::holding(torn.clone());
                    let mut desk = self.recover(&mut flash, step);
                    let recovery = desk.kiosk.store().flash().log.clone();
                    self.carry_on(&mut desk);
                    counts.0 += 1;
                    if !recovery.is_empty() {
                        let (done, rest) = recovery.split_at(random.random_range(0..recovery.len()));
                        done.iter().for_each(|operation| operation.complete(&mut torn));
                        rest[0].tear(&mut torn, random.random_range(0..rest[0].len()), at_once, random);
                        self.carry_on(&mut self.recover(&mut MockFlash::holding(torn), step));
                        counts.1 += 1;
                    }
                }
                operation.complete(&mut image);
            }
        }
        counts
    }
}

#[test]
fn no_cut_loses_or_changes_an_answer_where_flash_goes_byte_by_byte() {
    let (cuts, cuts_in_recovery) = Day::new().cut_everywhere(false);
    assert!(cuts > 7000 && cuts_in_recovery > 4000, "{cuts} and {cuts_in_recovery}");
}

#[test]
fn nor_where_whole_words_and_pages_are_torn() {
    let (cuts, cuts_in_recovery) = Day::new().cut_everywhere(true);
    assert!(cuts > 7000 && cuts_in_recovery > 4000, "{cuts} and {cuts_in_recovery}");
}

#[test]
fn a_cut_while_provisioning_again_costs_no_result() {
    let exam = Exam::new(10, &fixed_length(3));
    let mut flash = MockFlash::provisioned(&exam, PAGES);
    let code = exam.boot(flash.store()).unwrap().does(admit("ana")).finishes(|_| true);
    let (mut image, random) = (flash.bytes.clone(), &mut generator(6, 0));
    flash.log.clear();
    flash.store().install(&provision(&exam, 2)).unwrap();
    for operation in &flash.log {
        for cut in 0..operation.len() {
            let mut torn = MockFlash::holding(image.clone());
            operation.tear(&mut torn.bytes, cut, cut % 2 == 0, random);
            torn.store().install(&provision(&exam, 3)).unwrap();
            assert_eq!(torn.store().provision(), Ok(Some(provision(&exam, 3))));
            assert_eq!(exam.boot(torn.store()).unwrap().code(1), code);
        }
        operation.complete(&mut image);
    }
}
