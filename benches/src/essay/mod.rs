//! Essay scoring: agreement with markers, referrals, and speed beside scikit-learn.

mod matcha;
mod referrals;
mod speed;

use std::path::PathBuf;

use anyhow::Result;
use thetabox_files::Progress;
use thetabox_writing::encoder::Encoder;
use thetabox_writing::essay::{
    Agreement, Essay, Essays, Method, Model, Options, Plan, Scoring, Tools, Traits, evaluate,
};

use crate::peers::{in_repository, mean};

#[derive(clap::Args)]
pub struct Args {
    /// The parts to run
    #[arg(default_values = ["accuracy", "sizes", "japanese", "referrals", "speed"])]
    parts: Vec<Part>,
    /// The folder with ellipse-essays.csv and matcha-pairs.csv
    #[arg(long, default_value_os_t = in_repository("../shared/data/writing"))]
    data: PathBuf,
    /// The encoder of the part `encoder`
    #[arg(long, default_value = Encoder::ENGLISH)]
    encoder: String,
    /// The seed of the folds and samples. The model's settings were chosen on seed 1
    #[arg(long, default_value_t = 2027)]
    seed: u64,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Part {
    /// Each model that needs no download, on ELLIPSE
    Accuracy,
    /// The default model with an encoder, which takes long the first time
    Encoder,
    /// Small training sets
    Sizes,
    /// Essays made of MATCHA's sentences; needs the dictionary
    Japanese,
    /// The essays that go to a person
    Referrals,
    /// Time beside scikit-learn, which also checks the figures
    Speed,
    /// Time and memory at 50,000 essays
    Large,
}

const METHODS: [Method; 3] = [Method::Linear, Method::Svr, Method::Joint];

pub fn run(args: Args) -> Result<()> {
    let file = args.data.join("ellipse-essays.csv");
    let (ellipse, seed) = (Essays::read(&file, None, &Traits::Found, Progress::Hidden)?, args.seed);
    let matcha = || matcha::essays(&args.data.join("matcha-pairs.csv"), seed);
    for part in &args.parts {
        match part {
            Part::Accuracy => accuracy("ELLIPSE", &ellipse, &METHODS, &Tools::default(), seed)?,
            Part::Encoder => {
                let tools = Tools {
                    encoder: Some(&Encoder::load(&args.encoder, Progress::Hidden)?),
                    ..Tools::default()
                };
                accuracy(
                    &format!("ELLIPSE with {}", args.encoder),
                    &ellipse,
                    &[Method::Joint],
                    &tools,
                    seed,
                )?;
            }
            Part::Sizes => sizes(&ellipse)?,
            Part::Japanese => accuracy("MATCHA, a stand-in", &matcha()?, &METHODS, &Tools::default(), seed)?,
            Part::Referrals => referrals::run(&ellipse, &matcha()?, seed)?,
            Part::Speed => speed::beside_peer(&file, seed)?,
            Part::Large => speed::large(&ellipse, seed)?,
        }
    }
    Ok(())
}

fn options(method: Method) -> Options {
    Options { method, ..Options::default() }
}

fn accuracy(title: &str, essays: &Essays, methods: &[Method], tools: &Tools<'_>, seed: u64) -> Result<()> {
    println!("\n{title}: QWK of {} essays in 5 folds, seed {seed}", essays.essays.len());
    println!("| model | mean | {} | exact | adjacent | referred |", essays.traits.join(" | "));
    for &method in methods {
        let results =
            evaluate(essays, &Plan { seed, ..Plan::default() }, &options(method), tools, Progress::Hidden)?;
        let traits = || results.traits.iter().map(|result| &result.agreement);
        let each: String = traits().map(|agreement| format!(" {:.3} |", agreement.qwk)).collect();
        let percent = |sum: f64| 100.0 * sum / results.traits.len() as f64;
        let (exact, adjacent) =
            (percent(traits().map(|of| of.exact).sum()), percent(traits().map(|of| of.adjacent).sum()));
        println!(
            "| {method:?} | {:.3} |{each} {exact:.0}% | {adjacent:.0}% | {} |",
            results.mean_qwk, results.referred
        );
    }
    Ok(())
}

fn trained(essays: &Essays, method: Method) -> Result<Model> {
    Ok(Model::train(essays, &options(method), &Tools::default(), Progress::Hidden)?.0)
}

fn with_essays(like: &Essays, essays: impl IntoIterator<Item = Essay>) -> Essays {
    Essays { traits: like.traits.clone(), essays: essays.into_iter().collect(), ..Essays::default() }
}

/// Trains on separate small sets, and scores the same 500 essays with each.
fn sizes(all: &Essays) -> Result<()> {
    println!("\nELLIPSE: mean QWK by training essays\n| essays | linear | svr | joint |");
    let (tested, rest) = all.essays.split_at(500);
    let tested = with_essays(all, tested.to_vec());
    for size in [30, 100, 300, 1000] {
        print!("| {size} |");
        for method in METHODS {
            let mut kappas = Vec::new();
            for set in rest.chunks_exact(size).take(4) {
                let model = trained(&with_essays(all, set.to_vec()), method)?;
                let scoring = Scoring { score_referred: true, ..Scoring::default() };
                let rows = model.score(&tested, scoring, &Tools::default(), Progress::Hidden)?.rows;
                kappas.extend((0..all.traits.len()).map(|at| {
                    let pairs = tested
                        .essays
                        .iter()
                        .zip(&rows)
                        .filter_map(|(essay, row)| essay.scores[at].zip(row.scores[at]));
                    Agreement::of(&pairs.collect::<Vec<_>>()).qwk
                }));
            }
            print!(" {:.3} |", mean(kappas));
        }
        println!();
    }
    Ok(())
}
