//! What the commands of both programs have in common.

use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use crate::files::{PAGE_ENDINGS, folder_of, has_ending};
use crate::{Earlier, Error, Output};

/// Prints a line to standard error, made safe for a terminal. If that cannot be written, the work still goes on.
#[doc(hidden)]
#[macro_export]
macro_rules! say {
    ($($format:tt)*) => {{
        let line = format!("{}\n", format_args!($($format)*));
        std::io::Write::write_all(&mut std::io::stderr(), $crate::tables::printable(&line).as_bytes()).ok();
    }};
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

/// Sends the library's warnings to standard error, as notes.
pub fn show_notes() {
    struct Notes;
    impl log::Log for Notes {
        fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
            metadata.target().starts_with("thetabox")
        }

        fn log(&self, record: &log::Record<'_>) {
            if self.enabled(record.metadata()) {
                say!("note: {}", record.args());
            }
        }

        fn flush(&self) {}
    }
    log::set_max_level(log::LevelFilter::Warn);
    log::set_logger(&Notes).ok();
}

/// Reports how a program ended. A reader that has seen enough and closed the pipe is no failure.
pub fn exit_code(outcome: anyhow::Result<()>) -> ExitCode {
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            say!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = match error.downcast_ref() {
        Some(Error::Io { cause, .. }) => Some(cause),
        _ => error.downcast_ref::<std::io::Error>(),
    };
    cause.is_some_and(|cause| cause.kind() == ErrorKind::BrokenPipe)
}

/// Prints the one summary object of `--json`.
pub fn print_json(summary: &impl serde::Serialize) -> anyhow::Result<()> {
    Ok(writeln!(std::io::stdout(), "{}", serde_json::to_string_pretty(summary)?)?)
}

/// Refuses an output that is misnamed, or would replace an input or anything but an earlier output of its `kind`.
pub fn check_output(
    output: &Path,
    kind: Output<'_>,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> anyhow::Result<Earlier> {
    protect_inputs(output, inputs)?;
    let earlier = kind.check_replaces(output)?;
    kind.check_name(output)?;
    let has_folder = std::path::absolute(output)?.parent().is_none_or(Path::is_dir);
    anyhow::ensure!(has_folder, "{}: its folder does not exist", output.display());
    Ok(earlier)
}

/// Checks each output that was asked for before any work is done, so that a mistyped name costs none.
pub fn check_outputs(
    outputs: &[(Option<&Path>, Output<'_>)],
    inputs: impl IntoIterator<Item = impl AsRef<Path>> + Clone,
) -> anyhow::Result<Earlier> {
    let (mut earlier, mut files) = (Earlier::default(), Vec::new());
    for (file, kind) in outputs.iter().filter_map(|&(file, kind)| Some((file?, kind))) {
        earlier.extend(check_output(file, kind, inputs.clone())?);
        let folder = folder_of(file).canonicalize()?;
        let whole = file.canonicalize().unwrap_or(folder.join(file.file_name().unwrap_or_default()));
        anyhow::ensure!(!files.contains(&whole), "{} is named for two outputs", file.display());
        files.push(whole);
    }
    Ok(earlier)
}

/// Whether a name is that of a web page.
pub fn is_page(file: &Path) -> bool {
    has_ending(file, PAGE_ENDINGS)
}

/// Refuses an output that would replace one of the command's inputs.
pub fn protect_inputs(
    output: &Path,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> anyhow::Result<()> {
    let Ok(target) = output.canonicalize() else { return Ok(()) };
    // `-` may be a file that the shell has opened.
    let file = |input: &Path| if input == "-" { Path::new("/dev/stdin") } else { input }.canonicalize();
    let is_input = inputs.into_iter().any(|input| file(input.as_ref()).is_ok_and(|input| input == target));
    anyhow::ensure!(
        !is_input,
        "{} is an input of this command; choose another name for the output",
        output.display()
    );
    Ok(())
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
