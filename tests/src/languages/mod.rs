//! Translations: the shipped files, an office's own, and the slips made with them.

mod own;
mod shipped;
mod slips;

use crate::devices::banks::wording;
use crate::support::Scratch;

/// A folder with `exam.bank`, whose questions are in `language`.
fn with_bank(language: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("items.csv", wording(["q1", "q2"])).write("exam.toml", format!("language = '{language}'"));
    scratch.succeeds("pack --items items.csv --exam exam.toml -o exam.bank --unsealed");
    scratch
}

/// What a command that must succeed tells its user.
#[track_caller]
fn notes(scratch: &Scratch, arguments: &str) -> String {
    let output = scratch.run(arguments, b"");
    let notes = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{arguments}: {notes}");
    notes.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn text(scratch: &Scratch, name: &str) -> String {
    String::from_utf8(scratch.read(name)).unwrap()
}
