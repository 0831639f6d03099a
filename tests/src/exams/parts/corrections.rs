//! `collect --items` with a key in parts, or marks, corrected after the exam.

use super::fixtures::*;

/// The scores of `right`, `partly` and `wrong`, which were 12.5, 6.5 and 0.
#[test]
fn everyone_is_marked_again_by_the_corrected_key() {
    let scratch = class(&quiz(""));
    for (before, after, scores) in [
        ("", "", [12.5, 6.5, 0.0]),
        // Each wrong option of three now costs a third.
        ("A B,2", "B,2", [11.83, 7.5, 0.0]),
        ("cat -> mammal,trout -> fish,-> bird", "cat -> bird,trout -> fish,-> mammal", [11.5, 7.5, 1.0]),
        ("Venus,Earth", "Earth,Venus", [10.5, 8.5, 2.0]),
        ("Mars,,4", "Mars,A C B D,4", [10.5, 8.5, 2.0]),
        ("{=wet ~dry}", "{~wet =dry}", [11.5, 7.5, 1.0]),
        ("=%50%snow", "=snow =%25%steam", [12.5, 7.0, 0.25]),
        ("100:1", "100:2", [12.5, 6.5, 1.0]),
        ("Mars,,4", "Mars,,1", [9.5, 5.0, 0.0]),
        ("A,0.5", "B,2", [12.0, 8.5, 2.0]),
        ("A,0.5", "A | B,0.5", [12.5, 7.0, 0.5]),
        ("A,0.5", "A %50%B,0.5", [12.5, 6.75, 0.25]),
    ] {
        scratch.write("corrected.csv", QUIZ.replace(before, after));
        let options = "--items corrected.csv --responses r.csv --slips slips.html";
        assert_eq!(collected(&scratch, options), scores, "{after}");
    }
}

#[test]
fn a_key_that_gave_part_marks_can_become_a_plain_one() {
    let scratch = class(&form("quiz.csv", &QUIZ.replace("A,0.5", "A %50%B,0.5"), ""));
    assert_eq!(collected(&scratch, ""), [12.5, 6.75, 0.25]);
    scratch.write("corrected.csv", QUIZ);
    assert_eq!(collected(&scratch, "--items corrected.csv"), [12.5, 6.5, 0.0]);
}

#[test]
fn another_question_is_no_correction() {
    let scratch = class(&quiz(""));
    for (before, after, item) in [
        ("two,three,four,six,A B", "two,three,four,seven,A B D", "primes"),
        ("frog -> amphibian", "toad -> amphibian", "animals"),
        ("Earth,Mars", "Mars,", "planets"),
        ("{=wet ~dry}", "{=wet}", "water"),
    ] {
        scratch.write("corrected.csv", QUIZ.replace(before, after));
        scratch.refuses("collect bank results --items corrected.csv", &[item]);
    }
}

#[test]
fn wrong_typed_answers_are_listed_by_gap() {
    let output = class(&quiz("")).run("collect bank results", b"");
    let notes = String::from_utf8(output.stderr).unwrap();
    assert!(notes.contains("`water`, gap 2: `98.9`") && notes.contains("`water`, gap 3: `steam`"), "{notes}");
    assert!(!notes.contains("Snow"), "{notes}");
}

#[test]
fn a_key_alone_changes_only_what_it_states() {
    let scratch = class(&form("quiz.csv", &QUIZ.replace("A,0.5", "A %50%B,0.5"), ""));
    for (keys, scores) in
        [("item,key\nodd,B", [12.0, 7.0, 0.5]), ("item,key,marks\nodd,B,1", [12.0, 7.5, 1.0])]
    {
        assert_eq!(collected(scratch.write("keys.csv", keys), "--items keys.csv"), scores);
    }
}

#[test]
fn a_bank_that_shows_markup_as_typed_can_be_corrected_from_the_same_file() {
    let table = "item,question,a,b,key,format\nq,Is <u>x</u> big?,<b>y</b>,n,A,plain";
    let exam = form("quiz.csv", table, "");
    let scratch = exam.scratch();
    scratch.write("results", sit(&exam, "s", &["n"])).write("new.csv", table.replace("A,plain", "B,"));
    assert_eq!(scratch.table("collect bank results --items new.csv")[0].number("score"), 1.0);
}

#[test]
fn responses_join_banks_that_know_other_shares_of_one_question() {
    let (halves, whole) =
        (form("q.gift", "::q::{=a} {=b}", ""), form("q.gift", "// [tag:all-or-nothing]\n::q::{=a} {=b}", ""));
    let scratch = halves.scratch();
    scratch
        .write("other", whole.bytes)
        .write("results", sit(&halves, "s1", &["a;"]) + "\n" + &sit(&whole, "s2", &["a;b"]));
    scratch.succeeds("collect bank other results --responses r.csv");
    let rows = crate::support::records(str::from_utf8(&scratch.read("r.csv")).unwrap());
    assert_eq!([rows[0].number("q"), rows[1].number("q")], [0.5, 1.0]);
}
