//! Finds an encoder's files: in a folder, in the Hugging Face cache, or on the hub.

use std::env;
use std::path::{self, Path, PathBuf};

use hf_hub::Cache;
use hf_hub::api::sync::ApiBuilder;
use thetabox::{Error, Result, read_file};

use super::weights::Config;

pub(super) const CONFIG: &str = "config.json";
pub(super) const TOKENIZER: &str = "tokenizer.json";
pub(super) const WEIGHTS: &str = "model.safetensors";
const FILES: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];

/// The name that finds the encoder from any working folder, and the folder that holds its files.
pub(super) fn find(name: &str) -> Result<(String, PathBuf)> {
    let folder = Path::new(name);
    if folder.is_dir() {
        if let Some(missing) = FILES.iter().find(|file| !folder.join(file).is_file()) {
            let needs = format!("an encoder's folder holds {CONFIG}, {TOKENIZER} and {WEIGHTS}");
            return Err(Error::file(folder, format!("there is no {missing}; {needs}")));
        }
        let whole = path::absolute(folder).map_err(|cause| Error::io(folder, cause))?;
        return Ok((whole.to_string_lossy().into(), folder.to_owned()));
    }
    let folder = match cached(name) {
        Some(folder) => folder,
        None if could_be_on_hub(name) => download(name)?,
        None => {
            return Err(Error::Refused(format!(
                "there is no encoder folder {name:?}; give a folder, or a hub name such as {}, which \
                 `thetabox-writing setup --encoder NAME` downloads",
                super::Encoder::ENGLISH
            )));
        }
    };
    Ok((name.to_owned(), folder))
}

/// Whether this is `OWNER/MODEL`, and not more likely a mistyped path, which is none of the hub's business.
fn could_be_on_hub(name: &str) -> bool {
    let well_formed = |part: &str| {
        part.starts_with(|first: char| first.is_ascii_alphanumeric())
            && part.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
    };
    name.split_once('/')
        .is_some_and(|(owner, model)| well_formed(owner) && well_formed(model) && !Path::new(owner).is_dir())
}

fn hub_cache() -> Cache {
    env::var_os("HF_HUB_CACHE").map_or_else(Cache::from_env, |folder| Cache::new(folder.into()))
}

fn cached(name: &str) -> Option<PathBuf> {
    let folder = hub_cache().model(name.to_owned()).get(CONFIG)?.parent()?.to_owned();
    FILES.iter().all(|file| folder.join(file).is_file()).then_some(folder)
}

fn download(name: &str) -> Result<PathBuf> {
    let failed = |cause: &dyn std::fmt::Display| {
        Error::Refused(format!(
            "the encoder {name} is not on this computer, and could not be downloaded ({cause}); check the name \
             and run `thetabox-writing setup --encoder {name}` with a network, or give a folder that holds its \
             {CONFIG}, {TOKENIZER} and {WEIGHTS}"
        ))
    };
    let is_on = |value: String| ["1", "on", "true", "yes"].contains(&value.to_lowercase().as_str());
    if env::var("HF_HUB_OFFLINE").is_ok_and(is_on) {
        return Err(failed(&"HF_HUB_OFFLINE is set"));
    }
    let hub = ApiBuilder::from_env().with_cache_dir(hub_cache().path().clone()).build();
    let model = hub.map_err(|cause| failed(&cause))?.model(name.to_owned());
    // Always the newest configuration, so that the other files come from the same revision.
    let config = model.download(CONFIG).map_err(|cause| failed(&cause))?;
    // Refuses another architecture before fetching its weights.
    Config::parse(Path::new(name), &read_file(&config)?)?;
    for file in [TOKENIZER, WEIGHTS] {
        model.get(file).map_err(|cause| failed(&cause))?;
    }
    cached(name).ok_or_else(|| failed(&"it changed during the download"))
}
