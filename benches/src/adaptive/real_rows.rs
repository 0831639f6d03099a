//! Real examinees' answers, replayed through ever longer adaptive exams.

use anyhow::Result;
use thetabox::Progress;
use thetabox::pack::{Exam, pack};
use thetabox::simulate::{Examinees, simulate};
use thetabox::tables::{ReadOptions, Responses};
use thetabox::train::{Options, train};
use thetabox_core::{Bank, ModelKind};

use super::pool::UNCAPPED;
use crate::markdown::print_header;
use crate::peers::reference_responses;

pub fn ecpe() -> Result<()> {
    let Some(file) = reference_responses("ecpe") else { return Ok(()) };
    let responses = Responses::read(&[file], &ReadOptions::default())?;
    let fit = |kind| train(&responses, &Options { kind, ..Options::default() }, Progress::Hidden);
    let models = [fit(ModelKind::TwoPl)?, fit(ModelKind::Drm)?];
    print_header(
        "ECPE: agreement with the full test",
        "items | 2PL correlation | 2PL RMS difference | DRM correlation | DRM RMS difference",
    );
    for length in (4..=28).step_by(4) {
        let exam = Exam::parse(&format!("{UNCAPPED}stop = {{ max_items = {length}, se = 0 }}"))?;
        print!("| {length} |");
        for model in &models {
            let packed = pack(Some(model), None, &exam, Progress::Hidden)?;
            let summary =
                simulate(&Bank::open(&packed.bytes)?, Examinees::Real(&responses), 0, Progress::Hidden)?;
            print!(" {:.3} | {:.3} |", summary.correlation, summary.overall.rmse);
        }
        println!();
    }
    Ok(())
}
