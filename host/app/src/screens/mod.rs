//! Each screen with its actions, and their addresses.

mod class;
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
pub type Routes = &'static [(&'static str, Handler)];

/// These change nothing.
pub const SCREENS: Routes = &[
    ("", home::show),
    ("questions", questions::show),
    ("question", editor::show),
    ("pupils", pupils::show),
    ("rules", rules::show),
    ("hand-out", hand_out::show),
    ("class", class::show),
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

pub const ACTIONS: Routes = &[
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
    ("open-class", class::open),
    ("direct-class", class::direct),
    ("close-class", class::close),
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

/// The screens and the actions of an office that has only a class.
pub const OF_A_CLASS: [Routes; 2] = [
    &[("", class::show), ("style.css", frame::style), ("script.js", frame::script)],
    &[("direct-class", class::direct), ("close-class", class::close)],
];
