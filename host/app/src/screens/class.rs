//! The teacher's screen while a class is open.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use data_encoding::HEXLOWER;
use serde_json::{Value, json};
use thetabox_kiosk::qr::Qr;
use thetabox_office::hub::{Order, PublicKey, Row, Standing};
use thetabox_office::jobs::hub as job;

use super::hand_out::latest_bank;
use crate::class::Class;
use crate::exam::{RESULTS, ROSTER};
use crate::fault::{Fault, Result};
use crate::pages::screen;
use crate::reply::{Done, Reply};
use crate::visit::Visit;
use crate::work::locked;

const MOST_MINUTES: usize = 1440;

fn class_of(visit: &Visit) -> Result<Arc<Class>> {
    locked(&visit.office.classes).get(visit.text("exam")).cloned().ok_or(Fault::said("fault.noClass"))
}

pub fn open(visit: &Visit) -> Result<Reply> {
    let (exam, mut classes) = (visit.exam()?, locked(&visit.office.classes));
    if let Entry::Vacant(place) = classes.entry(exam.name.clone()) {
        let request = job::Request {
            bank: latest_bank(&exam)?,
            roster: exam.existing(ROSTER)?,
            show_score: visit.has("show_score"),
            results: exam.subfolder(RESULTS)?,
            ..job::Request::default()
        };
        let hub = job::run(&request, &mut &visit.office.keyring, visit.progress())?.hub;
        place.insert(Class::open(hub, None)?.into());
    }
    Ok(Done::going(visit.link("class")).into())
}

pub fn show(visit: &Visit) -> Result<Reply> {
    let class = class_of(visit)?;
    let (register, addresses) = (class.hub.register(), class.addresses());
    let shown = |rows: &[Row]| {
        Value::from_iter(rows.iter().map(|row| {
            let mut shown = json!(row);
            shown["tablet"] = row.tablet.map(|key| HEXLOWER.encode(&key)).unwrap_or_default().into();
            shown["minutes_left"] = json!(row.seconds_left.map(|seconds| seconds.div_ceil(60)));
            shown
        }))
    };
    let count = |is_it: fn(&Row) -> bool| register.examinees.iter().filter(|row| is_it(row)).count();
    let context = json!({
        "title": class.hub.title,
        "questions": class.hub.questions,
        "pin": class.hub.pin(),
        "qr": addresses.first().and_then(|address| Qr::of(address)),
        "addresses": addresses,
        "phase": register.phase,
        "waiting": shown(&register.waiting),
        "asking": shown(&register.asking),
        "vacant": shown(&register.vacant),
        "pupils": shown(&register.examinees),
        "joined": count(|row| row.tablet.is_some()),
        "collected": count(|row| row.standing == Standing::Collected),
        "unfinished": count(|row| row.takes_orders && row.standing != Standing::Ready || row.standing == Standing::Arriving),
        "away": count(|row| row.is_away),
        "failure": register.failure.map(|reason| visit.plainly(&reason)),
    });
    screen(visit, "class", context)
}

pub fn direct(visit: &Visit) -> Result<Reply> {
    let hub = class_of(visit)?.hub.clone();
    let key = |text: &str| PublicKey::try_from(HEXLOWER.decode(text.as_bytes()).ok()?).ok();
    let tablets: Option<Vec<_>> = visit.all("tablet").into_iter().map(key).collect();
    let tablets = tablets.ok_or(Fault::said("fault.undone"))?;
    let (tablet, mut said) = (tablets.first().copied(), Vec::new());
    match (visit.text("what"), tablet) {
        ("admit", _) => hub.admit(&tablets)?,
        ("allow", _) => {
            tablets.iter().zip(visit.all("id")).try_for_each(|(tablet, id)| hub.allow(tablet, id))?
        }
        ("dismiss", Some(tablet)) => hub.dismiss(&tablet)?,
        ("pause", _) => hub.order(tablet, Order::Pause)?,
        ("resume", _) => hub.order(tablet, Order::Resume)?,
        ("end", _) => hub.order(tablet, Order::End)?,
        ("time", _) => {
            let minutes = visit.number("minutes").filter(|it| (1..=MOST_MINUTES).contains(it));
            let minutes = minutes.ok_or(Fault::in_field("minutes", "fault.notMinutes", MOST_MINUTES))?;
            hub.order(tablet, Order::AddTime(60 * minutes as u32))?;
            said.push(visit.say("class.added", &[("count", &minutes)]));
        }
        _ => return Err(Fault::said("fault.undone")),
    }
    Ok(Done { said, ..Done::default() }.into())
}

pub fn close(visit: &Visit) -> Result<Reply> {
    let class =
        locked(&visit.office.classes).remove(visit.text("exam")).ok_or(Fault::said("fault.noClass"))?;
    let hub = class.hub.clone();
    // It stops listening first, so that no tablet is told of an answer as held that the results then lack.
    drop(class);
    let failure = hub.close().err().map(|error| visit.plainly(&error.to_string()));
    let failure = failure.map(|reason| visit.say("class.closedBadly", &[("reason", &reason)]));
    if visit.has("exam") {
        return Ok(Done { said: Vec::from_iter(failure), ..Done::going(visit.link("collect")) }.into());
    }
    visit.office.closing.notify_one();
    Ok(Done { said: vec![failure.unwrap_or(visit.say("class.closed", &[]))], ..Done::default() }.into())
}
