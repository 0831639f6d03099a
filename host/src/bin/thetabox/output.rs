//! What every subcommand's output has in common.

use std::io::Write;
use std::path::Path;

use thetabox::Output;

/// Prints the one summary object of `--json`.
pub fn print_json(summary: &impl serde::Serialize) -> anyhow::Result<()> {
    Ok(writeln!(std::io::stdout(), "{}", serde_json::to_string_pretty(summary)?)?)
}

/// Refuses an output that would replace an input, or anything but an earlier output of its `kind`.
pub fn check_output(
    output: &Path,
    kind: Output<'_>,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> anyhow::Result<()> {
    protect_inputs(output, inputs)?;
    Ok(kind.check_replaces(output)?)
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
