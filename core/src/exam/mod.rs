//! One examinee's adaptive exam.

mod blueprint;
mod chance;
mod criteria;
mod form;
mod item_set;
mod next;
mod passages;
mod receipt;
mod report;
mod select;
mod session;
mod terms;

pub use item_set::words_for_items;
pub use receipt::Receipt;
pub use report::{Report, TopicSummary};
pub use session::{ENGINE_VERSION, Session};
pub use terms::{Answer, Outcome, SittingId, Step, StopReason};
