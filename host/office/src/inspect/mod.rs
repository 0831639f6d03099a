//! Describes any thetabox file.

#[macro_use]
mod facts;
mod outline;
mod result;

pub use facts::Facts;
use facts::hex;
pub use outline::outline;
use serde_json::{Value, json};
use thetabox_core::format::{self, Description};
use thetabox_core::{Bank, FileKind, Key, Provision, Summary};
use thetabox_stats::model::Model;

use crate::capacity::{HostKiosk, workspace_for};
use crate::error::ResultsError;
use crate::results::{MemoryStore, PROVISION_START, RECOVERY_KEY_START, codes_in};
use crate::seal::RecoveryKey;
use crate::{Note, Result};

/// Checks the contents of a file and describes them. Results and journals are encrypted: they show only which bank
/// they belong to, unless that `bank` and its key are given. Several results come as a list under `results`.
pub fn describe(contents: &[u8], bank: Option<(&Bank<'_>, &Key)>) -> Result<Facts> {
    describe_each(contents, bank).map(Facts::joined)
}

/// Describes each result of a file apart, and any other file as a whole.
pub fn describe_each(contents: &[u8], bank: Option<(&Bank<'_>, &Key)>) -> Result<Vec<Facts>> {
    let facts = match FileKind::of(contents) {
        Some(FileKind::Model) => Ok(of_model(&Model::from_bytes(contents)?)),
        Some(FileKind::Bank) => Ok(of_bank(&Bank::open(contents)?, contents.len())),
        Some(FileKind::Journal) => of_journal(contents, bank),
        None if let Some(kind) = writing_model(contents) => {
            format::unframe(kind, contents)?;
            Ok(
                facts! { kind: kind.to_string(), bytes: contents.len(), note: "it is intact; thetabox-writing uses it" },
            )
        }
        _ => return of_text(contents, bank),
    };
    Ok(vec![facts?])
}

/// The kind of model, if `bytes` begin as a file of thetabox-writing's does.
fn writing_model(bytes: &[u8]) -> Option<FileKind> {
    let essay = &const { Description { magic: *b"TBXE", version: 1, name: "essay model" } };
    let typo = &const { Description { magic: *b"TBXT", version: 1, name: "typo model" } };
    [essay, typo].map(FileKind::Other).into_iter().find(|kind| kind.begins(bytes))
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
        passages: Some(model.testlets.passages.len()).filter(|&count| count > 0),
        testlet_variance: model.testlets.variance,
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
        fingerprint: hex(bank.fingerprint()),
        bytes: bytes,
        workspace_bytes: bank.workspace_len(),
        journal_bytes: bank.journal_len(),
        model: bank.model().map(|model| model.name()),
        items: bank.items().len(),
        scored_items: bank.scored_items().len(),
        written_questions: (0..bank.written_questions()).map(|place| bank.written_name(place)).collect::<Value>(),
        sealed: bank.is_sealed(),
        has_images: bank.has_images(),
        has_wording: bank.has_wording(),
        minutes: if_set((rules.seconds as f32 + bank.written_seconds() as f32) / 60.0),
        written_minutes: if_set(bank.written_seconds() as f32 / 60.0),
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
        passages: bank.passage_rules().map(|it| {
            json!({ "count": it.passages().len(), "min_questions": it.min_questions, "max_questions": it.max_questions, "max_passages": it.max_passages })
        }),
        testlet_variance: bank.testlet_variance(),
        method: bank.model().map_or("number right", |_| rules.method.name()),
        unfinished: rules.unfinished,
        scale: bank.model().map(|_| json!({ "mean": rules.scale_mean, "sd": rules.scale_sd })),
        topics: bank.topics().map(|topic| json!({ "name": topic.name, "share": topic.share })).collect::<Value>(),
        grades: bank.grades().map(|(name, cut)| json!({ "name": name, "from": cut })).collect::<Value>(),
    }
}

/// Files of text are known by their codes.
fn of_text(contents: &[u8], bank: Option<(&Bank<'_>, &Key)>) -> Result<Vec<Facts>> {
    let (text, ..) = encoding_rs::UTF_8.decode(contents);
    let word = |start| text.split([' ', ',', '\r', '\n']).find(|word| word.starts_with(start));
    if word(RECOVERY_KEY_START).is_some() {
        let key = RecoveryKey::parse(contents)?;
        Ok(vec![facts! { kind: "recovery key", opens_bank: bank.map(|(bank, _)| key.unlock(bank).is_ok()) }])
    } else if codes_in(&text).next().is_some() {
        result::results(&text, bank)
    } else if let Some(line) = word(PROVISION_START) {
        Ok(vec![facts! { kind: "provisioning", bank: hex(Provision::from_code(line)?.bank) }])
    } else {
        Err(ResultsError::NotOurs.into())
    }
}

fn of_journal(contents: &[u8], bank: Option<(&Bank<'_>, &Key)>) -> Result<Facts> {
    let (store, fingerprint) = MemoryStore::parse(contents)?;
    let mut facts = facts! { kind: "journal", bank: hex(fingerprint), records: store.records.len() };
    let Some((bank, key)) = bank else {
        facts.0.insert("note", Note::Encrypted.to_string().into());
        return Ok(facts);
    };
    let mut workspace = workspace_for(bank);
    let mut kiosk = HostKiosk::open(bank, key.clone(), store, &mut workspace)?;
    let sitting =
        |number: u16, Summary { id, examinee, answered, seconds, open, void, interruptions, .. }| {
            let state = if void {
                "void"
            } else if open {
                "under way"
            } else {
                "over"
            };
            json!({ "name": examinee, "number": number, "sitting": id.to_string(), "state": state, "answered": answered, "seconds": seconds, "interruptions": interruptions })
        };
    let sittings: Result<Vec<_>, _> = (1..=kiosk.sittings())
        .map(|number| kiosk.summary(number).map(|summary| sitting(number, summary)))
        .collect();
    facts.0.extend(facts! { lost_records: kiosk.lost_records(), sittings: sittings? }.0);
    Ok(facts)
}
