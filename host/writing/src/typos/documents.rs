//! The texts to check: a file of text, or the rows of a table.

use std::io::{self, Read};
use std::path::Path;

use thetabox::shared::TextReader;
use thetabox::{Error, Result, read_file};

/// A whole file in any usual encoding, or standard input for `-`. A byte-order mark is no part of the text.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    if path == "-" {
        io::stdin().read_to_end(&mut bytes).map_err(|cause| Error::io(path, cause))?;
    } else {
        bytes = read_file(path)?;
    }
    let (mut reader, mut text) = (TextReader::new(path, &bytes[..])?, String::new());
    while reader.read_into(&mut text)? {}
    Ok(text)
}
