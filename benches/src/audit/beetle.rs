//! Real answers: the Beetle corpus of SemEval-2013 Task 7.

use anyhow::Result;
use plotters::prelude::*;
use rand::seq::SliceRandom;
use thetabox::synthetic::generator;
use thetabox_files::tables::Table;
use thetabox_writing::audit::{Answers, Method, Question};

use super::measure::{Outcome, Ranking, Repeat};
use super::{REPEATS, networks, quick_outcomes};
use crate::peers::in_repository;

const FOLDER: &str = "../shared/data/writing";
const PLOT: &str = "docs/images/audit-recall.svg";

fn read() -> Result<Answers> {
    let mut answers = Answers::read(
        &in_repository(FOLDER).join("beetle-answers.csv"),
        None,
        thetabox_files::Progress::Hidden,
    )?;
    answers.describe(&Table::read(&in_repository(FOLDER).join("beetle-questions.csv"))?)?;
    answers.questions.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(answers)
}

fn is_large(question: &Question) -> bool {
    let right = question.answers.iter().filter(|answer| answer.mark == Some(1.0)).count();
    question.answers.len() >= 90 && right.min(question.answers.len() - right) >= 8
}

fn repeats(questions: impl Iterator<Item = Question>, count: u64) -> Vec<Repeat> {
    let answers = Answers { questions: questions.collect() };
    (0..count).map(|seed| Repeat::new(answers.clone(), seed)).collect()
}

pub fn run(with_paper: bool) -> Result<()> {
    if !in_repository(FOLDER).exists() {
        println!("Beetle is skipped: {FOLDER} is absent.");
        return Ok(());
    }
    let all = read()?.questions;
    let large = repeats(all.iter().filter(|question| is_large(question)).cloned(), REPEATS);
    let mut outcomes = quick_outcomes(&large)?;
    outcomes.push(super::speed::scikit_learn(&large)?);
    if with_paper {
        outcomes.extend(networks::outcomes(&large)?);
        plot(&outcomes)?;
    }
    let (questions, answers) = (large[0].answers.questions.len(), large[0].flipped.len());
    let title = format!("Beetle: {answers} answers to the {questions} questions with 90, and 8 of each mark");
    Outcome::print_all(&title, &outcomes);
    outcomes[0].print_calibration();
    Outcome::print_all("Beetle: all questions", &quick_outcomes(&repeats(all.iter().cloned(), REPEATS))?);
    by_size(&all)
}

fn by_size(all: &[Question]) -> Result<()> {
    println!("\nBeetle: average precision on samples of the large questions, without model answers\n");
    println!("| answers a question | consensus | ngram |\n| --- | --- | --- |");
    for size in [20, 45, 90] {
        let repeat = |seed| {
            let mut questions: Vec<_> = all.iter().filter(|question| is_large(question)).cloned().collect();
            for (question, stream) in questions.iter_mut().zip(0..) {
                question.answers.shuffle(&mut generator(seed, stream));
                question.answers.truncate(size);
            }
            Repeat::new(Answers { questions }, seed).without_model_answers()
        };
        // The same number of flips at every size.
        let repeats: Vec<_> = (0..REPEATS * 90 / size as u64).map(repeat).collect();
        let pooled = |method| {
            let mut rows: Vec<_> =
                Outcome::of("", method, &repeats)?.rankings.into_iter().flat_map(|it| it.0).collect();
            rows.sort_by(|a, b| b.suspicion.total_cmp(&a.suspicion));
            anyhow::Ok(Ranking(rows).average_precision())
        };
        println!("| {size} | {:.3} | {:.3} |", pooled(Method::Consensus)?, pooled(Method::Ngram)?);
    }
    Ok(())
}

fn plot(outcomes: &[Outcome]) -> Result<()> {
    let path = in_repository(PLOT);
    let page = SVGBackend::new(&path, (720, 400)).into_drawing_area();
    page.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&page)
        .margin(14)
        .x_label_area_size(40)
        .y_label_area_size(48)
        .build_cartesian_2d(0.0..1.0, 0.0..1.0)?;
    let font = ("sans-serif", 15);
    chart
        .configure_mesh()
        .max_light_lines(0)
        .x_desc("Recall")
        .y_desc("Precision")
        .label_style(font)
        .draw()?;
    // Method 1 is a cut of its network's ranking, so it has no curve of its own.
    let drawn = outcomes
        .iter()
        .filter(|outcome| !outcome.name.starts_with("method-1") && !outcome.name.contains("scikit"));
    let colours = [(0, 114, 178), (86, 180, 233), (60, 66, 76), (213, 94, 0), (0, 158, 115), (204, 121, 167)];
    for (outcome, (red, green, blue)) in drawn.zip(colours) {
        let style = RGBColor(red, green, blue).stroke_width(2);
        let point = |recall| (recall, outcome.mean(|ranking| ranking.precision_at(recall)));
        chart
            .draw_series(LineSeries::new((1..=20).map(|step| point(f64::from(step) / 20.0)), style))?
            .label(&outcome.name)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    }
    let mut legend = chart.configure_series_labels();
    legend.position(SeriesLabelPosition::UpperRight).background_style(WHITE).label_font(font).draw()?;
    Ok(page.present()?)
}
