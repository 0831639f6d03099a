//! Runs the programs in a scratch folder and reads what it prints.

use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;

use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

/// What commands find in `THETABOX_PASSPHRASE`.
pub const PASSPHRASE: &str = "plum tide anchor seven";

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub static BINARY: LazyLock<PathBuf> = LazyLock::new(|| built("thetabox"));
pub static WRITING_BINARY: LazyLock<PathBuf> = LazyLock::new(|| built("thetabox-writing"));

/// Cargo does not build another package's binary for a test, so this does, unless `THETABOX_PROGRAMS` names a folder.
fn built(program: &str) -> PathBuf {
    if let Some(folder) = std::env::var_os("THETABOX_PROGRAMS") {
        return Path::new(&folder).join(program);
    }
    let folder = std::env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned();
    let mut build = Command::new(env!("CARGO"));
    build.current_dir(repository()).args(["build", "--quiet", "--workspace", "--bin", program]);
    // Build scripts that watch these would otherwise be rerun, and everything above them rebuilt.
    for (name, _) in std::env::vars()
        .filter(|(name, _)| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"))
    {
        build.env_remove(name);
    }
    assert!(build.args(folder.ends_with("release").then_some("--release")).status().unwrap().success());
    folder.join(program)
}

/// The path of a file of the reference data, which lives outside the repository. Says so if it is absent.
pub fn reference_data(name: &str) -> Option<String> {
    let path = repository().join("../shared/data").join(name);
    if !path.exists() {
        // Written past the harness's capture, so that a passing run still shows it.
        let test = std::thread::current().name().unwrap_or("a test").to_owned();
        writeln!(std::io::stderr(), "skipped: {test} needs ../shared/data/{name}").ok();
    }
    path.exists().then(|| path.to_str().unwrap().to_owned())
}

/// Words errors and notes as the `thetabox` command does.
pub struct CommandLine;

impl thetabox::Observer for CommandLine {
    fn word(&self, message: &dyn thetabox::Message) -> String {
        thetabox::remedies::explain(message).unwrap_or_else(|| message.to_string())
    }
}

/// Settings for a property test that runs the same cases every time.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A folder to run commands in. Commands are split at spaces.
pub struct Scratch {
    folder: TempDir,
    program: &'static LazyLock<PathBuf>,
}

impl Default for Scratch {
    fn default() -> Self {
        Self::new()
    }
}

impl Scratch {
    /// For commands of `thetabox`.
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), program: &BINARY }
    }

    /// For commands of `thetabox-writing`, with no dictionary until [`with_dictionary`](Self::with_dictionary).
    pub fn writing() -> Self {
        Self { program: &WRITING_BINARY, ..Self::new() }
    }

    pub fn with_dictionary(self) -> Self {
        static DICTIONARY: LazyLock<PathBuf> = LazyLock::new(|| {
            let path = repository().join("target/tools/ipadic.dictionary");
            let mut setup = Command::new(&*WRITING_BINARY);
            assert!(
                path.exists()
                    || setup.arg("setup").env("THETABOX_DICTIONARY", &path).status().unwrap().success()
            );
            path
        });
        std::os::unix::fs::symlink(&*DICTIONARY, self.path(".dictionary")).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The [`words`] of a page, which must have each of `phrases`.
    #[track_caller]
    pub fn page_says(&self, name: &str, phrases: &[&str]) -> String {
        let page = words(&String::from_utf8(self.read(name)).unwrap());
        phrases.iter().for_each(|phrase| assert!(page.contains(phrase), "no `{phrase}` in: {page}"));
        page
    }

    /// Checks that a command succeeds, and that its notes have each of `phrases`.
    #[track_caller]
    pub fn notes(&self, arguments: &str, phrases: &[&str]) {
        let output = self.run(arguments, b"");
        let notes = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{arguments}: {notes}");
        phrases
            .iter()
            .for_each(|phrase| assert!(notes.contains(phrase), "{arguments}: no `{phrase}` in: {notes}"));
    }

    /// The rows of a CSV file.
    pub fn rows(&self, name: &str) -> Vec<Record> {
        records(&String::from_utf8(self.read(name)).unwrap())
    }

    pub fn command(&self, arguments: &str) -> Command {
        // A test that needs both programs names the one that is not its folder's.
        let (program, arguments) = match arguments.split_once(' ') {
            Some(("thetabox", rest)) => (&BINARY, rest),
            Some(("thetabox-writing", rest)) => (&WRITING_BINARY, rest),
            _ => (self.program, arguments),
        };
        let mut command = Command::new(&**program);
        self.confine(&mut command).args(arguments.split_whitespace());
        command
    }

    /// Has a command run in this folder, and keep what it stores out of the home of whoever runs the tests.
    pub fn confine<'c>(&self, command: &'c mut Command) -> &'c mut Command {
        command.current_dir(self.folder.path());
        command.env("THETABOX_DICTIONARY", self.path(".dictionary"));
        command.env("THETABOX_CACHE", self.path(".cache"));
        command.env("XDG_CONFIG_HOME", self.path("config")).env("THETABOX_PASSPHRASE", PASSPHRASE)
    }

    pub fn run(&self, arguments: &str, input: &[u8]) -> Output {
        let mut command = self.command(arguments);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        std::thread::scope(|scope| {
            // A command may rightly stop before it has read everything.
            scope.spawn(move || stdin.write_all(input).ok());
            child.wait_with_output().unwrap()
        })
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn succeeds(&self, arguments: &str) -> String {
        let output = self.run(arguments, b"");
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Checks that a command fails, without a panic, and that its message has each of `phrases`.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, phrases: &[&str]) {
        let output = self.run(arguments, b"");
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(matches!(output.status.code(), Some(1 | 2)), "{arguments}: {}: {message}", output.status);
        for phrase in phrases {
            assert!(message.contains(phrase), "{arguments}: no `{phrase}` in: {message}");
        }
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.succeeds(&format!("{arguments} --json"))).unwrap()
    }

    #[track_caller]
    pub fn table(&self, arguments: &str) -> Vec<Record> {
        records(&self.succeeds(arguments))
    }
}

/// A row of a CSV table, by heading.
#[derive(Debug, Clone, PartialEq)]
pub struct Record(HashMap<String, String>);

impl Record {
    #[track_caller]
    pub fn text(&self, column: &str) -> &str {
        self.0.get(column).unwrap_or_else(|| panic!("no column {column} in {self:?}"))
    }

    #[track_caller]
    pub fn number(&self, column: &str) -> f64 {
        self.text(column).parse().unwrap_or_else(|_| panic!("{column} is not a number in {self:?}"))
    }
}

pub fn records(csv: &str) -> Vec<Record> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(|row| Record(row.unwrap())).collect()
}

/// The words of a page, with one space between them.
pub fn words(page: &str) -> String {
    let body = regex_lite::Regex::new("(?s)<style>.*?</style>|<[^>]*>").unwrap().replace_all(page, " ");
    Vec::from_iter(body.replace("&#x2f;", "/").split_whitespace()).join(" ")
}

#[track_caller]
pub fn assert_near(found: impl Into<f64>, expected: impl Into<f64>, tolerance: f64, what: &str) {
    let (found, expected) = (found.into(), expected.into());
    assert!((found - expected).abs() <= tolerance, "{what}: {found}, expected {expected} ± {tolerance}");
}
