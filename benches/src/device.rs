//! What the core costs on emulated microcontrollers. The measuring firmware is in benches/device.

use std::fmt::Write;
use std::process::Command;

use anyhow::{Context, Result};
use rand::RngExt;
use thetabox::model::{Drm, Model, Parameters};
use thetabox::pack::{Exam, pack};
use thetabox::seal::{RecoveryKey, seal, unlock};
use thetabox::tables::ItemSheet;
use thetabox::{Progress, synthetic};
use thetabox_core::format::{self, CostWeights, Optimiser, Surprise};
use thetabox_core::{Bank, Code, FileKind, ModelKind, Provision, Stretch, UnlockCode};

use crate::peers::{finish, in_repository};

const BOARDS: [&str; 3] = ["microbit", "mps2-an386", "virt"];
const ITEMS: usize = 1000;
const UNCONSTRAINED: &str = "[exposure]\nmax_rate = 1\nrandomesque = 1\n";
const CONSTRAINED: &str = "[exposure]\nmax_rate = 0.2\n[topics]\nt0 = 0.4\nt1 = 0.3\nt2 = 0.2\nt3 = 0.1\n";

/// The `name=value` lines that one board printed.
struct Costs(Vec<(String, f64)>);

impl Costs {
    fn measure(board: &str, bank: &[u8], provisioning: &str) -> Result<Self> {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, bank)?;
        let mut run = Command::new(in_repository("benches/device/run"));
        let printed = finish(run.arg(board).arg(file.path()).arg(provisioning))?.stdout;
        let pair = |line: &str| {
            let (name, value) = line.split_once('=').with_context(|| format!("{board} printed: {line}"))?;
            Ok((name.to_owned(), value.trim().parse()?))
        };
        printed.lines().map(pair).collect::<Result<_>>().map(Self)
    }

    fn get(&self, name: &str) -> f64 {
        self.0.iter().find(|(known, _)| known == name).map_or(f64::NAN, |(_, value)| *value)
    }

    fn step(&self) -> f64 {
        self.get("answer") + self.get("choice")
    }
}

fn two_pl() -> Model {
    let random = &mut synthetic::generator(1, 0);
    let item = |_| {
        Parameters::two_pl(synthetic::normal(random, 0.0, 0.3).exp(), synthetic::normal(random, 0.0, 1.0))
    };
    synthetic::as_if_trained(synthetic::model(ModelKind::TwoPl, (0..ITEMS).map(item)))
}

/// The paper's 50 × 50 network at its starting weights.
fn drm() -> Model {
    let random = &mut synthetic::generator(2, 0);
    let items: Vec<_> = (0..100).map(|_| Parameters::two_pl(1.2, random.random_range(-3.0..3.0))).collect();
    let mut weights = |count| (0..count).map(|_| synthetic::normal(random, 0.0, 0.14)).collect();
    let drm = Drm {
        first_bias: weights(50),
        hidden: weights(2500),
        hidden_bias: weights(50),
        output: weights(50),
        output_bias: 0.0,
        optimiser: Optimiser::default(),
        examinee_costs: CostWeights::default(),
        item_surprises: items.iter().map(|_| Surprise::default()).collect(),
        abilities: Vec::new(),
    };
    Model { drm: Some(drm), ..synthetic::model(ModelKind::Drm, items) }
}

/// Packs `model` with this many bytes of text a question, of which the options take 40.
fn packed(model: &Model, rules: &str, questions: usize, text_bytes: usize) -> Result<Vec<u8>> {
    let digits = text_bytes - 41;
    let mut sheet = String::from("item,question,option_a,option_b,option_c,option_d,key,topic\n");
    for number in 1..=model.items.len() {
        writeln!(
            sheet,
            "q{number},{number:0digits$}?,aaaaaaaaaa,bbbbbbbbbb,cccccccccc,dddddddddd,A,t{}",
            number % 4
        )?;
    }
    let sheet = ItemSheet::parse("items.csv", sheet.as_bytes())?;
    let exam =
        Exam::parse(&format!("[stop]\nmin_items = {questions}\nmax_items = {questions}\nse = 0\n{rules}"))?;
    Ok(pack(Some(model), Some(&sheet), &exam, Progress::Hidden)?.bytes)
}

/// The costs of selection and scoring alone, on the two Cortex-M boards.
fn costs_of(model: &Model, rules: &str) -> Result<Vec<Costs>> {
    let bank = packed(model, rules, 30, 120)?;
    BOARDS[..2].iter().map(|board| Costs::measure(board, &bank, "")).collect()
}

/// The costs of the kiosk's whole step on every board. The keys are fixed, because a sitting's questions depend on
/// them.
fn whole_step_costs(questions: usize, text_bytes: usize) -> Result<Vec<Costs>> {
    let plain = packed(&two_pl(), CONSTRAINED, questions, text_bytes)?;
    let recovery = Code(format::write(FileKind::RecoveryKey, &[0_u8; 32], &mut [0; 64])?).to_string();
    let sealed = seal(&plain, "passphrase", &RecoveryKey::parse(recovery.as_bytes())?, Stretch::LEAST)?;
    let bank = Bank::open(&sealed)?;
    let provision = Provision::new(&bank, &unlock(&bank, "passphrase")?, [0; 32], &UnlockCode::new([0; 15]));
    BOARDS.iter().map(|board| Costs::measure(board, &sealed, &provision.code().to_string())).collect()
}

fn row(label: &str, boards: &[Costs], cell: impl Fn(&Costs) -> String) {
    println!("| {label} | {} |", boards.iter().map(cell).collect::<Vec<_>>().join(" | "));
}

pub fn run() -> Result<()> {
    // Longer questions would leave the micro:bit no room for a sitting.
    let (whole, long) = (whole_step_costs(30, 116)?, whole_step_costs(100, 100)?);
    let plain = costs_of(&two_pl(), UNCONSTRAINED)?;
    let constrained = costs_of(&two_pl(), CONSTRAINED)?;
    let folding = costs_of(&drm(), &format!("{UNCONSTRAINED}[scoring]\nmethod = 'fold-in'"))?;
    let figure = |label, boards, name| row(label, boards, |costs| costs.get(name).to_string());

    println!("| instructions | Cortex-M0 | Cortex-M4F | RV32IMAC |\n| --- | --- | --- | --- |");
    row("from an answer to the next question, mean", &whole, |it| {
        (it.get("apply") + it.get("screen")).to_string()
    });
    figure("of that, `apply`", &whole, "apply");
    figure("of that, `screen`", &whole, "screen");
    figure("from an answer to the next question, worst", &whole, "worst");
    figure("from the last answer to the stored score, worst", &whole, "last");
    row("the worst of either, in exams of 100 questions of 100 bytes", &long, |it| {
        it.get("worst").max(it.get("last")).to_string()
    });

    println!("\n| function | from | Cortex-M0 | Cortex-M4F | worst error |\n| --- | --- | --- | --- | --- |");
    for name in plain[0].0.iter().filter_map(|(name, _)| name.strip_prefix("function ")) {
        let [m0, m4] = [0, 1].map(|board| plain[board].get(&format!("function {name}")));
        println!("| {name} | {m0} | {m4} | {:.0e} |", plain[0].get(&format!("error {name}")));
    }

    println!("\n| instructions | Cortex-M0 | Cortex-M4F |\n| --- | --- | --- |");
    figure("an answer", &plain, "answer");
    figure("the next item of 1,000", &plain, "choice");
    figure("both, by a plain scan", &plain, "plain");
    row("ratio", &plain, |costs| format!("{:.1}×", costs.get("plain") / costs.step()));
    row("same item as the scan", &plain, |costs| format!("{} of {}", costs.get("same"), costs.get("steps")));
    figure("both, worst step", &plain, "worst");
    figure("both, worst step with blueprint and exposure control", &constrained, "worst");
    figure("final score by MAP", &plain, "map");
    figure("final score by WLE", &plain, "wle");
    figure("final score by fold-in, 50 × 50 network, 300 epochs", &folding, "fold-in");
    figure("the same with every answer right", &folding, "fold-in, all right");
    figure("opening the bank, at boot", &plain, "open");

    println!("\n| bytes | Cortex-M0 | Cortex-M4F |\n| --- | --- | --- |");
    figure("`Session` for 60 questions of 1,024 items", &plain, "small session bytes");
    figure("the kiosk's `Session`", &plain, "session bytes");
    let code = |label, with: &str, without: &str| {
        let size = |costs: &Costs, program| costs.get(&format!("code {program}"));
        row(label, &plain, |costs| (size(costs, with) - size(costs, without)).to_string());
    };
    code("code for selection and EAP, with every model and rule", "inference-only", "idle");
    figure("of that, the compiler's routines for floats, division and copying", &plain, "code runtime");
    code("more code to conclude by MAP, WLE or fold-in", "scoring-only", "inference-only");
    code("more code to open and check a bank", "engine-only", "scoring-only");
    figure("the whole firmware", &plain, "code thetabox-firmware");
    Ok(())
}
