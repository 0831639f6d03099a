//! Downloads a model into the Hugging Face cache, with the layout and the variables of the hub's Python client.
//!
//! The hf-hub crate would do the same with some 200 more crates, among them an asynchronous runtime.

use std::io::{self};
use std::path::{Path, PathBuf};
use std::{env, fs};

use thetabox_files::Progress;
use thetabox_files::disk::write_with;
use ureq::http::{HeaderValue, Method, Request, Response, header};
use ureq::{Agent, Body};

use crate::download;

/// The folder of the revision that a model's name finds in the cache, if there is one.
pub(super) fn cached(model: &str) -> Option<PathBuf> {
    let folder = model_folder(model).ok()?;
    Some(folder.join("snapshots").join(fs::read_to_string(folder.join("refs/main")).ok()?.trim()))
}

/// One revision of a model, so that its files belong together.
pub(super) struct Revision<'a> {
    agent: Agent,
    model: &'a str,
    commit: String,
}

impl<'a> Revision<'a> {
    /// The newest revision of a model that has `file`.
    pub fn newest(model: &'a str, file: &str) -> io::Result<Self> {
        if is_on("HF_HUB_OFFLINE") {
            return Err(io::Error::other("HF_HUB_OFFLINE is set"));
        }
        let main = Self { agent: download::agent(), model, commit: "main".into() };
        let reply = main.request(Method::HEAD, file)?;
        let commit = reply.headers().get("x-repo-commit").and_then(|commit| commit.to_str().ok());
        // The commit becomes a folder's name, so nothing but a hash will do.
        let commit = commit
            .filter(|commit| !commit.is_empty() && commit.bytes().all(|digit| digit.is_ascii_hexdigit()));
        Ok(Self {
            commit: commit.ok_or_else(|| io::Error::other("the hub named no revision"))?.into(),
            ..main
        })
    }

    /// Puts a file in the cache, whole or not at all, unless it is there.
    pub fn fetch(&self, file: &str, progress: Progress<'_>) -> io::Result<PathBuf> {
        let folder = model_folder(self.model)?.join("snapshots").join(&self.commit);
        let path = folder.join(file);
        if path.is_file() {
            return Ok(path);
        }
        let body = self.request(Method::GET, file)?.into_body();
        fs::create_dir_all(folder)?;
        let written =
            write_with(&path, |draft| download::copy(body, draft, &format!("Downloading {file}"), progress));
        written.map(|()| path).map_err(io::Error::other)
    }

    /// Makes this the revision that the model's name finds in the cache.
    pub fn adopt(&self) -> io::Result<()> {
        let folder = model_folder(self.model)?.join("refs");
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("main"), &self.commit)
    }

    fn request(&self, method: Method, file: &str) -> io::Result<Response<Body>> {
        let hub = variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        let address = format!("{}/{}/resolve/{}/{file}", hub.trim_end_matches('/'), self.model, self.commit);
        let mut request = Request::builder().method(method).uri(&address);
        if let Some(token) = token() {
            let unfit = |_| io::Error::other("the Hugging Face token holds characters that no token has");
            let mut value = HeaderValue::try_from(format!("Bearer {token}")).map_err(unfit)?;
            value.set_sensitive(true);
            request = request.header(header::AUTHORIZATION, value);
        }
        let reply = request.body(()).map_err(ureq::Error::from).and_then(|request| self.agent.run(request));
        reply.map_err(|cause| {
            let needs_token = matches!(cause, ureq::Error::StatusCode(401 | 403));
            let advice = if needs_token { "; a private or gated model needs a valid HF_TOKEN" } else { "" };
            io::Error::other(format!("{address}: {cause}{advice}"))
        })
    }
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.trim().is_empty())
}

fn is_on(name: &str) -> bool {
    variable(name).is_some_and(|value| ["1", "on", "true", "yes"].contains(&value.to_lowercase().as_str()))
}

/// The path that a variable holds, where `~` is the home folder.
fn named_path(name: &str) -> Option<PathBuf> {
    let path = PathBuf::from(env::var_os(name).filter(|path| !path.is_empty())?);
    Some(if let Ok(rest) = path.strip_prefix("~") { env::home_dir()?.join(rest) } else { path })
}

fn in_hf_home(name: impl AsRef<Path>) -> Option<PathBuf> {
    let caches = || named_path("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
    Some(named_path("HF_HOME").or_else(|| Some(caches()?.join("huggingface")))?.join(name))
}

fn model_folder(model: &str) -> io::Result<PathBuf> {
    let cache = named_path("HF_HUB_CACHE").or_else(|| in_hf_home("hub"));
    let cache = cache.ok_or_else(|| io::Error::other("there is no home folder; set HF_HOME"))?;
    Ok(cache.join(format!("models--{}", model.replace('/', "--"))))
}

/// The user's token, which a private or gated model needs.
fn token() -> Option<String> {
    let saved = || fs::read_to_string(named_path("HF_TOKEN_PATH").or_else(|| in_hf_home("token"))?).ok();
    let token = variable("HF_TOKEN").or_else(saved)?.trim().to_owned();
    (!token.is_empty() && !is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN")).then_some(token)
}
