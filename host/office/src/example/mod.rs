//! The bundled example: written questions, and simulated answers to them.

mod class;

use std::path::Path;

pub use class::write_class;
use rand::seq::SliceRandom;
use thetabox_core::{ModelKind, Stretch};
use thetabox_files::disk::write_files;
use thetabox_files::tables::Table;
use thetabox_numeric::random::{generator, normal};
use thetabox_stats::model::Parameters;
use thetabox_stats::synthetic;

use crate::Result;
use crate::seal::{RecoveryKey, seal};

/// The passphrase of the example's banks.
pub const PASSPHRASE: &str = "demo passphrase";

const ITEMS: &[u8] = include_bytes!("../../assets/demo/items.csv");
const CLASSES: usize = 6;
const CLASS_SIZE: usize = 400;
/// The items that each form shares with the next.
const COMMON: usize = 10;

/// Writes `responses.csv`, `items.csv`, `exam.toml`, `demo-roster.csv` and a `README.txt` that labels them, creating `folder`.
///
/// If the folder has other files of those names, it refuses and writes nothing.
pub fn write(folder: &Path) -> Result<()> {
    let (responses, roster) = (simulated_responses()?, class::roster());
    let files = [
        ("responses.csv", responses.as_bytes()),
        ("items.csv", ITEMS),
        (class::ROSTER, roster.as_bytes()),
        ("exam.toml", include_bytes!("../../assets/demo/exam.toml")),
        ("README.txt", include_bytes!("../../assets/demo/README.txt")),
    ];
    Ok(write_files(folder, &files)?)
}

/// Seals one of the example's banks. Its keys are no secret, and being fixed they keep results valid when the
/// demo is run again.
pub fn sealed(bank: &[u8]) -> Result<Vec<u8>> {
    seal(bank, PASSPHRASE, &RecoveryKey::EXAMPLE, Stretch::DEFAULT)
}

/// A wide table of 2PL answers, with difficulties that follow the questions' levels.
fn simulated_responses() -> Result<String> {
    let table = Table::parse("items.csv", ITEMS)?;
    let (name, level) = (table.require("item")?, table.require("level")?);
    let random = &mut generator(1, 0);
    let mut parameters = Vec::new();
    for row in table.rows() {
        let difficulty = 0.5 * (row.number(level)?.unwrap_or(5.0) as f32 - 5.0);
        parameters
            .push(Parameters::two_pl(1.4 * normal(random, 0.0, 0.25).exp(), normal(random, difficulty, 0.3)));
    }
    let items = parameters.len();
    let mut dealt: Vec<usize> = (0..items).collect();
    dealt.shuffle(random);
    let form = |row: usize| {
        let start = row / CLASS_SIZE * (items / CLASSES);
        let mut form: Vec<usize> =
            dealt.iter().cycle().skip(start).take(items / CLASSES + COMMON).copied().collect();
        form.sort_unstable();
        form
    };
    let ability = |row: usize| normal(random, 0.25 * (row / CLASS_SIZE) as f32 - 0.625, 0.9);
    let abilities: Vec<f32> = (0..CLASSES * CLASS_SIZE).map(ability).collect();
    let responses =
        synthetic::responses(&synthetic::model(ModelKind::TwoPl, parameters), &abilities, form, random)?;

    let names: Vec<&str> = table.rows().map(|row| row.text(name)).collect();
    let mut text = format!("id,group,{}\n", names.join(","));
    for (index, row) in responses.rows().enumerate() {
        let mut cells = vec![""; items];
        row.iter().for_each(|(item, score)| cells[item] = ["0", "1"][usize::from(score)]);
        text += &format!("simulated-{:04},class {},{}\n", index + 1, index / CLASS_SIZE + 1, cells.join(","));
    }
    Ok(text)
}
