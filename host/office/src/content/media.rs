//! Pictures and recordings, checked by their contents and not their names.

use std::fmt;
use std::sync::Arc;

use data_encoding::HEXLOWER;
use imagesize::ImageType;
use quick_xml::events::Event;
use sha2::{Digest, Sha256};

use crate::limits;

/// Each type that a tablet can show or play, with the usual ending of its files.
const ENDINGS: [(&str, &str); 10] = [
    ("image/png", "png"),
    ("image/jpeg", "jpg"),
    ("image/gif", "gif"),
    ("image/webp", "webp"),
    ("image/svg+xml", "svg"),
    ("audio/mpeg", "mp3"),
    ("audio/mp4", "m4a"),
    ("audio/ogg", "ogg"),
    ("audio/wav", "wav"),
    ("audio/flac", "flac"),
];

/// A file that a tablet can safely show or play. Two are equal if their contents are.
#[derive(Clone)]
pub struct Media {
    /// What the author called it.
    pub address: String,
    /// Such as `image/png`.
    pub media_type: &'static str,
    /// The file as it is.
    pub bytes: Arc<[u8]>,
    digest: [u8; 16],
}

impl Media {
    /// Refuses a file that is too large, of another type, or an SVG that is more than a drawing.
    pub fn image(address: &str, bytes: Arc<[u8]>) -> Result<Self, String> {
        Ok(Self::new(address, image_type(&bytes)?, bytes))
    }

    /// Refuses a file that is too large, or of a type that some browsers cannot play.
    pub fn sound(address: &str, bytes: Arc<[u8]>) -> Result<Self, String> {
        use infer::audio::{is_flac, is_m4a, is_ogg, is_wav};
        let media_type = match &*bytes {
            sound if sound.len() > limits::SOUND_BYTES => {
                return Err(limits::passed(limits::SOUND_BYTES, "bytes") + "; save it as a smaller MP3");
            }
            // An MP3 starts with its tags or with a frame, whose first eleven bits are set.
            [b'I', b'D', b'3', ..] | [0xff, 0xe0..=0xff, _, _, ..] => "audio/mpeg",
            sound if is_m4a(sound) || infer::video::is_mp4(sound) => "audio/mp4",
            sound if is_ogg(sound) => "audio/ogg",
            sound if is_wav(sound) => "audio/wav",
            sound if is_flac(sound) => "audio/flac",
            _ => return Err("this is not an MP3, M4A, Ogg, WAV or FLAC recording; save it as MP3".into()),
        };
        Ok(Self::new(address, media_type, bytes))
    }

    fn new(address: &str, media_type: &'static str, bytes: Arc<[u8]>) -> Self {
        let digest = *Sha256::digest(&bytes).first_chunk().expect("SHA-256 has 32 bytes");
        Self { address: address.into(), media_type, bytes, digest }
    }

    /// Whether it is a recording.
    pub fn is_sound(&self) -> bool {
        self.media_type.starts_with("audio/")
    }

    /// A name that only files with these contents have.
    pub fn file_name(&self) -> String {
        let ending = ENDINGS.iter().find(|(known, _)| *known == self.media_type).map_or("", |it| it.1);
        format!("{}.{ending}", HEXLOWER.encode(&self.digest[..10]))
    }

    /// Whether an address looks like a recording's.
    pub(crate) fn names_sound(address: &str) -> bool {
        let ending = address.split(['?', '#']).next().and_then(|path| path.rsplit_once('.')).map(|it| it.1);
        let is_ending = |known: &str| ending.is_some_and(|ending| ending.eq_ignore_ascii_case(known));
        is_ending("oga") || ENDINGS.iter().any(|(kind, known)| kind.starts_with("audio/") && is_ending(known))
    }
}

impl PartialEq for Media {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl Eq for Media {}

impl std::hash::Hash for Media {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.digest.hash(state);
    }
}

impl fmt::Debug for Media {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.file_name())
    }
}

fn image_type(bytes: &[u8]) -> Result<&'static str, String> {
    if bytes.len() > limits::IMAGE_BYTES {
        return Err(limits::passed(limits::IMAGE_BYTES, "bytes") + "; save it smaller");
    }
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
