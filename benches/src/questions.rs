//! How long `pack` takes to import and seal questions with formulas, from each format.

use std::fmt::Write;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use thetabox::tables::ItemSheet;

pub fn run() -> Result<()> {
    let (folder, program) = (tempfile::tempdir()?, std::env::current_exe()?.with_file_name("thetabox"));
    std::fs::write(folder.path().join("exam.toml"), "stop.max_items = 40")?;
    for count in [50, 5000, 50_000] {
        let sheet = ItemSheet::parse("items.csv", table(count)?.as_bytes())?;
        for ending in ["csv", "xlsx", "xml", "zip"] {
            let file = folder.path().join(format!("{count}.{ending}"));
            sheet.write(Some(&file))?;
            let mut pack = Command::new(&program);
            pack.current_dir(folder.path()).env("THETABOX_PASSPHRASE", "a passphrase of some length");
            pack.env("XDG_CONFIG_HOME", folder.path()).env("HOME", folder.path());
            pack.args(["pack", "--exam", "exam.toml", "--force", "-o", "bank", "--items"]).arg(&file);
            let start = Instant::now();
            let output = pack.output()?;
            ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            println!("{count} questions from .{ending}: {:.2} s", start.elapsed().as_secs_f64());
        }
    }
    Ok(())
}

/// Each question has six formulas, and no two are alike.
fn table(count: usize) -> Result<String> {
    let mut table = String::from("item,question,option_a,option_b,option_c,option_d,key\n");
    for n in 1..=count {
        let question =
            format!(r"If $\frac{{x^2-{n}}}{{3}}=\sqrt{{k+{n}}}$ what is $\sum_{{i=1}}^{{{n}}} x_i$?");
        let options = [1, 2, 3, 4].map(|at| format!(r"$\frac{{{at}\pi}}{{{n}}}$")).join(",");
        writeln!(table, "q{n},{question},{options},B")?;
    }
    Ok(table)
}
