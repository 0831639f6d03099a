//! Puts the test suite's decoder targets under libFuzzer.

use std::alloc::{GlobalAlloc, Layout, System};

#[path = "../../src/decoders/targets/mod.rs"]
pub mod targets;

/// libFuzzer's `-malloc_limit_mb` works only under a sanitizer. This refusal aborts, which it reports as a crash.
struct Capped;

#[global_allocator]
static ALLOCATOR: Capped = Capped;
const LARGEST_ALLOCATION: usize = 32 << 20;

// SAFETY: it passes each call on unchanged, or reports failure.
unsafe impl GlobalAlloc for Capped {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() > LARGEST_ALLOCATION {
            std::ptr::null_mut()
        } else {
            unsafe { System.alloc(layout) }
        }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// Adds a target's samples to the folder in `THETABOX_CORPUS`, so that they follow the formats as those change.
pub fn sow(target: &targets::Target) {
    let Some(corpus) = std::env::var_os("THETABOX_CORPUS").map(std::path::PathBuf::from) else { return };
    for (number, sample) in (target.samples)().into_iter().enumerate() {
        assert!((target.run)(&sample), "sample {number} was refused");
        std::fs::write(corpus.join(format!("sample-{number}")), sample).unwrap();
    }
}

/// Defines a binary's entry points.
#[macro_export]
macro_rules! fuzz {
    ($target:ident) => {
        libfuzzer_sys::fuzz_target!(init: $crate::sow(&$crate::targets::$target), |input: &[u8]| {
            ($crate::targets::$target.run)(input);
        });
    };
}
