//! Stand-ins for scored Japanese essays, of which there is no open set.

use std::path::Path;

use anyhow::Result;
use rand::RngExt;
use rand::seq::SliceRandom;
use thetabox::synthetic::generator;
use thetabox::tables::Table;
use thetabox_writing::essay::{Essay, Essays};

const SENTENCES: usize = 10;

/// Each has ten of MATCHA's sentences. At level 1 all are the easy versions, and at level 6 all are the originals.
pub fn essays(file: &Path, seed: u64) -> Result<Essays> {
    let table = Table::read(file)?;
    let (original, easy, generator) =
        (table.require("original")?, table.require("easy")?, &mut generator(seed, 0));
    let rows: Vec<_> = table.rows().filter(|row| row.text(original).ends_with('。')).collect();
    let essays = rows.chunks_exact(SENTENCES).enumerate().map(|(number, rows)| {
        let level = generator.random_range(0..=SENTENCES / 2);
        let mut versions: Vec<_> =
            (0..SENTENCES).map(|at| if at < 2 * level { original } else { easy }).collect();
        versions.shuffle(generator);
        let text = rows.iter().zip(versions).map(|(row, version)| row.text(version)).collect();
        Essay { id: number.to_string(), text, scores: vec![Some(level as f64 + 1.0)], ..Essay::default() }
    });
    Ok(Essays { traits: vec!["level".into()], essays: essays.collect(), ..Essays::default() })
}
