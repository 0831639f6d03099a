//! The bookmark method. With a slope of 1, an item is mastered at its difficulty plus ln(0.67 / 0.33), or 70.8 points.

use super::{number, with_model};
use crate::exams::fixtures::two_pl;
use crate::support::{Scratch, assert_near};

const CUTS: &str = "cuts model panel.csv --booklet booklet.html";

/// Page `n` has the item q(10 − n), whose difficulty is (n − 5) / 2.
fn with_booklet() -> Scratch {
    let scratch = with_model(&two_pl((0..9).map(|item| (1.0, 2.0 - 0.5 * item as f32))));
    let items = (1..=9).map(|item| format!("q{item},Is {item} < 5?,yes,no,A\n"));
    scratch.write("items.csv", "item,question,A,B,key\n".to_owned() + &String::from_iter(items));
    scratch.succeeds(
        "booklet model --items items.csv --grades pass,merit --bookmarks empty.csv -o booklet.html",
    );
    scratch
}

#[test]
fn the_booklet_runs_from_the_easiest_item_at_the_response_probability() {
    let scratch = with_booklet();
    scratch.page_says(
        "booklet.html",
        &["Page 1 q9 · score 371", "Page 9 q1 · score 771", "Is 9 &lt; 5?", "at least 67%"],
    );
    let pages = &scratch.json("booklet model --probability 0.5 --length 3 -o short.html")["pages"];
    for (page, (item, theta)) in [("q9", -2.0), ("q5", 0.0), ("q1", 2.0)].into_iter().enumerate() {
        assert_eq!(pages[page]["item"], item);
        assert_near(number(&pages[page]["theta"]), theta, 1e-4, "its place");
    }
}

#[test]
fn the_cut_is_the_median_page_of_the_last_round_however_the_table_is_laid_out() {
    let scratch = with_booklet();
    for table in [
        "panelist,round,pass,merit\nA,1,1,9\nB,1,2,8\nC,1,2,8\nA,2,2,6\nB,2,3,7\nC,2,7,8\n",
        "Judge;Grade;Page\nA;pass;p. 2\nB;pass;3\nC;Pass;7\nA;merit;6\nB;merit;7\nC;merit;8\n",
        "grade,A,B,C,Median\nmerit,6,7,8,7\npass,2,3,7,3\n",
    ] {
        let grades = scratch.write("panel.csv", table).succeeds(CUTS);
        assert!(grades.ends_with("\npass = 471\nmerit = 671\n"), "{table}: {grades}");
    }
    // The pages 2, 3 and 7 are 50 points apart for each page.
    assert_near(number(&scratch.json(CUTS)["grades"][0]["sd"]), 50.0 * 7_f64.sqrt(), 0.01, "the spread");
    assert!(scratch.succeeds(&format!("{CUTS} --first-missed")).ends_with("\npass = 421\nmerit = 621\n"));

    scratch.write("exam.toml", scratch.succeeds(&format!("{CUTS} -o cuts.html")));
    scratch.page_says("cuts.html", &["page 3: 471", "False passes"]);
    scratch.write("answers.csv", "id,q1,q2,q3,q4,q5,q6,q7,q8,q9\na,0,0,0,1,1,1,1,1,1\n");
    assert_eq!(scratch.table("score model answers.csv --exam exam.toml")[0].text("grade"), "pass");
}

#[test]
fn a_page_or_a_booklet_that_cannot_be_the_panels_is_refused() {
    let scratch = with_booklet();
    scratch.write("panel.csv", "panelist,pass\nA,3\nB,10\n").refuses(CUTS, &["`10`", "from 1 to 9"]);
    scratch
        .write("panel.csv", "panelist,pass\nA,3\nA,4\n")
        .refuses(CUTS, &["already has a judgement by `A`"]);

    let filled = String::from_utf8(scratch.read("empty.csv")).unwrap() + "A,1,3,7,\n";
    scratch.write("panel.csv", filled).succeeds(CUTS);
    scratch.refuses("booklet model --bookmarks panel.csv -o booklet.html", &["a panel's bookmarks"]);
    scratch.succeeds("booklet model --length 8 -o other.html");
    scratch.refuses("cuts model panel.csv --booklet other.html", &["whose pages differ"]);
    scratch.write("model", two_pl([(1.0, 0.0); 9]).to_bytes().unwrap()).refuses(CUTS, &["another model"]);
}

#[test]
fn a_booklets_own_table_may_give_its_grades_any_name() {
    let scratch = with_booklet();
    scratch.succeeds("booklet model --grades standard,average --bookmarks panel.csv -o booklet.html");
    scratch.write("panel.csv", String::from_utf8(scratch.read("panel.csv")).unwrap() + "A,1,3,7,\n");
    assert!(scratch.succeeds(CUTS).ends_with("\nstandard = 471\naverage = 671\n"));
}
