//! Describes any thetabox file.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};
use thetabox_core::format::FileKind;
use thetabox_core::{Answer, Bank, ItemId};

use crate::model::{Drm, Model};
use crate::tables::printable;
use crate::take::{HostReceipt, read_result};
use crate::{Error, Result};

/// How every result code starts: its magic number in base 32.
const CODE_START: &[u8] = b"KRBFQU";

/// Named facts about a file, in reading order. It serialises as one object.
#[derive(Debug, Clone, PartialEq)]
pub struct Facts(pub IndexMap<&'static str, Value>);

impl Serialize for Facts {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(&self.0)
    }
}

macro_rules! facts {
    ($($name:ident: $value:expr),* $(,)?) => { Facts([$((stringify!($name), json!($value))),*].into()) };
}

/// Checks the contents of a file and describes them. A result is scored again if its `bank` is given.
pub fn describe(contents: &[u8], bank: Option<&Bank<'_>>) -> Result<Facts> {
    match FileKind::of(contents) {
        Some(FileKind::Model) => Ok(of_model(&Model::from_bytes(contents)?)),
        Some(FileKind::Bank) => Ok(of_bank(&Bank::open(contents)?, contents.len())),
        _ => match read_result(contents, &mut Vec::new()) {
            Ok(receipt) => of_result(&receipt, bank),
            Err(error) if contents.windows(CODE_START.len()).any(|start| start == CODE_START) => Err(error),
            Err(_) => Err(Error::Refused(
                "this is not a thetabox model or bank, and does not end with a result code".into(),
            )),
        },
    }
}

/// The facts as lines of text. Those that a file does not have are left out.
pub fn outline(facts: &Facts) -> String {
    let width = facts.0.keys().map(|name| name.len() + 2).max().unwrap_or(0);
    let mut text = String::new();
    for (name, value) in &facts.0 {
        let lines = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let mut label = name.replace('_', " ");
        for line in lines.iter().map(inline).filter(|line| !line.is_empty()) {
            text += &format!("{:width$}{}\n", std::mem::take(&mut label), printable(&line));
        }
    }
    text
}

fn inline(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => {
            ((number.as_f64().unwrap_or(0.0) * 1e4).round() / 1e4).to_string()
        }
        Value::Object(fields) => {
            let is_name = |key: &str| matches!(key, "name" | "item");
            let name = fields.iter().filter(|(key, _)| is_name(key)).map(|(_, value)| inline(value));
            let rest = fields.iter().filter(|(key, value)| !is_name(key) && !value.is_null());
            let rest = rest.map(|(key, value)| format!("{} {}", key.replace('_', " "), inline(value)));
            name.chain(rest).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
        }
        other => other.to_string(),
    }
}

fn of_model(model: &Model) -> Facts {
    let fit = model.fit.as_ref();
    let groups = model.groups.iter();
    facts! {
        kind: "model",
        model: model.kind.name(),
        items: model.items.len(),
        usable_items: model.items.iter().filter_map(|item| item.usable_curve()).count(),
        flagged_items: model.items.iter().filter(|item| !item.flags.is_empty()).count(),
        examinees: fit.map(|fit| fit.examinees),
        responses: fit.map(|fit| fit.responses),
        log_likelihood: fit.map(|fit| fit.log_likelihood),
        converged: fit.map(|fit| fit.converged),
        provisional: model.is_provisional(),
        population: json!({ "mean": model.population.mean, "sd": model.population.sd }),
        groups: groups
            .map(|group| json!({ "name": group.name, "examinees": group.examinees, "mean": group.mean, "sd": group.sd }))
            .collect::<Value>(),
        network_width: model.drm.as_ref().map(|drm| drm.network().width()),
        notes: model.notes,
    }
}

fn of_bank(bank: &Bank<'_>, bytes: usize) -> Facts {
    let rules = bank.rules();
    let if_set = |value: f32| (value > 0.0).then_some(value);
    facts! {
        kind: "bank",
        title: bank.title(),
        language: bank.language(),
        fingerprint: format!("{:016x}", bank.fingerprint()),
        bytes: bytes,
        model: bank.model().map(|model| model.name()),
        items: bank.items().len(),
        scored_items: bank.scored_items().len(),
        has_wording: bank.has_wording(),
        minutes: if_set(rules.seconds as f32 / 60.0),
        min_items: rules.min_items,
        max_items: rules.max_items,
        se: if_set(rules.target_se),
        confidence: if_set(rules.confidence),
        min_information: if_set(rules.min_information),
        rule: rules.selection,
        pretest_items: rules.pretest_items,
        max_rate: rules.max_rate,
        band_rate: rules.band_rate,
        randomesque: rules.randomesque,
        method: bank.model().map_or("number right", |_| rules.method.name()),
        unfinished: rules.unfinished,
        scale: bank.model().map(|_| json!({ "mean": rules.scale_mean, "sd": rules.scale_sd })),
        topics: bank.topics().map(|topic| json!({ "name": topic.name, "share": topic.share })).collect::<Value>(),
        grades: bank.grades().map(|(name, cut)| json!({ "name": name, "from": cut })).collect::<Value>(),
    }
}

fn of_result(receipt: &HostReceipt<'_>, bank: Option<&Bank<'_>>) -> Result<Facts> {
    let report = bank.map(|bank| receipt.report::<{ Drm::MAX_WIDTH }>(bank)).transpose()?;
    let name = |item: ItemId| Some(bank?.question(item)?.name);
    let answer = |&Answer { item, option, score }| json!({ "item": name(item), "position": item.0, "option": option, "score": score });
    let estimate = Some(receipt.outcome.estimate).filter(|_| bank.is_none_or(|bank| bank.model().is_some()));
    let mut facts = facts! {
        kind: "result",
        id: receipt.examinee,
        sitting: receipt.sitting.to_string(),
        bank: format!("{:016x}", receipt.bank),
        engine: receipt.engine,
        stop_reason: receipt.outcome.stop_reason.name(),
        seconds: receipt.seconds,
        theta: estimate.map(|estimate| estimate.theta),
        se: estimate.map(|estimate| estimate.se),
        theta_bits: estimate.map(|estimate| format!("{:08x}", estimate.theta.to_bits())),
        se_bits: estimate.map(|estimate| format!("{:08x}", estimate.se.to_bits())),
        answered: report.as_ref().map_or(receipt.answers.len(), |report| report.answered),
        forfeited: receipt.forfeited.len(),
    };
    if let Some(report) = report {
        let topics = report.topics().map(|topic| {
            json!({ "name": topic.name, "points": topic.points, "possible": topic.possible, "expected": topic.expected })
        });
        let scored = facts! {
            matches_rescoring: report.outcome == receipt.outcome,
            complete: report.complete,
            score: report.score.map(|score| score.value),
            score_low: report.score.map(|score| score.low),
            score_high: report.score.map(|score| score.high),
            grade: report.grade.map(|grade| grade.name),
            grade_probability: report.grade.map(|grade| grade.probability),
            topics: topics.collect::<Value>(),
        };
        facts.0.extend(scored.0);
    }
    facts.0.insert("answers", receipt.answers.iter().map(answer).collect());
    Ok(facts)
}
