//! Our encoders beside transformers on PyTorch: the same models, texts and threads, in f32.

use std::time::Instant;
use std::{env, fs};

use anyhow::{Result, ensure};
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};
use thetabox::synthetic;
use thetabox_files::Progress;
use thetabox_writing::encoder::Encoder;
use thetabox_writing::essay::fine_tune::{FineTuned, Settings};

use crate::peers::{finish, python};

const SMALL_ENGLISH: &str = "sentence-transformers/all-MiniLM-L6-v2";
const PROMPT: &str = "Should school start later?";
/// Time depends on the number of tokens, and not on what they say.
const WORDS: &str =
    "the students would learn more because they sleep and teachers think that school is early.";

type Work = fn(&Encoder, &[&str]) -> thetabox_writing::Result<Vec<Vec<f32>>>;

pub fn run() -> Result<()> {
    ensure!(
        env::var("THETABOX_CACHE").is_ok_and(|cache| cache == "off"),
        "start this study with benches/run"
    );
    let (folder, mut generator) = (tempfile::tempdir()?, synthetic::generator(1, 0));
    let words: Vec<&str> = WORDS.split(' ').collect();
    let sentences: Work = |encoder, texts| encoder.sentence_vectors(texts, Progress::Hidden);
    let documents: Work = |encoder, texts| encoder.document_vectors(texts, Progress::Hidden);
    let tasks = [
        ("sentences", sentences, Encoder::MULTILINGUAL, 1000, 3..20),
        ("documents", documents, Encoder::MULTILINGUAL, 32, 250..700),
        ("documents", documents, Encoder::ENGLISH, 16, 250..700),
        ("fine-tune", fine_tune, SMALL_ENGLISH, 16, 520..600),
    ];
    println!("Texts a second on {} threads, with the model loaded", rayon::current_num_threads());
    println!("{:<10}{:>10}{:>10}{:>8}{:>12}  encoder", "task", "thetabox", "PyTorch", "ratio", "difference");
    let (mut jobs, mut results) = (Vec::new(), Vec::new());
    for (task, work, name, count, lengths) in tasks {
        let text = |_| {
            let length = generator.random_range(lengths.clone());
            (0..length).flat_map(|_| words.choose(&mut generator).copied()).collect::<Vec<_>>().join(" ")
        };
        let (texts, encoder) =
            ((0..count).map(text).collect::<Vec<_>>(), Encoder::load(name, Progress::Hidden)?);
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        work(&encoder, &texts[..2])?;
        let start = Instant::now();
        let vectors = work(&encoder, &texts)?;
        results.push((task, name, f64::from(count) / start.elapsed().as_secs_f64()));
        jobs.push(
            json!({ "task": task, "encoder": name, "prompt": PROMPT, "texts": texts, "vectors": vectors }),
        );
    }

    let file = folder.path().join("jobs.json");
    fs::write(&file, serde_json::to_vec(&jobs)?)?;
    let threads = rayon::current_num_threads().to_string();
    let peer = finish(python("benches/peers/encoders.py")?.arg(file).env("OMP_NUM_THREADS", threads))?;
    for ((task, name, ours), line) in results.into_iter().zip(peer.stdout.lines()) {
        let peer: Value = serde_json::from_str(line)?;
        let theirs = peer["rate"].as_f64().unwrap_or(f64::NAN);
        let difference = peer["difference"].as_f64().map_or(String::new(), |most| format!("{most:.0e}"));
        println!("{task:<10}{ours:>10.1}{theirs:>10.1}{:>8.1}{difference:>12}  {name}", ours / theirs);
    }
    Ok(())
}

/// One epoch through every layer.
fn fine_tune(encoder: &Encoder, texts: &[&str]) -> thetabox_writing::Result<Vec<Vec<f32>>> {
    let essays: Vec<_> = texts.iter().map(|&text| (PROMPT, text)).collect();
    let scores: Vec<_> = texts.iter().map(|text| vec![Some(text.len() as f32)]).collect();
    let settings = Settings { epochs: 1, ..Settings::default() };
    FineTuned::train(encoder, &essays, &scores, &settings, Progress::Hidden).map(|_| Vec::new())
}
