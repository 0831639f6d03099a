//! Training and scoring beside the peers. Our time is the whole process; theirs is the fit alone.

mod commands;
mod scale;
mod tables;

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use clap::ValueEnum;
use tables::{Dealing, Shape, write_long};
use thetabox::Progress;
use thetabox::score::score;
use thetabox_core::{Method, ModelKind};

use crate::peers::{field, finish, median, python, r, reference_responses, thetabox, time, write_wide};
use crate::{adaptive, drm};

const DENSE: Shape = Shape::complete(ModelKind::TwoPl, 100_000, 60);
const SPARSE: [Shape; 7] = [
    Shape::sparse(2000, 100, 20, Dealing::Booklets),
    Shape::sparse(2000, 100, 25, Dealing::Random),
    Shape::sparse(5000, 1000, 40, Dealing::Random),
    Shape::sparse(20_000, 420, 40, Dealing::Booklets),
    Shape::sparse(20_000, 500, 40, Dealing::Random),
    Shape::sparse(20_000, 500, 30, Dealing::Adaptive),
    Shape::sparse(50_000, 2000, 40, Dealing::Random),
];

#[derive(clap::Args)]
pub struct Args {
    /// The parts to run; all of them by default
    parts: Vec<Part>,
    /// The peers to time
    #[arg(long, value_delimiter = ',', default_value = "pypi-mirt,r-mirt,tam")]
    peers: Vec<Peer>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Dense,
    Sparse,
    Timss11,
    Timss07,
    Ecpe,
    Guessing,
    PartialCredit,
    Groups,
    Eap,
    Drm,
    Simulation,
    Scale,
    Compare,
    Commands,
}

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
enum Peer {
    PypiMirt,
    RMirt,
    Tam,
}

pub fn run(args: Args) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let table = folder.path().join("responses.csv");
    let (long, output) = (folder.path().join("long.csv"), folder.path().join("model"));
    let race_with_long = |name: &str, table: &Path, long: Option<&Path>, model: &str| {
        race(name, table, long, model, &args.peers, &output)
    };
    let race = |name: &str, table: &Path, model: &str| race_with_long(name, table, None, model);
    let simulated = |name: &str, shape: Shape| {
        write_wide(&shape.draw()?, &table)?;
        race(name, &table, if shape.groups > 1 { "groups" } else { shape.kind.name() })
    };
    let public =
        |name: &str, file: &str| reference_responses(file).map_or(Ok(()), |path| race(name, &path, "2pl"));
    let medium = |kind| Shape::complete(kind, 50_000, 50);
    for part in
        Part::value_variants().iter().filter(|part| args.parts.is_empty() || args.parts.contains(part))
    {
        match part {
            Part::Dense => simulated("2PL, 100,000 × 60", DENSE)?,
            Part::Sparse => {
                for shape in SPARSE {
                    let responses = shape.draw()?;
                    write_wide(&responses, &table)?;
                    write_long(&responses, &long)?;
                    race_with_long(&format!("2PL, {}", shape.describe()), &table, Some(&long), "2pl")?;
                }
            }
            Part::Timss11 => {
                finish(r("benches/peers/timss11.R")?.arg(&table))?;
                race("2PL, TIMSS 2011, 14 booklets", &table, "2pl")?
            }
            Part::Timss07 => public("2PL, TIMSS 2007, two booklets", "timss07")?,
            Part::Ecpe => public("2PL, ECPE", "ecpe")?,
            Part::Guessing => simulated("3PL, 50,000 × 50", medium(ModelKind::ThreePl))?,
            Part::PartialCredit => simulated("GPCM, 50,000 × 50", medium(ModelKind::Gpcm))?,
            Part::Groups => {
                simulated("2PL, ten groups, 50,000 × 50", Shape { groups: 10, ..medium(ModelKind::TwoPl) })?
            }
            Part::Eap => scoring(&table)?,
            Part::Drm => drm::speed()?,
            Part::Simulation => adaptive::speed()?,
            Part::Commands => commands::run(folder.path())?,
            Part::Scale => scale::run(folder.path())?,
            Part::Compare => scale::compare(&long)?,
        }
    }
    Ok(())
}

/// Peers read the wide `table`. `long` holds the same responses.
fn race(
    name: &str,
    table: &Path,
    long: Option<&Path>,
    model: &str,
    peers: &[Peer],
    output: &Path,
) -> Result<()> {
    let ours = |table: &Path, options: &[&str]| -> Result<(f64, f64)> {
        let mut command = thetabox()?;
        command.args(["train", "--json", "--model", &model.replace("groups", "2pl")]).args(options);
        command.arg(table).args(["--blank", "not-given", "-o"]).arg(output);
        let runs = (0..9).map(|_| finish(&mut command)).collect::<Result<Vec<_>>>()?;
        Ok((median(runs.iter().map(|run| run.seconds).collect()), field(&runs[0].stdout, "log_likelihood")?))
    };
    let ((seconds, fit), (by_default, _)) = (ours(table, &["--no-priors"])?, ours(table, &[])?);
    println!("\n{name}: thetabox {seconds:.4} s with --no-priors, and {by_default:.4} s by default");
    let from_long = long.map(|long| ours(long, &["--no-priors"])).transpose()?;
    from_long.inspect(|(seconds, _)| println!("  from a long table: {seconds:.4} s with --no-priors"));
    // TAM's guessing model is not the plain 3PL fit that the others make.
    for peer in peers.iter().filter(|&&peer| peer != Peer::Tam || model != "3pl") {
        let printed = finish(peer.command()?.arg(model).arg(table))?.stdout;
        let (theirs, gap) = (field(&printed, "seconds")?, field(&printed, "log_likelihood")? - fit);
        let beside_long =
            from_long.map(|(seconds, _)| format!(" ({:.1}× the long table's)", theirs / seconds));
        println!(
            "  {peer:?}: {theirs:.3} s, {:.1}× as long{}; its log-likelihood less ours {gap:+.3}",
            theirs / seconds,
            beside_long.unwrap_or_default()
        );
    }
    Ok(())
}

impl Peer {
    fn command(self) -> Result<Command> {
        let package = match self {
            Self::PypiMirt => return python("benches/peers/calibrate.py"),
            Self::RMirt => "mirt",
            Self::Tam => "TAM",
        };
        let mut command = r("benches/peers/calibrate.R")?;
        command.arg(package);
        Ok(command)
    }
}

fn scoring(table: &Path) -> Result<()> {
    let (model, responses) = (DENSE.truth(), DENSE.draw()?);
    write_wide(&responses, table)?;
    let ours = time(9, || Ok(score(&model, &responses, Method::Eap, Progress::Hidden)?))?;
    let theirs = field(&finish(Peer::PypiMirt.command()?.arg("eap").arg(table))?.stdout, "seconds")?;
    println!(
        "\nEAP, 100,000 × 60, library call: thetabox {ours:.4} s\n  PypiMirt: {theirs:.4} s, {:.1}× as long",
        theirs / ours
    );
    Ok(())
}
