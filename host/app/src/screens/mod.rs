//! Each screen with its actions, and their addresses.

mod collect;
mod editor;
mod files;
mod frame;
mod hand_out;
mod home;
mod importing;
mod keys;
mod marking;
mod next_term;
mod pasting;
mod pupils;
mod questions;
mod results;
mod rules;

pub use frame::stopped;

use crate::fault::Result;
use crate::reply::Reply;
use crate::visit::Visit;

pub type Handler = fn(&Visit) -> Result<Reply>;

/// These change nothing.
pub const SCREENS: &[(&str, Handler)] = &[
    ("", home::show),
    ("questions", questions::show),
    ("question", editor::show),
    ("pupils", pupils::show),
    ("rules", rules::show),
    ("hand-out", hand_out::show),
    ("collect", collect::show),
    ("unlock", collect::show_lock),
    ("marking", marking::show),
    ("keys", keys::show),
    ("results", results::show),
    ("next-term", next_term::show),
    ("view", files::view),
    ("report", files::report),
    ("download", files::download),
    ("trial", files::trial),
    ("recovery-key", files::recovery_key),
    ("progress", frame::progress),
    ("style.css", frame::style),
    ("script.js", frame::script),
];

pub const ACTIONS: &[(&str, Handler)] = &[
    ("new-exam", home::create),
    ("example", home::example),
    ("delete-exam", home::delete),
    ("undo", home::undo),
    ("quit", home::quit),
    ("import", importing::import),
    ("new-question", questions::add),
    ("move-question", questions::shift),
    ("delete-question", questions::delete),
    ("save-question", editor::save),
    ("add-pupils", pupils::add),
    ("save-pupil", pupils::save),
    ("delete-pupil", pupils::delete),
    ("delete-column", pupils::delete_column),
    ("save-rules", rules::save),
    ("try", hand_out::try_out),
    ("simulate", hand_out::simulate),
    ("pack", hand_out::pack),
    ("tablets", hand_out::tablets),
    ("paper", hand_out::paper),
    ("key-kept", hand_out::key_kept),
    ("add-results", collect::add),
    ("scan", collect::scan),
    ("remove-results", collect::remove),
    ("open-lock", collect::unlock),
    ("save-mark", marking::save),
    ("hints", marking::find_hints),
    ("correct", keys::correct),
    ("drop", keys::drop_question),
    ("make", results::make),
    ("calibrate", next_term::calibrate),
    ("make-next", next_term::create),
    ("cancel", frame::cancel),
];
