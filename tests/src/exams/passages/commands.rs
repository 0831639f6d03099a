//! Passages through the commands.

use serde_json::json;

use super::fixtures::*;
use crate::exams::fixtures::fixed_length;
use crate::support::Scratch;

/// A model of ten passages of five, whose variance was stated on import, and its bank.
fn imported() -> Scratch {
    let (scratch, reading) = (Scratch::new(), Reading::of(&[5; 10]));
    scratch.write("items.csv", reading.table()).write("plain", reading.model.to_bytes().unwrap());
    scratch
        .write("exam.toml", fixed_length(20) + "passages.min_questions = 5")
        .succeeds("items plain -o plain.csv");
    scratch.succeeds("import plain.csv --items items.csv --testlet-variance 0.5 -o model");
    scratch.succeeds("pack model --items items.csv --exam exam.toml -o bank --unsealed");
    scratch
}

#[test]
fn a_stated_variance_survives_export_and_import() {
    let scratch = imported();
    for command in ["items model -o again.csv", "items model -o again.csv", "import again.csv -o again"] {
        scratch.succeeds(command);
    }
    assert_eq!(scratch.read("again"), scratch.read("model"));
    for file in ["model", "bank"] {
        assert_eq!(scratch.json(&format!("inspect {file}"))["testlet_variance"], 0.5);
    }
    scratch.refuses("import plain.csv --testlet-variance 0.5 -o other", &["needs passages"]);
    scratch.refuses("import again.csv --testlet-variance=-1 -o other", &["from 0 to 100"]);
}

#[test]
fn simulate_shows_the_passages_and_words_read() {
    let scratch = imported();
    let reading = &scratch.json("simulate bank --examinees 500")["reading"];
    assert_eq!(reading["passages"], json!({ "mean": 4.0, "fewest": 4, "most": 4 }));
    assert_eq!((&reading["words"]["mean"], &reading["exposure"][0]["words"]), (&json!(400.0), &json!(100)));
    let exposures = reading["exposure"].as_array().unwrap().iter().map(|it| it["exposure"].as_f64().unwrap());
    assert!((exposures.sum::<f64>() - 4.0).abs() < 1e-4);

    let text = scratch.succeeds("simulate bank --examinees 500 -o page.html");
    assert!(text.contains("4, with 5 questions on each") && text.contains("400 in passages"), "{text}");
    assert!(String::from_utf8(scratch.read("page.html")).unwrap().contains("Passages read"));
}

#[test]
fn a_terminal_sitting_is_replayed_and_scored_alike_by_collect_and_score() {
    let scratch = imported();
    let sitting = scratch.run("take bank --id 007", "a\nb\n".repeat(10).as_bytes());
    assert!(sitting.status.success(), "{}", String::from_utf8_lossy(&sitting.stderr));
    scratch.write("result.txt", sitting.stdout);
    let collected = &scratch.table("collect bank result.txt --responses responses.csv")[0];
    let scored = &scratch.table("score model responses.csv")[0];
    assert_eq!((collected.text("flags"), collected.text("se")), ("", scored.text("se")));
    assert!(scored.number("se") > 1.1 * scratch.table("score plain responses.csv")[0].number("se"));
}
