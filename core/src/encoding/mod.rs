//! Values as bytes and text: frames, tables of records, and codes.

mod code;
mod envelope;
mod table;
mod writer;

pub use code::Code;
pub(crate) use code::base32_digits;
pub(crate) use envelope::{FRAME_LEN, body_of, decode, frame};
pub use envelope::{open, unframe, version_of, write, write_as, written_len};
pub(crate) use table::record;
pub use table::{Record, Table};
pub(crate) use writer::Writer;
