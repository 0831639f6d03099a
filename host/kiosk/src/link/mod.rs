//! The link between a tablet and the hub of its class.
//!
//! The tablet asks and the hub answers, about once a second. Each [`Report`] says where the tablet stands, and each
//! [`Answer`] where it should, so either may be lost or repeated. The exam never waits for one.

mod channel;
mod messages;
mod tablet;

pub use channel::{Call, Caller, LONGEST_REQUEST, PublicKey, Secret, code_of, public_key};
pub use messages::{Answer, Claim, Guidance, JournalPart, Order, Phase, Progress, Report, Seat, Stage};
pub use tablet::{Heard, Link, MOST_REPORTED};
