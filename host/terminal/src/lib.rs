//! What the command lines of both programs have in common.

#![deny(missing_docs)]

mod console;

use std::io::Write;
use std::path::Path;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
pub use console::{Console, explain_file_error, say_line};

/// Prints a line to standard error, made safe for a terminal. If that cannot be written, the work still goes on.
#[macro_export]
macro_rules! say {
    ($($format:tt)*) => { $crate::say_line(&format!($($format)*)) };
}

/// The command line. Windows leaves wildcards such as `results-*.txt` to each program, so they are expanded here.
pub fn arguments() -> impl Iterator<Item = std::ffi::OsString> {
    wild::args_os()
}

/// Parses one of `choices`: each a value, its name and any aliases with spaces between, and what `--help` says of
/// it, which may be nothing.
pub fn choice<T: Copy + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (T, &'static str, &'static str)>,
) -> impl TypedValueParser<Value = T> {
    let choices = Vec::from_iter(choices);
    let shown = |&(_, names, help): &(T, &'static str, &'static str)| {
        let mut names = names.split(' ');
        let value = PossibleValue::new(names.next().unwrap_or_default()).aliases(names);
        if help.is_empty() { value } else { value.help(help) }
    };
    PossibleValuesParser::new(choices.iter().map(shown).collect::<Vec<_>>()).try_map(move |name| {
        choices
            .iter()
            .find(|it| it.1.split(' ').any(|known| known == name))
            .map(|it| it.0)
            .ok_or("no such value")
    })
}

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Example, for ~/.bashrc:\n  source <(thetabox completions bash)")]
pub struct Completions {
    /// The shell that will read it
    shell: clap_complete::Shell,
}

impl Completions {
    /// Prints the script for the program whose options are `Options`.
    pub fn print<Options: clap::CommandFactory>(self) -> anyhow::Result<()> {
        let (mut command, mut script) = (Options::command(), Vec::new());
        let name = command.get_name().to_owned();
        clap_complete::generate(self.shell, &mut command, name, &mut script);
        Ok(std::io::stdout().write_all(&script)?)
    }
}

/// Prints the one summary object of `--json`.
pub fn print_json(summary: &impl serde::Serialize) -> anyhow::Result<()> {
    Ok(writeln!(std::io::stdout(), "{}", serde_json::to_string_pretty(summary)?)?)
}

/// How the user starts `package`'s program, which under `cargo run` is not on the PATH.
pub fn invocation(package: &str) -> String {
    if std::env::var("CARGO_PKG_NAME").is_ok_and(|name| name == package) {
        format!("cargo run --release -p {package} --")
    } else {
        package.to_owned()
    }
}

/// A path as it is typed in a command.
pub fn as_argument(path: &Path) -> String {
    let path = path.display().to_string();
    if path.chars().all(|c| c.is_alphanumeric() || "-_./\\:".contains(c)) {
        path
    } else {
        format!("\"{path}\"")
    }
}
