//! Result codes, to and from text.

use thetabox_core::format::{FileKind, sealed_len};

use super::HostReceipt;
use crate::Result;

/// A receipt's result code.
pub fn result_code(receipt: &HostReceipt<'_>) -> Result<String> {
    let mut buffer = vec![0; sealed_len(FileKind::Result, receipt)?];
    Ok(receipt.code(&mut buffer)?.to_string())
}

/// Decodes the result code on the last line of `text`, which may be all that `take` or a device printed.
pub fn read_result<'a>(text: &[u8], buffer: &'a mut Vec<u8>) -> Result<HostReceipt<'a>> {
    let (text, ..) = encoding_rs::UTF_8.decode(text);
    let code = text.trim_end().lines().next_back().unwrap_or_default();
    buffer.resize(code.len(), 0);
    Ok(HostReceipt::from_code(code, buffer)?)
}
