//! The folder or zip file that questions come in. Nothing outside it is read.

use std::cell::{Cell, RefCell};
use std::fs::{self, File};
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use percent_encoding::percent_decode_str;
use zip::ZipArchive;

use crate::limits;

/// What Moodle and Canvas put before the address of a file of their own.
const OWN_FILES: [&str; 3] = ["@@PLUGINFILE@@/", "$IMS-CC-FILEBASE$/", "$IMS_CC_FILEBASE$/"];

pub(crate) struct Package {
    files: Files,
    /// A file that many questions show is read once.
    read: RefCell<HashMap<String, Arc<[u8]>>>,
    allowance: Cell<usize>,
}

enum Files {
    Folder(PathBuf),
    Zip(RefCell<ZipArchive<Cursor<Vec<u8>>>>),
}

impl Package {
    pub fn folder(path: &Path) -> Self {
        Self::of(Files::Folder(path.into()))
    }

    /// None unless `bytes` are a zip file, and no workbook.
    pub fn zip(bytes: &[u8]) -> Option<Self> {
        let archive =
            bytes.starts_with(b"PK").then(|| ZipArchive::new(Cursor::new(bytes.to_vec())).ok())??;
        let has = |name| archive.index_for_name(name).is_some();
        (!has("[Content_Types].xml") && !has("content.xml")).then(|| Self::of(Files::Zip(archive.into())))
    }

    fn of(files: Files) -> Self {
        Self { files, read: RefCell::default(), allowance: limits::UNPACKED_BYTES.into() }
    }

    /// The path of each file, in order.
    pub fn paths(&self) -> Result<Vec<String>, String> {
        let mut paths = Vec::new();
        match &self.files {
            Files::Zip(archive) => paths.extend(archive.borrow().file_names().flatten().map(String::from)),
            Files::Folder(root) => list(root, "", &mut paths).map_err(|cause| cause.to_string())?,
        }
        if paths.len() > limits::PACKAGE_FILES {
            return Err(limits::passed(limits::PACKAGE_FILES, "files"));
        }
        // macOS adds files of its own to a zip.
        paths.retain(|path| !path.split(['/', '\\']).any(|part| part.starts_with('.') || part == "__MACOSX"));
        paths.sort();
        Ok(paths)
    }

    /// An address as the name of a file, without what only a server would need.
    pub fn file_in(address: &str) -> String {
        let path = percent_decode_str(address.trim().split(['?', '#']).next().unwrap_or_default())
            .decode_utf8_lossy();
        OWN_FILES.iter().find_map(|own| path.strip_prefix(own)).unwrap_or(&path).replace('\\', "/")
    }

    /// The path within the package of a file that the file at `from` names.
    pub fn resolve(from: &str, file: &str) -> Result<String, String> {
        let outside = || {
            "it is outside the folder or package of the questions; save it there, and give its name".into()
        };
        if file.is_empty() || file.starts_with('/') || file.contains(':') {
            return Err(outside());
        }
        let mut parts: Vec<&str> = from.split(['/', '\\']).collect();
        parts.pop();
        for part in file.split('/') {
            match part {
                "" | "." => {}
                ".." => _ = parts.pop().ok_or_else(outside)?,
                part => parts.push(part),
            }
        }
        Ok(parts.join("/"))
    }

    /// The contents of the file at a path that [`resolve`](Self::resolve) or [`paths`](Self::paths) gave.
    pub fn read(&self, path: &str) -> Result<Arc<[u8]>, String> {
        if let Some(bytes) = self.read.borrow().get(path) {
            return Ok(bytes.clone());
        }
        let (mut bytes, most) = (Vec::new(), self.allowance.get().min(limits::XML_BYTES));
        let mut read = |file: &mut dyn Read, stated: u64| match stated > most as u64 {
            true => Ok(usize::MAX),
            false => file.take(most as u64 + 1).read_to_end(&mut bytes).map_err(|cause| cause.to_string()),
        };
        let missing = || "there is no such file beside the questions".to_owned();
        let length = match &self.files {
            Files::Zip(archive) => {
                let mut archive = archive.borrow_mut();
                let index =
                    archive.index_for_name(path).or_else(|| archive.index_for_name(&path.replace('/', "\\")));
                let mut file =
                    archive.by_index(index.ok_or_else(missing)?).map_err(|cause| cause.to_string())?;
                let stated = file.size();
                read(&mut file, stated)?
            }
            Files::Folder(root) => {
                let file =
                    root.join(path).canonicalize().ok().filter(|file| file.is_file()).ok_or_else(missing)?;
                if !root.canonicalize().is_ok_and(|root| file.starts_with(root)) {
                    return Err(
                        "it is a link to a file outside the folder of the questions; copy the file there"
                            .into(),
                    );
                }
                let mut file = File::open(file).map_err(|cause| cause.to_string())?;
                let stated = file.metadata().map_or(0, |metadata| metadata.len());
                read(&mut file, stated)?
            }
        };
        self.allowance.set(self.allowance.get().saturating_sub(bytes.len()));
        match length > most {
            true if most == limits::XML_BYTES => Err(limits::passed(most, "bytes")),
            true => Err(limits::passed(limits::UNPACKED_BYTES, "bytes in the package's files")),
            false => Ok(self.read.borrow_mut().entry(path.into()).or_insert(bytes.into()).clone()),
        }
    }
}

/// Links to folders are not followed.
fn list(root: &Path, within: &str, paths: &mut Vec<String>) -> std::io::Result<()> {
    for entry in fs::read_dir(root.join(within))? {
        let entry = entry?;
        let path = format!("{within}{}", entry.file_name().to_string_lossy());
        if paths.len() > limits::PACKAGE_FILES {
            break;
        } else if entry.file_type()?.is_dir() && path.matches('/').count() < limits::NESTING {
            list(root, &format!("{path}/"), paths)?;
        } else {
            paths.push(path);
        }
    }
    Ok(())
}
