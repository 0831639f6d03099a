//! An exam kiosk on a serial port. A port to another board implements [`board::Board`].

#![no_std]
#![deny(missing_docs, unsafe_code)]

pub mod board;
pub mod boot;
pub mod capacity;
pub mod console;
mod desk;
pub mod fault;
mod proctor;
