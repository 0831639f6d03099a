//! The hub of a class: it admits tablets, keeps a copy of each one's journal, and passes on the teacher's orders.
//!
//! It knows no network. A front end serves [`Hub::page`], gives each request's body to [`Hub::answer`], and calls the
//! rest for the teacher alone.

mod copy;
mod device;
mod files;
mod register;
mod room;
mod serving;
mod state;
mod teaching;

pub use register::{Register, Row, Standing};
pub use state::Hub;
pub use thetabox_kiosk::link::{Order, Phase, PublicKey};
