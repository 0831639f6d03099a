//! What all requests share. All that must last is in the folder.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use tempfile::TempDir;
use thetabox_kiosk::frames::Joiner;
use tokio::sync::Notify;

use crate::class::Class;
use crate::exam::{Exam, OWN, WHOLE_FOLDER};
use crate::fault::{Fault, Result};
use crate::keyring::Keyring;
use crate::work::{Work, locked};

/// Something that was worked out, with the stamp of all that it follows from.
type Remembered = (String, Arc<dyn Any + Send + Sync>);

pub struct Office {
    pub folder: PathBuf,
    pub keyring: Keyring,
    /// Held from reading a file to writing it back.
    pub editing: Mutex<()>,
    /// Held while results are verified, so that a second request waits for the outcome of the first.
    pub collecting: Mutex<()>,
    /// By the number that the waiting page chose.
    pub works: Mutex<HashMap<String, Arc<Work>>>,
    /// Those that are open, by the exam's name. The one of an office that has no exams has the empty name.
    pub classes: Mutex<HashMap<String, Arc<Class>>>,
    /// Those of the QR codes that the camera has seen.
    pub frames: Mutex<Joiner>,
    pub closing: Notify,
    memory: Mutex<HashMap<(PathBuf, &'static str), Remembered>>,
}

impl Office {
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: folder.into(),
            keyring: Keyring::new(folder),
            editing: Mutex::default(),
            collecting: Mutex::default(),
            works: Mutex::default(),
            classes: Mutex::default(),
            frames: Mutex::default(),
            closing: Notify::new(),
            memory: Mutex::default(),
        }
    }

    /// Its own folder, whose files are found with the same care as an exam's.
    pub fn whole(&self) -> Exam {
        Exam { name: WHOLE_FOLDER.into(), folder: self.folder.clone() }
    }

    /// A folder for one piece of work. It is within the office's, since questions and answers pass through it.
    pub fn scratch(&self) -> Result<TempDir> {
        let own = self.whole().subfolder(OWN)?;
        tempfile::Builder::new().prefix("work-").tempdir_in(&own).map_err(Fault::io(&own))
    }

    /// What was [remembered](Self::remember) of an exam under this `stamp`.
    pub fn recall<T: Send + Sync + 'static>(
        &self,
        exam: &Exam,
        what: &'static str,
        stamp: &str,
    ) -> Option<Arc<T>> {
        let (known, value) = locked(&self.memory).get(&(exam.folder.clone(), what))?.clone();
        value.downcast().ok().filter(|_| known == stamp)
    }

    pub fn remember<T: Send + Sync + 'static>(
        &self,
        exam: &Exam,
        what: &'static str,
        stamp: &str,
        value: T,
    ) -> Arc<T> {
        let value = Arc::new(value);
        locked(&self.memory).insert((exam.folder.clone(), what), (stamp.into(), value.clone()));
        value
    }
}
