//! Small models and banks that between them use every part of the formats, and what an exam office does with them.

use std::sync::LazyLock;

use thetabox::collect::{self, OpenBank, Source};
use thetabox::model::{Drm, Flag, Model, OwnedTable, Parameters, TrainedAbility};
use thetabox::pack::{Exam, pack};
use thetabox::tables::{Coding, ItemSheet};
use thetabox::take::MemoryStore;
use thetabox::{Progress, inspect, synthetic};
use thetabox_core::format::Surprise;
use thetabox_core::{
    Admission, Bank, Command, Entry, Error, Input, Key, Kiosk, ModelKind, Network, PartInput, Screen,
    ShownParts, Store,
};

use super::wrapping;

const ITEMS: &str = "item,question,option_a,option_b,option_c,key,topic,enemies,pretest\n\
                     q1,?,x,y,z,A,s,q3,\nq2,?,x,y,z,B,t,,\nq3,?,,,,1.5±1,s,,\nq4,?,,,,2|two,t,,\n\
                     q5,?,x,y,,A,s,,\nq6,?,x,y,none,C,t,,\nq7,?,x,y,,B,t,,yes\n";
const WRITTEN: &str = "item,question,option_a,option_b,key,type,limit,marks,pretest\n\
                       q1,?,x,y,A,,,,\nq2,?,,,2,number,,,\nq3,?,x,y,B,,,,yes\nw1,?,,,,written,9,2,\nw2,?,,,,essay,30,,\n";
const PARTS: &str = "item,type,question,option_a,option_b,option_c,key,marks,passage\n\
                     q1,multiple,$x^2$?,x,y,z,A B,2.5,A text.\nq2,order,?,x,y,z,,,\nq3,match,?,1 -> x,2 -> y,,,,\n\
                     q4,gaps,{=x ~y} {#2} {=2* =%50%z},,,,,,\n\
                     q5,,\"<audio src='data:;base64,SUQz' data-plays=2></audio>\",x,y,,A,3,\n";
/// What is typed, one after another.
const DRAFTS: [&str; 4] = ["a", "a語\n𠮷", "=ab語\n𠮷", "=ab𠮷"];
const STOP: &str = "minutes = 9\nstop = { min_items = 2, max_items = 4, se = 0.3 }\n";

pub fn models() -> [Model; 3] {
    let items = || (0..6).map(|item| Parameters::two_pl(1.0 + item as f32 / 4.0, item as f32 / 2.0 - 1.0));
    let mut plain = synthetic::model(ModelKind::TwoPl, items());
    (plain.items[0].item.coding, plain.items[0].flags) = (Coding::Key(0), vec![Flag::MaybeMiskeyed(1)]);
    plain.population.log_density = (0..96).map(|node| -(node as f32 / 6.0 - 8.0).powi(2)).collect();
    let mut mixed: Vec<_> = items().collect();
    (mixed[0].guessing, mixed[1].difficulties) = (0.2, OwnedTable::from_iter([-1.0, 1.0]));
    let mut deep = synthetic::model(ModelKind::Drm, items());
    let weights = |count: u8| (1..=count).map(|weight| f32::from(weight) / 4.0).collect();
    deep.drm = Some(Drm {
        first_bias: weights(2),
        hidden: weights(4),
        hidden_bias: weights(2),
        output: weights(2),
        output_bias: 0.0,
        optimiser: thetabox_core::format::Optimiser { epochs: 5, ..Default::default() },
        examinee_costs: Default::default(),
        item_surprises: (0..6).map(|_| Surprise { right: 0.1, wrong: 0.0 }).collect(),
        abilities: vec![TrainedAbility { id: "s1".into(), theta: Some(0.5) }],
    });
    [plain, synthetic::model(ModelKind::Gpcm, mixed), deep]
}

pub const BANK_COUNT: usize = 5;

/// Unsealed.
pub static BANKS: LazyLock<[Vec<u8>; BANK_COUNT]> = LazyLock::new(|| {
    let bank = |model: Option<&Model>, items: &str, rules: &str| {
        let (sheet, exam) = (ItemSheet::parse("items.csv", items.as_bytes()), Exam::parse(rules));
        pack(model, Some(&sheet.unwrap()), &exam.unwrap(), Progress::Hidden).unwrap().bytes
    };
    let ([plain, mixed, deep], scale) = (models(), ITEMS.replace("z,B", "z,"));
    let careful = "exposure.max_rate = 1\nselection.rule = 'posterior-variance'\nscoring.method = 'wle'";
    [
        bank(
            Some(&plain),
            ITEMS,
            "minutes = 1\nstop = { max_items = 2, se = 0 }\ntopics = { s = 0.5, t = 0.5 }\n\
             grades.pass = 500\nexposure.max_rate = 0.8",
        ),
        bank(Some(&mixed), &scale, &format!("{STOP}{careful}")),
        bank(Some(&deep), ITEMS, &format!("{STOP}exposure.max_rate = 1\nscoring.method = 'fold-in'")),
        bank(None, WRITTEN, "minutes = 5\nwritten.minutes = 1\ngrades.pass = 2"),
        bank(None, PARTS, "minutes = 2"),
    ]
});

/// [`BANKS`] under the known key.
pub static SEALED: LazyLock<[Bank<'static>; BANK_COUNT]> = LazyLock::new(|| {
    BANKS.each_ref().map(|plain| Bank::open(wrapping::sealed_bank(plain).unwrap().leak()).unwrap())
});

/// Fold-in takes the time that its settings ask for. That is no hang, but it would starve the fuzzer.
pub fn is_quick(network: &Network<'_>) -> bool {
    usize::from(network.optimiser.epochs) * network.hidden.len() < 5000
}

/// Finishes any sitting that is under way, gives another, and returns every result code.
pub fn sit(bank: &Bank<'_>, key: &Key, store: impl Store) -> Result<Vec<String>, Error> {
    let mut workspace = vec![0; bank.workspace_len()];
    let mut kiosk: Kiosk<'_, _> = Kiosk::open(bank, key.clone(), store, &mut workspace)?;
    let (mut now_ms, mut has_started) = (0, false);
    for turn in 0.. {
        assert!(turn < 200, "the exam does not end");
        let in_parts = kiosk.parts().ok().flatten().map(|shown| reply_to(&shown)).unwrap_or_default();
        let commands = match kiosk.screen()? {
            Screen::Question(asking) if asking.input == Input::Parts => match turn % 3 {
                0 => vec![Command::Enter { number: asking.number, entry: Entry::Text(&in_parts) }],
                1 => vec![Command::Play(0)],
                _ => vec![Command::Type(&in_parts)],
            },
            Screen::Held { .. } => vec![Command::Resume, Command::End],
            Screen::Question(asking) if asking.options.is_empty() => vec![Command::Type("2")],
            Screen::Question(_) => vec![Command::Choose(turn % 2)],
            Screen::Writing(writing) => {
                let (place, step) = (writing.place, usize::from(turn % 6));
                let write = DRAFTS.get(step).map(|&text| Command::Write { place, text });
                let turn = (step == 4 && place == 0).then_some(Command::Turn(1));
                let hand_in = (step == 4).then_some(Command::HandIn);
                write.into_iter().chain(turn).chain(hand_in).chain([Command::Tick]).collect()
            }
            _ if std::mem::replace(&mut has_started, true) => break,
            _ => {
                vec![Command::Start(Admission { examinee: "s1", entropy: b"fresh", ..Admission::default() })]
            }
        };
        now_ms += 6000;
        commands
            .into_iter()
            .map(|command| kiosk.apply(now_ms, command))
            .find(Result::is_ok)
            .ok_or(Error::NoQuestionPending)??;
    }
    // A journal may claim 65,535 sittings, and each takes a pass over it.
    let latest = kiosk.sittings().saturating_sub(3) + 1..=kiosk.sittings();
    Ok(latest
        .filter_map(|sitting| {
            kiosk.summary(sitting).and(kiosk.result_code(sitting)).ok().map(|code| code.to_string())
        })
        .collect())
}

/// The first option for the first part, the second for the second, and so on.
fn reply_to(shown: &ShownParts<'_>) -> String {
    let line = |(place, (_, input)): (usize, &(_, PartInput))| match *input {
        PartInput::Options { list, .. } => {
            char::from(b'A' + (place % shown.lists[usize::from(list)].len()) as u8).into()
        }
        _ => "2".into(),
    };
    shown.parts.iter().enumerate().map(line).collect::<Vec<String>>().join("\n")
}

/// The journal of a sitting in which the proctor did all there is to do, and of one that is under way.
pub fn eventful_journal(bank: &Bank<'_>) -> MemoryStore {
    // An exclusion needs room of its own.
    let (mut store, mut workspace) = (MemoryStore::default(), vec![0; 2 * bank.workspace_len()]);
    sit(bank, &wrapping::key(), &mut store).unwrap();
    let mut kiosk: Kiosk<'_, _> = Kiosk::open(bank, wrapping::key(), &mut store, &mut workspace).unwrap();
    let revision = kiosk.summary(1).unwrap().revision;
    let excluded = &[thetabox_core::ItemId(1)];
    for (command, seconds) in [
        Command::ConfirmExport { sitting: 1, revision },
        Command::Void { sitting: 1 },
        Command::Start(Admission { examinee: "s2", extra_seconds: 60, excluded, ..Admission::default() }),
        Command::Pause,
        Command::AddTime(30),
        Command::Resume,
        Command::CorrectId { sitting: 2, examinee: "s3" },
    ]
    .into_iter()
    .zip(0..)
    {
        kiosk.apply(11_000 * seconds, command).unwrap();
    }
    store
}

/// Collects from the contents of a file, and returns the number of sittings.
pub fn collect(bank: &Bank<'_>, key: &Key, contents: &[u8]) -> usize {
    inspect::describe(contents, Some((bank, key))).map(|facts| inspect::outline(&facts)).ok();
    let Ok(open) = OpenBank::new("bank", bank.clone(), key.clone()) else { return 0 };
    let (banks, sources) = ([open], [Source::Text { name: "results".into(), contents: contents.into() }]);
    let dropped =
        bank.items().take(contents.len() % 2).filter_map(|item| bank.name(item)).map(Into::into).collect();
    let options = collect::Options { dropped, ..collect::Options::default() };
    let Ok(collection) = collect::collect(&banks, &sources, &options, Progress::Hidden) else { return 0 };
    collection.responses().ok();
    collection.write_written(Some(std::path::Path::new("/dev/null"))).ok();
    // Slips cost more than all the rest.
    contents.len().is_multiple_of(16).then(|| collection.slips().ok());
    collection.sittings.len()
}
