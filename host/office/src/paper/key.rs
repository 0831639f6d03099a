//! The proctor's page: each form's right answers, its recordings, and its table from raw score to result.

use serde::Serialize;
use thetabox_core::format::{PartKey, Parts};
use thetabox_core::{Bank, Error, Estimate, ItemId, Marking, Marks};
use thetabox_files::page::render;
use thetabox_stats::responses::option_letter;

use super::assembly::{expected_score, population};
use super::conversion::conversion_table;
use super::form::Form;
use super::parts::{part_number, parts_of};
use super::wording::{Recording, address};
use crate::Result;
use crate::collect::least_hundredths;

#[derive(Serialize)]
struct FormKey<'a> {
    label: String,
    code: String,
    answers: Vec<KeyRow<'a>>,
    /// The number, name and marks of each written question.
    written: Vec<(usize, &'a str, Option<u8>)>,
    /// The most that the other questions earn.
    total: Marks,
    /// Each recording's question, plays and address.
    recordings: Vec<(usize, Option<u8>, String)>,
    /// With no model, each grade and its least marks, out of the marks with the written questions.
    cuts: Option<(Marks, Vec<(&'a str, Marks)>)>,
    conversion: Vec<ConversionRow<'a>>,
    /// With a model, the population's mean raw score, and the mean standard error in scale points.
    figures: Option<(f64, f64)>,
}

#[derive(Serialize)]
struct KeyRow<'a> {
    name: &'a str,
    /// Each part's number and its answers.
    parts: Vec<(String, String)>,
    points: Marks,
    /// What a partly right answer earns.
    rule: String,
}

#[derive(Serialize)]
struct ConversionRow<'a> {
    /// The scale score and the ends of its interval.
    scores: [String; 3],
    grade: Option<&'a str>,
}

pub(crate) fn key_page(bank: &Bank<'_>, forms: &[Form], recordings: &[Vec<Recording>]) -> Result<String> {
    let keys = forms.iter().zip(recordings).map(|(form, recordings)| form_key(bank, form, recordings));
    let context = minijinja::context! {
        title => bank.title(),
        language => bank.language(),
        forms => minijinja::value::Serde(keys.collect::<Result<Vec<_>>>()?),
    };
    Ok(render(include_str!("../../assets/report/paper-key.html"), &context)?)
}

fn form_key<'a>(bank: &Bank<'a>, form: &Form, recordings: &[Recording]) -> Result<FormKey<'a>> {
    let rows = form.items().iter().zip(&form.orders).zip(1..);
    let answers: Vec<_> =
        rows.map(|((&item, orders), number)| key_row(bank, item, orders, number)).collect::<Result<_>>()?;
    let (key, mut buffer) = (bank.open_key().ok_or(Error::Sealed)?, vec![0; bank.longest_question()]);
    let mut written = Vec::new();
    for (place, number) in (0..bank.written_questions()).zip(answers.len() + 1..) {
        let marks = bank.reveal_written(place, &key, &mut buffer)?.marks;
        written.push((number, bank.written_name(place).unwrap_or_default(), marks));
    }
    let total: Marks = answers.iter().map(|row| row.points).sum();
    let written_marks: Option<u32> = written.iter().map(|it| it.2.map(u32::from)).sum();
    let cuts = written_marks.filter(|_| bank.model().is_none()).map(|marks| {
        let out_of: Marks = [total, Marks::whole(marks)].into_iter().sum();
        let least = |cut| least_hundredths(cut, total.hundredths as usize, out_of.hundredths as usize) as u32;
        (
            out_of,
            bank.grades().filter_map(|(name, cut)| Some((name, Marks { hundredths: least(cut?) }))).collect(),
        )
    });
    let is_graded = answers.len() >= bank.rules().min_items.into();
    let conversion_row = |estimate: Estimate| {
        let score = bank.scale_score(estimate);
        ConversionRow {
            scores: [score.value, score.low, score.high].map(|it| bank.shown_score(it).to_string()),
            grade: bank.grade(estimate).filter(|_| is_graded).map(|grade| grade.name),
        }
    };
    let conversion = bank.model().into_iter().flat_map(|_| conversion_table(bank, form.items()));
    let recording = |it: &Recording| Ok((it.question, it.plays, address(bank, it.file)?));
    Ok(FormKey {
        label: form.code.label(),
        code: form.code.text(),
        recordings: recordings.iter().map(recording).collect::<Result<_>>()?,
        conversion: conversion.map(conversion_row).collect(),
        figures: bank.model().map(|_| figures(bank, form.items())),
        answers,
        written,
        total,
        cuts,
    })
}

fn figures(bank: &Bank<'_>, items: &[ItemId]) -> (f64, f64) {
    let curves = || items.iter().filter_map(|&item| bank.curve(item));
    let (mut raw, mut error) = (0.0, 0.0);
    for (theta, weight) in population(bank) {
        let information: f32 =
            curves().map(|curve| curve.information(theta) * bank.prior().sd().powi(2)).sum();
        raw += weight * curves().map(|curve| expected_score(&curve, theta)).sum::<f64>();
        error += weight * f64::from(bank.rules().scale_sd / (1.0 + information).sqrt());
    }
    (raw, error)
}

fn key_row<'a>(bank: &Bank<'a>, item: ItemId, orders: &[Vec<u8>], number: usize) -> Result<KeyRow<'a>> {
    let parts = parts_of(&bank.question(item).ok_or(Error::NoWording)?)?;
    let best: i64 = parts.parts.iter().map(|(_, key)| best_credit(key)).sum();
    let share = |credit: i64| format!("{:.0}%", 100.0 * credit as f64 / best.max(1) as f64).replace('-', "−");
    let is_whole = parts.thresholds == [best];
    let answers = |(place, (_, key)): (usize, &(_, PartKey<'_>))| {
        let (answers, between): (Vec<(String, i64)>, _) = match key {
            PartKey::Options { list, most, credits } => {
                let printed = orders[usize::from(*list)].iter().zip(0..);
                let answers =
                    printed.map(|(&at, place)| (option_letter(place).into(), credits[usize::from(at)]));
                (answers.collect(), if *most > 1 { ", " } else { " or " })
            }
            PartKey::Typed(keys) => {
                (keys.iter().map(|&(key, credit)| (accepted(key), credit)).collect(), " or ")
            }
        };
        let shown = |(answer, credit): (String, i64)| match credit {
            ..0 if is_whole => None,
            0 => None,
            _ if credit == best || (is_whole && (between == ", " || credit == best_credit(key))) => {
                Some(answer)
            }
            _ => Some(format!("{answer} ({})", share(credit))),
        };
        (
            part_number(number, place, &parts),
            Vec::from_iter(answers.into_iter().filter_map(shown)).join(between),
        )
    };
    Ok(KeyRow {
        name: bank.name(item).unwrap_or_default(),
        parts: parts.parts.iter().enumerate().map(answers).collect(),
        points: bank.full_marks(item),
        rule: rule(bank, &parts, best, share),
    })
}

fn best_credit(key: &PartKey<'_>) -> i64 {
    let (mut credits, most) = match key {
        PartKey::Options { most, credits, .. } => (credits.clone(), *most),
        PartKey::Typed(keys) => (keys.iter().map(|key| key.1).collect(), 1),
    };
    credits.sort_unstable();
    credits.into_iter().rev().take(most.into()).filter(|&credit| credit > 0).sum()
}

fn rule(bank: &Bank<'_>, parts: &Parts<'_>, best: i64, share: impl Fn(i64) -> String) -> String {
    let is_one_answer =
        matches!(parts.parts[..], [(_, PartKey::Typed(_) | PartKey::Options { most: 1, .. })]);
    match &parts.thresholds[..] {
        [only] if *only == best && is_one_answer => String::new(),
        [only] if *only == best => "all or nothing".into(),
        _ if bank.model().is_none() => "the shares add up".into(),
        steps => {
            Vec::from_iter((1..).zip(steps).map(|(points, &least)| format!("{points} from {}", share(least))))
                .join(", ")
        }
    }
}

fn accepted(key: Marking<'_>) -> String {
    let case = |match_case| if match_case { " (capitals matter)" } else { "" };
    // Isolated, so that a key in any script keeps its place among the English words.
    let isolated = |text: &str| format!("\u{2068}{text}\u{2069}");
    match key {
        Marking::Number { low, high } if low == high => low.into(),
        Marking::Number { low, high } => format!("{low} to {high}"),
        Marking::Text { accepted, match_case } | Marking::LiteralText { accepted, match_case } => {
            Vec::from_iter(accepted.lines().map(isolated)).join(" or ") + case(match_case)
        }
        Marking::Pattern { pattern, match_case } => {
            format!("{} (* is any text){}", isolated(pattern), case(match_case))
        }
        Marking::Key(_) | Marking::Scale | Marking::Parts(_) => String::new(),
    }
}
