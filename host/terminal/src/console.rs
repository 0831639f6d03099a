//! Progress, notes and errors on standard error.

use std::any::Any;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use thetabox_files::text::printable;
use thetabox_files::{Error, Message, Observer};

/// Work that ends sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);

/// What [`say!`](crate::say) calls.
pub fn say_line(line: &str) {
    io::stderr().write_all(printable(&format!("{line}\n")).as_bytes()).ok();
}

/// Shows notes, and a bar for long work if standard error is a terminal.
pub struct Console {
    explain: fn(&dyn Any) -> Option<String>,
    bar: Mutex<Option<ProgressBar>>,
}

impl Console {
    /// `explain` words the program's own errors and notes, with remedies that name its options.
    pub const fn new(explain: fn(&dyn Any) -> Option<String>) -> Self {
        Self { explain, bar: Mutex::new(None) }
    }

    /// Reports how a program whose library fails with `E` ended. A reader that has seen enough and closed the pipe
    /// is no failure.
    pub fn exit_code<E: std::error::Error + 'static>(
        &self,
        outcome: anyhow::Result<()>,
        as_file_error: fn(&E) -> Option<&Error>,
    ) -> ExitCode {
        let Err(error) = outcome else { return ExitCode::SUCCESS };
        let mut parts = Vec::new();
        for cause in error.chain() {
            let (own, file) = (cause.downcast_ref::<E>(), cause.downcast_ref::<Error>());
            let system = match file.or(own.and_then(as_file_error)) {
                Some(Error::Io { cause, .. }) => Some(cause),
                _ => cause.downcast_ref::<io::Error>(),
            };
            if system.is_some_and(|cause| cause.kind() == ErrorKind::BrokenPipe) {
                return ExitCode::SUCCESS;
            }
            let worded = own.map(|error| self.word(error)).or(file.map(explain_file_error));
            parts.push(worded.unwrap_or_else(|| cause.to_string()));
        }
        say_line(&format!("error: {}", parts.join(": ")));
        ExitCode::FAILURE
    }
}

/// A file's error, with the remedy that an option offers.
pub fn explain_file_error(error: &Error) -> String {
    let remedy = match error {
        Error::SeveralSheets { .. } => "; choose one with --sheet, or save it as a file of its own",
        Error::WouldLoseMarks { .. } => {
            "; give it as --marks, and another name to --written for any answers that are still to mark"
        }
        _ => "",
    };
    format!("{error}{remedy}")
}

impl Observer for Console {
    fn advanced(&self, stage: &str, done: u64, steps: Option<u64>) {
        // Another thread is drawing, and the next step will catch up.
        let Ok(mut bar) = self.bar.try_lock() else { return };
        let bar = bar.get_or_insert_with(|| {
            let template = if steps.is_some() {
                "{msg} {wide_bar} {percent}% {eta}"
            } else {
                "{msg} {spinner} step {pos}"
            };
            let style = ProgressStyle::with_template(template).expect("the templates are valid");
            let bar = ProgressBar::with_draw_target(steps, ProgressDrawTarget::hidden());
            bar.with_style(style).with_message(stage.to_owned())
        });
        if bar.is_hidden() && bar.elapsed() >= PATIENCE {
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        bar.set_position(done);
    }

    fn ended(&self) {
        self.bar.lock().expect("no holder panics").take().inspect(ProgressBar::finish_and_clear);
    }

    fn status(&self, text: &str) {
        if !text.is_empty() {
            say_line(text);
        }
    }

    fn note(&self, text: &str) {
        say_line(&format!("note: {text}"));
    }

    fn word(&self, message: &dyn Message) -> String {
        (self.explain)(message).unwrap_or_else(|| message.to_string())
    }
}
