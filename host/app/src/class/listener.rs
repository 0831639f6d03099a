//! The hub on the local network. It has the tablets' page and their link, and nothing of the teacher's.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes, to_bytes};
use axum::http::{Method, Request, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use thetabox_kiosk::link::LONGEST_REQUEST;
use thetabox_office::hub::Hub;
use tokio::net::TcpListener;
use tokio::time::{sleep, timeout};

use super::limits::{Connection, Limits};

/// How long a request's head, and then its body, may take to come.
const PATIENCE: Duration = Duration::from_secs(15);
const LONGEST_HEAD: usize = 16 << 10;
/// The page counts as this many requests.
const COST_OF_THE_PAGE: f64 = 10.0;

pub async fn listen(listener: TcpListener, hub: Arc<Hub>) {
    let (limits, page) = (Arc::new(Limits::default()), Bytes::from(hub.page.clone()));
    loop {
        let Ok((stream, source)) = listener.accept().await else {
            // The process may have run out of files for now.
            sleep(Duration::from_millis(50)).await;
            continue;
        };
        let Some(connection) = limits.connect(source.ip()).map(Arc::new) else { continue };
        stream.set_nodelay(true).ok();
        let (hub, page) = (hub.clone(), page.clone());
        let service = service_fn(move |request| {
            let answering = answer(request, hub.clone(), page.clone(), connection.clone());
            async { Ok::<_, Infallible>(answering.await) }
        });
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(PATIENCE).max_buf_size(LONGEST_HEAD);
        tokio::spawn(http.serve_connection(TokioIo::new(stream), service));
    }
}

async fn answer(
    request: Request<Incoming>,
    hub: Arc<Hub>,
    page: Bytes,
    connection: Arc<Connection>,
) -> Response {
    match (request.method(), request.uri().path()) {
        (_, path) if !connection.may_ask(if path == "/" { COST_OF_THE_PAGE } else { 1.0 }) => {
            StatusCode::TOO_MANY_REQUESTS.into_response()
        }
        // A local address can have no service worker, so the browser's cache is what opens the page with the hub away.
        (&Method::GET, "/") => {
            let headers = [
                ("content-type", "text/html; charset=utf-8"),
                ("cache-control", "max-age=604800, immutable"),
                ("content-security-policy", "frame-ancestors 'none'"),
            ];
            (headers, page).into_response()
        }
        (&Method::GET, "/exam") => Redirect::temporary("/").into_response(),
        // Any page may ask, since one from an earlier address of the hub must. The key exchange tells who it is.
        (&Method::POST, "/link") => {
            let headers = [
                ("access-control-allow-origin", "*".into()),
                ("access-control-expose-headers", "thetabox-edition".into()),
                ("thetabox-edition", hub.edition.clone()),
            ];
            (headers, link(Body::new(request.into_body()), hub, &connection).await).into_response()
        }
        _ => StatusCode::NOT_FOUND.into_response(),
    }
}

async fn link(body: Body, hub: Arc<Hub>, connection: &Connection) -> Result<String, StatusCode> {
    let body =
        timeout(PATIENCE, to_bytes(body, LONGEST_REQUEST)).await.or(Err(StatusCode::REQUEST_TIMEOUT))?;
    let (body, source) = (body.or(Err(StatusCode::PAYLOAD_TOO_LARGE))?, connection.source);
    let answer = tokio::task::spawn_blocking(move || hub.answer(&body, source)).await;
    answer.or(Err(StatusCode::INTERNAL_SERVER_ERROR))?.ok_or(StatusCode::BAD_REQUEST)
}
