//! The largest exam that this firmware has RAM for.

use thetabox_core::{FlashStore, kiosk, session};

use crate::board::{Board, Flash, Hardware};

const MAX_QUESTIONS: usize = 100;
const MAX_ITEMS: usize = 2048;
const WIDTH: usize = Hardware::NETWORK_WIDTH;

/// A session with this firmware's capacities.
pub type Session<'a> = session!('a, questions: MAX_QUESTIONS, items: MAX_ITEMS, width: WIDTH);
/// A kiosk with the same capacities, on the journal's flash.
pub type Kiosk<'a> = kiosk!('a, FlashStore<Flash>, questions: MAX_QUESTIONS, items: MAX_ITEMS, width: WIDTH);
