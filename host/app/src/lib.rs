//! The exam office in a browser: a [`Server`] on the loopback address, over a folder of exams.
//!
//! It holds no rule of exams. Each screen reads an exam's ordinary files, and each action edits one of them or calls
//! one of [`thetabox_office::jobs`].

#![deny(missing_docs)]

mod camera;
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

pub use server::Server;
