//! Where responses come from. The office's reader takes files, and this crate knows none.

use super::{Item, Reading, Responses};

/// What is known before responses are read.
#[derive(Debug, Clone, Copy)]
pub struct Known<'a> {
    /// Items that keep their coding.
    pub items: &'a [Item],
    /// Whether the responses get exactly these items, in this order, so that any other is an error.
    pub is_closed: bool,
    /// How earlier responses to these items were read. It holds wherever the reader says nothing.
    pub reading: &'a Reading,
}

/// Turns sources of some kind into responses.
pub trait Reader<Source> {
    /// Why it could not.
    type Error;

    /// Reads all the sources as one table.
    fn read(&self, sources: &[Source], known: Known<'_>) -> Result<Responses, Self::Error>;
}

impl Responses {
    /// Reads responses to new items, whose codings follow from their cells.
    pub fn read<S, R: Reader<S>>(sources: &[S], reader: &R) -> Result<Self, R::Error> {
        reader.read(sources, Known { items: &[], is_closed: false, reading: &Reading::default() })
    }
}
