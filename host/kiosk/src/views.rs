//! What the page is told, as JSON. `engine.js` has the same shapes as types.

use serde_json::{Value, json};
use thetabox_core::{Bank, Entry, Error, Input, Listed, Screen, SealedResult, StopReason};

use crate::exam::{Exam, QUESTIONS, TabletKiosk, WIDTH};
use crate::link::{Guidance, Link, Seat};
use crate::question::{Presentation, feedback};

/// What may be shown before the bank is unlocked.
pub fn about(bank: &Bank<'_>) -> Value {
    let rules = bank.rules();
    json!({
        "bank": format!("{:016x}", bank.fingerprint()),
        "title": bank.title(),
        "language": bank.language(),
        "sealed": bank.is_sealed(),
        "seconds": rules.seconds,
        "written": bank.written_questions(),
        "writtenSeconds": bank.written_seconds(),
        "journalBytes": bank.journal_len(),
        "longest": bank.longest_exam(),
        "mayStopEarly": rules.may_stop_early(),
        "isFree": bank.is_free(),
        "isPractice": bank.is_practice(),
        "unreachedAreWrong": bank.counts_unreached_as_wrong(),
    })
}

pub fn clock(kiosk: &TabletKiosk<'_>) -> Value {
    json!({ "asking": kiosk.is_asking(), "writing": kiosk.is_writing(), "secondsLeft": kiosk.seconds_left() })
}

/// Nothing, unless the hub has admitted the tablet.
pub fn standing(link: &Link, kiosk: Option<&TabletKiosk<'_>>) -> Value {
    let Some(Guidance { phase, seat, .. }) = &link.guidance else { return Value::Null };
    let seat = if let Seat::Moving(_) = seat { &Seat::Asked } else { seat };
    json!({ "phase": phase, "seat": seat, "hasWork": kiosk.is_some_and(|kiosk| link.has_work(kiosk)) })
}

pub fn screen(exam: &Exam, kiosk: &mut TabletKiosk<'_>) -> Result<Value, Error> {
    let key = kiosk.key().clone();
    let listed = |it: Listed| {
        json!({
            "place": it.place,
            "completion": it.completion,
            "verdict": it.verdict,
            "isFlagged": it.is_flagged,
            "isShown": it.is_shown,
        })
    };
    let (list, is_final): (Value, _) = (kiosk.list().into_iter().map(listed).collect(), kiosk.is_final());
    let feedback = kiosk.feedback()?.map(|it| feedback(&it));
    let screen = kiosk.screen()?;
    Ok(match screen {
        Screen::Idle => json!({ "kind": "idle" }),
        Screen::Question(ref asking) => {
            let presentation = Presentation::of(exam.bank, &key, asking.item.index())?;
            let mut view = json!({
                "kind": "question",
                "sitting": asking.sitting,
                "number": asking.number,
                "list": list,
                "isFinal": is_final,
                "feedback": feedback,
                "marks": exam.bank.stated_marks(asking.item),
                "wording": presentation.wording(asking.text, asking.image),
                "answer": presentation.plain_parts(asking),
                "isChoice": asking.input == Input::Choice,
                "entry": asking.entry.map(|entry| match entry {
                    Entry::Choice(place) => json!(place),
                    Entry::Text(text) => json!(text),
                }),
                "secondsLeft": asking.seconds_left,
            });
            let is_in_parts = asking.input == Input::Parts;
            drop(screen);
            if is_in_parts && let Some(parts) = kiosk.parts()? {
                view["answer"] = presentation.parts(&parts);
            }
            view
        }
        Screen::Writing(writing) => json!({
            "kind": "writing",
            "sitting": writing.sitting,
            "place": writing.place,
            "list": list,
            "wording": Presentation::of(exam.bank, &key, exam.bank.items().len() + usize::from(writing.place))?
                .wording(writing.question.text, writing.question.image),
            "isEssay": writing.question.is_essay,
            "marks": writing.question.marks,
            "limit": writing.limit,
            "entry": writing.answer,
            "blank": writing.blank.as_slice(),
            "secondsLeft": writing.seconds_left,
        }),
        Screen::Held { sitting, interrupted, seconds_left, .. } => {
            json!({ "kind": "held", "sitting": sitting, "interrupted": interrupted, "secondsLeft": seconds_left })
        }
        Screen::Done { sitting, outcome } => {
            drop(screen);
            let marks = ((exam.show_score || exam.bank.is_practice()) && !kiosk.summary(sitting)?.has_left)
                .then(|| marks(exam.bank, kiosk, sitting))
                .transpose()?;
            json!({ "kind": "done", "sitting": sitting, "ending": ending(outcome.stop_reason), "marks": marks })
        }
    })
}

fn ending(reason: StopReason) -> &'static str {
    match reason {
        StopReason::Time => "timeUp",
        StopReason::Unfinished => "unfinished",
        _ => "finished",
    }
}

/// The score and grade, read from the result as the office will read them.
fn marks(bank: &Bank<'_>, kiosk: &mut TabletKiosk<'_>, sitting: u16) -> Result<Value, Error> {
    let code = kiosk.result_code(sitting)?.to_string();
    let mut buffer = vec![0; code.len()];
    let transcript = SealedResult::from_code(&code, &mut buffer)?.open(bank, kiosk.key())?;
    let receipt = transcript.receipt::<QUESTIONS>()?;
    let report = receipt.report::<WIDTH>(bank)?;
    let grade = report.grade.filter(|_| !bank.grade_awaits_marks()).map(|grade| grade.name);
    Ok(json!({
        "score": report.score.map(|score| bank.shown_score(score.value).to_string()),
        "outOf": kiosk.out_of(),
        "grade": grade,
        "below": grade.and_then(|grade| bank.grade_missed(grade)),
    }))
}

pub fn sittings(kiosk: &mut TabletKiosk<'_>) -> Result<Value, Error> {
    let summaries = (1..=kiosk.sittings()).map(|sitting| {
        let summary = kiosk.summary(sitting)?;
        Ok(json!({
            "sitting": sitting,
            "id": data_encoding::HEXLOWER.encode(&summary.id.0),
            "examinee": summary.examinee.as_str(),
            "unixTime": summary.unix_time,
            "answered": summary.answered,
            "ending": summary.stop_reason().map(ending),
            "scoredEnding": summary.outcome.map(|outcome| ending(outcome.stop_reason)),
            "hasEntry": summary.has_entry,
            "entitledSeconds": summary.entitled_seconds,
            "open": summary.open,
            "void": summary.void,
            "hasLeft": summary.has_left,
            "exported": summary.exported,
            "interruptions": summary.interruptions,
            "revision": summary.revision,
        }))
    });
    let summaries: Vec<_> = summaries.collect::<Result<_, Error>>()?;
    Ok(json!({ "sittings": summaries, "lostRecords": kiosk.lost_records() }))
}
