//! A hub hears an admitted tablet's report, or a tablet its hub's answer, and each goes on with the lesson.

use std::net::Ipv4Addr;
use std::path::Path;

use thetabox::Progress;
use thetabox::hub::Order;
use thetabox::jobs::hub as job;
use thetabox::seal::Keyholder;
use thetabox_core::{Admission, Bank, Command, Key};
use thetabox_kiosk::link::{
    Answer, Call, Caller, Claim, Guidance, Link, Phase, PublicKey, Report, Seat, Secret, public_key,
};
use thetabox_kiosk::{Journal, TabletKiosk};

use super::exams::{BANKS, SEALED};
use super::{input, wrapping};

/// The bank with written questions.
const BANK: usize = 3;
const TABLET: Secret = [1; 32];
const SPARE: Secret = [2; 32];
const HUB: Secret = [3; 32];
const FRESH: Secret = [4; 32];

pub fn samples() -> Vec<Vec<u8>> {
    let mut workspace = thetabox::take::workspace_for(&SEALED[BANK]);
    let (mut kiosk, mut link) = (begun(&mut workspace), Link::new(TABLET, public_key(&HUB)));
    let guidance = Guidance {
        ticket: 1,
        key: Some([0; 32]),
        held: 1,
        saved: vec![(1, 0)],
        phase: Phase::Running,
        seat: Seat::Moving(kiosk.handover(1).unwrap()),
        orders: vec![(1, Order::Pause), (2, Order::AddTime(60)), (3, Order::Leave)],
    };
    let mut samples = vec![input(1, &postcard::to_allocvec(&Answer::Admitted(guidance)).unwrap())];
    for command in [Command::Choose(0), Command::End] {
        kiosk.apply(11_000, command).unwrap();
        let body = link.report(Some(&mut kiosk), FRESH).unwrap();
        let report = Caller::receive(&HUB, FRESH, body.as_bytes()).unwrap().report;
        samples.push(input(0, &postcard::to_allocvec(&report).unwrap()));
    }
    samples
}

pub fn run(input: &[u8]) -> bool {
    match input {
        [0, report @ ..] => postcard::from_bytes(report).map(hub_hears).is_ok(),
        [_, answer @ ..] => postcard::from_bytes(answer).map(tablet_hears).is_ok(),
        [] => false,
    }
}

/// The key that a hub's page holds.
pub fn key_in(page: &str) -> PublicKey {
    let contents = page.split(r#"id="contents">"#).nth(1).unwrap().split('<').next().unwrap();
    serde_json::from_value(serde_json::from_str::<serde_json::Value>(contents).unwrap()["hub"]["key"].clone())
        .unwrap()
}

struct KnownKey;

impl Keyholder for KnownKey {
    fn unlock(&mut self, _: &Bank<'_>, _: &Path) -> thetabox::Result<Key> {
        Ok(wrapping::key())
    }
}

fn hub_hears(report: Report) {
    let folder = tempfile::tempdir().unwrap();
    let (bank, results) = (folder.path().join("bank"), folder.path().join("results"));
    std::fs::write(&bank, wrapping::sealed_bank(&BANKS[BANK]).unwrap()).unwrap();
    let request = job::Request { bank, results, ..job::Request::default() };
    let hub = job::run(&request, &mut KnownKey, Progress::Hidden).unwrap().hub;
    let hub_key = key_in(&hub.page);
    let ask = |own: &Secret, report: &Report| {
        let (call, body) = Call::start(own, &hub_key, FRESH, report)?;
        call.finish(hub.answer(body.as_bytes(), Ipv4Addr::LOCALHOST.into())?.as_bytes())
    };
    let joining = Report { claim: Claim::Wants("s1".into()), journal: Some(Default::default()), ticket: 0 };
    for (own, report) in [(TABLET, report), (SPARE, joining.clone())] {
        ask(&own, &joining);
        hub.admit(&[public_key(&own)]).unwrap();
        let Some(Answer::Stale(ticket)) = ask(&own, &joining) else { panic!("it is admitted") };
        ask(&own, &Report { ticket, ..report });
    }
    hub.register();
    hub.allow(&public_key(&SPARE), "s1").ok();
    hub.order(None, Order::End).and(hub.close()).ok();
}

fn tablet_hears(answer: Answer) {
    let mut workspace = thetabox::take::workspace_for(&SEALED[BANK]);
    let (mut kiosk, mut link) = (begun(&mut workspace), Link::new(TABLET, public_key(&HUB)));
    // The first time finds a sitting under way, and the second perhaps none.
    for _ in 0..2 {
        let body = link.report(Some(&mut kiosk), FRESH).unwrap();
        let caller = Caller::receive(&HUB, FRESH, body.as_bytes()).unwrap();
        link.hear(caller.answer(&answer).unwrap().as_bytes(), Some(&mut kiosk));
        link.obey(&mut kiosk, 0).ok();
        kiosk.screen().unwrap();
    }
}

fn begun(workspace: &mut [u8]) -> TabletKiosk<'_> {
    let mut kiosk = TabletKiosk::open(&SEALED[BANK], wrapping::key(), Journal::default(), workspace).unwrap();
    kiosk.apply(0, Command::Start(Admission { examinee: "s1", ..Admission::default() })).unwrap();
    kiosk
}
