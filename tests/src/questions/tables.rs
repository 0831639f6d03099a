//! The types, passages and recordings of an items table.

use super::{key, parse, png, shown};
use crate::reading::assert_refused;
use crate::support::Scratch;

pub const SHEET: &str = r#"item,question,option_a,option_b,option_c,option_d,key,type,marks,partial,weights,limit,passage
tides,The Moon pulls on the <u>sea</u>.,,,,,,passage,,,,,
either,Choose an even number.,2,3,4,5,A | C,,,,,,
half,What is $\sqrt{9}$?,3,-3,81,none of these [fixed],A | %50%B,,2.5,,,,
primes,Which are prime?,2,4,5,9,"A, C",multiple,,,,,
strict,Which two are odd?,1,2,3,4,AC,multiple,,no,,2,
kinds,Match.,frog -> amphibian,bat -> mammal,-> reptile,,,match,3,,2 1,,
time,Put the shortest first.,hour,second,minute,,"B, C, A",order,,,,,
water,Water boils at ___ °C and becomes ___.,,,,,100; steam | vapour,gaps,,,,,tides
verbs,She ___ here and they ___ there.,is,are,am,,"A, B",gaps,,no,,,tides
braces,Paris is in {=France ~Spain}. It has {#20} districts.,,,,,,gaps,,,,,
why,Why?,,,,,,written,4,,,200,
"#;

#[test]
fn each_type_has_the_key_that_the_table_gives() {
    let items = parse("items.csv", SHEET).unwrap();
    assert_eq!(
        items.iter().map(key).collect::<Vec<_>>(),
        [
            "Single: [2 100, 4 100]",
            "Single: [3 100, -3 50]",
            "Single: [2 50, 4 -50, 5 50, 9 -50] up to 4",
            "Single whole: [1 50, 2 -100, 3 50, 4 -100] up to 2",
            "Match: 2×frog[amphibian 100]; bat[mammal 100]",
            "Order: [second 100]; [minute 100]; [hour 100]",
            "Gaps: [100..100 100]; [\"steam|vapour\" 100]",
            "Gaps whole: [is 100]; [are 100]",
            "Gaps: [France 100]; [20..20 100]",
            "written",
        ]
    );
    assert_eq!(items[6].passage.as_deref(), Some("The Moon pulls on the _sea_."));
    assert_eq!((items[1].weight.map(f64::from), items[0].weight), (Some(2.5), None));
}

#[test]
fn every_fault_is_listed_at_once_and_the_rest_can_be_taken() {
    let damaged = SHEET
        .replace(r"\sqrt{9}", r"\root{")
        .replace("100; steam", "steam")
        .replace("no,,,tides", "no,,,tidez");
    assert_refused(shown("items.csv", &damaged), &["`half`", "`water`", "`verbs`"]);
    let scratch = Scratch::new();
    let report = scratch.write("items.csv", damaged).json("questions items.csv --skip-unsupported");
    let left_out: Vec<_> = report["left_out"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
    assert_eq!(left_out, ["half", "water", "verbs"]);
    assert_eq!(report["questions"], 7);
}

#[test]
fn a_row_may_have_several_pictures_and_a_recording() {
    let scratch = Scratch::new();
    scratch.write("a.png", png(8)).write("b.png", png(9)).write("talk.mp3", b"ID3\x04\0\0\0\0\0\0");
    scratch.write("items.csv", "item,question,key,image,audio,plays\nq,Listen.,1.5,a.png; b.png,talk.mp3,2");
    let output = scratch.run("questions items.csv", b"");
    let table = String::from_utf8(output.stdout).unwrap();
    assert!(table.matches("<img").count() == 2 && table.contains("data-plays=\"\"2"), "{table}");
    assert!(String::from_utf8(output.stderr).unwrap().contains("saved only with a table in a file"));
}

fn row(columns: &str, cells: &str) -> Result<String, String> {
    shown("items.csv", format!("item,{columns}\nq,{cells}")).map(|items| key(&items[0]))
}

#[test]
fn a_gap_may_hold_formulas_and_mind_capitals() {
    assert_eq!(row("question,type", r"It is {=\(\frac{1}{2}\) ~\(x=1\)}.,gaps").unwrap(), "Gaps: [1/2 100]");
    let symbols = row("question,type,match_case", "{=Co} or {=CO},gaps,yes");
    assert_eq!(symbols.unwrap(), "Gaps: [\"Co\"! 100]; [\"CO\"! 100]");
}

#[test]
fn what_could_mean_two_things_is_refused() {
    assert_refused(
        row("question,a,b,c,key,type", "Prime?,2,3,4,\"2, 3\",multiple"),
        &["position or its text"],
    );
    assert_refused(row("question,type,weights", "{=a} {=b},gaps,1 2 3"), &["3 weights for 2 parts"]);
    assert_refused(row("question,a,b,key", "Which?,<img src=lost.png>,b,A"), &["lost.png"]);
    assert_refused(row("question,a,b,key", "Which \u{f0000}?,a,b,A"), &["private use"]);
    assert_refused(
        row("type,passage,question,key", "passage,,Read.,\nr,,Text 2,How many?,5"),
        &["no row", "Text 2"],
    );
}
