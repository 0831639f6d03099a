//! An emulated board at the end of a serial line.

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::support::repository;

pub const BOARDS: [&str; 3] = ["microbit", "mps2-an386", "virt"];
pub const ID_PROMPT: &str = "Examinee id: ";
pub const ANSWER_PROMPT: &str = "Answer: ";

/// Long enough for a first build of the firmware.
const PATIENCE: Duration = Duration::from_secs(600);

pub fn run_command(board: &str, bank: &Path) -> Command {
    let mut command = Command::new(repository().join("firmware-example/run"));
    command.arg(board).arg(bank);
    command
}

pub struct Device {
    emulator: Child,
    serial: Receiver<Vec<u8>>,
}

impl Device {
    /// Returns once the board asks for an id.
    pub fn boot(board: &str, bank: &Path) -> Self {
        let mut command = run_command(board, bank);
        let mut emulator =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, serial)) = (emulator.stdout.take().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(count @ 1..) = output.read(&mut chunk) {
                sender.send(chunk[..count].to_vec()).ok();
            }
        });
        let mut device = Self { emulator, serial };
        assert!(device.screen().ends_with(ID_PROMPT));
        device
    }

    /// Types `keys`, and returns all that appears up to the next prompt.
    #[track_caller]
    pub fn enter(&mut self, keys: impl AsRef<[u8]>) -> String {
        self.emulator.stdin.as_ref().unwrap().write_all(keys.as_ref()).unwrap();
        self.screen()
    }

    #[track_caller]
    pub fn screen(&mut self) -> String {
        let mut seen = Vec::new();
        while ![ID_PROMPT, ANSWER_PROMPT].iter().any(|prompt| seen.ends_with(prompt.as_bytes())) {
            let Ok(chunk) = self.serial.recv_timeout(PATIENCE) else {
                self.emulator.kill().unwrap();
                self.emulator.stderr.take().unwrap().read_to_end(&mut seen).unwrap();
                panic!("no prompt came: {}", String::from_utf8_lossy(&seen));
            };
            seen.extend(chunk);
        }
        String::from_utf8(seen).unwrap()
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        self.emulator.kill().ok();
        self.emulator.wait().ok();
    }
}

/// The result code on the screen that ends an exam.
#[track_caller]
pub fn result_code(screen: &str) -> &str {
    let mut after = screen.lines().skip_while(|line| !line.ends_with("Result code:"));
    after.nth(1).unwrap_or_else(|| panic!("no result code in: {screen}"))
}
