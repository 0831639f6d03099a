//! The page as an installable web app, for tablets that will not run a local file.

use std::fs;
use std::path::Path;
use thetabox_kiosk::page::{ICON, WORKER};

use data_encoding::HEXLOWER;
use serde_json::json;
use sha2::{Digest, Sha256};
use thetabox_files::disk::write_file;

use super::Page;
use crate::{Error, Result};

const WORKER_START: &str = "self.release = ";

impl Page<'_> {
    /// Writes a folder to serve over HTTPS. It must be new, empty or an earlier web app's.
    pub fn write_web_app(&self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder).map_err(|cause| Error::io(folder, cause))?;
        let is_empty = fs::read_dir(folder).map_err(|cause| Error::io(folder, cause))?.next().is_none();
        let earlier = fs::read(folder.join("worker.js")).unwrap_or_default();
        if !is_empty && !earlier.starts_with(WORKER_START.as_bytes()) {
            return Err(Error::file(
                folder,
                "this folder holds other files; give the web app one of its own",
            ));
        }

        let edition = HEXLOWER.encode(&Sha256::digest(self.to_html()?)[..8]);
        let html = self.render(Some(&edition), None)?;
        let manifest = json!({
            "name": self.title(),
            "lang": self.bank.language(),
            "dir": self.translations.for_exam(self.bank.language()).exam_direction(),
            "start_url": "./",
            "display": "standalone",
            "background_color": "#eef2f7",
            "theme_color": "#12305a",
            "icons": [{ "src": "icon.png", "sizes": "512x512", "type": "image/png" }],
        });
        // A browser fetches the other files again only when the worker changes.
        let release = json!({
            "bank": format!("{:016x}", self.bank.fingerprint()),
            "edition": edition,
            "title": self.title(),
        });
        write_file(&folder.join("worker.js"), format!("{WORKER_START}{release};\n{WORKER}").as_bytes())?;
        write_file(&folder.join("icon.png"), ICON)?;
        write_file(&folder.join("manifest.json"), manifest.to_string().as_bytes())?;
        Ok(write_file(&folder.join("index.html"), html.as_bytes())?)
    }
}
