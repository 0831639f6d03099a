//! The style notes of `typos check`.

use thetabox_tests::support::{Scratch, records, reference_data};

const ESSAY: &str =
    "休日は本を読んだり、音楽を聞く。\n彼の意見は的を得ている。夜は星が見れる。\n私はそう思います。\n";

/// With a model that finds no typo in `text`, having learnt it by heart.
fn knowing(text: &str) -> Scratch {
    let scratch = Scratch::writing().with_dictionary();
    scratch.write("essay.txt", text).succeeds("typos train essay.txt --model trigram -o model");
    scratch
}

#[test]
fn notes_are_marked_apart_and_kept_out_of_tables_unless_asked_for() {
    let scratch = knowing(ESSAY);
    let rows = scratch.table("typos check model essay.txt --csv --style");
    let notes: Vec<_> =
        rows.iter().map(|row| ["kind", "found", "suggestion"].map(|column| row.text(column))).collect();
    assert_eq!(
        notes,
        [
            ["tari", "聞く", "聞いたりする"],
            ["idiom", "的を得て", "的を射て"],
            ["colloquial", "見れる", "見られる"],
            ["mixed-style", "思います", "思う"]
        ]
    );
    assert_eq!(scratch.table("typos check model essay.txt --csv"), []);

    let messages = scratch.succeeds("typos check model essay.txt");
    assert!(messages.contains("essay.txt:2:17: style: colloquial form: 見れる → 見られる\n"), "{messages}");
    assert_eq!(scratch.succeeds("typos check model essay.txt --no-style"), "");
    let summary = scratch.json("typos check model essay.txt");
    assert_eq!((&summary["typos"], &summary["style_notes"]), (&0.into(), &4.into()));
    assert_eq!(summary["texts"][0]["typos_per_100_characters"], 0.0);
}

#[test]
fn a_listed_phrase_gets_no_note() {
    let scratch = knowing(ESSAY);
    scratch.write("words.txt", "的を得\r\n見れる\r\n");
    let rows = scratch.table("typos check model essay.txt --csv --style --words words.txt");
    assert_eq!(rows.iter().map(|row| row.text("kind")).collect::<Vec<_>>(), ["tari", "mixed-style"]);
}

/// The originals are a magazine's articles, which are chatty at times.
#[test]
fn edited_prose_gets_few_notes() {
    let Some(path) = reference_data("writing/matcha-pairs.csv") else { return };
    let pairs = records(&std::fs::read_to_string(path).unwrap());
    let text: String = pairs[..2000].iter().map(|pair| format!("{}\n", pair.text("original"))).collect();
    let rows = knowing(&text).table("typos check model essay.txt --csv --style");
    let notes = rows.iter().filter(|row| row.text("kind") != "mixed-style").count();
    assert!(notes < 50, "{notes} notes on 2,000 sentences");
}
