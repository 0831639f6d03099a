//! Files in and out: [tables] as people save them, writes that lose nothing, and the shell of a [page](mod@page).
//! Long work reports its [`Progress`].

#![deny(missing_docs)]

pub mod disk;
pub mod headings;
pub mod limits;
pub mod outputs;
pub mod page;
pub mod tables;
pub mod text;

mod error;
mod progress;

pub use error::{Error, Place, Result};
pub use progress::{Message, Notebook, Observer, Progress, Task};
