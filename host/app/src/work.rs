//! How a request's work keeps in touch with the page that waits for it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Serialize;
use thetabox_files::Observer;

/// A lock that outlives a holder's panic. Files are replaced whole, so nothing is left half done.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
pub struct Work {
    stage: Mutex<Stage>,
    is_cancelled: AtomicBool,
}

#[derive(Clone, Default, Serialize)]
pub struct Stage {
    pub name: String,
    /// From 0 to 1, if it is known.
    pub done: Option<f64>,
}

impl Work {
    pub fn stage(&self) -> Stage {
        locked(&self.stage).clone()
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }
}

impl Observer for Work {
    fn advanced(&self, name: &str, done: u64, steps: Option<u64>) {
        // Many threads report at once, and none need wait for another.
        if let Ok(mut stage) = self.stage.try_lock() {
            name.clone_into(&mut stage.name);
            stage.done = steps.map(|steps| done as f64 / steps.max(1) as f64);
        }
    }

    fn ended(&self) {
        *locked(&self.stage) = Stage::default();
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }
}
