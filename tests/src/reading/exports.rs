//! Other tools' exports, read as they were saved. The tables are made up, in the tools' layouts.

use thetabox::tables::{Attempt, Blank, Cells, Coding, ItemSheet, ReadOptions, Responses};

use super::{assert_refused, blank, grid, item_names, model, read, read_with, scratch_with};

fn ids(responses: &Responses) -> String {
    responses.ids().iter().collect::<Vec<_>>().join(" ")
}

fn with_questions(questions: &str) -> ReadOptions<'static> {
    let items = ItemSheet::parse("items.csv", questions.as_bytes()).unwrap();
    ReadOptions { items: Some(items), ..ReadOptions::default() }
}

const MOODLE: &str = "\
Last name,First name,ID number,Institution,Email address,Status,Started,Grade/10.00,Q. 1 /0.50,Q. 2 /2.00,Q. 3 /7.50,Q. 4 /0.00
Ito,Aya,,,aya@example.org,Finished,12 March 2026  2:05 PM,10.00,0.50,2.00,7.50,0.00
Ito,Aya,,,aya@example.org,Finished,12 March 2026  9:30 AM,3.00,0.50,-0.67,2.50,0.00
Key,Ben,b7,,ben@example.org,Never submitted,2 March 2026  9:30 AM,-,-,-,-,-
Key,Ben,b7,,ben@example.org,Finished,12 March 2026  9:31 AM,9.50,-,2.00,7.50,0.00
Roy,Cai,c9,,cai@example.org,Finished,12 March 2026  9:31 AM,0.00,0.00,0.00,0.00,0.00
Overall average,,,,,,,5.63,0.25,0.83,4.38,0.00
";

#[test]
fn moodle_s_grades() {
    let german = MOODLE.replace(',', ";").replace("Q. ", "F ").replace('.', ",").replace(",org", ".org");
    for table in [MOODLE.to_owned(), german.replace("Overall average", "Gesamtdurchschnitt")] {
        assert_refused(read(&table), &["row 5", "--blank"]);
        let responses = read_with(&table, &blank(Blank::Wrong)).unwrap();
        assert_eq!(ids(&responses), "aya@example.org ben@example.org cai@example.org");
        assert_eq!(grid(&responses), ["101", "012", "000"]);
        assert!(responses.summary().contains("not 2 other attempts"), "{}", responses.summary());
    }
    let last = read_with(MOODLE, &ReadOptions { count: Some(Attempt::Last), ..blank(Blank::Wrong) }).unwrap();
    assert_eq!((grid(&last)[0].as_str(), &last.items()[1].coding), ("111", &Coding::Scores(vec![0, 1])));
    for cell in ["Requires grading", "7.60"] {
        assert_refused(read(MOODLE.replace("2.50", cell)), &["row 3, column Q. 3 /7.50", cell]);
    }
}

#[test]
fn a_model_of_part_marks_reads_next_term_s_other_marks() {
    let known = read_with(MOODLE, &blank(Blank::Wrong)).unwrap();
    let scratch = crate::support::Scratch::new();
    let paths = [scratch.write("new.csv", "id,Q. 3 /7.50\na,5.00\nb,7.50\nc,1.00\n").path("new.csv")];
    let responses = super::read_known(&paths, known.items(), true, &ReadOptions::default());
    assert_eq!(grid(&responses), ["..1", "..2", "..0"]);
    assert!(responses.summary().contains("2 marks for `Q. 3 /7.50` counted as the step at or below"));
}

#[test]
fn moodle_s_responses() {
    let table = "Email address,Grade/10.00,Question 1,Response 1,Right answer 1,Question 2,Response 2,Right answer 2\n\
                 a@example.org,10.00,Tree?,oak,oak,Town?,Lima,Lima\n\
                 b@example.org,5.00,Tree?,elm,oak,Town?,lima,Lima\n\
                 c@example.org,0.00,Tree?,-,oak,Town?,Quito,Lima\n";
    assert_eq!(grid(&read_with(table, &blank(Blank::Wrong)).unwrap()), ["11", "01", "00"]);
    let accepts_more = table.replace("0.00,Tree?,-", "5.00,Tree?,elm").replace("Quito", "Lima City");
    assert_refused(read(&accepts_more), &["row 4, column Grade/10.00", "grades download"]);
    let questions = "item,question,option_a,option_b,key\nq1,Tree?,elm,oak,B\nq2,Town?,,,Lima|Lima City\n";
    let responses = read_with(&accepts_more, &with_questions(questions)).unwrap();
    assert_eq!((item_names(&responses), grid(&responses).join(" ")), (vec!["q1", "q2"], "11 01 01".into()));
}

#[test]
fn moodle_s_responses_go_by_their_wording_and_hold_only_what_pupils_typed() {
    let table = "Email address,Question 1,Response 1,Question 2,Response 2\n\
                 a@example.org,Tree?: elm; oak,oak,4 + 5?,9\nb@example.org,Tree?: oak; elm,elm,4 + 5?,NA\n";
    let mut options =
        with_questions("item,question,option_a,option_b,key\nq1,4 + 5?,,,9\nq2,Tree?,elm,oak,B\n");
    options.reading.missing = vec!["9".into()];
    let responses = read_with(table, &options).unwrap();
    assert_eq!((item_names(&responses), grid(&responses).join(" ")), (vec!["q2", "q1"], "11 00".into()));
    assert_refused(read_with(table.replace("Tree?: oak", "Shrub?: oak"), &options), &["different questions"]);
}

#[test]
fn an_answer_of_no_is_no_heading_and_a_dash_is_no_question() {
    let table = "Email address,Question 1,Response 1\na@example.org,Is 9 prime?,no\n\
                 b@example.org,Is 9 prime?,yes\nc@example.org,-,-\n";
    let mut options = with_questions("item,question,key\nq1,Is 9 prime?,no\n");
    options.reading.blank = Some(thetabox::tables::Blank::Wrong);
    assert_eq!(grid(&read_with(table, &options).unwrap())[..2], ["1", "0"]);
}

#[test]
fn attempts_that_could_be_in_either_order_are_not_guessed_at() {
    let table = "Email,Started,Q. 1 /1.00\na@example.org,1/2/26 9:00,1.00\nA@example.org,2/1/26 9:00,0.00\n";
    assert_refused(read(table), &["row 2, column Started", "either order"]);
    let by_rows = ReadOptions { ignore: vec!["Started".into()], ..ReadOptions::default() };
    assert_eq!(grid(&read_with(table, &by_rows).unwrap()), ["1"]);
}

#[test]
fn a_teacher_s_own_sheet_with_marks_in_its_headings_keeps_every_item() {
    let responses = read("id,Q1 /2.5,Q2 /1,Q3\na,2.5,0,1\nb,0,1,0\n").unwrap();
    assert_eq!(grid(&responses), ["101", "010"]);
}

#[test]
fn google_forms() {
    let long = "Why? ".repeat(60);
    let table = format!(
        "Timestamp,Username,Total score,Name,Name [Score],Name [Feedback],Pick one,Pick one [Score],Pick one [Feedback],\
         Pick one,Pick one [Score],Pick one [Feedback],{long},{long} [Score],{long} [Feedback]\n\
         2026/01/05 9:00:00 AM GMT+9,a@example.org,3.00 / 6,Aya,-- / 0,,oak,1.00 / 1,,7,2.00 / 2,,so,0.00 / 3,\n\
         2026/01/05 9:01:00 AM GMT+9,b@example.org,3.00 / 6,Ben,-- / 0,,elm,0.00 / 1,,,0.00 / 2,,as,3.00 / 3,Good\n\
         2026/01/05 1:00:00 PM GMT+9,a@example.org,6.00 / 6,Aya,-- / 0,,oak,1.00 / 1,,7,2.00 / 2,,as,3.00 / 3,\n"
    );
    let responses = read(&table).unwrap();
    assert_eq!(
        (&item_names(&responses)[..2], grid(&responses).join(" ")),
        (&["Pick one", "Pick one (2)"][..], "110 001".into())
    );
    assert_refused(read(table.replace("3.00 / 3,Good", "-- / 3,")), &["row 3", "finish marking"]);
    let ignoring = ReadOptions { ignore: vec!["Pick one".into()], ..ReadOptions::default() };
    assert_eq!(grid(&read_with(&table, &ignoring).unwrap()), ["0", "1"]);
}

#[test]
fn microsoft_forms() {
    let table = "ID,Start time,Email,Name,Total points,Quiz feedback,Class,Points - Class,Tree?,Points - Tree?,\
                 Feedback - Tree?,Sum?,Points - Sum?,Feedback - Sum?\n\
                 1,1/5/26 9:00:00,a@example.org,Aya,6.5,,7,,oak,5,,12,1.5,\n\
                 2,1/5/26 9:02:00,b@example.org,Ben,3,,7,,elm,0,,13,3,\n\
                 3,1/5/26 9:03:00,c@example.org,Cai,0,,7,,elm,0,,1,0,\n";
    let responses = read(table).unwrap();
    assert_eq!(
        (item_names(&responses), grid(&responses).join(" ")),
        (vec!["Tree?", "Sum?"], "11 02 00".into())
    );
    let anonymous = ["a", "b", "c"]
        .iter()
        .fold(table.to_owned(), |it, name| it.replace(&format!("{name}@example.org"), "anonymous"));
    assert_eq!(ids(&read(anonymous).unwrap()), "1 2 3");
}

#[test]
fn canvas() {
    let table = "name,id,sis_id,section,submitted,attempt,70: Tree?,1.0,71: Read this,0.0,72: Town?,2.0,73: Sum?,1.0,n correct,n incorrect,score\n\
                 Aya,900,S1,A,2026-01-06 09:00:00 UTC,2,oak,1.0,,0.0,Lima,2.0,4,1.0,3,0,4.0\n\
                 Aya,900,S1,A,2026-01-05 09:00:00 UTC,1,elm,0.0,,0.0,Lima,2.0,,0.0,1,2,2.0\n\
                 Ben,901,S2,A,2026-01-05 09:00:00 UTC,1,oak,1.0,,0.0,Quito,0.0,4,1.0,2,1,2.0\n";
    let responses = read(table).unwrap();
    assert_eq!(item_names(&responses), ["70: Tree?", "72: Town?", "73: Sum?"]);
    assert_eq!((ids(&responses), grid(&responses).join(" ")), ("900 901".into(), "010 101".into()));
    let named = read_with(table, &with_questions("item,question,key\ntown,Town?,Lima\n")).unwrap();
    assert_eq!(item_names(&named)[1], "town");
}

#[test]
fn zipgrade() {
    let full = "QuizName,StudentID,CustomID,Earned Points,Possible Points,Key Version,Stu1,PriKey1,Points1,Mark1,Stu2,PriKey2,Points2,Mark2\n\
                Trees,500,,1,2,A,A,A,1,C,,B,0,X\nTrees,501,,1,2,A,AB,A,0,X,B,B,1,C\n";
    let standard = "Quiz Name,Class,ZipGrade ID,External Id,Num Questions,Num Correct,Key,Q1,Q2\n\
                    Trees,7B,500,,2,1,A,1,0\nTrees,7B,501,,2,1,A,0,1\n";
    for table in [full, standard] {
        let responses = read(table).unwrap();
        assert_eq!((ids(&responses), grid(&responses).join(" ")), ("500 501".into(), "10 01".into()));
        assert_refused(read(table.replacen("A,", "B,", 1)), &["--map"]);
        assert_refused(read(table.replace("501", "500")), &["repeated", "--count first"]);
    }
}

#[test]
fn r_s_write_table() {
    for table in [
        "\"q1\" \"q2\"\n\"a\" 1 NA\n\"b\" 0 1\n",
        "\"id\" \"name\" \"q1\" \"q2\"\n\"1\" \"a\" \"Lee, Ann\" 1 NA\n\"2\" \"b\" \"Roy, Bo\" 0 1\n",
        "id q1 q2\r\na 1 NA\r\nb 0 1\r\n",
    ] {
        let responses = read(table).unwrap();
        assert_eq!((ids(&responses), grid(&responses).join(" ")), ("a b".into(), "1. 01".into()), "{table}");
    }
    assert_refused(read("id   q1  q2\na    1   0\nbcd  0   1\n"), &["separated by"]);
}

/// An uncompressed system file, laid out as PSPP's manual has it: numeric variables, each with 8 and 9 declared missing.
fn system_file(names: &[&str], rows: &[&[f64]]) -> Vec<u8> {
    let numbers =
        |numbers: &[i32]| numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>();
    let floats = |floats: &[f64]| floats.iter().flat_map(|float| float.to_le_bytes()).collect::<Vec<_>>();
    let mut file = format!("{:64}", "$FL2@(#) SPSS DATA FILE").into_bytes();
    file.extend(
        numbers(&[2, names.len() as i32, 0, 0, rows.len() as i32]).into_iter().chain(floats(&[100.0])),
    );
    file.extend(format!("{:84}", "01 Jan 2609:00:00").bytes());
    for name in names {
        file.extend(numbers(&[2, 0, 0, 2, 0x05_08_00, 0x05_08_00]));
        file.extend(format!("{name:8}").bytes().chain(floats(&[8.0, 9.0])));
    }
    [file, numbers(&[999, 0]), floats(&rows.concat())].concat()
}

#[test]
fn spss() {
    let file =
        system_file(&["ID", "Q1", "Q2"], &[&[101.0, 1.0, 9.0], &[102.0, 8.0, 1.0], &[103.0, f64::MIN, 1.0]]);
    assert_refused(read(&file), &["row 2, column Q2", "--blank"]);
    let responses = read_with(&file, &blank(Blank::Wrong)).unwrap();
    assert_eq!((ids(&responses), grid(&responses).join(" ")), ("101 102 103".into(), "10 01 01".into()));
    let mut options = blank(Blank::Wrong);
    options.reading.missing = vec!["8".into()];
    assert_eq!(grid(&read_with(&file, &options).unwrap()), ["10", ".1", "01"]);
    for length in (4..file.len()).step_by(7) {
        assert_refused(read_with(&file[..length], &options), &["cut short"]);
    }
}

#[test]
fn long_tables_under_other_headings() {
    for table in [
        "person_id,item_id,item_score\na,q1,1\na,q2,0\nb,q1,0\nb,q2,1\n",
        "user_id,Question ID,response,is_correct\na,q1,3,1\na,q2,2,0\nb,q1,1,0\nb,q2,4,1\n",
        "student,item,score,value\na,q1,1,1\na,q2,1,0\nb,q1,1,0\nb,q2,1,1\n",
    ] {
        assert_eq!(grid(&read(table).unwrap()), ["10", "01"], "{table}");
    }
    let with_keys = "id,item,answer,correct\na,q1,A,A\na,q2,A,B\nb,q1,C,A\nb,q2,B,B\n";
    assert_eq!(grid(&read_with(with_keys, &with_questions("item,key\nq1,A\nq2,B\n")).unwrap()), ["10", "01"]);
}

#[test]
fn an_option_s_text_is_never_taken_for_its_position() {
    let numbers =
        "item,question,option_a,option_b,option_c,option_d,key\nq1,4 − 1?,4,3,2,1,B\nq2,5 − 2?,4,3,2,1,B\n";
    let table = "id,q1,q2\nright,3,3\nwrong,2,2\n";
    assert_refused(read_with(table, &with_questions(numbers)), &["option's text", "--cells text"]);
    for (cells, expected) in [(Cells::Text, ["11", "00"]), (Cells::Codes, ["00", "11"])] {
        let options = ReadOptions { cells: Some(cells), ..with_questions(numbers) };
        assert_eq!(grid(&read_with(table, &options).unwrap()), expected);
    }

    let mixed = with_questions(&format!("{numbers}q3,Which tree?,Red oak,Elm,-1,NA,A\n"));
    for table in [
        "id,q1,q2,Which  tree?\na,3,2,red oak\nb,2,3.0,-1\n",
        "id,item,resp\na,q1,3\na,q2,2\na,q3,Red oak\nb,q1,2\nb,q2,3\nb,q3,NA\n",
        "id,q1,q2,q3\na,2,3,1\nb,3,2,2\n",
    ] {
        assert_eq!(grid(&read_with(table, &mixed).unwrap()), ["101", "010"], "{table}");
    }
    assert_refused(read_with("id,q1,q3\na,3,Elm\nb,B,Elm\n", &mixed), &["row 3, column q1", "`B`"]);
}

#[test]
fn half_marks_are_partial_credit_when_that_is_asked_for() {
    let table = "id,q1,q2\na,0.5,1\nb,1,0\nc,0,1\n";
    assert_refused(read(table), &["`0.5`", "--model gpcm"]);
    let partial = ReadOptions { partial_credit: true, ..ReadOptions::default() };
    assert_eq!(grid(&read_with(table, &partial).unwrap()), ["11", "20", "01"]);
    scratch_with(&model(2)).write("r.csv", table).refuses("score m r.csv", &["`0.5`"]);
}
