//! What the teacher's page says. Expected values are worked by hand.

use super::class_tables::{quiz_class, text};
use super::sit;
use crate::exams::fixtures::fixed_length;
use crate::journal::fixtures::Exam;
use crate::support::Scratch;

#[track_caller]
fn says(scratch: &Scratch, arguments: &str, phrases: &[&str]) -> String {
    scratch.succeeds(&format!("{arguments} --class page.html"));
    scratch.page_says("page.html", phrases)
}

#[test]
fn a_quiz_in_parts_has_its_scores_topics_wrong_answers_and_times() {
    let phrases = [
        "Sat 4 Absent 1 Mean 6 / 12.5 Median 5.75",
        "Dee ( dee ) Did not finish, with no answer to 3 of 5 questions.",
        "Absent (1): Eve",
        "Which are prime? 50% right (2 of 4) · 1 partly right · 63% of the marks earned",
        "A ✓ two 3 B ✓ three 4 C four 1 D six 1",
        "usually 40 s",
        "Gap 2 ✓ 99 to 101 2 98.9 1 Gap 3 ✓ ice 1 (✓) snow 1 steam 1",
        "33% right (1 of 3) · 1 more did not reach it",
        "odd Which is odd? 33% eight (2 of 3)",
        // 2.5 + 1 + 0 + 2 of 9.5 marks, and 10 + 5.5 + 0 + 3 of 33.
        "science 10 56% 1 of 4 maths 7 58% 2 of 4",
    ];
    says(&quiz_class(), "collect bank codes.txt --roster roster.csv", &phrases);
}

#[test]
fn each_class_gets_a_section_even_if_nobody_in_it_sat() {
    let (scratch, by_class) = (quiz_class(), "collect bank codes.txt --roster roster.csv --by Class");
    says(
        &scratch,
        by_class,
        &["7A 2 0 9.5 / 12.5 6.5 – 12.5 2 0 0 7B 2 0 2.5 / 12.5", "10A Quiz Nobody here has a result."],
    );
    scratch.write("roster.csv", "id,name,class\nana,<b>Ana,7a\nben,Ben,７A\ncho,Cho,\n");
    says(&scratch, by_class, &["7a 2 0", "No class 1 0", "Not on the roster 1 0", "&lt;b&gt;Ana"]);
    scratch.refuses(
        "collect bank codes.txt --roster roster.csv --class x.html --by set",
        &["`set`", "it has `class`"],
    );
    scratch.refuses("collect bank codes.txt --class x.html --by class", &["--roster"]);
}

#[test]
fn one_pupil_with_everything_right_alarms_nobody() {
    let phrases =
        ["Sat 1 Score 12.5 / 12.5", "Nobody stands out", "At least half of the marks were earned on every"];
    says(&quiz_class(), "collect bank ana.txt", &phrases);
}

#[test]
fn an_adaptive_exam_has_no_mean_and_no_share_that_passes_for_a_difficulty() {
    let exam = Exam::new(12, &fixed_length(6));
    let (scratch, codes) =
        (exam.scratch(), [0, 2, 4, 6].map(|right| sit(&exam, &format!("s{right}"), 0, right)));
    let phrases = ["its share right is not its difficulty", "at the middle of the scale", "thetabox summary"];
    let page = says(scratch.write("codes.txt", codes.join("\n")), "collect bank codes.txt", &phrases);
    assert!(!page.contains("Mean") && !page.contains("Median"), "{page}");
}

#[test]
fn paper_has_blanks_typed_answers_and_written_marks_but_no_times() {
    let scratch = Scratch::new();
    let quiz =
        "item,question,key,type,marks\nsky,Colour of <the> sky?,blue,short answer,\nwhy,Why?,,written,4\n";
    scratch.write("quiz.csv", quiz).succeeds("pack --items quiz.csv -o bank --unsealed");
    scratch.succeeds("print bank -o paper.html --answers sheet.csv");
    let header = text(&scratch, "sheet.csv").lines().next().unwrap().to_owned();
    let form = &header.split("keep for ").nth(1).unwrap()[..5];
    let rows = "\n1,A,blue,4\n2,A,Red,1\n3,A,red,0\n4,A,red,1\n5,A,-,-\n".replace('A', form);
    scratch.write("sheet.csv", header + &rows);
    let phrases = [
        "Colour of &lt;the&gt; sky? 20% right (1 of 5) · 1 blank ✓ blue 1 red 3",
        "Mean 1.2 / 4 from 5 pupils",
    ];
    assert!(!says(&scratch, "score bank sheet.csv --grid grid.csv", &phrases).contains("Time"));
    assert!(text(&scratch, "grid.csv").contains("\n2,,1,5,,0,1,bank,"));
}
