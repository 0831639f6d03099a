//! A later `collect` loses nothing that an earlier one wrote, and passes over nothing that it is given.

use super::{collect, column};
use crate::support::{Scratch, records};

const QUIZ: &str = "item,question,key,type,marks\nsum,10 + 1?,11,,\nwhy,Why?,,written,3\n";

fn packs(scratch: &Scratch, bank: &str, quiz: &str, exam: &str) {
    scratch.write("quiz.txt", quiz).write("exam.toml", format!("selection.shuffle_options = false\n{exam}"));
    scratch.succeeds(&format!("pack --items quiz.txt --exam exam.toml -o {bank} --unsealed"));
}

fn packed(quiz: &str, exam: &str) -> Scratch {
    let scratch = Scratch::new();
    packs(&scratch, "bank", quiz, exam);
    scratch
}

fn sits(scratch: &Scratch, bank: &str, id: &str, lines: &str) {
    assert!(scratch.run(&format!("take {bank} --id {id} --journal res"), lines.as_bytes()).status.success());
}

#[test]
fn no_output_loses_the_sittings_whose_results_are_gone() {
    let scratch = packed(QUIZ, "");
    let outputs = [
        "-o s.csv",
        "-o s.xlsx",
        "--written w.csv",
        "--written w.xlsx",
        "--slips s.html",
        "--responses r.csv",
    ];
    let each = |check: &dyn Fn(&str, &str)| {
        for output in outputs {
            check(&format!("collect bank res {output}"), output.rsplit(' ').next().unwrap());
        }
    };
    let all_succeed = || each(&|command, _| drop(scratch.succeeds(command)));
    sits(&scratch, "bank", "01", "11\nAn essay\n");
    all_succeed();
    // A late sitter, a corrected id and a voided sitting are ordinary reasons to collect again.
    sits(&scratch, "bank", "2", "11\nAn essay\n");
    sits(&scratch, "bank", "03", "11\nAn essay\n");
    all_succeed();
    scratch.succeeds("take bank --id 2 --journal res --correct-id 02");
    scratch.succeeds("take bank --id 03 --journal res --void");
    all_succeed();

    std::fs::remove_dir_all(scratch.path("res")).unwrap();
    sits(&scratch, "bank", "04", "12\nAn essay\n");
    each(&|command, file| {
        let before = scratch.read(file);
        scratch.refuses(command, &[file, "would be lost"]);
        assert_eq!(scratch.read(file), before);
    });
    scratch.refuses("collect bank res --written new.csv -o s.csv", &["`01`, `02`, `03`"]);
    assert!(!scratch.path("new.csv").exists());
    scratch.refuses("kiosk bank -o s.html", &["holds slips"]);
}

#[test]
fn an_essay_keeps_its_indent() {
    let scratch = packed(QUIZ, "");
    sits(&scratch, "bank", "1", " 11\n　一段落。\\n　二段落。\n");
    scratch.succeeds("collect bank res --written w.csv");
    let written = records(str::from_utf8(&scratch.read("w.csv")).unwrap());
    assert_eq!(written[0].text("answer"), "　一段落。\n　二段落。");
}

#[test]
fn a_total_exactly_at_the_cut_reaches_it() {
    let questions: String = (0..15).map(|number| format!("q{number},Q{number}?,11,,\n")).collect();
    let scratch = packed(&QUIZ.replace("sum,10 + 1?,11,,\n", &questions), "grades.pass = 7");
    let answers = "11\n".repeat(7) + &"12\n".repeat(8) + "Text\n";
    ["1", "2"].iter().for_each(|id| sits(&scratch, "bank", id, &answers));
    scratch.write("marks.csv", "id,question,mark\n1,why,1.4\n2,why,1.39\n2,oral,3\n");
    let (_, rows, notes) = collect(&scratch, "res --marks marks.csv");
    assert_eq!(column(&rows, "score"), ["8.4", "8.39"]);
    assert_eq!(column(&rows, "grade"), ["pass", "below pass"]);
    assert!(notes.contains("pass from 8.4\n") && notes.contains("not added: `oral`"), "{notes}");
}

#[test]
fn untitled_banks_are_one_exam_only_if_they_share_their_questions() {
    let maths = "item,question,key\nq1,10 + 1?,11\nq2,20 + 2?,22\n";
    let scratch = packed(maths, "");
    packs(&scratch, "english", "item,question,key\nq1,Plural of cat?,cats\nq2,Of dog?,dogs\n", "");
    packs(&scratch, "mended", &maths.replace("20 + 2", "2 + 20"), "");
    sits(&scratch, "bank", "1", "11\n22\n");
    sits(&scratch, "english", "1", "cats\ndogs\n");
    let (_, rows, notes) = collect(&scratch, "english res");
    assert_eq!([column(&rows, "counts"), column(&rows, "flags")], [["yes", "yes"], ["", ""]]);
    assert!(notes.contains("two exams"), "{notes}");
    for option in ["--responses r.csv", "--drop q1"] {
        scratch.refuses(&format!("collect bank english res {option}"), &["`q1` is one question in bank"]);
    }

    sits(&scratch, "mended", "1", "11\n22\n");
    let (_, rows, _) = collect(&scratch, "english mended res");
    assert_eq!(column(&rows, "counts").iter().filter(|counts| **counts == "yes").count(), 2);
    assert_eq!(scratch.table("collect mended bank english res"), rows);
}

#[test]
fn a_corrected_key_is_used_or_refused_by_name() {
    let aiken = "Wich is prime?\nA. 4\nB. 5\nANSWER: A\n\nWhich is even?\nA. 4\nB. 5\nANSWER: A\n";
    let scratch = packed(aiken, "");
    sits(&scratch, "bank", "1", "B\nA\n");
    scratch.write("new.txt", aiken.replacen("ANSWER: A", "ANSWER: B", 1).replace("Wich", "Which"));
    scratch.refuses("collect bank res --items new.txt", &["Wich is prime?", "Which is prime?"]);

    let table = "item,question,a,b,key\nprime,Prime?,4,5,A\neven,Even?,4,5,A\n";
    let scratch = packed(table, "");
    sits(&scratch, "bank", "1", "B\nA\n");
    for (row, fault) in [("prime,Prime?,5,4,A", "item prime"), ("primes,Prime?,4,5,B", "`primes`")] {
        scratch.write("new.csv", table.replace("prime,Prime?,4,5,A", row));
        scratch.refuses("collect bank res --items new.csv", &[fault]);
    }
    for (sheet, score, note) in [
        ("item,key\nprime,B\n".to_owned(), "2", "bank's key (1): `even`"),
        (format!("{table}odd,Odd?,4,5,B\n"), "1", "not used (1): `odd`"),
        (table.replace("Even?", "Is even?"), "1", "marked as sat (1): `even`"),
    ] {
        let (_, rows, notes) = collect(scratch.write("new.csv", sheet), "res --items new.csv");
        assert!(rows[0].text("score") == score && notes.contains(note), "{notes}");
    }
}

#[test]
fn a_rosters_extra_time_is_read_or_refused_by_name() {
    let scratch = packed(QUIZ, "");
    let read = |heading: &str, cell: &str| {
        scratch.write("class.csv", format!("id,name,{heading}\n1,One,\n2,Two,{cell}\n"));
        thetabox::kiosk::Roster::read(&scratch.path("class.csv"), thetabox::Progress::Hidden)
            .map(|it| it.people()[1].extra_minutes)
    };
    for heading in ["extra_minutes", "Extra time (min)", "ExtraMins", "Additional minutes", "延長時間（分）"]
    {
        assert_eq!(read(heading, "10").unwrap(), 10, "{heading}");
    }
    for (heading, cell) in [
        ("Additional time", "10"),
        ("Extra time (%)", "25"),
        ("Total minutes", "50"),
        ("Access arrangements", "yes"),
        ("Notes", "25% extra time"),
        ("備考", "10分延長"),
    ] {
        assert!(read(heading, cell).unwrap_err().to_string().contains(heading), "{heading}");
    }
    for (heading, cell) in [("Class", "6"), ("Start time", "9:00"), ("Admin", "1"), ("Extra time", "")] {
        assert_eq!(read(heading, cell).unwrap(), 0, "{heading}");
    }

    // After the exam, extra time moves no score.
    read("Extra time (%)", "25").unwrap_err();
    sits(&scratch, "bank", "1", "11\n\n");
    let (succeeded, rows, notes) = collect(&scratch, "res --roster class.csv");
    assert!(succeeded && rows[1].text("Extra time (%)") == "25", "{notes}");
}
