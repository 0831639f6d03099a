//! How long work keeps in touch with the program that started it.

use std::any::Any;
use std::fmt;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::{Error, Result};

/// A typed error or note. It displays without naming any option or control, since those are a front end's.
pub trait Message: fmt::Display + Any {}

impl<T: fmt::Display + Any> Message for T {}

/// A front end's side of long work. Any of the work's threads may call it.
pub trait Observer: Sync {
    /// `done` of a stage's `steps` are done. Some stages cannot say beforehand how many they have.
    fn advanced(&self, _stage: &str, _done: u64, _steps: Option<u64>) {}

    /// A stage has ended, whether or not it got through its steps.
    fn ended(&self) {}

    /// Whether the work should stop. It then fails with [`Error::Cancelled`] before it writes anything.
    fn is_cancelled(&self) -> bool {
        false
    }

    /// What the work has found so far, such as the size of a table.
    fn status(&self, _text: &str) {}

    /// Something that the user should know, such as a column that was not used.
    fn note(&self, _text: &str) {}

    /// The text of a message that goes into a note or a report. A front end downcasts it to add its own remedy.
    fn word(&self, message: &dyn Message) -> String {
        message.to_string()
    }
}

/// Who is told how work is going.
#[derive(Clone, Copy, Default)]
pub enum Progress<'a> {
    /// Nobody. Notes are warnings to the [`log`] crate.
    #[default]
    Hidden,
    /// An observer, which can also cancel the work.
    Observed(&'a dyn Observer),
}

struct Nobody;

impl Observer for Nobody {
    fn note(&self, text: &str) {
        log::warn!("{text}");
    }
}

impl<'a> Progress<'a> {
    /// Starts a stage of `steps` steps, or of an unknown number.
    pub fn task(self, stage: &str, steps: Option<u64>) -> Task<'a> {
        Task { observer: self.observer(), stage: stage.into(), steps, done: AtomicU64::new(0) }
    }

    /// Fails if the work has been cancelled.
    pub fn check(self) -> Result<()> {
        if self.observer().is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// See [`Observer::status`].
    pub fn status(self, text: &str) {
        self.observer().status(text);
    }

    /// Words a note, and passes it on.
    pub fn note(self, note: &dyn Message) {
        self.observer().note(&self.word(note));
    }

    /// See [`Observer::word`].
    pub fn word(self, message: &dyn Message) -> String {
        self.observer().word(message)
    }

    fn observer(self) -> &'a dyn Observer {
        match self {
            Self::Hidden => &Nobody,
            Self::Observed(observer) => observer,
        }
    }
}

impl fmt::Debug for Progress<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Progress")
    }
}

/// One stage of long work, which ends when this is dropped.
pub struct Task<'a> {
    observer: &'a dyn Observer,
    stage: String,
    steps: Option<u64>,
    done: AtomicU64,
}

impl Task<'_> {
    /// Counts steps as done, and fails if the work has been cancelled.
    pub fn advance(&self, steps: u64) -> Result<()> {
        self.observer.advanced(
            &self.stage,
            self.done.fetch_add(steps, Ordering::Relaxed) + steps,
            self.steps,
        );
        Progress::Observed(self.observer).check()
    }

    /// The progress to pass to work within a step. It can be cancelled, and shows no stages of its own.
    pub fn within(&self) -> Progress<'_> {
        Progress::Observed(self)
    }
}

impl Observer for Task<'_> {
    fn is_cancelled(&self) -> bool {
        self.observer.is_cancelled()
    }
}

impl Drop for Task<'_> {
    fn drop(&mut self) {
        self.observer.ended();
    }
}

/// Keeps a job's notes for its report, and passes everything on as it happens.
pub struct Notebook<'a> {
    observer: &'a dyn Observer,
    notes: Mutex<Vec<String>>,
}

impl<'a> Notebook<'a> {
    /// An empty notebook that passes on to `progress`.
    pub fn new(progress: Progress<'a>) -> Self {
        Self { observer: progress.observer(), notes: Mutex::default() }
    }

    /// What the job's steps report to.
    pub fn progress(&self) -> Progress<'_> {
        Progress::Observed(self)
    }

    /// Keeps a note that is a whole sentence, and passes it on as a [status](Observer::status).
    pub fn remark(&self, note: &dyn Message) {
        let text = self.observer.word(note);
        self.observer.status(&text);
        self.notes.lock().expect("no holder panics").push(text);
    }

    /// The notes so far.
    pub fn notes(&self) -> Vec<String> {
        self.notes.lock().expect("no holder panics").clone()
    }
}

impl Observer for Notebook<'_> {
    fn advanced(&self, stage: &str, done: u64, steps: Option<u64>) {
        self.observer.advanced(stage, done, steps);
    }

    fn ended(&self) {
        self.observer.ended();
    }

    fn is_cancelled(&self) -> bool {
        self.observer.is_cancelled()
    }

    fn status(&self, text: &str) {
        self.observer.status(text);
    }

    fn note(&self, text: &str) {
        self.notes.lock().expect("no holder panics").push(text.into());
        self.observer.note(text);
    }

    fn word(&self, message: &dyn Message) -> String {
        self.observer.word(message)
    }
}
