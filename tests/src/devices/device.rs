//! An emulated board at the end of a serial line.

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::support::{BINARY, PASSPHRASE, repository};

pub const BOARDS: [&str; 3] = ["microbit", "mps2-an386", "virt"];
pub const ID_PROMPT: &str = "Examinee id: ";
pub const ANSWER_PROMPT: &str = "Answer: ";
pub const CODE_PROMPT: &str = "Unlock code: ";
pub const LINE_PROMPT: &str = "Provisioning line: ";
pub const MENU_PROMPT: &str = "Proctor: ";
const PROMPTS: [&str; 10] = [
    ID_PROMPT,
    ANSWER_PROMPT,
    CODE_PROMPT,
    LINE_PROMPT,
    MENU_PROMPT,
    "Answer (a number): ",
    "Answer (in words): ",
    "Press Enter: ",
    "Its unlock code: ",
    "has read them all: ",
];
/// Ctrl-A c, which moves the keyboard between the board and QEMU's monitor.
const SWITCH: &str = "\x01c";

/// Long enough for a first build of the firmware.
const BOOT_PATIENCE: Duration = Duration::from_secs(600);
const PATIENCE: Duration = Duration::from_secs(60);

pub fn run_command(board: &str, bank: &Path) -> Command {
    let mut command = Command::new(repository().join("firmware-example/run"));
    command.arg(board).arg(bank).env("THETABOX_PROGRAM", &*BINARY).env("THETABOX_PASSPHRASE", PASSPHRASE);
    command
}

/// Runs `test` on the three boards at once.
pub fn on_every_board(test: impl Fn(&str) + Sync) {
    std::thread::scope(|scope| {
        for board in BOARDS {
            std::thread::Builder::new().name(board.into()).spawn_scoped(scope, || test(board)).unwrap();
        }
    });
}

pub struct Device {
    emulator: Child,
    serial: Receiver<Vec<u8>>,
    /// The code that `run` showed; empty for a practice bank.
    pub unlock_code: String,
}

impl Device {
    /// Returns once the board is unlocked and asks for an id.
    pub fn boot(board: &str, bank: &Path) -> Self {
        let (mut device, mut screen) = Self::switch_on(&mut run_command(board, bank));
        if let Some((_, after)) = screen.split_once("Its code is ") {
            assert!(screen.ends_with(CODE_PROMPT), "{screen}");
            device.unlock_code = after.lines().next().unwrap().into();
            screen = device.unlock();
        }
        assert!(screen.ends_with(ID_PROMPT), "{screen}");
        device
    }

    /// Also returns the first screen.
    pub fn switch_on(run: &mut Command) -> (Self, String) {
        let mut emulator =
            run.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, serial)) = (emulator.stdout.take().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(count @ 1..) = output.read(&mut chunk) {
                sender.send(chunk[..count].to_vec()).ok();
            }
        });
        let mut device = Self { emulator, serial, unlock_code: String::new() };
        let screen = device.read_until(&PROMPTS, BOOT_PATIENCE);
        (device, screen)
    }

    #[track_caller]
    pub fn unlock(&mut self) -> String {
        self.enter(format!("{}\r", self.unlock_code))
    }

    #[track_caller]
    pub fn open_menu(&mut self) -> String {
        assert!(self.enter("/proctor\r").ends_with(CODE_PROMPT));
        self.unlock()
    }

    /// Resets the board as `run` says to, and returns its first screen.
    pub fn reset(&mut self) -> String {
        self.press(SWITCH);
        self.read_until(&["(qemu) "], PATIENCE);
        let screen = self.enter("system_reset\n");
        self.press(SWITCH);
        screen
    }

    /// Types `keys`, and returns all that appears up to the next prompt.
    #[track_caller]
    pub fn enter(&mut self, keys: impl AsRef<[u8]>) -> String {
        self.press(keys);
        self.screen()
    }

    /// Types a line, and checks that `phrase` is in what follows.
    #[track_caller]
    pub fn expect(&mut self, line: &str, phrase: &str) -> String {
        let screen = self.enter(format!("{line}\r"));
        assert!(screen.contains(phrase), "after `{line}`, no `{phrase}` in: {screen}");
        screen
    }

    #[track_caller]
    pub fn screen(&mut self) -> String {
        self.read_until(&PROMPTS, PATIENCE)
    }

    fn press(&mut self, keys: impl AsRef<[u8]>) {
        self.emulator.stdin.as_ref().unwrap().write_all(keys.as_ref()).unwrap();
    }

    #[track_caller]
    fn read_until(&mut self, prompts: &[&str], patience: Duration) -> String {
        let mut seen = Vec::new();
        while !prompts.iter().any(|prompt| seen.ends_with(prompt.as_bytes())) {
            let Ok(chunk) = self.serial.recv_timeout(patience) else {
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

/// The first result code on a screen.
#[track_caller]
pub fn result_code(screen: &str) -> &str {
    let mut after = screen.lines().skip_while(|line| !line.ends_with("Result code:"));
    after.nth(1).unwrap_or_else(|| panic!("no result code in: {screen}"))
}
