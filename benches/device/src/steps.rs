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
        let mut session = Session::start(bank, SittingId([number; 16])).unwrap();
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
        if number == 5 {
            for method in Method::ALL {
                if let (Ok(_), cost) = counted(bench, || session.estimate_by(method)) {
                    writeln!(bench, "{}={cost}", method.name());
                }
            }
        }
    }
    // With every answer right, fold-in never settles, and runs the network most often.
    let mut session = Session::start(bank, SittingId::default()).unwrap();
    while let Step::Ask(_) = session.step() {
        session.mark(1).unwrap();
    }
    if let (Ok(_), cost) = counted(bench, || session.estimate_by(Method::FoldIn)) {
        writeln!(bench, "fold-in, all right={cost}");
    }
    writeln!(bench, "steps={steps}\nsame={same}\nworst={worst}");
    writeln!(bench, "answer={}\nchoice={}", answer_total / steps, choice_total / steps);
    writeln!(bench, "plain={}", plain_total / u64::from(steps));
}
