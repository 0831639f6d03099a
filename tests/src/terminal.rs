//! Runs `take` as a person at a terminal does.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use crate::support::Scratch;

/// A `take` on a pseudo-terminal of its own.
pub struct Terminal {
    pub child: Child,
    keys: File,
    pub line: File,
}

impl Terminal {
    pub fn open(scratch: &Scratch) -> Self {
        let keys = File::from(openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap());
        grantpt(&keys).and_then(|()| unlockpt(&keys)).unwrap();
        let name = ptsname(&keys, Vec::new()).unwrap().into_string().unwrap();
        let line = File::options().read(true).write(true).open(name).unwrap();
        let end = || line.try_clone().unwrap();
        let mut command = scratch.command("take bank --id 7");
        let child = command.env("TERM", "xterm").stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();
        Self { child, keys, line }
    }

    /// Reads the screen up to `text`.
    pub fn shows(&mut self, text: &str) -> &mut Self {
        let (mut seen, mut byte) = (Vec::new(), [0]);
        while !seen.ends_with(text.as_bytes()) {
            self.keys.read_exact(&mut byte).unwrap();
            seen.extend(byte);
            assert!(
                !seen.ends_with(b"error: t") && !seen.ends_with(b"KRBF"),
                "{}",
                String::from_utf8_lossy(&seen)
            );
        }
        self
    }

    pub fn types(&mut self, keys: &str) -> &mut Self {
        self.keys.write_all(keys.as_bytes()).unwrap();
        self
    }
}

impl Drop for Terminal {
    /// SIGKILL.
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}
