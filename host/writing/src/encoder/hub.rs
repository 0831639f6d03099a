//! Downloads a model into the Hugging Face cache.
//!
//! This asks for the revision with HEAD, as Hugging Face's Python client does. hf-hub's own download asks with a
//! ranged GET, which some mirrors answer without the headers that it needs.

use std::io::{self, Read};
use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs};

use hf_hub::{Cache, Repo};
use thetabox::Progress;
use thetabox::shared::write_with;
use ureq::{Agent, RedirectAuthHeaders, Response};

/// A mirror may fetch a whole file itself before it sends any.
const LONGEST_SILENCE: Duration = Duration::from_secs(300);
const BYTES_PER_UPDATE: u64 = 1 << 20;

pub(super) fn cache() -> Cache {
    env::var_os("HF_HUB_CACHE").map_or_else(Cache::from_env, |folder| Cache::new(folder.into()))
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
        let is_on = |value: String| ["1", "on", "true", "yes"].contains(&value.to_lowercase().as_str());
        if env::var("HF_HUB_OFFLINE").is_ok_and(is_on) {
            return Err(io::Error::other("HF_HUB_OFFLINE is set"));
        }
        let agent = ureq::builder()
            .timeout_read(LONGEST_SILENCE)
            .redirect_auth_headers(RedirectAuthHeaders::SameHost);
        let main = Self { agent: agent.build(), model, commit: "main".into() };
        let reply = main.request("HEAD", file)?;
        // It becomes a folder's name.
        let is_hash =
            |commit: &&str| !commit.is_empty() && commit.bytes().all(|digit| digit.is_ascii_hexdigit());
        let commit = reply.header("x-repo-commit").filter(is_hash);
        Ok(Self {
            commit: commit.ok_or_else(|| io::Error::other("the hub named no revision"))?.into(),
            ..main
        })
    }

    /// Puts a file in the cache, whole or not at all, unless it is there.
    pub fn fetch(&self, file: &str) -> io::Result<PathBuf> {
        let model = cache().path().join(Repo::model(self.model.into()).folder_name());
        let folder = model.join("snapshots").join(&self.commit);
        let path = folder.join(file);
        if path.is_file() {
            return Ok(path);
        }
        let reply = self.request("GET", file)?;
        let size = reply.header("content-length").and_then(|size| size.parse().ok());
        let (task, mut body) =
            (Progress::Shown.task(&format!("Downloading {file}"), size), reply.into_reader());
        fs::create_dir_all(folder)?;
        let written = write_with(&path, |draft| {
            while let bytes @ 1.. = io::copy(&mut body.by_ref().take(BYTES_PER_UPDATE), draft)? {
                task.advance(bytes);
            }
            Ok(())
        });
        written.map(|()| path).map_err(io::Error::other)
    }

    /// Makes this the revision that the model's name finds in the cache.
    pub fn adopt(&self) -> io::Result<()> {
        cache().model(self.model.into()).create_ref(&self.commit)
    }

    fn request(&self, method: &str, file: &str) -> io::Result<Response> {
        let hub = env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".into());
        let address = format!("{}/{}/resolve/{}/{file}", hub.trim_end_matches('/'), self.model, self.commit);
        let mut request = self.agent.request(method, &address);
        // A school's own model may be private.
        if let Some(token) = Cache::from_env().token() {
            request = request.set("authorization", &format!("Bearer {token}"));
        }
        request.call().map_err(io::Error::other)
    }
}
