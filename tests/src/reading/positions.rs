//! A model that was trained through a map, and later files that come without one.

use crate::support::Scratch;

/// Two forms of six positions, headed `{stem}1` and so on: A has items q1 to q6, and B has q4 to q9.
fn trained(stem: &str) -> Scratch {
    let (scratch, mut map) = (Scratch::new(), String::from("form,position,item\n"));
    for (form, offset) in [("A", 0), ("B", 3)] {
        map.extend((1..=6).map(|position| format!("{form},{position},q{}\n", position + offset)));
        scratch.write(&format!("{form}.csv"), table(stem, 1));
    }
    scratch.write("map.csv", map).succeeds("train A.csv B.csv --map map.csv --model rasch -o m");
    scratch
}

/// Every pattern of six answers, and more of the extremes, so that the items agree.
fn table(stem: &str, first: usize) -> String {
    let header: String = (first..first + 6).map(|number| format!(",{stem}{number}")).collect();
    let patterns = (0..64).chain([0, 1, 3, 31, 63].repeat(12));
    let row = |(pattern, id): (u32, u32)| {
        format!("s{id}{}\n", (0..6).map(|bit| format!(",{}", pattern >> bit & 1)).collect::<String>())
    };
    format!("id{header}\n{}", patterns.zip(1..).map(row).collect::<String>())
}

#[test]
fn positions_are_never_taken_for_items() {
    for stem in ["Q", "q", "no"] {
        let scratch = trained(stem);
        scratch.succeeds("pack m -o bank");
        for command in [
            "score m B.csv",
            "score m A.csv B.csv --same-items",
            "report m B.csv -o r.html",
            "simulate bank --responses B.csv",
            "train B.csv --anchors m -o next",
        ] {
            scratch.refuses(command, &[".csv", "is a position", "--map"]);
        }
        scratch.write("named.csv", table("q", 4));
        assert_eq!(scratch.succeeds("score m named.csv"), scratch.succeeds("score m B.csv --map map.csv"));
    }
}

#[test]
fn items_that_are_spelt_like_positions_need_a_word() {
    let scratch = trained("q");
    assert_eq!(
        scratch.succeeds("score m A.csv --item-names"),
        scratch.succeeds("score m A.csv --map map.csv")
    );
    let scratch = trained("Q");
    scratch.write("named.csv", table("q", 1)).succeeds("score m named.csv");
    scratch.write("longer.csv", table("Q", 3)).refuses("score m longer.csv", &["--map"]);
}

#[test]
fn summaries_count_the_items_of_the_file() {
    let scratch = trained("Q");
    let output = scratch.run("score m B.csv --map map.csv", b"");
    let summary = String::from_utf8_lossy(&output.stderr);
    assert!(summary.contains("124 examinees and 6 items") && !summary.contains("not given"), "{summary}");
    scratch.succeeds("report m B.csv --map map.csv -o r.html");
    assert!(String::from_utf8_lossy(&scratch.read("r.html")).contains("<dt>Items</dt><dd>6</dd>"));
}
