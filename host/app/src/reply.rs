//! What a screen or an action answers with.

use std::collections::BTreeMap;

use axum::http::header::{CONTENT_DISPOSITION, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use crate::complaint::Complaint;
use crate::visit::in_address;

const HTML: &str = "text/html; charset=utf-8";
const OF_A_SCREEN: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; \
    media-src data:; font-src data:; connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; \
    frame-ancestors 'none'";
/// Anyone who can write to the folder can put a page there, so none may run a script or make a request.
const OF_A_REPORT: &str = "sandbox allow-same-origin allow-modals; default-src 'none'; style-src 'unsafe-inline'; \
    img-src data:; media-src data:; font-src data:; frame-ancestors 'self'";

pub enum Reply {
    Screen(String),
    /// A page from the folder.
    Report(Vec<u8>),
    /// A tablet's page that was just made, which has a policy of its own.
    Trial(Vec<u8>),
    Download {
        name: String,
        bytes: Vec<u8>,
    },
    /// A media type and its text.
    Asset(&'static str, String),
    Done(Box<Done>),
}

/// What the page's script is to do once an action is over.
#[derive(Default, Serialize)]
pub struct Done {
    /// The screen to show. An empty address is the present one, afresh.
    pub go: Option<String>,
    pub download: Option<String>,
    pub said: Vec<String>,
    /// The entry in the trash that takes the action back.
    pub undo: Option<String>,
    /// New values for the form's fields.
    pub set: BTreeMap<&'static str, String>,
    /// New HTML for the elements with these ids.
    pub parts: BTreeMap<&'static str, String>,
    /// What is wrong with what was saved.
    pub problem: Option<Complaint>,
    /// Why nothing was done.
    pub refused: Option<Complaint>,
}

impl Done {
    pub fn going(to: impl Into<String>) -> Self {
        Self { go: Some(to.into()), ..Self::default() }
    }

    pub fn refreshing(said: impl IntoIterator<Item = String>) -> Self {
        Self { said: said.into_iter().collect(), ..Self::going("") }
    }
}

impl From<Done> for Reply {
    fn from(done: Done) -> Self {
        Self::Done(done.into())
    }
}

impl IntoResponse for Reply {
    fn into_response(self) -> Response {
        let page = |policy, body: Vec<u8>| {
            ([(CONTENT_TYPE, HTML), (CONTENT_SECURITY_POLICY, policy)], body).into_response()
        };
        match self {
            Self::Screen(html) => page(OF_A_SCREEN, html.into()),
            Self::Report(html) => page(OF_A_REPORT, html),
            Self::Trial(html) => page("frame-ancestors 'self'", html),
            Self::Download { name, bytes } => {
                let disposition =
                    format!("attachment; filename*=UTF-8''{}", in_address(&name).replace('+', "%20"));
                ([(CONTENT_TYPE, "application/octet-stream"), (CONTENT_DISPOSITION, &disposition)], bytes)
                    .into_response()
            }
            Self::Asset(kind, text) => ([(CONTENT_TYPE, kind)], text).into_response(),
            Self::Done(done) => {
                ([(CONTENT_TYPE, "application/json")], serde_json::json!(done).to_string()).into_response()
            }
        }
    }
}
