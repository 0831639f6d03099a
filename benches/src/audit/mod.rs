//! How well and how fast `audit` finds flipped marks.

mod beetle;
mod generator;
mod measure;
mod networks;
mod speed;

use std::collections::HashSet;

use anyhow::Result;
use thetabox_writing::audit::Method;

use self::generator::{DEVELOPMENT, EASY, Grammars, UNSEEN, VARIED};
use self::measure::{Outcome, Ranking, Repeat};

const REPEATS: u64 = 10;
/// The networks take some 15 s for each repeat of a large question.
const LARGE_PAPER_REPEATS: usize = 2;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Beetle,
    /// Synthetic questions that played no part in the design
    Unseen,
    /// Synthetic questions that did
    Development,
    Speed,
}

#[derive(clap::Args)]
pub struct Args {
    #[arg(default_values = ["beetle", "unseen", "speed"])]
    parts: Vec<Part>,
    /// Also train the paper's networks, which takes about ten minutes the first time
    #[arg(long)]
    paper: bool,
}

pub fn run(args: Args) -> Result<()> {
    args.parts.iter().try_for_each(|part| match part {
        Part::Beetle => beetle::run(args.paper),
        Part::Unseen => synthetic("unseen", &UNSEEN, args.paper),
        Part::Development => synthetic("development", &DEVELOPMENT, args.paper),
        Part::Speed => speed::run(),
    })
}

/// The default with and without model answers, and the baseline.
fn quick_outcomes(repeats: &[Repeat]) -> Result<Vec<Outcome>> {
    let bare: Vec<_> = repeats.iter().map(Repeat::without_model_answers).collect();
    Ok(vec![
        Outcome::of("consensus", Method::Consensus, &bare)?,
        Outcome::of("consensus, with model answers", Method::Consensus, repeats)?,
        Outcome::of("ngram", Method::Ngram, &bare)?,
    ])
}

fn synthetic(name: &str, grammars: &Grammars, with_paper: bool) -> Result<()> {
    for variety in [EASY, VARIED] {
        // Each repeat has answers of its own.
        let repeat = |count, seed| Repeat::new(generator::answers(grammars, variety, count, seed), seed);
        let repeats: Vec<_> = (0..REPEATS).map(|seed| repeat(1000, seed)).collect();
        let questions = repeats[0].answers.questions.iter();
        let distinct =
            questions.map(|it| it.answers.iter().map(|answer| &answer.text).collect::<HashSet<_>>().len());
        let title = format!(
            "Synthetic, {name}, {}: 1,000 answers, {:?} distinct",
            variety.name,
            Vec::from_iter(distinct)
        );
        let mut outcomes = quick_outcomes(&repeats)?;
        if with_paper {
            let first = generator::answers(grammars, variety, 1000, 0);
            let few: Vec<_> =
                (0..LARGE_PAPER_REPEATS).map(|seed| Repeat::new(first.clone(), seed as u64)).collect();
            let bare: Vec<_> = few.iter().map(Repeat::without_model_answers).collect();
            outcomes.push(Outcome::of("consensus, on the networks' flips", Method::Consensus, &bare)?);
            outcomes.extend(networks::outcomes(&few)?);
        }
        Outcome::print_all(&title, &outcomes);
        outcomes[0].print_calibration();
        println!(
            "\n| answers a question | average precision | precision at recall 0.9 |\n| --- | --- | --- |"
        );
        for (count, runs) in [(100, 2 * REPEATS), (300, REPEATS)] {
            let repeats: Vec<_> = (0..runs).map(|seed| repeat(count, seed).without_model_answers()).collect();
            let outcome = Outcome::of("consensus", Method::Consensus, &repeats)?;
            let (average, late) =
                (outcome.mean(Ranking::average_precision), outcome.mean(|it| it.precision_at(0.9)));
            println!("| {count} | {average:.3} | {late:.2} |");
        }
    }
    Ok(())
}
