//! What reading content needs from the file that it stands in.

use std::cell::RefCell;
use std::sync::Arc;

use data_encoding::BASE64_MIME_PERMISSIVE;
use percent_encoding::percent_decode_str;
use thetabox_files::text::quoted;

use crate::content::maths::Dollars;
use crate::content::{Media, Package};

/// What the author should be told of the question that is being read.
pub(crate) type Remarks = RefCell<Vec<&'static str>>;

/// Finds a file by its name.
type Files<'f> = &'f dyn Fn(&str) -> Result<Arc<[u8]>, String>;

#[derive(Clone, Copy)]
pub(crate) struct Reader<'r> {
    pub dollars: Dollars,
    pub files: Files<'r>,
    pub remarks: &'r Remarks,
}

impl Reader<'_> {
    pub fn remark(&self, remark: &'static str) {
        self.remarks.borrow_mut().push(remark);
    }

    pub fn image(&self, address: &str) -> Result<Media, String> {
        self.media("image", address, Media::image)
    }

    pub fn sound(&self, address: &str) -> Result<Media, String> {
        self.media("recording", address, Media::sound)
    }

    fn media(
        &self,
        kind: &str,
        address: &str,
        check: fn(&str, Arc<[u8]>) -> Result<Media, String>,
    ) -> Result<Media, String> {
        let file = if is_embedded(address) { String::new() } else { Package::file_in(address) };
        let media = self.bytes(address).and_then(|bytes| check(&file, bytes));
        media.map_err(|cause| {
            format!("the {kind} {}: {cause}", quoted(if file.is_empty() { address } else { &file }))
        })
    }

    pub fn bytes(&self, address: &str) -> Result<Arc<[u8]>, String> {
        match address.split_once(',').filter(|_| is_embedded(address)) {
            Some((kind, data)) if kind.ends_with(";base64") => Self::from_base64(data),
            Some((_, data)) => Ok(percent_decode_str(data).collect()),
            None if address.contains("://") || address.trim().starts_with("//") => Err(
                "it is on the web, which an exam cannot reach; save it with the questions, and give its name"
                    .into(),
            ),
            None => (self.files)(&Package::file_in(address)),
        }
    }

    pub fn from_base64(text: &str) -> Result<Arc<[u8]>, String> {
        let letters: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
        BASE64_MIME_PERMISSIVE
            .decode(&letters)
            .map(Into::into)
            .map_err(|_| "it is damaged; add it again".into())
    }
}

fn is_embedded(address: &str) -> bool {
    address.trim_start().starts_with("data:")
}
