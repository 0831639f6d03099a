//! Progress bars for long work.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// Work that ends sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);

/// Where long work reports how far it is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Progress {
    /// Nowhere.
    #[default]
    Hidden,
    /// A bar on standard error, if that is a terminal.
    Shown,
}

impl Progress {
    /// Starts a task of `steps` steps, or of an unknown number.
    #[doc(hidden)]
    pub fn task(self, name: &str, steps: Option<u64>) -> Task {
        let template =
            if steps.is_some() { "{msg} {wide_bar} {percent}% {eta}" } else { "{msg} {spinner} step {pos}" };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let bar = ProgressBar::with_draw_target(steps, ProgressDrawTarget::hidden());
        let show_from = (self == Self::Shown).then(|| Instant::now() + PATIENCE);
        Task { bar: bar.with_style(style).with_message(name.to_owned()), show_from }
    }
}

/// One piece of long work. Dropping it clears its bar.
pub struct Task {
    bar: ProgressBar,
    show_from: Option<Instant>,
}

impl Task {
    /// Counts steps as done.
    pub fn advance(&self, steps: u64) {
        if self.show_from.is_some_and(|time| Instant::now() >= time) && self.bar.is_hidden() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.inc(steps);
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
