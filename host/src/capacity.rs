//! The core's types at the sizes that the host uses.

use thetabox_core::format::Receipt;
use thetabox_core::{Kiosk, Session, words_for_items};

use crate::model::Drm;

/// The most questions that one exam can ask.
pub const MAX_QUESTIONS: usize = 1000;
const ITEM_WORDS: usize = words_for_items(1 << 16);

/// A session with room for any bank that `pack` writes.
pub type HostSession<'a> = Session<'a, MAX_QUESTIONS, ITEM_WORDS, { Drm::MAX_WIDTH }>;

/// A kiosk with room for any bank that `pack` writes.
pub type HostKiosk<'a, S> = Kiosk<'a, S, MAX_QUESTIONS, ITEM_WORDS, { Drm::MAX_WIDTH }>;

/// The result of a [`HostSession`].
pub type HostReceipt<'a> = Receipt<'a, MAX_QUESTIONS>;
