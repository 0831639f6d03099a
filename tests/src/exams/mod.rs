//! Packing, sitting and simulating exams.

mod blueprint;
mod commands;
mod damage;
mod exam_file;
mod exposure;
pub mod fixtures;
mod forms;
mod packing;
pub mod parts;
pub mod passages;
mod scoring;
mod sections;
mod selection;
mod sitting;
