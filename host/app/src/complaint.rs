//! A fault in plain words, with the control that mends it.

use std::io::ErrorKind;

use serde::Serialize;
use thetabox_files::Error as FileError;
use thetabox_office::Error;
use thetabox_office::error::{BankError, ResultsError};

use crate::exam::{CORRECTED, ITEMS, MARKS, ROSTER, RULES};
use crate::fault::Fault;
use crate::keyring::Locked;
use crate::visit::Visit;

/// Windows's codes for a file that another program has open.
const IN_USE: [i32; 2] = [32, 33];

#[derive(Default, Serialize)]
pub struct Complaint {
    pub text: String,
    /// The name of the field to mend.
    pub field: String,
    /// The name and address of the screen where it is mended.
    pub remedy: Option<(String, String)>,
    pub is_conflict: bool,
}

impl Complaint {
    pub fn of(fault: &Fault, visit: &Visit) -> Self {
        let words = visit.words;
        match fault {
            Fault::Own { phrase, name, field } => Self {
                text: words.say(phrase, &[("name", &visit.plainly(name))]),
                field: (*field).into(),
                remedy: match *phrase {
                    "fault.problems" | "fault.changedSinceCorrected" => Some(remedy("questions", visit)),
                    "fault.noClass" => Some(remedy("hand-out", visit)),
                    "fault.versionsDiffer" => Some(remedy("keys", visit)),
                    _ => None,
                },
                ..Self::default()
            },
            Fault::ChangedElsewhere => {
                Self { text: words.say("fault.changedElsewhere", &[]), is_conflict: true, ..Self::default() }
            }
            Fault::Job(error) => {
                let own = own_phrase(error)
                    .map(|(phrase, name)| words.say(phrase, &[("name", &visit.plainly(&name))]));
                Self {
                    text: own.unwrap_or_else(|| visit.plainly(&error.to_string())),
                    remedy: screen_for(error).map(|screen| remedy(screen, visit)),
                    ..Self::default()
                }
            }
        }
    }
}

fn remedy(screen: &str, visit: &Visit) -> (String, String) {
    let name = visit.words.say(&format!("steps.{screen}"), &[]);
    (visit.words.say("common.goTo", &[("name", &name)]), visit.link(screen))
}

fn own_phrase(error: &Error) -> Option<(&'static str, String)> {
    match error {
        Error::At { cause, .. } => own_phrase(cause),
        Error::FrontEnd(cause) if cause.is::<Locked>() => Some(("fault.locked", String::new())),
        Error::File(FileError::Cancelled) => Some(("fault.cancelled", String::new())),
        Error::File(FileError::Io { path, cause }) => {
            let is_in_use = cfg!(windows) && cause.raw_os_error().is_some_and(|code| IN_USE.contains(&code));
            (is_in_use || cause.kind() == ErrorKind::PermissionDenied)
                .then(|| ("fault.inUse", path.display().to_string()))
        }
        Error::Results(ResultsError::KeyIsCalibrated(item)) => Some(("fault.calibratedKey", item.clone())),
        Error::Results(ResultsError::NothingToMove(id)) => Some(("fault.nothingToMove", id.clone())),
        Error::Results(ResultsError::Reworded(item)) => Some(("fault.reworded", item.clone())),
        _ => None,
    }
}

fn screen_for(error: &Error) -> Option<&'static str> {
    let of_file = |place: &thetabox_files::Place| match place.path.file_name()?.to_str()? {
        ITEMS => Some("questions"),
        ROSTER => Some("pupils"),
        RULES => Some("rules"),
        MARKS => Some("marking"),
        CORRECTED => Some("keys"),
        _ => None,
    };
    match error {
        Error::At { place, cause } => screen_for(cause).or_else(|| of_file(place)),
        Error::File(FileError::Invalid { place, .. }) => of_file(place),
        Error::FrontEnd(_) => Some("unlock"),
        Error::Bank(BankError::Rule { .. } | BankError::Syntax { .. } | BankError::NoTopics(_)) => {
            Some("rules")
        }
        Error::Bank(
            BankError::Question { .. } | BankError::Questions { .. } | BankError::ItemCount { .. },
        ) => Some("questions"),
        _ => None,
    }
}
