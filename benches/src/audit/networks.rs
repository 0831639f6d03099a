//! The paper's methods on the same flips. They take minutes, so their verdicts are kept under target/.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::Result;
use thetabox_files::Progress;
use thetabox_writing::audit::paper::{Trial, Vectors};
use thetabox_writing::audit::{Method, Options};
use thetabox_writing::encoder::Encoder;

use super::measure::{Outcome, Repeat};
use crate::peers::in_repository;

const METHODS: [Method; 5] =
    [Method::BertNn, Method::Method1, Method::LstmNn, Method::Method1Lstm, Method::Method2];

/// By repeat, method and answer: the suspicion and the flag.
type Verdicts = Vec<Vec<Vec<(f64, bool)>>>;

/// The repeats differ only in their marks.
pub fn outcomes(repeats: &[Repeat]) -> Result<Vec<Outcome>> {
    let encoder = Encoder::load(Encoder::MULTILINGUAL, Progress::Hidden)?;
    let questions = 0..repeats[0].answers.questions.len();
    let verdicts = questions.map(|question| kept(repeats, question, &encoder)).collect::<Result<Vec<_>>>()?;
    let outcome = |(place, method): (usize, Method)| {
        let ranking = |(turn, repeat): (usize, &Repeat)| {
            repeat.ranking(verdicts.iter().flat_map(|question| question[turn][place].iter().copied()))
        };
        Outcome { name: method.to_string(), rankings: repeats.iter().enumerate().map(ranking).collect() }
    };
    Ok(METHODS.into_iter().enumerate().map(outcome).collect())
}

fn kept(repeats: &[Repeat], question: usize, encoder: &Encoder) -> Result<Verdicts> {
    let answers = |turn: usize| repeats[turn].answers.questions[question].answers.iter();
    let texts: Vec<_> = answers(0).map(|answer| answer.text.as_str()).collect();
    let grades = |turn| answers(turn).map(|answer| usize::from(answer.mark == Some(1.0))).collect();
    let markings: Vec<(Vec<_>, _)> =
        (0..repeats.len()).map(|turn| (grades(turn), repeats[turn].seed)).collect();
    let mut hasher = DefaultHasher::new();
    let source = include_str!("../../../host/writing/src/audit/paper/networks.rs");
    (&texts, &markings, encoder.fingerprint(), source).hash(&mut hasher);
    let folder = in_repository("target/audit-networks");
    let file = folder.join(format!("{:016x}.json", hasher.finish()));
    if let Ok(bytes) = fs::read(&file) {
        return Ok(serde_json::from_slice(&bytes)?);
    }
    let vectors = Vectors::new(&texts, encoder, Progress::Hidden)?;
    let mut verdicts = Verdicts::new();
    for (grades, seed) in &markings {
        let mut trial = Trial::new(&vectors, grades, 1, *seed, Progress::Hidden);
        let run = |method| {
            let verdicts = trial.verdicts(method, Options::default().softmax)?;
            Ok(verdicts.iter().map(|verdict| (verdict.suspicion, verdict.flagged)).collect())
        };
        verdicts.push(METHODS.into_iter().map(run).collect::<Result<_>>()?);
    }
    fs::create_dir_all(folder)?;
    thetabox::write_file(&file, &serde_json::to_vec(&verdicts)?)?;
    Ok(verdicts)
}
