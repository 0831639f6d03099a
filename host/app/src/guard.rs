//! Keeps out all but the person who has the office's address.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{CACHE_CONTROL, HOST, ORIGIN, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;

const REFUSAL: &str = "This is not the office's address, which changes each time that it starts. Start thetabox again.\n\
    アドレスは起動のたびに変わります。thetabox をもう一度起動してください。\n";

pub struct Guard {
    pub token: String,
    pub port: u16,
}

impl Guard {
    /// Another site can make its own name lead here, and can send a form here, so both headers must name this server.
    fn admits(&self, request: &Request) -> bool {
        let names = ["127.0.0.1", "localhost"].map(|name| format!("{name}:{}", self.port));
        let Some(host) = names.iter().find(|&name| request.headers().get_all(HOST).iter().eq([name])) else {
            return false;
        };
        let token = request.uri().path().split('/').nth(1).unwrap_or_default();
        request.headers().get_all(ORIGIN).iter().all(|origin| *origin == format!("http://{host}"))
            && token.as_bytes().ct_eq(self.token.as_bytes()).into()
    }
}

pub async fn check(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.admits(&request) {
        true => next.run(request).await,
        false => (StatusCode::FORBIDDEN, REFUSAL).into_response(),
    };
    // The browser's cache would keep questions outside the folder, and a referrer would give away the token.
    let headers =
        [(CACHE_CONTROL, "no-store"), (REFERRER_POLICY, "same-origin"), (X_CONTENT_TYPE_OPTIONS, "nosniff")];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
