//! Shows and hands over what was made.

use serde_json::json;

use crate::exam::safe_name;
use crate::fault::{Fault, Result};
use crate::keyring::RECOVERY_KEY;
use crate::outputs::OUTPUTS;
use crate::pages::screen;
use crate::reply::Reply;
use crate::visit::Visit;

pub const TRIAL: &str = "trial";

/// The name of the output that is asked for, and the key of its title.
fn output(visit: &Visit) -> Result<(&'static str, &'static str)> {
    let known = OUTPUTS.into_iter().find(|(name, _)| *name == visit.text("file"));
    let exam = visit.exam()?;
    known.filter(|(name, _)| exam.has(name)).ok_or(Fault::said("fault.notMade"))
}

pub fn view(visit: &Visit) -> Result<Reply> {
    let (file, kind) = if visit.text("file") == TRIAL { (TRIAL, TRIAL) } else { output(visit)? };
    let step = match kind {
        "class" | "slips" | "family" => "results",
        "report" => "next-term",
        _ => "hand-out",
    };
    screen(visit, "view", json!({ "file": file, "kind": kind, "step": step }))
}

pub fn report(visit: &Visit) -> Result<Reply> {
    Ok(Reply::Report(visit.exam()?.read(output(visit)?.0)?))
}

pub fn download(visit: &Visit) -> Result<Reply> {
    let (exam, (name, _)) = (visit.exam()?, output(visit)?);
    Ok(Reply::Download { name: format!("{} {name}", safe_name(&exam.title())), bytes: exam.read(name)? })
}

/// It runs scripts, so it comes from memory, and never from a file that someone else could have replaced.
pub fn trial(visit: &Visit) -> Result<Reply> {
    let page =
        visit.office.recall::<Vec<u8>>(&visit.exam()?, TRIAL, "").ok_or(Fault::said("fault.notMade"))?;
    Ok(Reply::Trial(page.to_vec()))
}

pub fn recovery_key(visit: &Visit) -> Result<Reply> {
    let bytes = Some(visit.office.whole().read(RECOVERY_KEY)?).filter(|bytes| !bytes.is_empty());
    Ok(Reply::Download {
        name: "thetabox-recovery-key.txt".into(),
        bytes: bytes.ok_or(Fault::said("fault.notMade"))?,
    })
}
