//! Writes an exam for tablets: one HTML file, or a web app that installs for offline use.
//!
//! The page only draws and stores. Its logic is [`thetabox_core::Kiosk`], compiled to WebAssembly from
//! `host/kiosk` and embedded here.

mod web_app;

use data_encoding::{BASE64, HEXLOWER};
use minijinja::value::{Serde, Value};
use minijinja::{Environment, context};
use serde_json::json;
use sha2::{Digest, Sha256};
use thetabox_core::{Bank, Key};
use thetabox_kiosk::link::PublicKey;
use thetabox_kiosk::page::{MODULE, STYLE, TEMPLATE, maths_font, script};

use crate::Result;
use crate::capacity::HostKiosk;
use crate::languages::Translations;
use crate::results::MemoryStore;
pub use crate::roster::{Person, Roster};

/// The bank is in pieces, so that a browser never holds a second copy of all of it. A multiple of 3 needs no padding.
const PIECE_BYTES: usize = 3 << 18;

/// An exam as a page.
#[derive(Debug, Clone)]
pub struct Page<'a> {
    bytes: &'a [u8],
    bank: Bank<'a>,
    sealed_roster: Option<Vec<u8>>,
    show_score: bool,
    translations: Translations,
}

impl<'a> Page<'a> {
    /// Checks that the bank in `bytes` can be sat. A sealed bank stays sealed, so this needs no passphrase.
    pub fn new(bytes: &'a [u8]) -> Result<Self> {
        let bank = Bank::open(bytes)?;
        HostKiosk::<MemoryStore>::check(&bank, bank.workspace_len())?;
        Ok(Self {
            bytes,
            bank,
            sealed_roster: None,
            show_score: false,
            translations: Translations::shipped(),
        })
    }

    /// The page's bank.
    pub fn bank(&self) -> &Bank<'a> {
        &self.bank
    }

    pub(crate) fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// Adds a roster, which is sealed under the bank's `key`.
    pub fn set_roster(&mut self, roster: &Roster, key: &Key) {
        let mut data = json!(roster.people()).to_string().into_bytes();
        let tag = key.seal_attachment(&mut data);
        self.sealed_roster = Some([&tag[..], &data].concat());
    }

    /// Whether examinees see their score and grade at the end. By default they do not.
    pub fn set_show_score(&mut self, show_score: bool) {
        self.show_score = show_score;
    }

    /// The languages that the page offers. By default they are the shipped ones.
    pub fn set_translations(&mut self, translations: Translations) {
        self.translations = translations;
    }

    /// One file that runs from `file://` and makes no request.
    pub fn to_html(&self) -> Result<String> {
        self.render(None, None)
    }

    /// The page that the hub with this key serves, and its edition, which changes whenever the page does.
    pub fn for_hub(&self, key: PublicKey) -> Result<(String, String)> {
        let render = |edition: &str| self.render(None, Some(json!({ "key": key, "edition": edition })));
        let edition = HEXLOWER.encode(&Sha256::digest(render("")?)[..8]);
        Ok((render(&edition)?, edition))
    }

    fn title(&self) -> &str {
        if self.bank.title().is_empty() { "thetabox" } else { self.bank.title() }
    }

    /// A web app has an `edition`.
    fn render(&self, edition: Option<&str>, hub: Option<serde_json::Value>) -> Result<String> {
        let (script, style) = (
            script(),
            [STYLE.into(), self.bank.has_formulas().then(maths_font).unwrap_or_default()].concat(),
        );
        // Base 64 and JSON's punctuation alone, so nothing in it can end its script element.
        let contents = json!({
            "roster": self.sealed_roster.as_ref().map(|roster| BASE64.encode(roster)),
            "showScore": self.show_score,
            "hub": hub,
        });
        let language = self.bank.language();
        let first = self.translations.for_exam(language);
        let all: Vec<_> = self.translations.each_for_exam(language).collect();
        let words = json!({
            "exam": { "lang": language, "dir": first.exam_direction() },
            "first": first.language(),
            "translations": Vec::from_iter(all.iter().map(|words| words.for_page())),
        });
        // A browser that cannot run the page cannot change its language, so English is there too.
        let no_script =
            [&first].into_iter().chain(all.first().filter(|it| it.language() != first.language()));
        let no_script = no_script.map(|words| (words.language(), words.html("page.noScript", &[])));
        let context = context! {
            title => self.title(),
            language,
            direction => Value::from(Serde(first.exam_direction())),
            no_script => no_script.collect::<Vec<_>>(),
            // With no `<`, nothing that a translator wrote can end its script element.
            words => words.to_string().replace('<', r"\u003c"),
            version => env!("CARGO_PKG_VERSION"),
            policy => policy(&script, &style, edition.is_some(), hub.is_some()),
            style,
            bank => self.bytes.chunks(PIECE_BYTES).map(|piece| BASE64.encode(piece)).collect::<Vec<_>>(),
            module => BASE64.encode(MODULE),
            contents => contents.to_string(),
            script,
            edition,
        };
        // The name's ending turns escaping on.
        Environment::new()
            .render_named_str("page.html", TEMPLATE, context)
            .map_err(|cause| thetabox_files::Error::Template(cause).into())
    }
}

/// The Content Security Policy: the page's own script and style, and no request beyond a web app's own files or
/// those to a hub, whose address can change.
fn policy(script: &str, style: &str, web_app: bool, has_hub: bool) -> String {
    // Browsers hash the text as parsed, which has no carriage returns whatever the checkout had.
    let hash = |text: &str| BASE64.encode(&Sha256::digest(text.replace('\r', "")));
    let own_files = if web_app { " 'self'; manifest-src 'self'; worker-src 'self'" } else { "" };
    let hub = if has_hub { "; connect-src http:" } else { "" };
    format!(
        "default-src 'none'; base-uri 'none'; form-action 'none'; script-src 'sha256-{}' 'wasm-unsafe-eval'; \
         style-src 'sha256-{}'; font-src data:; media-src blob:; img-src blob: data:{own_files}{hub}",
        hash(script),
        hash(style)
    )
}
