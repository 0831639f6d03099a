//! The power fails at every byte of every write and erasure in a day's work, and again while the kiosk recovers.

use rand::{Rng, RngExt};
use thetabox::synthetic::generator;
use thetabox_core::{Answer, Command, FlashStore, Outcome, Screen, SittingId, Store, Summary};

use super::ecc_flash::EccFlash;
use super::fixtures::{Desk, Exam, admit};
use super::mock_flash::{Logged, MockFlash, Operation, PAGE, provision};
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

/// Leaves flash as a cut at a byte of an operation does.
trait Tear<F>: Fn(&mut F, &Operation, usize, &mut dyn Rng) {}
impl<F, T: Fn(&mut F, &Operation, usize, &mut dyn Rng)> Tear<F> for T {}

struct Day<F> {
    exam: Exam,
    morning: F,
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

impl<F: Logged> Day<F> {
    fn new(mut flash: F) -> Self {
        let exam = Exam::new(30, &format!("minutes = 30\n{}", fixed_length(3)));
        flash.store().install(&provision(&exam, 1)).unwrap();
        flash.log().clear();
        let morning = flash.clone();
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
            let operations = std::mem::take(desk.kiosk.store().flash().log());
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
    fn recover<'f>(&self, flash: &'f mut F, step: &Step) -> Desk<FlashStore<&'f mut F>> {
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

    /// Cuts at every `stride`th byte. Returns the number of cuts, and of further cuts during recovery.
    fn cut_everywhere(&self, stride: usize, tear: impl Tear<F>) -> (usize, usize) {
        let (mut image, random, mut counts) = (self.morning.clone(), &mut generator(5, 0), (0, 0));
        for step in &self.steps {
            for operation in &step.operations {
                for cut in (0..operation.len()).step_by(stride) {
                    let mut torn = image.clone();
                    tear(&mut torn, operation, cut, random);
                    let mut flash = torn.clone();
                    let mut desk = self.recover(&mut flash, step);
                    let recovery = desk.kiosk.store().flash().log().clone();
                    self.carry_on(&mut desk);
                    counts.0 += 1;
                    if !recovery.is_empty() {
                        let (done, rest) = recovery.split_at(random.random_range(0..recovery.len()));
                        done.iter().for_each(|operation| torn.complete(operation));
                        tear(&mut torn, &rest[0], random.random_range(0..rest[0].len()), random);
                        self.carry_on(&mut self.recover(&mut torn, step));
                        counts.1 += 1;
                    }
                }
                image.complete(operation);
            }
        }
        counts
    }
}

fn tear_bits(at_once: bool) -> impl Tear<MockFlash> {
    move |flash: &mut MockFlash, operation: &Operation, cut, mut random: &mut dyn Rng| {
        operation.tear(&mut flash.bytes, cut, at_once, &mut random);
    }
}

fn tear_word<const WORD: usize>(
    flash: &mut EccFlash<WORD>,
    operation: &Operation,
    cut: usize,
    mut random: &mut dyn Rng,
) {
    flash.tear(operation, cut, &mut random);
}

/// An emulator's flash starts as zeros.
fn zeros() -> MockFlash {
    MockFlash::holding(vec![0; PAGES * PAGE])
}

#[test]
fn no_cut_loses_or_changes_an_answer_where_flash_goes_byte_by_byte() {
    let (cuts, cuts_in_recovery) = Day::new(zeros()).cut_everywhere(1, tear_bits(false));
    assert!(cuts > 7000 && cuts_in_recovery > 4000, "{cuts} and {cuts_in_recovery}");
}

#[test]
fn nor_where_whole_words_and_pages_are_torn() {
    let (cuts, cuts_in_recovery) = Day::new(zeros()).cut_everywhere(1, tear_bits(true));
    assert!(cuts > 7000 && cuts_in_recovery > 4000, "{cuts} and {cuts_in_recovery}");
}

#[test]
fn nor_where_a_torn_word_of_8_bytes_fails_to_read() {
    let day = Day::new(EccFlash::<8>::erased(PAGES));
    let (cuts, cuts_in_recovery) = day.cut_everywhere(8 / EccFlash::<8>::FATES, tear_word);
    assert!(cuts > 3500 && cuts_in_recovery > 2000, "{cuts} and {cuts_in_recovery}");
}

#[test]
fn nor_where_a_torn_word_of_32_bytes_fails_to_read() {
    let day = Day::new(EccFlash::<32>::erased(2 * PAGES));
    let (cuts, cuts_in_recovery) = day.cut_everywhere(32 / EccFlash::<32>::FATES, tear_word);
    assert!(cuts > 2000 && cuts_in_recovery > 1000, "{cuts} and {cuts_in_recovery}");
}

/// Cuts a provisioning of `flash` everywhere, provisions it again, and hands it to `check`.
fn cut_provisioning<F: Logged>(exam: &Exam, mut flash: F, tear: impl Tear<F>, check: impl Fn(&mut F)) {
    flash.log().clear();
    let (mut image, random) = (flash.clone(), &mut generator(6, 0));
    flash.store().install(&provision(exam, 2)).unwrap();
    for operation in flash.log() {
        for cut in 0..operation.len() {
            let mut torn = image.clone();
            tear(&mut torn, operation, cut, random);
            torn.store().install(&provision(exam, 3)).unwrap();
            assert_eq!(torn.store().provision(), Ok(Some(provision(exam, 3))));
            check(&mut torn);
        }
        image.complete(operation);
    }
}

fn cut_both_provisionings<F: Logged>(mut flash: F, tear: impl Tear<F>) {
    let exam = Exam::new(10, &fixed_length(3));
    let sit = |flash: &mut F| exam.boot(flash.store()).unwrap().does(admit("ana")).finishes(|_| true);
    let new = flash.clone();
    flash.store().install(&provision(&exam, 1)).unwrap();
    let code = sit(&mut flash);
    cut_provisioning(&exam, new, &tear, |torn| assert_eq!(sit(torn), code));
    cut_provisioning(&exam, flash, &tear, |torn| assert_eq!(exam.boot(torn.store()).unwrap().code(1), code));
}

#[test]
fn a_cut_while_provisioning_costs_no_board_and_no_result() {
    cut_both_provisionings(zeros(), tear_bits(false));
    cut_both_provisionings(zeros(), tear_bits(true));
    cut_both_provisionings(EccFlash::<8>::erased(PAGES), tear_word);
}
