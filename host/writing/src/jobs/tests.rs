//! Jobs as a program other than the command line calls them.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use thetabox_files::{Observer, Progress};

use super::*;
use crate::audit::{Answers, Method, Options};
use crate::encoder::Encoder;
use crate::japanese::Dictionary;
use crate::{Error, Result, example, typos};

/// Cancels the work at its first step of a stage.
struct CancelAt(&'static str, AtomicBool);

impl Observer for CancelAt {
    fn advanced(&self, stage: &str, _: u64, _: Option<u64>) {
        self.1.fetch_or(stage == self.0, Ordering::Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        self.1.load(Ordering::Relaxed)
    }
}

#[track_caller]
fn assert_cancels<T>(stage: &'static str, work: impl Fn(Progress<'_>) -> Result<T>) {
    let error = work(Progress::Observed(&CancelAt(stage, false.into()))).err();
    assert!(matches!(error, Some(Error::File(thetabox_files::Error::Cancelled))), "{stage}: {error:?}");
}

fn training(path: &Path) -> Training {
    Training { essays: EssayFile { path: path.into(), ..EssayFile::default() }, ..Training::default() }
}

#[test]
fn a_cancelled_job_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name| folder.path().join(name);
    example::write(folder.path()).unwrap();
    let (training, table) = (training(&file("essays-en.csv")), Some(file("out.csv")));
    let request = audit::Request { answers: file("answers.csv"), table: table.clone(), ..Default::default() };
    assert_cancels("Comparing answers", |progress| audit::run(&request, progress));
    let request = essay_train::Request { training: training.clone(), output: file("out.model") };
    assert_cancels("Training", |progress| essay_train::run(&request, progress));
    let request = essay_evaluate::Request { training, table, ..Default::default() };
    assert_cancels("Training", |progress| essay_evaluate::run(&request, progress));
    assert!(!file("out.csv").exists() && !file("out.model").exists());

    let (answers, encoder) =
        (Answers::read(&file("answers.csv"), None, Progress::Hidden).unwrap(), Encoder::for_tests(1));
    let options = Options { method: Method::BertNn, encoder: Some(&encoder), ..Options::default() };
    assert_cancels("Training networks", |progress| crate::audit::audit(&answers, &options, progress));
    let corpus = typos::Corpus::open(&[file("corpus-ja.txt")]).unwrap();
    for (method, stage) in [
        (typos::Method::Edits, "Learning from injected typos"),
        (typos::Method::Trigram, "Counting trigrams"),
        (typos::Method::Lstm, "Learning word vectors"),
    ] {
        let options = typos::Options { method, ..typos::Options::default() };
        assert_cancels(stage, |progress| {
            typos::Model::train(&corpus, Dictionary::for_tests(), &options, progress)
        });
    }
}

#[test]
fn a_report_keeps_its_notes_and_an_error_its_values() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name| folder.path().join(name);
    let train = |count: usize| {
        let rows = (0..count).map(|at| format!("{at},Kim,Essay number {at} is here.,{}\n", at % 3));
        std::fs::write(file("essays.csv"), "id,name,text,ideas\n".to_owned() + &rows.collect::<String>())
            .unwrap();
        let request = essay_train::Request { training: training(&file("essays.csv")), output: file("model") };
        essay_train::run(&request, Progress::Hidden)
    };
    assert_eq!(train(20).unwrap().notes[0], "Not taken for traits: `name`.");
    assert!(matches!(train(7), Err(Error::TooFewScores { name, scored: 7, .. }) if name == "ideas"));
}
