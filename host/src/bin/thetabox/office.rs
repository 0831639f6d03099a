//! `thetabox office`

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use thetabox_app::Server;
use thetabox_terminal::say;

/// Do the whole job in a browser: questions, class list, exam, results and marking
///
/// Each exam is an ordinary folder of the files that the other commands read and write. Only this computer can reach
/// the office, and only at the address that is printed.
#[derive(clap::Args, Default)]
#[command(after_help = "Examples:\n  thetabox office\n  thetabox office exams --no-open")]
pub struct Args {
    /// The folder that holds the exams [default: thetabox, among your documents]
    folder: Option<PathBuf>,
    /// The port to listen on [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
}

pub fn run(Args { folder, port, no_open }: Args) -> Result<()> {
    let usual = || Some(dirs::document_dir().or_else(dirs::home_dir)?.join("thetabox"));
    let folder = folder.or_else(usual).context("there is no home folder; name a folder for the exams")?;
    let server = Server::bind(&folder, port.unwrap_or(0))?;
    say!("The office is at the address below, for the exams in {}.", folder.display());
    say!("Keep this window open while you work. `thetabox --help` lists the commands.");
    serve(server, &[], no_open)
}

/// Prints the server's address and then the `others`, opens a browser, and serves until it is closed.
pub fn serve(server: Server, others: &[String], no_open: bool) -> Result<()> {
    // In one write, since a script may read the first line and close the pipe.
    std::io::stdout().write_all(([&[server.address()], others].concat().join("\n") + "\n").as_bytes())?;
    if !no_open && open::that_detached(server.address()).is_err() {
        say!("No browser opened, so copy the address into one.");
    }
    Ok(server.run()?)
}

/// Whether the program seems to have been started from its icon. Windows gives it a console either way.
pub fn is_double_clicked() -> bool {
    let has_desktop = ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some());
    let has_terminal = std::io::IsTerminal::is_terminal(&std::io::stderr());
    std::env::args_os().len() == 1 && (cfg!(windows) || (has_desktop && !has_terminal))
}
