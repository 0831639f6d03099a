//! What sealing hides, what it refuses, and the ways in.

mod commands;
mod secrecy;
