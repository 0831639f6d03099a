//! Serves the screens and actions on the loopback address.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, FromRequest, Multipart, Request, State};
use axum::http::header::{ACCEPT_LANGUAGE, COOKIE};
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Router, middleware};
use thetabox_office::{Error, Result};

use crate::class::Class;
use crate::complaint::Complaint;
use crate::fault::Fault;
use crate::guard::{self, Guard};
use crate::office::Office;
use crate::reply::{Done, Reply};
use crate::screens::{ACTIONS, Handler, OF_A_CLASS, Routes, SCREENS};
use crate::visit::{Upload, Visit};
use crate::words::Words;
use crate::work::locked;

const LARGEST_UPLOAD: usize = 512 << 20;
/// The page chooses a number for each request, by which it can ask how the work is going.
const WORK_HEADER: &str = "x-work";

/// An office that is ready to open.
///
/// ```
/// let folder = tempfile::tempdir()?;
/// let server = thetabox_app::Server::bind(folder.path(), 0)?;
/// assert!(server.address().starts_with("http://127.0.0.1:"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Server {
    listener: TcpListener,
    guard: Arc<Guard>,
    office: Arc<Office>,
    routes: [Routes; 2],
}

impl Server {
    /// Makes `folder` if need be, and listens on `port`. With 0 it takes any that is free.
    pub fn bind(folder: &Path, port: u16) -> Result<Self> {
        let folder = std::fs::create_dir_all(folder)
            .and_then(|()| std::path::absolute(folder))
            .map_err(|cause| Error::io(folder, cause))?;
        let listen = || {
            TcpListener::bind((Ipv4Addr::LOCALHOST, port)).and_then(|it| Ok((it.local_addr()?.port(), it)))
        };
        let (port, listener) = listen().map_err(|cause| Error::io(format!("port {port}").as_ref(), cause))?;
        let token = data_encoding::HEXLOWER.encode(&thetabox_office::seal::random::<16>()?);
        let (guard, office) = (Arc::new(Guard { token, port }), Arc::new(Office::new(&folder)));
        Ok(Self { listener, guard, office, routes: [SCREENS, ACTIONS] })
    }

    /// Makes it the teacher's screen of this class and no more. It then stops when the class is closed.
    pub fn for_class(self, class: Class) -> Self {
        locked(&self.office.classes).insert(String::new(), class.into());
        Self { routes: OF_A_CLASS, ..self }
    }

    /// The whole address, with the token that lets a browser in.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.guard.port, self.guard.token)
    }

    /// Serves until the office is closed from its page.
    pub fn run(self) -> io::Result<()> {
        let Self { listener, guard, office, routes: [screens, actions] } = self;
        let home = format!("/{}/", guard.token);
        let mut router = Router::new().route("/{token}", get(async move || Redirect::to(&home)));
        for &(name, handler) in screens {
            router = router.route(
                &format!("/{{token}}/{name}"),
                get(move |office, request| answer(office, request, handler)),
            );
        }
        for &(name, handler) in actions {
            router = router.route(
                &format!("/{{token}}/{name}"),
                post(move |office, request| answer(office, request, handler)),
            );
        }
        let router = router
            .layer(DefaultBodyLimit::max(LARGEST_UPLOAD))
            .layer(middleware::from_fn_with_state(guard, guard::check));
        listener.set_nonblocking(true)?;
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let serving =
                axum::serve(tokio::net::TcpListener::from_std(listener)?, router.with_state(office.clone()));
            serving.with_graceful_shutdown(async move { office.closing.notified().await }).await
        })
    }
}

async fn answer(State(office): State<Arc<Office>>, request: Request, handler: Handler) -> Response {
    let [cookies, accepted, work] = [COOKIE.as_str(), ACCEPT_LANGUAGE.as_str(), WORK_HEADER].map(|name| {
        request.headers().get(name).and_then(|it| it.to_str().ok()).unwrap_or_default().to_owned()
    });
    let chosen = cookies.split(';').filter_map(|cookie| cookie.trim().strip_prefix("thetabox-language="));
    let words = Words::among(chosen.chain(accepted.split(',')));
    let fields =
        form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes()).into_owned().collect();
    let mut visit =
        Visit { office: office.clone(), words, fields, uploads: Vec::new(), work: Arc::default() };
    let is_action = request.method() == Method::POST;
    if is_action && read_form(request, &mut visit).await.is_none() {
        return refusal(&visit, &Fault::about("fault.tooLarge", LARGEST_UPLOAD >> 20), true);
    }
    locked(&office.works).insert(work.clone(), visit.work.clone());
    let handle =
        move || handler(&visit).map_or_else(|fault| refusal(&visit, &fault, is_action), Reply::into_response);
    let response = tokio::task::spawn_blocking(handle).await;
    locked(&office.works).remove(&work);
    response.unwrap_or_else(|panic| (StatusCode::INTERNAL_SERVER_ERROR, panic.to_string()).into_response())
}

async fn read_form(request: Request, visit: &mut Visit) -> Option<()> {
    let mut form = Multipart::from_request(request, &()).await.ok()?;
    while let Some(part) = form.next_field().await.ok()? {
        let field = part.name().unwrap_or_default().to_owned();
        match part.file_name().map(String::from) {
            // A chooser with no file chosen.
            Some(name) if name.is_empty() => {}
            Some(name) => visit.uploads.push(Upload { field, name, bytes: part.bytes().await.ok()? }),
            None => visit.fields.push((field, part.text().await.ok()?.replace("\r\n", "\n"))),
        }
    }
    Some(())
}

fn refusal(visit: &Visit, fault: &Fault, is_action: bool) -> Response {
    let complaint = Complaint::of(fault, visit);
    let reply = match is_action {
        true => Ok(Done { refused: Some(complaint), ..Done::default() }.into()),
        false => crate::screens::stopped(visit, &complaint),
    };
    (StatusCode::UNPROCESSABLE_ENTITY, reply.map_err(|fault| Complaint::of(&fault, visit).text))
        .into_response()
}
