//! The core's types at the sizes that the host uses.

use thetabox_core::{Bank, Receipt, WORKSPACE_FOR_MOVES, kiosk, session};
use thetabox_stats::model::Drm;

/// The most questions that one exam can ask.
pub const MAX_QUESTIONS: usize = 1000;
const MAX_ITEMS: usize = 1 << 16;

/// A session with room for any bank that `pack` writes.
pub type HostSession<'a> = session!('a, questions: MAX_QUESTIONS, items: MAX_ITEMS, width: Drm::MAX_WIDTH);

/// A kiosk with room for any bank that `pack` writes.
pub type HostKiosk<'a, S> = kiosk!('a, S, questions: MAX_QUESTIONS, items: MAX_ITEMS, width: Drm::MAX_WIDTH);

/// The result of a [`HostSession`].
pub type HostReceipt<'a> = Receipt<'a, MAX_QUESTIONS>;

/// The workspace of a [`HostKiosk`], with room for any number of excluded items, and for moves.
pub fn workspace_for(bank: &Bank<'_>) -> Vec<u8> {
    vec![0; bank.workspace_len() + 8 * bank.items().len() + WORKSPACE_FOR_MOVES]
}
