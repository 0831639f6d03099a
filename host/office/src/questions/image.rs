//! A question's picture: where it is, and whether a tablet can safely show it.

use std::fs;
use std::path::PathBuf;

use imagesize::ImageType;
use quick_xml::events::Event;
use thetabox_files::disk::read_file;
use thetabox_files::text::quoted;
use thetabox_files::{Error, Result};

use crate::limits;

/// The picture that a question names.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SheetImage {
    /// The file.
    pub path: PathBuf,
    /// What a screen reader says for it; may be empty.
    pub alt: String,
}

/// The checked contents of a [`SheetImage`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ImageFile {
    /// Such as `image/png`, from the contents and not the name.
    pub media_type: &'static str,
    /// The file as it is.
    pub bytes: Vec<u8>,
}

impl SheetImage {
    pub(super) fn new(file: &str, alt: &str) -> Result<Self, String> {
        if file.is_empty()
            || file.contains("://")
            || file.starts_with("data:")
            || file.starts_with(['/', '\\']) && file[1..].starts_with(['/', '\\'])
        {
            let file = quoted(file);
            return Err(format!(
                "the image {file} is not a file; save it beside the questions, and give its name"
            ));
        }
        Ok(Self { path: file.replace('\\', "/").into(), alt: alt.trim().to_owned() })
    }

    /// Reads the file, and refuses one that is too large, of another type, or an SVG that is more than a drawing.
    pub fn load(&self) -> Result<ImageFile> {
        let refuse = |message: String| Error::file(&self.path, message);
        let metadata = fs::metadata(&self.path).map_err(|cause| Error::io(&self.path, cause))?;
        if !metadata.is_file() {
            return Err(refuse("this is not a file".into()));
        }
        if metadata.len() > limits::IMAGE_BYTES as u64 {
            return Err(refuse(limits::passed(limits::IMAGE_BYTES, "bytes") + "; save it smaller"));
        }
        let bytes = read_file(&self.path)?;
        Ok(ImageFile { media_type: media_type(&bytes).map_err(refuse)?, bytes })
    }
}

fn media_type(bytes: &[u8]) -> Result<&'static str, String> {
    let media_type = match imagesize::image_type(bytes) {
        Ok(ImageType::Png) => "image/png",
        Ok(ImageType::Jpeg) => "image/jpeg",
        Ok(ImageType::Gif) => "image/gif",
        Ok(ImageType::Webp) => "image/webp",
        _ => return check_svg(bytes).map(|()| "image/svg+xml"),
    };
    match imagesize::blob_size(bytes).map(|size| size.width.saturating_mul(size.height)) {
        Ok(1..=limits::IMAGE_PIXELS) => Ok(media_type),
        Ok(0) | Err(_) => Err("the image is damaged; save it again".into()),
        Ok(_) => Err(limits::passed(limits::IMAGE_PIXELS, "pixels") + "; save it smaller"),
    }
}

fn check_svg(bytes: &[u8]) -> Result<(), String> {
    let unknown = || "this is not a whole PNG, JPEG, GIF, WebP or SVG image; save it as one".to_owned();
    let more_than_a_drawing =
        |what: &str| Err(format!("this SVG has {what}; save it as a plain SVG, or as PNG"));
    let mut reader = quick_xml::Reader::from_str(str::from_utf8(bytes).map_err(|_| unknown())?);
    reader.config_mut().expand_empty_elements = true;
    let (mut depth, mut has_root) = (0_usize, false);
    loop {
        match reader.read_event().map_err(|_| unknown())? {
            Event::Start(element) => {
                let name = element.local_name().as_ref().to_ascii_lowercase();
                let mut has_namespace = false;
                for attribute in element.attributes() {
                    let attribute = attribute.map_err(|_| unknown())?;
                    let (key, value) =
                        (attribute.key.local_name().as_ref().to_ascii_lowercase(), &*attribute.value);
                    has_namespace |= value == "http://www.w3.org/2000/svg";
                    if key.starts_with("on") {
                        return more_than_a_drawing("a script");
                    }
                    let is_inside = value.starts_with('#') || value.starts_with("data:image/");
                    if (key == "href" && !is_inside) || (key == "attributename" && value.ends_with("href")) {
                        return more_than_a_drawing("a link to something outside it");
                    }
                }
                match &*name {
                    // A browser shows nothing for an SVG file that lacks its namespace.
                    "svg" if depth == 0 && !has_namespace => {
                        return more_than_a_drawing("no xmlns attribute");
                    }
                    "svg" => has_root = true,
                    _ if depth == 0 => return Err(unknown()),
                    "script" => return more_than_a_drawing("a script"),
                    "foreignobject" => return more_than_a_drawing("HTML inside it"),
                    _ => {}
                }
                depth += 1;
            }
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::DocType(doctype) if doctype.contains("<!ENTITY") => {
                return more_than_a_drawing("entities");
            }
            Event::Eof => return if has_root && depth == 0 { Ok(()) } else { Err(unknown()) },
            _ => {}
        }
    }
}
