//! A programme's year through every command, at a usual size and at ten times it in each dimension.

use std::fs;
use std::path::Path;

use anyhow::Result;
use clap::ValueEnum;
use rand::RngExt;
use rayon::prelude::*;
use thetabox::seal::unlock;
use thetabox::synthetic::{generator, normal};
use thetabox::take::{HostKiosk, MemoryStore, workspace_for};
use thetabox_core::{Admission, Bank, Command, Key, Screen};

use crate::peers::{finish, thetabox};

const PASSPHRASE: &str = "a passphrase for timing";
const CLASS: usize = 25;
const CLASSES_IN_A_SCHOOL: usize = 4;

/// In order, since each may need the files of those before it.
const COMMANDS: [&str; 26] = [
    "questions items.csv -o proof.html",
    "questions items.csv -o moodle.xml",
    "questions moodle.xml -o again.xlsx",
    "import parameters.csv -o last.model",
    "pack last.model --items items.csv --exam adaptive.toml -o adaptive.bank",
    "pack --items items.csv --exam shuffled.toml -o shuffled.bank",
    "inspect adaptive.bank",
    "simulate adaptive.bank --examinees EXAMINEES",
    "kiosk adaptive.bank --roster roster.csv -o exam.html",
    "provision adaptive.bank --boards 30",
    "print adaptive.bank -o paper.html",
    "print shuffled.bank --forms 4 -o forms.html",
    "collect adaptive.bank adaptive.txt --roster roster.csv -o scores.csv --responses responses.csv",
    "collect shuffled.bank shuffled.txt --roster roster.csv -o marks.xlsx --slips slips.html",
    "collect adaptive.bank adaptive.txt --roster roster.csv -o scores.csv --class class.html --by school",
    "collect shuffled.bank shuffled.txt --roster roster.csv -o marks.csv --grid grid.csv --answers answers.csv",
    "family adaptive.bank adaptive.txt --roster roster.csv -o family.html",
    "train responses.csv -o this.model",
    "items this.model -o this.csv",
    "report this.model responses.csv -o report.html",
    "link this.model last.model -o linked.model",
    "score last.model responses.csv -o rescored.csv",
    "summary last.model responses.csv --roster roster.csv --by school,class -o groups.html",
    "compare responses.csv",
    "booklet last.model --items items.csv -o booklet.html",
    "cuts last.model ratings.csv --unit percent --responses responses.csv",
];

#[derive(clap::Args)]
pub struct Args {
    /// The sizes to run; all of them by default
    sizes: Vec<Size>,
    /// Keep the files here
    #[arg(long)]
    keep: Option<std::path::PathBuf>,
    /// Leave out the commands of these names
    #[arg(long, value_delimiter = ',')]
    skip: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
enum Size {
    Usual,
    Examinees,
    Items,
    Length,
}

impl Size {
    /// The examinees, the items in the bank, and the questions in an exam.
    fn dimensions(self) -> [usize; 3] {
        [(Self::Examinees, 5000), (Self::Items, 600), (Self::Length, 30)]
            .map(|(size, usual)| if size == self { 10 * usual } else { usual })
    }
}

pub fn run(args: Args) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let sizes = if args.sizes.is_empty() { Size::value_variants() } else { &args.sizes };
    let folder = |size: &Size| args.keep.as_deref().unwrap_or(scratch.path()).join(format!("{size:?}"));
    sizes.iter().try_for_each(|size| write_inputs(&folder(size), size.dimensions()))?;
    let heading = |size: &Size| format!(" {} |", size.dimensions().map(|it| it.to_string()).join(" × "));
    println!(
        "| seconds |{}\n|{}",
        String::from_iter(sizes.iter().map(heading)),
        " --- |".repeat(1 + sizes.len())
    );
    for arguments in COMMANDS.iter().filter(|it| !args.skip.iter().any(|name| it.starts_with(name))) {
        let time =
            |size: &Size| Ok(format!(" {:.2} |", time(&folder(size), arguments, size.dimensions()[0])?));
        println!("| `{arguments}` |{}", sizes.iter().map(time).collect::<Result<String>>()?);
    }
    Ok(())
}

/// Runs one command. A bank that it packs is then sat, which is not timed.
fn time(folder: &Path, arguments: &str, examinees: usize) -> Result<f64> {
    let mut command = thetabox()?;
    command.current_dir(folder).args(arguments.replace("EXAMINEES", &examinees.to_string()).split(' '));
    let seconds =
        finish(command.env("XDG_CONFIG_HOME", folder).env("THETABOX_PASSPHRASE", PASSPHRASE))?.seconds;
    if let Some(name) = arguments.strip_prefix("pack ").and_then(|rest| rest.rsplit(' ').next()) {
        let bytes = fs::read(folder.join(name))?;
        let bank = Bank::open(&bytes)?;
        let key = unlock(&bank, PASSPHRASE)?;
        let codes = (0..examinees).into_par_iter().map(|id| sit(&bank, &key, id));
        fs::write(folder.join(name).with_extension("txt"), codes.collect::<Result<Vec<_>>>()?.join("\n"))?;
    }
    Ok(seconds)
}

fn write_inputs(folder: &Path, [examinees, items, length]: [usize; 3]) -> Result<()> {
    fs::create_dir_all(folder)?;
    let random = &mut generator(1, 0);
    let table = |name: &str, headings: &str, rows: usize, row: &mut dyn FnMut(usize) -> String| {
        fs::write(
            folder.join(name),
            format!("{headings}\n{}\n", Vec::from_iter((0..rows).map(row)).join("\n")),
        )
    };
    table("items.csv", "item,question,option_a,option_b,option_c,key,topic", items, &mut |n| {
        format!(
            "q{n},A train goes {n} km in an hour. What is $\\frac{{{n}x}}{{2}}$?,right,$2x$,three,A,t{}",
            n % 5
        )
    })?;
    table("parameters.csv", "item,a,b", items, &mut |n| {
        format!("q{n},{},{}", normal(random, 0.0, 0.3).exp(), normal(random, 0.0, 1.0))
    })?;
    table("ratings.csv", "item,Ann,Bo,Cy", items, &mut |n| {
        format!("q{n},{}", [(); 3].map(|()| random.random_range(30..70).to_string()).join(","))
    })?;
    table("roster.csv", "id,name,school,class", examinees, &mut |id| {
        format!("{id},Pupil {id},s{},c{}", id / CLASS / CLASSES_IN_A_SCHOOL, id / CLASS)
    })?;
    let topics = String::from_iter((0..5).map(|topic| format!("t{topic} = 0.2\n")));
    fs::write(
        folder.join("adaptive.toml"),
        format!("stop = {{ min_items = {length}, max_items = {length}, se = 0 }}\n[topics]\n{topics}"),
    )?;
    let shuffled =
        format!("navigation = 'forward'\nselection.shuffle_questions = true\nstop.max_items = {length}");
    Ok(fs::write(folder.join("shuffled.toml"), shuffled)?)
}

fn sit(bank: &Bank<'_>, key: &Key, id: usize) -> Result<String> {
    let (mut workspace, examinee, random) =
        (workspace_for(bank), &id.to_string(), &mut generator(2, id as u64));
    let theta = normal(random, 0.0, 1.0);
    let mut kiosk = HostKiosk::open(bank, key.clone(), MemoryStore::default(), &mut workspace)?;
    kiosk.apply(0, Command::Start(Admission { examinee, ..Admission::default() }))?;
    let mut choice = |screen: Screen<'_>| {
        let Screen::Question(asking) = screen else { return None };
        let is_right = random.random::<f32>() < bank.curve(asking.item)?.probability(theta, 1);
        asking.options.iter().position(|option| option.contains("right") == is_right)
    };
    while let Some(place) = kiosk.screen().map(&mut choice)? {
        kiosk.apply(0, Command::Choose(place as u8))?;
    }
    Ok(kiosk.result_code(1)?.to_string())
}
