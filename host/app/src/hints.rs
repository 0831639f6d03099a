//! What `thetabox-writing` makes of the written answers. It is a program of its own, which may not be installed.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use foldhash::HashMap;
use serde::Serialize;
use thetabox_files::Progress;
use thetabox_files::tables::{Row, Rows, Table, cell_of};

use crate::fault::{Fault, Result};

const POLL: Duration = Duration::from_millis(20);

#[derive(Default)]
pub struct Hints {
    /// By question and id.
    pub by_answer: HashMap<(String, String), Hint>,
    /// For each tool that could not help, its name and its reason.
    pub failures: Vec<(&'static str, String)>,
}

#[derive(Default, Serialize)]
pub struct Hint {
    /// The text that the hints are about.
    #[serde(skip)]
    pub answer: String,
    /// The mark, if it may be a slip.
    pub suspect_mark: Option<String>,
    pub essay_score: String,
    /// Why a person must score it.
    pub referred: String,
    /// The characters from and up to, and what to put in their place.
    #[serde(skip)]
    pub typos: Vec<(usize, usize, String)>,
}

/// The program, beside this one or on the PATH.
pub fn program() -> Option<PathBuf> {
    let beside = std::env::current_exe().ok().and_then(|own| Some(own.parent()?.to_owned()));
    let folders = beside.into_iter().chain(
        std::env::var_os("PATH").into_iter().flat_map(|it| Vec::from_iter(std::env::split_paths(&it))),
    );
    folders
        .map(|folder| folder.join(format!("thetabox-writing{}", std::env::consts::EXE_SUFFIX)))
        .find(|path| path.is_file())
}

/// Runs the tools in a `scratch` folder.
struct Tools<'t> {
    program: &'t Path,
    scratch: &'t Path,
    progress: Progress<'t>,
}

impl Hints {
    /// `answers` has `id,question,prompt,answer,mark`. Typos are sought only with a `typo_model`.
    pub fn of(
        answers: &Rows,
        typo_model: Option<&Path>,
        scratch: &Path,
        progress: Progress<'_>,
    ) -> Result<Self> {
        let tools = Tools { program: &program().ok_or(Fault::said("fault.noWriting"))?, scratch, progress };
        let key = |row: &Row| (cell_of(row, "question").to_owned(), cell_of(row, "id").to_owned());
        let hint = |row: &Row| (key(row), Hint { answer: cell_of(row, "answer").into(), ..Hint::default() });
        let mut hints = Self { by_answer: answers.rows.iter().map(hint).collect(), failures: Vec::new() };
        answers.write(Some(&scratch.join("answers.csv")))?;

        for row in hints.rows("audit", tools.table(&["audit", "answers.csv"], "audit.csv")?) {
            let mark = (cell_of(&row, "flagged") == "1").then(|| cell_of(&row, "mark").into());
            hints.by_answer.entry(key(&row)).or_default().suspect_mark = mark;
        }
        let scores = match tools.run(&["essay", "train", "answers.csv"], "essays.model")? {
            Ok(()) => tools.table(&["essay", "score", "essays.model", "answers.csv"], "scores.csv")?,
            Err(reason) => Err(reason),
        };
        for row in hints.rows("essay", scores) {
            let hint = hints.by_answer.entry(key(&row)).or_default();
            (hint.essay_score, hint.referred) =
                (cell_of(&row, "mark").into(), cell_of(&row, "referred").into());
        }
        let Some(model) = typo_model else { return Ok(hints) };
        let text = |(row, number): (&Row, usize)| {
            Row::from([
                ("id".into(), number.to_string()),
                ("text".into(), cell_of(row, "answer").trim().into()),
            ])
        };
        Rows { rows: answers.rows.iter().zip(0..).map(text).collect(), ..Rows::default() }
            .write(Some(&scratch.join("texts.csv")))?;
        for row in hints.rows(
            "typos",
            tools.table(&["typos", "check", &model.to_string_lossy(), "texts.csv"], "typos.csv")?,
        ) {
            let [Ok(number), Ok(start), Ok(end)] =
                ["id", "start", "end"].map(|it| cell_of(&row, it).parse::<usize>())
            else {
                continue;
            };
            let hint = answers.rows.get(number).and_then(|answer| hints.by_answer.get_mut(&key(answer)));
            hint.into_iter()
                .for_each(|hint| hint.typos.push((start, end, cell_of(&row, "suggestion").into())));
        }
        Ok(hints)
    }

    fn rows(&mut self, tool: &'static str, outcome: Result<Vec<Row>, String>) -> Vec<Row> {
        outcome.map_err(|reason| self.failures.push((tool, reason))).unwrap_or_default()
    }
}

impl Tools<'_> {
    /// The inner error is the tool's own reason for doing nothing.
    fn run(&self, arguments: &[&str], output: &str) -> Result<Result<(), String>> {
        let (log, task) = (self.scratch.join("log"), self.progress.task("Reading the answers", None));
        let mut command = Command::new(self.program);
        command
            .args(arguments)
            .args(["-o", output])
            .current_dir(self.scratch)
            .stdin(Stdio::null())
            .stdout(Stdio::null());
        command.stderr(std::fs::File::create(&log).map_err(Fault::io(&log))?);
        let mut child = command.spawn().map_err(Fault::io(self.program))?;
        while child.try_wait().map_err(Fault::io(self.program))?.is_none() {
            task.advance(1).inspect_err(|_| drop(child.kill().and_then(|()| child.wait())))?;
            std::thread::sleep(POLL);
        }
        let said = std::fs::read_to_string(&log).unwrap_or_default();
        // What follows a semicolon is a remedy for the command line.
        let reason =
            said.rsplit("error: ").next().and_then(|it| it.split([';', '\n']).next()).unwrap_or_default();
        Ok(if self.scratch.join(output).exists() { Ok(()) } else { Err(reason.replace("answers.csv: ", "")) })
    }

    fn table(&self, arguments: &[&str], output: &str) -> Result<Result<Vec<Row>, String>> {
        Ok(match self.run(arguments, output)? {
            Ok(()) => {
                Ok(Table::read(&self.scratch.join(output))
                    .map(|table| Rows::of(&table, table.header()).rows)?)
            }
            Err(reason) => Err(reason),
        })
    }
}
