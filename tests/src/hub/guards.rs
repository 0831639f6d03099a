//! What a device that is not admitted, and one that is, cannot do.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use thetabox::hub::Standing;
use thetabox::seal::random;
use thetabox_core::Command;
use thetabox_kiosk::link::{Claim, Heard, LONGEST_REQUEST, Link, Seat};

use super::{Exam, LOOPBACK, QUESTIONS, Tablet, key_in};

#[test]
fn a_device_that_is_not_admitted_is_told_nothing_and_changes_nothing() {
    let exam = Exam::new("forward");
    let hub = exam.hub();
    assert!(!["Question 1", "Annabel"].iter().any(|secret| hub.page.contains(secret)));
    let mut locked = Link::new(random().unwrap(), key_in(&hub.page));
    locked.claim(Claim::Wants("1".into()));
    let answer = hub.answer(locked.report(None, random().unwrap()).unwrap().as_bytes(), LOOPBACK).unwrap();
    assert_eq!(locked.hear(answer.as_bytes(), None), Heard::Enough);
    assert!(locked.guidance.is_none());

    // Even the bank's key does not get a sitting in.
    let mut stranger = Tablet::new(&exam, &hub, "1");
    stranger.begin("1");
    (0..QUESTIONS).for_each(|_| stranger.kiosk.apply(0, Command::Choose(0)).unwrap());
    stranger.settle(&hub);
    hub.allow(&stranger.key, "1").unwrap();
    assert!(hub.register().examinees.iter().all(|row| row.standing == Standing::Absent));
    assert_eq!(std::fs::read_dir(exam.scratch.path("results")).unwrap().count(), 1, "the hub's own folder");

    (0..80).for_each(|_| drop(hub.answer(Tablet::new(&exam, &hub, "2").report().as_bytes(), LOOPBACK)));
    assert_eq!(hub.register().waiting.len(), 50);
}

#[test]
fn an_admitted_tablet_takes_no_other_seat_and_hears_no_other_answer() {
    let exam = Exam::new("forward");
    let hub = exam.hub();
    let [mut ann, mut bo] = ["1", "2"].map(|id| Tablet::admitted(&exam, &hub, id));
    ann.begin("1");
    ann.settle(&hub);
    bo.link.claim(Claim::Wants("1".into()));
    bo.settle(&hub);
    assert_eq!(bo.link.guidance.as_ref().unwrap().seat, Seat::Asked);
    let (for_bo, _) = (hub.answer(bo.report().as_bytes(), LOOPBACK).unwrap(), ann.report());
    assert_eq!(ann.link.hear(for_bo.as_bytes(), None), Heard::Noise);

    (0..QUESTIONS).for_each(|_| ann.kiosk.apply(0, Command::Choose(0)).unwrap());
    ann.link.claim(Claim::Wants("2".into()));
    ann.settle(&hub);
    assert_eq!(ann.link.guidance.unwrap().seat, Seat::Asked, "a second sitting is the teacher's to allow");
}

#[test]
fn the_network_gets_nothing_of_the_teachers_and_is_held_to_limits() {
    let exam = Exam::new("forward");
    let mut command = exam.scratch.command("hub exam.bank --no-open --port 0");
    let mut hub = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let own = BufReader::new(hub.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().new_agent();
    let screen = agent.get(&own).call().unwrap().body_mut().read_to_string().unwrap();
    let status = |address: &str, length: usize| {
        agent.post(address).send(&*"A".repeat(length)).map_or(0, |response| response.status().as_u16())
    };
    let shown = regex_lite::Regex::new(r#"class="big">[\d.]+:(\d+)<"#).unwrap();
    let statuses = shown.captures(&screen).map(|found| {
        let (tablets, token) = (format!("http://127.0.0.1:{}", &found[1]), own.rsplit('/').nth(1).unwrap());
        let link = format!("{tablets}/link");
        let first = [status(&format!("{tablets}/{token}/direct-class?what=end"), 0), status(&link, 400)];
        let too_long = status(&link, LONGEST_REQUEST + 4);
        (first, too_long, (0..200).any(|_| status(&format!("{tablets}/"), 0) == 429))
    });
    let others = status(&format!("{own}new-exam"), 0);
    exam.scratch.refuses("hub exam.bank --no-open", &["open in another window"]);
    hub.kill().and_then(|()| hub.wait()).unwrap();
    assert!(own.starts_with("http://127.0.0.1:") && others == 404);
    // A computer on no network shows no address. A refused body may be cut off before its status is read.
    assert!(matches!(statuses, None | Some(([404, 400], 413 | 0, true))), "{statuses:?}");

    exam.scratch.succeeds("pack --items items.csv -o open.bank --unsealed");
    exam.scratch.refuses("hub open.bank --no-open", &["anyone on the network could read"]);
}
