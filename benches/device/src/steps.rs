//! The cost of an answer and the next item, and of the final score.

use thetabox_core::{Bank, Method, SittingId, Step};
use thetabox_firmware::capacity::Session;

use crate::bench::{Bench, counted};
use crate::examinee::{ABILITIES, score};
use crate::plain_scan::PlainScan;

#[inline(never)]
pub fn measure(bench: &mut Bench, bank: &Bank<'_>) {
    let mut plain = PlainScan::EMPTY;
    let (mut steps, mut same, mut worst) = (0, 0, 0);
    let (mut answer_total, mut choice_total, mut plain_total) = (0, 0, 0_u64);
    for (theta, number) in ABILITIES.into_iter().zip(1..) {
        let mut session = Session::start(bank, SittingId([number; 16]));
        // Unwrapping it by value would put a second copy on the stack.
        let session = session.as_mut().unwrap();
        plain.start(bank);
        while let Step::Ask(item) = session.step() {
            let score = score(bank, theta, item);
            let ((), answer) = counted(bench, || session.mark(score).unwrap());
            let (Step::Ask(next), choice) = counted(bench, || session.step()) else { break };
            let (plain_next, plain_cost) = counted(bench, || {
                plain.mark(item, score);
                plain.next_item()
            });
            steps += 1;
            same += u32::from(next == plain_next);
            worst = worst.max(answer + choice);
            answer_total += answer;
            choice_total += choice;
            plain_total += u64::from(plain_cost);
        }
    }
    writeln!(bench, "steps={steps}\nsame={same}\nworst={worst}");
    writeln!(bench, "answer={}\nchoice={}", answer_total / steps, choice_total / steps);
    writeln!(bench, "plain={}", plain_total / u64::from(steps));
}

/// Apart from [`measure`], whose baseline takes half of a micro:bit's RAM.
#[inline(never)]
pub fn measure_final_scores(bench: &mut Bench, bank: &Bank<'_>) {
    // With every answer right, fold-in never settles, and so runs the network most often.
    for (theta, label) in [(ABILITIES[4], ""), (100.0, ", all right")] {
        let mut session = Session::start(bank, SittingId([5; 16])).unwrap();
        while let Step::Ask(item) = session.step() {
            session.mark(score(bank, theta, item)).unwrap();
        }
        for method in Method::ALL {
            if let (Ok(_), cost) = counted(bench, || session.estimate_by(method)) {
                writeln!(bench, "{}{label}={cost}", method.name());
            }
        }
    }
}
