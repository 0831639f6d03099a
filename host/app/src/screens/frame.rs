//! What every screen needs: its style, its script, and news of long work.

use serde_json::json;
use thetabox_kiosk::page::{CAMERA, STYLE, maths_font};

use crate::complaint::Complaint;
use crate::fault::Result;
use crate::pages::screen;
use crate::reply::{Done, Reply};
use crate::visit::Visit;
use crate::work::locked;

/// The tablet's own comes first, so that both look alike.
pub fn style(_: &Visit) -> Result<Reply> {
    Ok(Reply::Asset(
        "text/css; charset=utf-8",
        [STYLE, &maths_font(), include_str!("../../assets/office.css")].concat(),
    ))
}

/// One script from several modules, as on a tablet. Each import is one line.
pub fn script(_: &Visit) -> Result<Reply> {
    let modules = [
        include_str!("../../assets/scripts/requests.js"),
        include_str!("../../assets/scripts/notices.js"),
        include_str!("../../assets/scripts/saving.js"),
        include_str!("../../assets/scripts/controls.js"),
        include_str!("../../assets/scripts/actions.js"),
        include_str!("../../assets/scripts/dropping.js"),
        include_str!("../../assets/scripts/live.js"),
        CAMERA,
        include_str!("../../assets/scripts/scanning.js"),
    ];
    let lines = modules.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    Ok(Reply::Asset("text/javascript; charset=utf-8", Vec::from_iter(lines).join("\n")))
}

pub fn progress(visit: &Visit) -> Result<Reply> {
    let stage =
        locked(&visit.office.works).get(visit.text("work")).map(|work| work.stage()).unwrap_or_default();
    Ok(Reply::Asset(
        "application/json",
        json!({ "name": visit.plainly(&stage.name), "done": stage.done }).to_string(),
    ))
}

pub fn cancel(visit: &Visit) -> Result<Reply> {
    locked(&visit.office.works).get(visit.text("work")).inspect(|work| work.cancel());
    Ok(Done::default().into())
}

/// Stands in for a screen that cannot be shown.
pub fn stopped(visit: &Visit, complaint: &Complaint) -> Result<Reply> {
    screen(visit, "stopped", json!({ "complaint": complaint }))
}
