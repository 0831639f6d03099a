//! The `thetabox-writing` command. Each subcommand's file parses its options, calls the library and prints.

mod audit;
mod common;
mod demo;
mod essay;
mod remedies;
mod setup;
mod typos;

use std::process::ExitCode;

use clap::Parser;
use thetabox_terminal::Completions;
use thetabox_writing::Error;

/// Written answers, in Japanese and English: find marking mistakes, score essays, and find typos.
///
/// `thetabox-writing demo` shows each on a bundled example.
#[derive(Parser)]
#[command(version, max_term_width = 100)]
enum Command {
    Demo(demo::Args),
    Audit(audit::Args),
    Essay(essay::Args),
    Typos(typos::Args),
    Setup(setup::Args),
    #[command(after_help = "Example, for ~/.bashrc:\n  source <(thetabox-writing completions bash)")]
    Completions(Completions),
}

fn main() -> ExitCode {
    let outcome = match Command::parse_from(thetabox_terminal::arguments()) {
        Command::Demo(args) => demo::run(args),
        Command::Audit(args) => audit::run(args),
        Command::Essay(args) => essay::run(args),
        Command::Typos(args) => typos::run(args),
        Command::Setup(args) => setup::run(args),
        Command::Completions(args) => args.print::<Command>(),
    };
    common::CONSOLE
        .exit_code(outcome, |error| if let Error::File(cause) = error { Some(cause) } else { None })
}
