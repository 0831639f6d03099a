//! `collect`.

mod class_alarms;
mod class_page;
mod class_tables;
mod classroom;
mod inputs;
mod keeping;
mod person_columns;
mod responses;
mod scores;
mod slips;

use thetabox_core::{Admission, Command};

use crate::journal::fixtures::Exam;
use crate::support::{Record, Scratch, records};

/// The code of a sitting on a kiosk of its own, begun at `unix_time`, with the first few answers `right`.
fn sit(exam: &Exam, examinee: &str, unix_time: u32, right: usize) -> String {
    let admission = Admission { examinee, unix_time, entropy: &[right as u8], ..Admission::default() };
    exam.desk().does(Command::Start(admission)).finishes(|number| number <= right)
}

/// Whether `collect` succeeded, its table and its messages.
fn collect(scratch: &Scratch, arguments: &str) -> (bool, Vec<Record>, String) {
    let output = scratch.run(&format!("collect bank {arguments}"), b"");
    let [table, messages] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.success(), records(&table), messages)
}

pub fn column<'r>(rows: &'r [Record], name: &str) -> Vec<&'r str> {
    rows.iter().map(|row| row.text(name)).collect()
}
