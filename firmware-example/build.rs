//! Hands the linker the memory map of the board that a feature names.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let board = env::var("CARGO_CFG_FEATURE").unwrap_or_default();
    let map = fs::read_to_string(format!("memory/{board}.x"))
        .map_err(|_| io::Error::other("turn on the feature of exactly one board in memory/"))?;
    let exam = "_exam_start = ORIGIN(EXAM);\n_exam_end = ORIGIN(EXAM) + LENGTH(EXAM);\n";
    let out = env::var("OUT_DIR").map_err(io::Error::other)?;
    println!("cargo::rustc-link-search={out}");
    println!("cargo::rerun-if-changed=memory");
    fs::write(Path::new(&out).join("memory.x"), map + exam)
}
