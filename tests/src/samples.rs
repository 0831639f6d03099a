//! Every release must open the files in tests/samples, and find the same in them.
//!
//! All but the flash image were built field by field in Python, as docs/reference/formats.md lays them
//! out, with the `cryptography` package's AES-SIV and Argon2id. So they also check what this release writes.

use thetabox::inspect::{describe, outline};
use thetabox::model::{Flag, Model, Testlets};
use thetabox::seal::{RecoveryKey, unseal};
use thetabox::tables::{Coding, ItemSheet};
use thetabox::take::MemoryStore;
use thetabox_core::format::Description;
use thetabox_core::{
    Bank, Command, Estimate, FileKind, ItemId, Marking, ModelKind, Provision, StopReason, UnlockCode,
};

use crate::exams::fixtures::{fixed_length, play, start, try_pack};
use crate::journal::fixtures::{Exam, admit};
use crate::journal::mock_flash::{MockFlash, provision};
use crate::support::repository;

const ANSWER: &str = "氷 floats.";

fn sample(name: &str) -> &'static [u8] {
    std::fs::read(repository().join("tests/samples/v1").join(name)).unwrap().leak()
}

fn sample_of_version_2(name: &str) -> &'static [u8] {
    sample(&format!("../v2/{name}"))
}

fn code(name: &str) -> &'static str {
    str::from_utf8(sample(name)).unwrap().trim()
}

fn model(name: &str) -> Model {
    let model = Model::from_bytes(sample(name)).unwrap();
    assert_eq!(Model::from_bytes(&model.to_bytes().unwrap()).unwrap(), model);
    model
}

fn exam() -> Exam {
    Exam::unlocking(sample("sealed.bank"))
}

#[test]
fn models() {
    let plain = model("2pl.model");
    let curve = plain.items[0].curve().unwrap();
    assert_eq!((plain.kind, curve.discrimination(), curve.difficulty()), (ModelKind::TwoPl, 2.0, 0.5));

    let marked = model("gpcm.model");
    let [choice, essay] = &marked.items[..] else { panic!("{marked:?}") };
    assert_eq!((&choice.item.coding, &choice.flags[..]), (&Coding::Key(1), &[Flag::MaybeMiskeyed(2)][..]));
    assert_eq!(essay.item.coding, Coding::Marks(["0", "1.5", "3"].map(|mark| mark.parse().unwrap()).into()));
    assert_eq!(essay.standard_errors.as_ref().unwrap().difficulties, [0.25, 0.5]);
    assert_eq!((&*marked.groups[0].name, marked.fit.unwrap().log_likelihood), ("6A", -300.5));
    assert_eq!((&*marked.reading.missing[0], &*marked.notes[0]), ("9", "A note."));

    let deep = model("drm.model").drm.unwrap();
    assert_eq!((deep.network().width(), deep.output_bias, deep.optimiser.epochs), (2, -0.5, 200));
    assert_eq!((&*deep.abilities[0].id, deep.abilities[0].theta), ("007", Some(0.75)));
}

#[test]
fn unsealed_bank() {
    let bank = Bank::open(sample("unsealed.bank")).unwrap();
    let question = bank.question(ItemId(0)).unwrap();
    assert_eq!(
        (bank.title(), &question.options[..], question.marking),
        ("T", &["y", "n"][..], Marking::Key(0))
    );
    assert_eq!((bank.rules().seconds, bank.written_seconds(), bank.written_name(0)), (60, 120, Some("w1")));

    let items = "item,question,option_a,option_b,key,topic,type,limit,marks\nq1,?,y,n,A,t0,,,\nw1,Why?,,,,,essay,20,3";
    let items = ItemSheet::parse("items.csv", items.as_bytes()).unwrap();
    let rules = format!("title = 'T'\nminutes = 3\nwritten.minutes = 2\n{}", fixed_length(1));
    assert_eq!(
        try_pack(Some(&model("2pl.model")), Some(&items), &rules).unwrap().bytes,
        sample("unsealed.bank")
    );
}

#[test]
fn model_of_version_2() {
    let model = Model::from_bytes(sample_of_version_2("2pl.model")).unwrap();
    assert_eq!(model.items[0].calibration_error.parts(), [0.5, -0.125, 0.125, 0.03125]);
    assert_eq!(model.items[1].flags, [Flag::Uninformative]);
    assert_eq!((&*model.reading.wrong[0], model.reading.forms[0].name.as_deref()), ("*", Some("A")));
    let Testlets { passages, variance, examinees } = &model.testlets;
    assert_eq!((passages.concat().join(" "), *variance, *examinees), ("q1 q2".into(), Some(0.5), 300));
    assert_eq!(model.to_bytes().unwrap(), sample_of_version_2("2pl.model"));
}

/// It is the unsealed bank of version 1, with the error of that model's first item.
#[test]
fn bank_with_calibration_errors() {
    let [old, new] = [sample("unsealed.bank"), sample_of_version_2("calibrated.bank")].map(|bytes| {
        let bank = Bank::open(bytes).unwrap();
        let mut session = start(&bank, 1);
        play(&mut session, |_| true);
        session.outcome().unwrap().estimate
    });
    // By numerical integration, and then by the formula in docs/reference/calibration.md.
    assert!((old.theta - 0.7977).abs() < 1e-3 && (old.se - 0.7761).abs() < 1e-3, "{old:?}");
    assert!(new.theta == old.theta && (new.se - 0.7979).abs() < 1e-3, "{new:?}");
}

#[test]
fn sealed_bank_and_recovery_key() {
    let (stored, fresh) = (exam(), Exam::sealing(sample("unsealed.bank")));
    assert_eq!(unseal(stored.bank, &stored.key).unwrap(), sample("unsealed.bank"));
    assert_eq!(RecoveryKey::parse(sample("recovery.key")).unwrap().unlock(stored.bank).unwrap(), stored.key);
    // Only the salt, and the key that is wrapped with it, are fresh.
    assert_eq!(fresh.bank.file().secrets, stored.bank.file().secrets);
    assert_eq!(fresh.bank.fingerprint(), stored.bank.fingerprint());
}

#[test]
fn provisioning() {
    let (exam, stored) = (exam(), Provision::from_code(code("provisioning.txt")).unwrap());
    assert_eq!(UnlockCode::new([1; 15]).to_string(), "040G-2081-040G-2081-040G-2081");
    assert_eq!(stored.unlock(exam.bank, "040G-2081-040G-2081-040G-2081").unwrap(), exam.key);
    assert_eq!(provision(&exam, 1).code().to_string(), code("provisioning.txt"));
}

#[test]
fn journal_on_disk() {
    let (exam, (mut stored, bank)) = (exam(), MemoryStore::parse(sample("disk.journal")).unwrap());
    assert_eq!(
        (bank, exam.boot(stored.clone()).unwrap().code(1)),
        (exam.bank.fingerprint(), code("result.txt").into())
    );

    let mut desk = exam.desk();
    let place =
        desk.does(admit("007")).waits(9).question().2.iter().position(|option| option == "y").unwrap();
    let write = |text| Command::Write { place: 0, text };
    for command in
        [Command::Choose(place as u8), write("氷 flots."), Command::Turn(0), write(ANSWER), Command::HandIn]
    {
        desk.does(command);
    }
    // The third record has a made-up score, so that these bytes do not depend on the estimator.
    let mut written = desk.kiosk.into_store();
    assert_ne!(written.records.remove(2), stored.records.remove(2));
    assert_eq!(written, stored);
}

/// The same records in twelve pages of 512 bytes, and then a second sitting that was cut off while it was being written.
#[test]
fn journal_on_flash() {
    let (exam, mut flash) = (exam(), MockFlash::holding(sample("journal.flash").to_vec()));
    assert_eq!(flash.store().provision(), Ok(Some(provision(&exam, 1))));
    let mut desk = exam.boot(flash.store()).unwrap();
    assert_eq!((desk.code(1), desk.kiosk.seconds_left()), (code("result.txt").into(), Some(160)));
    let second = exam.transcript(&desk.does(Command::End).code(2));
    assert_eq!((second.opening().examinee, second.written().collect()), ("008", vec![(0, "Half a sen")]));
}

#[test]
fn result() {
    let (exam, code) = (exam(), code("result.txt"));
    let (transcript, receipt) = (exam.transcript(code), exam.receipt(code));
    assert_eq!((receipt.examinee, receipt.outcome.estimate), ("007", Estimate { theta: 1.0, se: 0.5 }));
    assert_eq!(transcript.written().collect::<Vec<_>>(), [(0, ANSWER)]);
    assert_eq!(transcript.summary().closing, Some(StopReason::HandedIn));
    let row = &exam.scratch().write("result.txt", code).table("collect bank result.txt")[0];
    assert!(row.text("flags") == "score-differs" && row.number("theta") < 0.9, "{row:?}");
}

#[test]
fn inspect_checks_and_names_the_models_of_thetabox_writing() {
    for description in [
        &const { Description { magic: *b"TBXE", version: 1, name: "essay model" } },
        &const { Description { magic: *b"TBXT", version: 1, name: "typo model" } },
    ] {
        let (kind, name) = (FileKind::Other(description), description.name);
        let mut file = thetabox::model::framed(kind, &"any body").unwrap();
        assert!(outline(&describe(&file, None).unwrap()).contains(name));
        file[12] ^= 1;
        assert!(describe(&file, None).unwrap_err().to_string().contains(&format!("the {name} is damaged")));
    }
}
