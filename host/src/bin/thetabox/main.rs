//! The `thetabox` command. Each subcommand's file parses its options, calls the library and prints.

mod booklet;
mod calibrating;
mod collect;
mod compare;
mod console;
mod cuts;
mod demo;
mod drm_options;
mod family;
mod hub;
mod import;
mod inspect;
mod items;
mod kiosk;
mod link;
mod office;
mod pack;
mod print;
mod provision;
mod questions;
mod reading;

mod report;
mod score;
mod simulate;
mod summary;
mod take;
mod train;
mod translation;
mod unlocking;

use std::process::ExitCode;

use clap::Parser;
use thetabox_terminal::Completions;

/// Adaptive exams for places with no network.
///
/// `thetabox office` does the whole job in a browser. With commands, the usual path is train, pack, simulate, take, then collect.
/// `thetabox demo` walks it on a bundled example.
#[derive(Parser)]
#[command(version, max_term_width = 100)]
enum Command {
    Office(office::Args),
    Demo(demo::Args),
    Train(train::Args),
    Items(items::Args),
    Score(score::Args),
    Summary(summary::Args),
    Compare(compare::Args),
    Report(report::Args),
    Import(import::Args),
    Link(link::Args),
    Booklet(booklet::Args),
    Cuts(cuts::Args),
    Questions(questions::Args),
    Pack(pack::Args),
    Simulate(simulate::Args),
    Provision(provision::Args),
    Take(take::Args),
    Kiosk(kiosk::Args),
    Hub(hub::Args),
    Print(print::Args),
    Collect(collect::Args),
    Family(family::Args),
    Translation(translation::Args),
    Inspect(inspect::Args),
    Completions(Completions),
}

fn run() -> anyhow::Result<()> {
    match Command::parse_from(thetabox_terminal::arguments()) {
        Command::Office(args) => office::run(args),
        Command::Demo(args) => demo::run(args),
        Command::Train(args) => train::run(args),
        Command::Items(args) => items::run(args),
        Command::Score(args) => score::run(args),
        Command::Summary(args) => summary::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Report(args) => report::run(args),
        Command::Import(args) => import::run(args),
        Command::Link(args) => link::run(args),
        Command::Booklet(args) => booklet::run(args),
        Command::Cuts(args) => cuts::run(args),
        Command::Questions(args) => questions::run(args),
        Command::Pack(args) => pack::run(args),
        Command::Simulate(args) => simulate::run(args),
        Command::Provision(args) => provision::run(args),
        Command::Take(args) => take::run(args),
        Command::Kiosk(args) => kiosk::run(args),
        Command::Hub(args) => hub::run(args),
        Command::Print(args) => print::run(args),
        Command::Collect(args) => collect::run(args),
        Command::Family(args) => family::run(args),
        Command::Translation(args) => translation::run(args),
        Command::Inspect(args) => inspect::run(args),
        Command::Completions(args) => args.print::<Command>(),
    }
}

fn main() -> ExitCode {
    if !office::is_double_clicked() {
        return console::CONSOLE.exit_code(run(), console::as_file_error);
    }
    let code = console::CONSOLE.exit_code(office::run(office::Args::default()), console::as_file_error);
    if code != ExitCode::SUCCESS {
        // The window would close with the error in it.
        thetabox_terminal::say!("Press Enter to close.");
        std::io::stdin().lines().next();
    }
    code
}
