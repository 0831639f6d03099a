//! The proctor's page: each form's right answers, its recordings, and its table from raw score to result.

use serde::Serialize;
use thetabox_core::format::{PartKey, Parts};
use thetabox_core::{Bank, Error, Estimate, ItemId, Marking, Marks};
use thetabox_files::page::render;
use thetabox_stats::responses::option_letter;

use super::assembly::{expected_score, population};
use super::conversion::conversion_table;
use super::form::{Form, FormQuestion};
use super::parts::{part_number, parts_of};
use super::wording::{Recording, address};
use crate::Result;
use crate::collect::least_hundredths;

#[derive(Serialize)]
struct FormKey<'a> {
    label: String,
    code: String,
    answers: Vec<KeyRow<'a>>,
    /// The most that the questions earn, less the written ones.
    total: Marks,
    /// Each recording's question, plays and address.
    recordings: Vec<(usize, Option<u8>, String)>,
    /// With no model, each grade and its least marks, out of the marks with the written questions.
    cuts: Option<(Marks, Vec<(&'a str, Marks)>)>,
    conversion: Vec<ConversionRow<'a>>,
    /// With a model, the population's mean raw score, and the mean standard error in scale points.
    figures: Option<(f64, f64)>,
}

#[derive(Serialize, Default)]
struct KeyRow<'a> {
    name: &'a str,
    is_written: bool,
    /// Each part's number, the answers that earn something, and those that cost something.
    parts: Vec<(String, String, String)>,
    /// A written question may have none.
    points: Option<Marks>,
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
    let (key, mut buffer) = (bank.open_key().ok_or(Error::Sealed)?, vec![0; bank.longest_question()]);
    let row = |(&question, number): (&FormQuestion, usize)| match question {
        FormQuestion::Item(at) => key_row(bank, form.items()[at], &form.orders[at], number),
        FormQuestion::Written(place) => Ok(KeyRow {
            name: bank.written_name(place).unwrap_or_default(),
            is_written: true,
            points: bank.reveal_written(place, &key, &mut buffer)?.marks.map(|it| Marks::whole(it.into())),
            ..KeyRow::default()
        }),
    };
    let answers: Vec<_> = form.questions.iter().zip(1..).map(row).collect::<Result<_>>()?;
    let total: Marks = form.items().iter().map(|&item| bank.full_marks(item)).sum();
    let out_of: Option<Marks> = answers.iter().map(|row| row.points).sum();
    let cuts = out_of.filter(|_| bank.model().is_none()).map(|out_of| {
        let least = |cut| least_hundredths(cut, total.hundredths as usize, out_of.hundredths as usize) as u32;
        (
            out_of,
            bank.grades().filter_map(|(name, cut)| Some((name, Marks { hundredths: least(cut?) }))).collect(),
        )
    });
    let is_graded = form.items().len() >= bank.rules().min_items.into();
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
    let (parts, points) = (parts_of(&bank.question(item).ok_or(Error::NoWording)?)?, bank.full_marks(item));
    let best = parts.parts.iter().map(|(_, key)| best_credit(key)).sum::<i64>().max(1);
    let worth = |credit: i64| match (credit as f64 / best as f64, bank.model()) {
        (share, None) => ((share * f64::from(points.hundredths)).round() / 100.0).to_string(),
        (share, Some(_)) => format!("{}%", (1000.0 * share).round() / 10.0),
    };
    let is_whole = parts.thresholds == [best];
    let answers = |(place, (_, key)): (usize, &(_, PartKey<'_>))| {
        let (answers, takes_several): (Vec<(String, i64)>, _) = match key {
            PartKey::Options { list, most, credits } => {
                let printed = orders[usize::from(*list)].iter().zip(0..);
                let answers =
                    printed.map(|(&at, place)| (option_letter(place).into(), credits[usize::from(at)]));
                (answers.collect(), *most > 1)
            }
            PartKey::Typed(keys) => {
                (keys.iter().map(|&(key, credit)| (accepted(key), credit)).collect(), false)
            }
        };
        let shown = |(answer, credit): &(String, i64)| {
            let is_plain = *credit == best || (is_whole && (takes_several || *credit == best_credit(key)));
            if is_plain {
                answer.clone()
            } else {
                format!("{answer} ({})", worth(*credit).replace('-', "−"))
            }
        };
        let right = Vec::from_iter(answers.iter().filter(|answer| answer.1 > 0).map(shown));
        let penalised = Vec::from_iter(answers.iter().filter(|answer| answer.1 < 0 && !is_whole).map(shown));
        let right = right.join(if takes_several { " + " } else { " | " });
        (part_number(number, place, &parts), right, penalised.join(", "))
    };
    Ok(KeyRow {
        name: bank.name(item).unwrap_or_default(),
        parts: parts.parts.iter().enumerate().map(answers).collect(),
        is_written: false,
        points: Some(points),
        rule: rule(bank, &parts, best),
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

fn rule(bank: &Bank<'_>, parts: &Parts<'_>, best: i64) -> String {
    let is_one_answer =
        matches!(parts.parts[..], [(_, PartKey::Typed(_) | PartKey::Options { most: 1, .. })]);
    // Rounded down, so that the rounded shares of an answer that earns a step do add up to it.
    let step = |(points, least): (u8, &i64)| {
        format!("{points} from {}%", 100 * i128::from(*least) / i128::from(best))
    };
    match (parts.thresholds == [best], bank.model()) {
        (true, _) | (_, None) if is_one_answer => String::new(),
        (true, _) => "all or nothing".into(),
        (_, None) => "add up the brackets, to no less than 0".into(),
        (_, Some(_)) => Vec::from_iter((1..=u8::MAX).zip(&parts.thresholds).map(step)).join(", "),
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
            Vec::from_iter(accepted.lines().map(isolated)).join(" | ") + case(match_case)
        }
        Marking::Pattern { pattern, match_case } => {
            format!("{} (* is any text){}", isolated(pattern), case(match_case))
        }
        Marking::Key(_) | Marking::Scale | Marking::Parts(_) => String::new(),
    }
}
