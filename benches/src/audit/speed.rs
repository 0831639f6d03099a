//! Whole processes, from a CSV file to a ranked list, beside scikit-learn's n-gram baseline.

use std::collections::HashSet;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use thetabox_writing::audit::Answers;

use super::generator::{DEVELOPMENT, VARIED, Variety, answers};
use super::measure::{Outcome, Repeat};
use crate::peers::{finish, median, python};

const PEER: &str = "benches/peers/audit.py";

fn write(answers: &Answers, path: &Path) -> Result<()> {
    let mut table = csv::Writer::from_path(path)?;
    table.write_record(["id", "question", "answer", "mark"])?;
    for question in &answers.questions {
        for answer in &question.answers {
            table.serialize((&answer.id, &question.name, &answer.text, answer.mark))?;
        }
    }
    Ok(table.flush()?)
}

/// The peer's seconds of work on each table, and its suspicions in the order of the rows.
fn peer(tables: &[impl AsRef<Path>]) -> Result<Vec<(f64, Vec<f64>)>> {
    Ok(serde_json::from_str(&finish(python(PEER)?.args(tables.iter().map(AsRef::as_ref)))?.stdout)?)
}

/// The baseline by an independent implementation, on the same flips.
pub fn scikit_learn(repeats: &[Repeat]) -> Result<Outcome> {
    let folder = tempfile::tempdir()?;
    let tables: Vec<_> =
        repeats.iter().map(|repeat| folder.path().join(format!("{}.csv", repeat.seed))).collect();
    repeats.iter().zip(&tables).try_for_each(|(repeat, table)| write(&repeat.answers, table))?;
    let ranking = |(repeat, (_, suspicions)): (&Repeat, (f64, Vec<f64>))| {
        repeat.ranking(suspicions.into_iter().map(|suspicion| (suspicion, suspicion > 0.5)))
    };
    let rankings = repeats.iter().zip(peer(&tables)?).map(ranking).collect();
    Ok(Outcome { name: "n-grams in scikit-learn".into(), rankings })
}

pub fn run() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let table = folder.path().join("answers.csv");
    println!(
        "\nSeconds on {} threads; no two answers to a question are the same\n",
        rayon::current_num_threads()
    );
    println!(
        "| questions × answers | consensus, whole process | scikit-learn, without start-up |\n| --- | --- | --- |"
    );
    for (questions, count) in [(100, 100), (10, 1000), (1, 10_000)] {
        let grammars: Vec<_> = DEVELOPMENT.into_iter().cycle().take(questions).collect();
        let mut answers = answers(&grammars, Variety { copying: 0.0, zipf: 1.2, ..VARIED }, 2 * count, 0);
        for question in &mut answers.questions {
            let mut seen = HashSet::new();
            question.answers.retain(|answer| seen.len() < count && seen.insert(answer.text.clone()));
            anyhow::ensure!(question.answers.len() == count, "too few distinct answers");
        }
        write(&Repeat::new(answers, 0).answers, &table)?;
        let mut command = Command::new(std::env::current_exe()?.with_file_name("thetabox-writing"));
        command.arg("audit").arg(&table);
        let ours = median((0..3).map(|_| Ok(finish(&mut command)?.seconds)).collect::<Result<_>>()?);
        let theirs = peer(&[&table])?[0].0;
        println!("| {questions} × {count} | {ours:.2} | {theirs:.2} |");
    }
    Ok(())
}
