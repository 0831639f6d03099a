//! Does what a page of the manual says, in a real shell.
//!
//! A block of code is treated by its language:
//!
//! - `sh` is run in either shell, and `bash` or `powershell` only in that one.
//! - `csv` or `toml` is saved under the last name in backticks before it.
//! - `text` holds lines that the commands before it must print. `…` stands for anything.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use thetabox::tables::Table;

use crate::support::{BINARY, PASSPHRASE, Scratch, WRITING_BINARY, repository};

/// `tests/install` tries installing, and the scratch folder has the dictionary already.
const NOT_RUN: [&str; 3] = ["cargo install", "thetabox-writing setup", DEMO];
/// This takes a minute in a debug build, so it runs once, and each reader gets a copy of its files.
const DEMO: &str = "thetabox demo";
pub const WRITTEN_ANSWER: &str = "Each has one left over, and those make a pair.";

pub struct Block<'p> {
    prose_before: &'p str,
    pub language: &'p str,
    pub body: &'p str,
}

pub fn blocks(page: &str) -> Vec<Block<'_>> {
    let parts: Vec<&str> = page.split("```").collect();
    let pairs = parts.chunks_exact(2).map(|pair| (pair[0], pair[1].split_once('\n').unwrap()));
    pairs.map(|(prose_before, (language, body))| Block { prose_before, language, body }).collect()
}

pub struct Shell {
    language: &'static str,
    program: PathBuf,
    arguments: &'static [&'static str],
    stop_at_a_failure: &'static str,
    print_the_folder: &'static str,
}

impl Shell {
    pub fn bash() -> Self {
        Self {
            language: "bash",
            program: "bash".into(),
            arguments: &["-c"],
            stop_at_a_failure: "set -eu",
            print_the_folder: "pwd",
        }
    }

    /// Says so if PowerShell is not installed.
    pub fn powershell() -> Option<Self> {
        let folders = [repository().join("target/tools/bin")].into_iter().chain(system_path());
        let Some(program) = folders.map(|folder| folder.join("pwsh")).find(|path| path.exists()) else {
            // Written past the harness's capture, so that a passing run still shows it.
            let test = std::thread::current().name().unwrap_or("a test").to_owned();
            writeln!(std::io::stderr(), "skipped: {test} needs pwsh, on the PATH or in target/tools/bin")
                .ok();
            return None;
        };
        Some(Self {
            language: "powershell",
            // conda-forge's `pwsh` is a script that looks for the program beside itself.
            program: program.canonicalize().unwrap(),
            arguments: &["-NoProfile", "-NonInteractive", "-Command"],
            stop_at_a_failure: "$ErrorActionPreference = 'Stop'; $PSNativeCommandUseErrorActionPreference = $true",
            print_the_folder: "$PWD.Path",
        })
    }
}

fn write_the_demo(folder: &Path) {
    static FILES: LazyLock<[(&str, Vec<u8>); 3]> = LazyLock::new(|| {
        let scratch = Scratch::new();
        scratch.succeeds(DEMO);
        ["responses.csv", "items.csv", "exam.toml"]
            .map(|name| (name, scratch.read(&format!("thetabox-demo/{name}"))))
    });
    fs::create_dir(folder).unwrap();
    FILES.iter().for_each(|(name, bytes)| fs::write(folder.join(name), bytes).unwrap());
}

fn system_path() -> Vec<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect()
}

/// Someone who does what the pages say. `THETABOX_PASSPHRASE` stands in for their typing at the prompt.
pub struct Reader {
    shell: Shell,
    scratch: Scratch,
    folder: PathBuf,
    /// By the last block of commands, on both streams.
    pub printed: String,
}

impl Reader {
    pub fn new(shell: Shell, scratch: Scratch) -> Self {
        Self { shell, folder: scratch.path(""), scratch, printed: String::new() }
    }

    pub fn follow(&mut self, page: &str) {
        for Block { prose_before, language, body } in blocks(page) {
            match language {
                "csv" | "toml" => {
                    let name = prose_before.rsplit('`').nth(1).unwrap();
                    fs::write(self.folder.join(name), body).unwrap();
                }
                "text" => body.lines().for_each(|line| self.expect(line)),
                "bash" | "powershell" if language != self.shell.language => {}
                "sh" | "bash" | "powershell" => self.run(body),
                _ => panic!("no reader knows what to do with a block of `{language}`:\n{body}"),
            }
        }
    }

    fn run(&mut self, block: &str) {
        if block.contains(DEMO) {
            write_the_demo(&self.folder.join("thetabox-demo"));
        }
        let lines = block.lines().filter(|line| !NOT_RUN.iter().any(|start| line.starts_with(start)));
        let mut commands = lines.collect::<Vec<_>>().join("\n");
        let mut command = Command::new(&self.shell.program);
        self.scratch.confine(&mut command).current_dir(&self.folder);
        if commands.contains("THETABOX_PASSPHRASE") {
            // With no terminal to ask in, this `pack` succeeds only if the block has set the variable.
            command.env_remove("THETABOX_PASSPHRASE");
            commands = commands.replace("your four random words", PASSPHRASE);
            commands += "\nthetabox pack --items quiz.csv -o by-variable.bank";
        }
        let answers = if commands.contains("take quiz.bank") {
            format!("A\nA\n90\nperimeter\n{WRITTEN_ANSWER}\n")
        } else {
            "A\n".repeat(25)
        };
        command.stdin(File::open(self.scratch.write(".answers", answers).path(".answers")).unwrap());

        let programs = [&BINARY, &WRITING_BINARY].map(|program| program.parent().unwrap().to_owned());
        command.env("PATH", std::env::join_paths(programs.into_iter().chain(system_path())).unwrap());
        command.env("POWERSHELL_TELEMETRY_OPTOUT", "1").env("POWERSHELL_UPDATECHECK", "Off");
        command.envs(["XDG_CACHE_HOME", "XDG_DATA_HOME"].map(|name| (name, self.scratch.path(".shell"))));
        let Shell { arguments, stop_at_a_failure, print_the_folder, .. } = self.shell;
        command.args(arguments).arg(format!("{stop_at_a_failure}\n{commands}\n{print_the_folder}"));

        let output = command.output().unwrap();
        let [out, notes] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(output.status.success(), "{commands}\nfailed in {}:\n{out}{notes}", self.shell.language);
        self.folder = out.lines().last().unwrap().into();
        self.printed = out + &notes;
    }

    pub fn expect(&self, line: &str) {
        let is_it = |printed: &str| match line.trim().split_once('…') {
            Some((start, end)) => printed.starts_with(start) && printed.ends_with(end),
            None => printed == line.trim(),
        };
        assert!(self.printed.lines().map(str::trim).any(is_it), "no line `{line}` in:\n{}", self.printed);
    }

    pub fn file(&self, name: &str) -> String {
        fs::read_to_string(self.folder.join(name)).unwrap()
    }

    pub fn column(&self, file: &str, heading: &str) -> Vec<String> {
        let table = Table::read(&self.folder.join(file)).unwrap();
        table.rows().map(|row| row.text(table.require(heading).unwrap()).to_owned()).collect()
    }

    /// The number in the first row.
    pub fn number(&self, file: &str, heading: &str) -> f64 {
        self.column(file, heading)[0].parse().unwrap()
    }

    /// Gives the one written answer a mark, as a person would in a spreadsheet.
    pub fn mark(&self, file: &str, mark: f64) {
        let mut workbook = rust_xlsxwriter::Workbook::new();
        let sheet = workbook.add_worksheet();
        for (place, heading) in (0..).zip(["id", "question", "prompt", "answer"]) {
            sheet.write_column(0, place, [heading, &self.column(file, heading)[0]]).unwrap();
        }
        sheet.write(0, 4, "mark").unwrap().write(1, 4, mark).unwrap();
        workbook.save(self.folder.join(file)).unwrap();
    }

    /// Types an id and its answers into the table that `print` wrote for one form.
    pub fn type_answers(&self, file: &str, [id, answers @ ..]: [&str; 6]) {
        let (path, mut workbook) = (self.folder.join(file), rust_xlsxwriter::Workbook::new());
        let header = Table::read_header(&path).unwrap();
        let form = header.last().unwrap().split([' ', ':']).nth(2).unwrap();
        let sheet = workbook.add_worksheet().write_row(0, 0, &header).unwrap();
        sheet.write_row(1, 0, [id, form].into_iter().chain(answers)).unwrap();
        workbook.save(path).unwrap();
    }

    /// Each sitting shuffles its options afresh, so the score itself varies.
    pub fn expect_an_adaptive_score(&self, id: &str) {
        let number = |heading| self.number("scores.xlsx", heading);
        assert_eq!(self.column("scores.xlsx", "id"), [id]);
        assert!((10.0..=25.0).contains(&number("answered")));
        assert!(number("score_low") < number("score") && number("score") < number("score_high"));
        assert!((number("score") - (500.0 + 100.0 * number("theta"))).abs() < 0.1);
    }
}
