//! The power fails at every byte that is stored while an examinee types.

use thetabox::synthetic::generator;
use thetabox::take::MemoryStore;
use thetabox_core::{Command, Error, Store};

use super::{answers, exam};
use crate::journal::fixtures::Exam;
use crate::journal::mock_flash::MockFlash;

const LIMITS: [u16; 2] = [40, 12];
const TYPING: [Command<'_>; 10] = [
    Command::Write { place: 0, text: "Ice flo" },
    Command::Write { place: 0, text: "Ice floats.\nIt is" },
    Command::Turn(1),
    Command::Write { place: 1, text: "こおり" },
    Command::Write { place: 1, text: "氷は𠮷" },
    Command::Turn(0),
    Command::Write { place: 0, text: "Dry ice floats.\nIt is not" },
    Command::Write { place: 0, text: "Dry ice.\nIt is not" },
    Command::Write { place: 1, text: "" },
    Command::HandIn,
];

/// The question on the screen, unless the exam is over, and both answers.
type State = (Option<u8>, [&'static str; 2]);

/// The state before each command and after the last, worked out without a kiosk.
fn states() -> Vec<State> {
    let mut states = vec![(Some(0), [""; 2])];
    for command in TYPING {
        let (mut shown, mut texts) = states[states.len() - 1];
        match command {
            Command::Write { place, text } => texts[usize::from(place)] = text,
            Command::Turn(place) => shown = Some(place),
            _ => shown = None,
        }
        states.push((shown, texts));
    }
    states
}

/// Switches on, and hands in at once. What is shown must be what the result holds.
fn recovered(exam: &Exam, store: impl Store) -> State {
    let (mut desk, mut texts) = (exam.boot(store).unwrap(), [""; 2]);
    assert_eq!(desk.kiosk.lost_records(), 0);
    let shown = desk.kiosk.is_writing().then(|| desk.does(Command::Resume).draft());
    if shown.is_some() {
        desk.does(Command::HandIn);
    }
    answers(exam, &desk.code(1)).into_iter().for_each(|(place, text)| texts[usize::from(place)] = text);
    assert!(shown.as_ref().is_none_or(|(place, text)| text == texts[usize::from(*place)]));
    (shown.map(|(place, _)| place), texts)
}

#[test]
fn on_flash_each_change_is_kept_wholly_or_not_at_all() {
    let (exam, states, random) = (exam(&LIMITS, ""), states(), &mut generator(8, 0));
    let mut flash = MockFlash::provisioned(&exam, 30);
    let mut desk = exam.boot(flash.store()).unwrap();
    desk.reaches_writing("ana").kiosk.store().flash().log.clear();
    let (mut image, mut cuts) = (desk.kiosk.store().flash().bytes.clone(), 0);
    for (command, sides) in TYPING.into_iter().zip(states.windows(2)) {
        desk.now_ms += 3000;
        for operation in std::mem::take(&mut desk.does(command).kiosk.store().flash().log) {
            for (cut, at_once) in (0..operation.len()).flat_map(|cut| [(cut, false), (cut, true)]) {
                let mut torn = MockFlash::holding(image.clone());
                operation.tear(&mut torn.bytes, cut, at_once, random);
                let found = recovered(&exam, torn.store());
                assert!(sides.contains(&found), "{found:?} is neither of {sides:?}");
                cuts += 1;
            }
            operation.complete(&mut image);
        }
        assert_eq!(recovered(&exam, MockFlash::holding(image.clone()).store()), sides[1]);
    }
    assert!(cuts > 1000, "{cuts}");
}

#[test]
fn on_disk_every_length_of_the_file_holds_the_next_version_or_the_same() {
    let exam = exam(&LIMITS, "");
    let scratch = exam.scratch();
    assert!(scratch.run("take bank --id 7", "a\na\nIce\\nfloats.\n氷は𠮷\n".as_bytes()).status.success());
    let file = std::fs::read_dir(scratch.path("bank.journals")).unwrap().next().unwrap().unwrap().path();
    let whole = std::fs::read(file).unwrap();
    let stores = (0..=whole.len()).filter_map(|length| Some(MemoryStore::parse(&whole[..length]).ok()?.0));
    let mut found: Vec<State> =
        stores.filter(|store| store.records.len() > 2).map(|store| recovered(&exam, store)).collect();
    found.dedup();
    let (first, both) = (["Ice\nfloats.", ""], ["Ice\nfloats.", "氷は𠮷"]);
    assert_eq!(
        found,
        [(Some(0), [""; 2]), (Some(0), first), (Some(1), first), (Some(1), both), (None, both)]
    );
}

#[test]
fn a_full_flash_refuses_more_typing_and_still_hands_in() {
    let exam = exam(&LIMITS, "");
    let mut flash = MockFlash::provisioned(&exam, 30);
    let mut desk = exam.boot(flash.store()).unwrap();
    desk.reaches_writing("ana");
    let refusal =
        |count: u32| Some((count, desk.send(Command::Write { place: 0, text: &count.to_string() }).err()?));
    let (refused, why) = (1..).find_map(refusal).unwrap();
    assert_eq!((why, refused > 100), (Error::JournalFull, true));
    assert_eq!(answers(&exam, &desk.does(Command::HandIn).code(1)), [(0, &*(refused - 1).to_string())]);
    desk.confirm(1).unwrap();
}
