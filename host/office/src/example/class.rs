//! Two simulated classes sit the example's exam.

use std::path::Path;

use rand::RngExt;
use thetabox_core::{Admission, Asking, Bank, Command, Key, Marking, Screen};
use thetabox_files::Progress;
use thetabox_files::disk::write_file;
use thetabox_numeric::random::{generator, normal};

use crate::Result;
use crate::capacity::{HostKiosk, workspace_for};
use crate::collect::{OpenBank, Options, Source, collect};
use crate::results::MemoryStore;
use crate::roster::Roster;
use crate::seal::RecoveryKey;

pub(super) const ROSTER: &str = "demo-roster.csv";
const CLASSES: [&str; 2] = ["8A", "8B"];
const CLASS_SIZE: usize = 28;
const ABSENT: usize = 11;
/// Answers without reading.
const HASTY: usize = 6;
/// Runs out of time.
const SLOW: usize = 40;
/// The second class has not been taught this.
const WEAK_TOPIC: &str = "fractions";

pub(super) fn roster() -> String {
    let row =
        |pupil| format!("{},Simulated pupil {},{}\n", id(pupil), pupil + 1, CLASSES[pupil / CLASS_SIZE]);
    ["id,name,class\n".to_owned()].into_iter().chain((0..CLASSES.len() * CLASS_SIZE).map(row)).collect()
}

/// Has the roster's pupils sit a [sealed](super::sealed) bank. Writes their codes to `demo-results.txt` in the example's
/// folder, and their teachers' page to `demo-class.html`. Returns the number who sat.
pub fn write_class(folder: &Path, bank: &[u8]) -> Result<usize> {
    let bank = Bank::open(bank)?;
    let (key, pupils) = (RecoveryKey::EXAMPLE.unlock(&bank)?, 0..CLASSES.len() * CLASS_SIZE);
    let codes = pupils.filter(|&pupil| pupil != ABSENT).map(|pupil| sit(&bank, &key, pupil));
    let results = folder.join("demo-results.txt");
    write_file(&results, codes.collect::<Result<String>>()?.as_bytes())?;

    let roster = Some(Roster::read_for_results(&folder.join(ROSTER), Progress::Hidden)?);
    let (banks, options) = ([OpenBank::new("demo", bank, key)?], Options { roster, ..Options::default() });
    let collection = collect(&banks, &[Source::Path(results)], &options, Progress::Hidden)?;
    write_file(&folder.join("demo-class.html"), collection.class_page(&["class".into()])?.as_bytes())?;
    Ok(collection.sittings.len())
}

fn id(pupil: usize) -> String {
    format!("s{:02}", pupil + 1)
}

fn sit(bank: &Bank<'_>, key: &Key, pupil: usize) -> Result<String> {
    let (random, mut workspace) = (&mut generator(2, pupil as u64), workspace_for(bank));
    let (ability, pace) = (normal(random, 0.1, 0.8), normal(random, 0.0, 0.2));
    let (mut buffer, mut now_ms) = (vec![0; bank.longest_question()], 0);
    let mut kiosk = HostKiosk::open(bank, key.clone(), MemoryStore::default(), &mut workspace)?;
    kiosk.apply(now_ms, Command::Start(Admission { examinee: &id(pupil), ..Admission::default() }))?;
    loop {
        let Screen::Question(Asking { item, positions, .. }) = kiosk.screen()? else { break };
        let topic = bank.topic_of(item).and_then(|topic| bank.topics().nth(topic));
        let is_untaught = pupil >= CLASS_SIZE && topic.is_some_and(|topic| topic.name == WEAK_TOPIC);
        let ability = if is_untaught { ability - 1.0 } else { ability };
        let chance =
            bank.curve(item).filter(|_| pupil != HASTY).map_or(0.25, |curve| curve.probability(ability, 1));
        let (is_right, marking) =
            (random.random_bool(chance.into()), bank.reveal(item, key, &mut buffer)?.marking);
        let fits = |&place: &usize| (marking == Marking::Key(positions[place])) == is_right;
        let places = Vec::from_iter((0..positions.len()).filter(fits));
        let usual = if pupil == HASTY {
            2.0
        } else if pupil == SLOW {
            220.0
        } else {
            45.0
        };
        let due_ms = now_ms + (1000.0 * usual * normal(random, pace, 0.4).exp()) as u64;
        // A kiosk takes a long silence for sleep, and stops its clock.
        while now_ms < due_ms && kiosk.is_asking() {
            now_ms += 1000;
            kiosk.apply(now_ms, Command::Tick)?;
        }
        if kiosk.is_asking() {
            kiosk.apply(now_ms, Command::Choose(places[random.random_range(..places.len())] as u8))?;
        }
    }
    Ok(format!("{}\n", kiosk.result_code(1)?))
}
