//! Describes each result in a text.

use std::borrow::Cow;

use indexmap::IndexMap;
use serde_json::{Value, json};
use thetabox_core::format::{Event, Fact};
use thetabox_core::{Bank, Key, Reply, SealedResult, Transcript};
use thetabox_stats::model::Drm;

use super::Facts;
use super::facts::hex;
use crate::capacity::HostReceipt;
use crate::results::codes_in;
use crate::{Note, Result};

/// Each different result in `text`. Among several, one that cannot be opened has only its `line` and its `fault`.
pub(super) fn results(text: &str, bank: Option<(&Bank<'_>, &Key)>) -> Result<Vec<Facts>> {
    let mut lines = IndexMap::new();
    codes_in(text).for_each(|(line, code)| _ = lines.entry(code).or_insert(line));
    let describe = |(code, line): (&Cow<'_, str>, _)| match of_code(code, bank) {
        Err(fault) if lines.len() > 1 => Ok(facts! { kind: "result", line: line, fault: fault.to_string() }),
        facts => facts,
    };
    lines.iter().map(describe).collect()
}

fn of_code(code: &str, bank: Option<(&Bank<'_>, &Key)>) -> Result<Facts> {
    let mut buffer = vec![0; code.len()];
    let sealed = SealedResult::from_code(code, &mut buffer)?;
    match bank {
        Some((bank, key)) => of_result(&sealed.open(bank, key)?, bank),
        None => Ok(facts! { kind: "result", bank: hex(sealed.bank()), note: Note::Encrypted.to_string() }),
    }
}

fn of_result(transcript: &Transcript<'_>, bank: &Bank<'_>) -> Result<Facts> {
    let (receipt, summary): (HostReceipt<'_>, _) = (transcript.receipt()?, transcript.summary());
    let report = receipt.report::<{ Drm::MAX_WIDTH }>(bank)?;
    let estimate = bank.model().map(|_| receipt.outcome.estimate);
    let topics = report.topics().map(|topic| {
        json!({ "name": topic.name, "points": topic.points, "possible": topic.possible, "expected": topic.expected })
    });
    let answer = |Fact { seconds, event }| {
        let Event::Answer { item, reply, score } = event else { return None };
        let (option, typed) = match reply {
            Reply::Option(option) => (Some(option), None),
            Reply::Typed(text) => (None, Some(text.to_owned())),
            Reply::Parts(text) => (None, Some(text.replace(';', "\\;").replace('\n', "; "))),
        };
        Some(
            json!({ "item": bank.name(item), "position": item.0, "option": option, "typed": typed, "score": score, "seconds": seconds }),
        )
    };
    let has_length = |fact: Fact<'_>| matches!(fact.event, Event::PauseLength(_));
    let action = |Fact { seconds, event }| Some(json!({ "name": action_name(event)?, "seconds": seconds }));
    Ok(facts! {
        kind: "result",
        id: receipt.examinee,
        sitting: receipt.sitting.to_string(),
        bank: hex(receipt.bank),
        engine: receipt.engine,
        stop_reason: receipt.outcome.stop_reason.name(),
        void: summary.void,
        seconds: receipt.seconds,
        extra_seconds: summary.extra_seconds,
        interruptions: summary.interruptions,
        pauses: summary.pauses,
        paused_seconds: transcript.facts().any(has_length).then_some(summary.paused_seconds),
        theta: estimate.map(|estimate| estimate.theta),
        se: estimate.map(|estimate| estimate.se),
        theta_bits: estimate.map(|estimate| format!("{:08x}", estimate.theta.to_bits())),
        se_bits: estimate.map(|estimate| format!("{:08x}", estimate.se.to_bits())),
        answered: report.answered,
        forfeited: receipt.forfeited.len(),
        matches_rescoring: report.outcome == receipt.outcome,
        complete: report.complete,
        score: report.score.map(|score| score.value),
        score_low: report.score.map(|score| score.low),
        score_high: report.score.map(|score| score.high),
        grade: report.grade.map(|grade| grade.name),
        grade_probability: report.grade.map(|grade| grade.probability),
        topics: topics.collect::<Value>(),
        events: transcript.facts().filter_map(action).collect::<Value>(),
        answers: transcript.facts().filter_map(answer).collect::<Value>(),
        written: transcript.written().map(|(place, text)| json!({ "item": bank.written_name(place), "text": text })).collect::<Value>(),
    })
}

fn action_name(event: Event<'_>) -> Option<String> {
    Some(match event {
        Event::Start(opening) => format!("started as {}", opening.examinee),
        Event::Pause => "paused".into(),
        Event::PauseLength(seconds) => format!("the pause lasted {seconds} s"),
        Event::Resume => "resumed".into(),
        Event::Restart => "resumed after an interruption".into(),
        Event::AddTime(seconds) => format!("given {seconds} s more"),
        Event::Entitle(seconds) => format!("extra time from the start set to {seconds} s"),
        Event::CorrectId(examinee) => format!("id corrected to {examinee}"),
        Event::Moved { .. } => "came from another kiosk".into(),
        Event::Left => "handed to another kiosk".into(),
        Event::Void => "voided".into(),
        Event::Close(reason) => format!("written part ended ({})", reason.name()),
        Event::Lost(records) => format!("{records} records lost"),
        _ => return None,
    })
}
