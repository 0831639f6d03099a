//! What boards need to open a bank.

use std::path::PathBuf;

use thetabox_files::disk::read_file;

use super::inputs::open_bank;
use crate::capacity::HostKiosk;
use crate::results::MemoryStore;
use crate::seal::{Keyholder, provision};
use crate::{Error, Result};

/// What to do.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The bank.
    pub bank: PathBuf,
    /// The number of boards.
    pub boards: u16,
}

/// What was done.
#[derive(Debug)]
pub struct Report {
    /// One for each.
    pub boards: Vec<Board>,
}

/// Makes a fresh line and code for each board.
pub fn run(request: &Request, keys: &mut dyn Keyholder) -> Result<Report> {
    let bytes = read_file(&request.bank)?;
    let bank = open_bank(&bytes, &request.bank)?;
    let fits = HostKiosk::<MemoryStore>::check(&bank, usize::MAX).and(bank.check_text_only());
    fits.map_err(|cause| Error::in_file(&request.bank, cause))?;
    let key = keys.key(&bank, &request.bank)?;
    let board = |_| {
        let (provision, code) = provision(&bank, &key)?;
        Ok(Board { unlock_code: code.to_string(), line: provision.code().to_string() })
    };
    Ok(Report { boards: (0..request.boards).map(board).collect::<Result<_>>()? })
}

/// What one board needs.
#[derive(Debug, serde::Serialize)]
pub struct Board {
    /// The code that the proctor types.
    pub unlock_code: String,
    /// The line to paste into the board's serial port once.
    pub line: String,
}
