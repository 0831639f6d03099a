//! The library's jobs do what the commands do, and can be watched and cancelled.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use thetabox::error::{BankError, ResponsesError};
use thetabox::jobs::{self, ResponseFiles};
use thetabox::model::{Flag, Model};
use thetabox::tables::{ReadOptions, Responses, write_responses};
use thetabox::train::{Options, train};
use thetabox::{Error, Observer, Progress, Result, synthetic};
use thetabox_core::ModelKind;

use crate::support::{PASSPHRASE, Scratch};

const QUESTIONS: &str =
    "item,question,option_a,option_b,key,author\nq1,2 + 2?,4,5,A,me\nq2,3 + 3?,5,6,B,me\n";

/// A folder with `responses.csv`, `marks.csv` for the same examinees, and `known.model`.
fn office() -> Scratch {
    let (scratch, (model, responses)) = (Scratch::new(), synthetic::sample());
    write_responses(&responses, Some(&scratch.path("responses.csv"))).unwrap();
    model.save(&scratch.path("known.model")).unwrap();
    let mark = |(id, row): (&str, thetabox::tables::Row<'_>)| {
        format!("{id},essay,{}\n", row.scores.iter().sum::<u8>() / 3)
    };
    let marks: String = responses.ids().iter().zip(responses.rows()).map(mark).collect();
    scratch.write("marks.csv", format!("id,question,mark\n{marks}")).write("items.csv", QUESTIONS);
    scratch
}

fn files(scratch: &Scratch, names: &[&str]) -> ResponseFiles {
    ResponseFiles { paths: names.iter().map(|name| scratch.path(name)).collect(), ..ResponseFiles::default() }
}

#[test]
fn the_library_trains_the_model_that_the_command_does() {
    let scratch = office();
    scratch.succeeds("train responses.csv marks.csv --withdraw q3 -o command.model");
    let expected = Model::load(&scratch.path("command.model")).unwrap();
    assert_eq!((expected.kind, &expected.items[2].flags[..]), (ModelKind::Gpcm, &[Flag::Withdrawn][..]));

    let options = Options { withdrawn: vec!["q3".into()], ..Options::default() };
    let responses = files(&scratch, &["responses.csv", "marks.csv"]);
    let read = Responses::read(&responses.paths, &ReadOptions::default()).unwrap();
    assert_eq!(train(&read, &options, Progress::Hidden).unwrap(), expected);

    let request =
        jobs::train::Request { responses, options, output: scratch.path("job.model"), ..Default::default() };
    jobs::train::run(&request, Progress::Hidden).unwrap();
    assert_eq!(scratch.read("job.model"), scratch.read("command.model"));
}

#[test]
fn a_job_guards_a_bank_and_reports_its_notes() {
    let scratch = office();
    let mut request = jobs::pack::Request {
        items: Some(scratch.path("items.csv")),
        output: scratch.path("first.bank"),
        recovery_key: Some(scratch.path("recovery.key")),
        ..Default::default()
    };
    let pack = |request: &_| jobs::pack::run(request, || Ok(PASSPHRASE.into()), Progress::Hidden);
    let report = pack(&request).unwrap();
    assert_eq!((report.items, report.is_sealed), (2, true));
    assert!(report.notes[0].ends_with("columns not used: `author`"), "{:?}", report.notes);

    let sat = scratch.read("first.bank");
    scratch.write("items.csv", QUESTIONS.replace("3 + 3", "2 × 3"));
    assert!(matches!(pack(&request), Err(Error::Bank(BankError::WouldReplace(_)))));
    assert_eq!(scratch.read("first.bank"), sat);
    request.force = true;
    pack(&request).unwrap();
    assert_ne!(scratch.read("first.bank"), sat);
}

#[test]
fn an_error_holds_its_cell_and_leaves_the_remedy_to_the_front_end() {
    let scratch = Scratch::new();
    scratch.write("class.csv", "id,q1,q2\n007,1,0\n008,*,1\n");
    let error = Responses::read(&[scratch.path("class.csv")], &ReadOptions::default()).unwrap_err();
    let Error::At { place, cause } = &error else { panic!("{error:?}") };
    assert_eq!((&place.path, &place.cell), (&scratch.path("class.csv"), &Some((3, "q1".into()))));
    assert!(matches!(&**cause, Error::Responses(ResponsesError::NotAResponse(cell)) if cell == "*"));
    assert!(!error.to_string().contains("--"));
    assert!(thetabox::remedies::explain(&error).unwrap().contains("add it to --wrong"));
}

/// Cancels once it has been asked so many times.
#[derive(Default)]
struct Watcher {
    patience: usize,
    asked: AtomicUsize,
    stages: Mutex<Vec<String>>,
}

impl Observer for Watcher {
    fn advanced(&self, stage: &str, _: u64, _: Option<u64>) {
        let mut stages = self.stages.lock().unwrap();
        stages.push(stage.into());
        stages.dedup();
    }

    fn is_cancelled(&self) -> bool {
        self.asked.fetch_add(1, Ordering::Relaxed) >= self.patience
    }
}

#[test]
fn long_jobs_show_their_stages_and_write_nothing_once_cancelled() {
    let scratch = office();
    scratch.write("exam.toml", "stop.max_items = 3\nexposure.max_rate = 0.6");
    scratch.succeeds("pack known.model -o known.bank");
    let (responses, model, path) =
        (files(&scratch, &["responses.csv"]), scratch.path("known.model"), |name| scratch.path(name));
    let train = jobs::train::Request {
        responses: responses.clone(),
        output: path("2pl.model"),
        ..Default::default()
    };
    let drm = jobs::train::Request { kind: Some(ModelKind::Drm), output: path("drm.model"), ..train.clone() };
    let (table, page) = (Some(path("out.csv")), Some(path("out.html")));
    let score = jobs::score::Request {
        model: model.clone(),
        responses: responses.clone(),
        output: table.clone(),
        ..Default::default()
    };
    let compare = jobs::compare::Request {
        responses: responses.clone(),
        models: vec![ModelKind::Rasch],
        output: table,
        ..Default::default()
    };
    let report =
        jobs::report::Request { model: model.clone(), responses, page: page.clone(), ..Default::default() };
    let pack = jobs::pack::Request {
        model: Some(model),
        exam: Some(path("exam.toml")),
        output: path("out.bank"),
        ..Default::default()
    };
    let simulate =
        jobs::simulate::Request { bank: path("known.bank"), examinees: 500, page, ..Default::default() };

    let check = |output, stage: &str, run: &dyn Fn(Progress<'_>) -> Result<()>| {
        let patient = Watcher { patience: usize::MAX, ..Watcher::default() };
        run(Progress::Observed(&patient)).unwrap();
        assert!(patient.stages.lock().unwrap().iter().any(|seen| seen == stage), "{stage}");
        std::fs::remove_file(path(output)).unwrap();
        let asked = patient.asked.into_inner();
        for patience in [0, asked / 2, asked - 1] {
            let error = run(Progress::Observed(&Watcher { patience, ..Watcher::default() })).unwrap_err();
            assert!(error.is_cancelled() && !path(output).exists(), "{stage}, after {patience}: {error}");
        }
    };
    check("2pl.model", "Calibrating", &|progress| jobs::train::run(&train, progress).map(drop));
    check("drm.model", "Training the DRM", &|progress| jobs::train::run(&drm, progress).map(drop));
    check("out.csv", "Scoring", &|progress| jobs::score::run(&score, progress).map(drop));
    check("out.csv", "Comparing", &|progress| jobs::compare::run(&compare, progress).map(drop));
    check("out.html", "Diagnosing", &|progress| jobs::report::run(&report, progress).map(drop));
    check("out.bank", "Simulating the rules", &|progress| {
        jobs::pack::run(&pack, || unreachable!(), progress).map(drop)
    });
    check("out.html", "Simulating", &|progress| jobs::simulate::run(&simulate, &mut "", progress).map(drop));
}

#[test]
fn short_jobs_write_nothing_once_cancelled() {
    let (scratch, cancelled) = (office(), Watcher::default());
    let (path, progress) = (|name| scratch.path(name), Progress::Observed(&cancelled));
    scratch.succeeds("pack --items items.csv --unsealed -o form.bank");
    scratch.succeeds("items known.model -o known.csv");
    let (model, table) = (path("known.model"), Some(path("out.csv")));
    let import =
        jobs::import::Request { table: path("known.csv"), output: path("out.model"), ..Default::default() };
    let link = jobs::link::Request {
        new: model.clone(),
        old: model.clone(),
        output: path("out.model"),
        ..Default::default()
    };
    let items = jobs::items::Request { model, output: table.clone(), ..Default::default() };
    let questions =
        jobs::questions::Request { items: path("items.csv"), output: table, ..Default::default() };
    let kiosk =
        jobs::kiosk::Request { bank: path("form.bank"), output: path("out.html"), ..Default::default() };
    let errors = [
        jobs::import::run(&import, progress).err(),
        jobs::link::run(&link, progress).err(),
        jobs::items::run(&items, progress).err(),
        jobs::questions::run(&questions, progress).err(),
        jobs::kiosk::run(&kiosk, &mut "", progress).err(),
    ];
    assert!(errors.iter().all(|error| error.as_ref().is_some_and(Error::is_cancelled)), "{errors:?}");
    assert!(["out.model", "out.csv", "out.html"].iter().all(|name| !path(name).exists()));
}

#[test]
fn two_tables_cannot_share_standard_output_and_unused_settings_are_refused() {
    let scratch = office();
    scratch.refuses("report known.model responses.csv --item-table - --person-table -", &["two outputs"]);
    scratch.refuses("train responses.csv --epochs 300 -o new.model", &["--model drm"]);
}
