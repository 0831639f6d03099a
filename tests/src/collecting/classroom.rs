//! A class sits a first fixed form: marks, a late sitter and a wrong key. Expected scores are worked by hand.

use super::{collect, column};
use crate::support::Scratch;

/// The keys of `sum` and `half` are wrong: they should be B and 2.5.
const QUIZ: &str = "No.,Question,A,B,Answer,Type,Marks\nodd,Which is odd?,3,4,A,,1\nsum,2 + 2?,5,4,A,,1\n\
                    half,Half of 5?,,,25,number,\nwhy,Why?,,,,written,3\n";

fn packed(quiz: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("quiz.csv", quiz).write("exam.toml", "selection.shuffle_options = false\ngrades.pass = 2");
    scratch.succeeds("pack --items quiz.csv --exam exam.toml -o bank --unsealed");
    scratch
}

fn sits(scratch: &Scratch, id: usize, answers: &str) {
    let lines = answers.replace(',', "\n") + "\n";
    assert!(scratch.run(&format!("take bank --id {id}"), lines.as_bytes()).status.success());
}

fn text(scratch: &Scratch, name: &str) -> String {
    String::from_utf8(scratch.read(name)).unwrap()
}

#[test]
fn marks_join_the_score_and_a_late_sitter_waits_for_theirs() {
    let scratch = packed(QUIZ);
    sits(&scratch, 2, "A,B,1,Because");
    sits(&scratch, 10, "A,A,1,");
    scratch.succeeds("collect bank bank.journals --written marks.csv");
    scratch.write("marks.csv", text(&scratch, "marks.csv").replace("Because,", "Because,3"));
    sits(&scratch, 3, "A,A,25,Late");
    scratch.refuses("collect bank bank.journals --written marks.csv", &["give it as --marks"]);
    assert!(collect(&scratch, "bank.journals marks.csv").2.contains("after --marks"));

    let (_, rows, notes) =
        collect(&scratch, "bank.journals --marks marks.csv --written late.csv --slips s.html");
    assert_eq!(column(&rows, "id"), ["2", "3", "10"]);
    assert_eq!(column(&rows, "score"), ["4", "", "2"]);
    assert_eq!(column(&rows, "grade"), ["pass", "", "below pass"]);
    assert_eq!(column(&rows, "flags"), ["", "unmarked", ""]);
    assert!(notes.contains("out of 6") && notes.contains("pass from 4"), "{notes}");
    assert!(text(&scratch, "s.html").contains("not all marked"));
    assert_eq!(text(&scratch, "late.csv"), "id,question,prompt,answer,mark\n3,why,Why?,Late,\n");

    scratch.succeeds("collect bank bank.journals --marks marks.csv -o totals.csv");
    scratch.refuses("collect bank bank.journals -o totals.csv", &["--marks", "would be lost"]);

    let both = "bank.journals --marks marks.csv --marks late.csv --slips s.html";
    for (mark, score, grade, slip) in [("0.5", "3.5", "below pass", "3.5 / 6"), ("NA", "3", "pass", "3 / 3")]
    {
        scratch.write("late.csv", format!("id,question,mark\n3,why,{mark}\n"));
        let late = &collect(&scratch, both).1[1];
        assert_eq!([late.text("score"), late.text("grade")], [score, grade]);
        assert!(text(&scratch, "s.html").replace("&#x2f;", "/").contains(slip));
    }
    for (row, fault) in [("Late,4", "more than the question's 3"), ("Last term's,1", "another text")] {
        scratch.write("late.csv", format!("id,question,answer,mark\n3,why,{row}\n"));
        scratch.refuses(&format!("collect {}", both.replace("bank.", "bank bank.")), &["row 2", fault]);
    }
}

#[test]
fn a_kiosk_shows_no_grade_that_marks_could_change() {
    let shown = |quiz: &str| {
        String::from_utf8(packed(quiz).run("take bank --id 1", b"A\nA\n25\nSo\n").stdout).unwrap()
    };
    assert!(shown(&QUIZ.replace("why,Why?,,,,written,3\n", "")).contains("Grade: pass"));
    let with_written = shown(QUIZ);
    assert!(with_written.contains("Score: 3 of 3") && !with_written.contains("Grade"), "{with_written}");
}

#[test]
fn with_a_model_marks_leave_the_scale_score_alone_and_a_key_cannot_change() {
    let scratch = Scratch::new();
    scratch.write("quiz.csv", QUIZ).write("items.csv", "item,a,b\nodd,1,-1\nsum,1,0\nhalf,1,1\n");
    scratch.succeeds("import items.csv -o model");
    scratch.write("exam.toml", "selection.rule = 'fixed'\nselection.shuffle_options = false");
    scratch.succeeds("pack model --items quiz.csv --exam exam.toml -o bank --unsealed");
    sits(&scratch, 1, "A,A,25,Because");
    scratch.write("marks.csv", "id,question,mark\n1,why,2\n");
    let [plain, marked] =
        ["", " --marks marks.csv"].map(|marks| collect(&scratch, &format!("bank.journals{marks}")).1);
    assert!(plain[0].number("score") > 500.0);
    assert_eq!([marked[0].text("score"), marked[0].text("written")], [plain[0].text("score"), "2"]);

    scratch.write("quiz.csv", QUIZ.replace("5,4,A", "5,4,B"));
    scratch.refuses("collect bank bank.journals --items quiz.csv", &["item sum", "--drop it"]);
}

#[test]
fn a_wrong_key_is_pointed_out_and_corrected_without_another_sitting() {
    let scratch = packed(QUIZ);
    (1..=24).for_each(|id| sits(&scratch, id, if id <= 20 { "A,B,2.5," } else { "B,A,7," }));
    let (_, rows, notes) = collect(&scratch, "bank.journals");
    assert_eq!([rows[0].text("score"), rows[23].text("score")], ["1", "1"]);
    assert!(notes.contains("key of `sum`") && notes.contains("12 chose B (`4`)"), "{notes}");
    assert!(notes.contains("key of `half`") && !notes.contains("key of `odd`"), "{notes}");

    let corrected = QUIZ.replace("5,4,A", "5,4,B").replace(",25,", ",2.5,");
    scratch
        .write("quiz.csv", &corrected)
        .refuses("pack --items quiz.csv -o bank --unsealed", &["collect --items"]);
    let (_, rows, notes) = collect(&scratch, "bank.journals --items quiz.csv --responses r.csv");
    assert_eq!([rows[0].text("score"), rows[0].text("flags"), rows[23].text("score")], ["3", "", "0"]);
    assert!(notes.contains("corrected key (2)") && !notes.contains("check the key"), "{notes}");
    assert!(text(&scratch, "r.csv").contains("\n1,1,1,1\n"));

    scratch.write("quiz.csv", corrected.replace("3,4,A", "4,3,B"));
    scratch.refuses("collect bank bank.journals --items quiz.csv", &["item odd", "only the key"]);
}

#[test]
fn a_kiosk_gives_a_short_answer_its_marks() {
    let scratch = packed(&QUIZ.replace(",,,,written", ",,,because,short answer"));
    sits(&scratch, 1, "A,B,1,because");
    assert_eq!(column(&collect(&scratch, "bank.journals").1, "score"), ["4"]);
}

#[test]
fn a_register_may_have_names_in_two_columns() {
    let scratch = packed(QUIZ);
    sits(&scratch, 1, "A,A,1,");
    scratch.write("class.csv", "No.,Surname,First name\n1,One,Pupil\n10,Ten,\n9,Nine,Pupil\n");
    let (_, rows, _) = collect(&scratch, "bank.journals --roster class.csv");
    assert_eq!(column(&rows, "name"), ["Pupil One", "Pupil Nine", "Ten"]);
}

#[test]
fn a_long_answer_wraps_in_the_markers_workbook() {
    let scratch = packed(QUIZ);
    sits(&scratch, 1, &format!("A,A,1,{}", "word ".repeat(90)));
    scratch.succeeds("collect bank bank.journals --written marks.xlsx");
    let mut workbook = zip::ZipArchive::new(std::io::Cursor::new(scratch.read("marks.xlsx"))).unwrap();
    assert!(
        std::io::read_to_string(workbook.by_name("xl/styles.xml").unwrap()).unwrap().contains("wrapText")
    );
}
