//! The exam office in a browser: a [`Server`] on the loopback address, over a folder of exams. While a
//! [`Class`] is open, its hub listens on the local network.
//!
//! It holds no rule of exams. Each screen reads an exam's ordinary files, and each action edits one of them or calls
//! one of [`thetabox_office::jobs`].

#![deny(missing_docs)]

mod class;
mod collected;
mod complaint;
mod corrected;
mod exam;
mod fault;
mod guard;
mod hints;
mod keyring;
mod office;
mod outputs;
mod pages;
mod reply;
mod screens;
mod server;
mod sheet;
mod trash;
mod visit;
mod words;
mod work;

pub use class::Class;
pub use server::Server;
