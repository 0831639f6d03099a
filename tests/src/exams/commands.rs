//! `pack`, `take`, `inspect` and `simulate` on the command line.

use std::io::Cursor;
use std::process::Stdio;

use thetabox::take::{HostReceipt, Sitting, read_result, take};

use super::fixtures::*;
use crate::support::{Scratch, reference_data};

const RULES: &str =
    "exposure.max_rate = 1\nstop = { min_items = 3, max_items = 4, se = 0 }\ngrades.pass = 500\n";
const PACK: &str = "pack model --items items.csv --exam exam.toml -o bank --unsealed";

fn packed(rules: &str) -> Scratch {
    let rows: String = (1..=12)
        .map(|item| format!("q{item},Is q{item} \x1B[2Jright?,yes,no,maybe,A,<b>t{}\n", item % 2))
        .collect();
    let scratch = Scratch::new();
    scratch.write("model", typical(12).to_bytes().unwrap()).write("exam.toml", rules);
    scratch
        .write("items.csv", format!("item,question,option_a,option_b,option_c,key,topic\n{rows}"))
        .succeeds(PACK);
    scratch
}

fn sit(scratch: &Scratch, options: &str, input: &str) -> (String, serde_json::Value) {
    let output = scratch.run(&format!("take bank --id 007 {options}"), input.as_bytes());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let facts = scratch.write("result.txt", &output.stdout).json("inspect result.txt --bank bank");
    (String::from_utf8(output.stdout).unwrap(), facts)
}

fn column(facts: &serde_json::Value, name: &str) -> Vec<serde_json::Value> {
    facts["answers"].as_array().unwrap().iter().map(|answer| answer[name].clone()).collect()
}

#[test]
fn the_option_shown_is_the_option_scored() {
    let scratch = packed(RULES);
    let (screen, facts) = sit(&scratch, "", "a\r\n A \nａ\nA");
    let shown: Vec<u8> = screen
        .lines()
        .filter_map(|line| line.strip_prefix("  A) "))
        .map(|text| (text == "yes").into())
        .collect();
    assert_eq!(column(&facts, "score"), shown);
    assert!(!screen.contains('\x1B') && !screen.contains("Your answer"));
    assert_eq!(
        (&facts["id"], &facts["stop_reason"], &facts["matches_rescoring"]),
        (&"007".into(), &"length".into(), &true.into())
    );
    assert_eq!(facts["theta_bits"], format!("{:08x}", (facts["theta"].as_f64().unwrap() as f32).to_bits()));

    scratch.write("first.txt", scratch.read("result.txt"));
    let (_, again) = sit(&scratch, "--exclude first.txt", "a\na\na\na\n");
    assert!(column(&again, "item").iter().all(|item| !column(&facts, "item").contains(item)));
    assert_ne!(facts["sitting"], again["sitting"]);
}

#[test]
fn input_that_ends_early_gives_an_incomplete_result() {
    let (screen, facts) = sit(&packed(RULES), "", "a\n");
    assert!(screen.contains("Incomplete") && facts["grade"].is_null(), "{screen}");
    assert_eq!((&facts["stop_reason"], &facts["forfeited"]), (&"unfinished".into(), &3.into()));
}

#[test]
fn a_mistyped_letter_is_asked_again_or_in_a_pipe_is_an_error() {
    let output = packed(RULES).run("take bank --id 1", b"a\nd\nb\nb\nb\n");
    assert!(
        !output.status.success()
            && String::from_utf8_lossy(&output.stderr).contains("line 2 of the input is `d`")
    );

    let bank = typical_bank(5, &(fixed_length(2) + "selection.shuffle_options = false"));
    let (scratch, key, mut buffer) = (Scratch::new(), bank.open_key().unwrap(), Vec::new());
    let journals = &scratch.path("journals");
    let sitting = Sitting {
        examinee: "x",
        journals,
        excluded: Vec::new(),
        extra_seconds: 0,
        interactive: true,
        action: None,
        which: None,
    };
    let code =
        take(&bank, key.clone(), &sitting, Cursor::new(b"\ne\nab\n\xFF\nb\nc\n"), &mut Vec::new()).unwrap();
    let receipt: HostReceipt<'_> =
        read_result(code.as_bytes(), &bank, &key, &mut buffer).unwrap().receipt().unwrap();
    assert!(receipt.answers.iter().map(|answer| answer.option).eq([Some(1), Some(2)]));
}

#[test]
fn time_runs_out_while_nobody_types() {
    let scratch = packed(&format!("minutes = 0.02\n{RULES}"));
    let mut child =
        scratch.command("take bank --id 1").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let _held_open = child.stdin.take();
    scratch.write("result.txt", child.wait_with_output().unwrap().stdout);
    assert_eq!(scratch.json("inspect result.txt --bank bank")["stop_reason"], "time");
}

#[test]
fn a_different_bank_is_replaced_only_by_force() {
    let scratch = packed(RULES);
    let before = scratch.read("bank");
    scratch.succeeds(PACK);
    scratch.write("exam.toml", UNCAPPED).refuses(PACK, &["--force"]);
    scratch
        .write("bad.toml", "stop.min_items = 99")
        .refuses("pack model --exam bad.toml -o bank --force", &["99"]);
    scratch.refuses("pack model -o model --force", &["input"]);
    assert_eq!(scratch.read("bank"), before);
    scratch.succeeds(&format!("{PACK} --force"));
    assert_eq!(scratch.json("inspect bank")["max_items"], 12);
}

#[test]
fn the_wrong_file_is_named() {
    let scratch = packed(RULES);
    scratch.write("short", &scratch.read("bank")[..100]).succeeds("pack model -o bare");
    for command in ["inspect short", "simulate short", "take short --id 1"] {
        scratch.refuses(command, &["short", "truncated"]);
    }
    scratch.refuses("take model --id 1", &["model, but a thetabox bank"]);
    scratch.refuses("take bare --id 1", &["--items"]);
    scratch.refuses("inspect items.csv", &["not a thetabox"]);
    assert_eq!(scratch.json("inspect model")["items"], 12);
}

#[test]
fn a_simulation_depends_on_its_seed_and_not_on_threads() {
    let scratch = packed(RULES);
    let run = |threads, seed| {
        let mut command = scratch.command(&format!("simulate bank --examinees 700 --json --seed {seed}"));
        command.env("RAYON_NUM_THREADS", threads).output().unwrap().stdout
    };
    assert!(run("1", 1) == run("5", 1) && run("1", 1) != run("1", 2));
    assert!(scratch.succeeds("simulate bank --examinees 50 -o page.html").contains("Right grade"));
    let page = String::from_utf8(scratch.read("page.html")).unwrap();
    assert!(page.contains("&lt;b&gt;t0") && page.contains("<svg"));
}

#[test]
fn real_rows_are_asked_only_what_they_answered() {
    let scratch = packed(RULES);
    let header: String = (1..=12).rev().map(|item| format!(",q{item}")).collect();
    let rest = ",NA".repeat(8);
    scratch.write("rows.csv", format!("id{header}\na,1,0,1,1{rest}\nb,0,0,1,0{rest}\nc,NA,NA,NA,NA{rest}\n"));
    let summary = scratch.json("simulate bank --responses rows.csv");
    for (figure, value) in
        [("examinees", 2.0), ("rmse", 0.0), ("mean_length", 4.0), ("unused_items", 8.0), ("overlap", 1.0)]
    {
        assert_eq!(summary[figure].as_f64(), Some(value), "{figure}");
    }
}

#[test]
fn half_of_ecpe_agrees_closely_with_all_of_it() {
    let Some(ecpe) = reference_data("responses/ecpe.csv") else { return };
    let scratch = Scratch::new();
    scratch.write("exam.toml", fixed_length(14)).succeeds(&format!("train {ecpe} -o model"));
    scratch.succeeds("pack model --exam exam.toml -o bank");
    let summary = scratch.json(&format!("simulate bank --responses {ecpe}"));
    assert!(summary["examinees"] == 2922 && summary["correlation"].as_f64().unwrap() > 0.93, "{summary}");
}

#[test]
fn a_simulation_gives_the_whole_length_and_errors_in_scale_points() {
    let scratch = Scratch::new();
    let row = |number| format!("q{number},Q{number}?,1,,{}\n", if number < 30 { "" } else { "yes" });
    let rows: String = (0..35).map(row).collect();
    scratch.write("q.csv", format!("item,question,key,type,pretest\n{rows}why,Why?,,written,\n"));
    let parameters: String = (0..30).map(|number| format!("q{number},1.5,{}\n", number % 5 - 2)).collect();
    scratch.write("p.csv", format!("item,a,b\n{parameters}")).succeeds("import p.csv -o m");
    let rules = "stop = { min_items = 20, max_items = 20 }\nscale = { mean = 50, sd = 10 }\nselection.pretest_items = 5";
    scratch.write("exam.toml", rules).succeeds("pack m --items q.csv --exam exam.toml -o b --unsealed");
    let summary = scratch.json("simulate b --examinees 200 -o s.html");
    assert!(
        summary["length"]["shortest"] == 26 && summary["length"]["longest"] == 26,
        "{}",
        summary["length"]
    );
    let page = String::from_utf8(scratch.read("s.html")).unwrap();
    let rmse = format!("RMSE {:.2};", 10.0 * summary["rmse"].as_f64().unwrap());
    assert!(page.contains("26: 20 scored, 5 pretest, 1 written") && page.contains(&rmse));
}
