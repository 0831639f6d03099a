//! What a command may write over.

use std::fs;
use std::io::{Cursor, Write};
use std::process::Stdio;

use zip::write::SimpleFileOptions;

use super::{model, scratch_with};
use crate::support::Scratch;

const QUESTIONS: &str = "item,question,option_a,option_b,key\nq1,One?,yes,no,A\nq2,Two?,yes,no,B\n";

/// An office's folder, with a model `m`, responses `r.csv`, a sealed `bank` and one result.
fn office() -> Scratch {
    let scratch = scratch_with(&model(8));
    let row = |id: u32| {
        let cell =
            |item: u32| format!(",{}", u8::from((id * 37 + item * id / 3 + item * 11) % 23 < id % 20 + 2));
        format!("s{id}{}\n", (0..8).map(cell).collect::<String>())
    };
    let rows: String = (0..150).map(row).collect();
    scratch.write("r.csv", format!("id,q1,q2,q3,q4,q5,q6,q7,q8\n{rows}")).write("items.csv", QUESTIONS);
    scratch.write("t.csv", "item,a,b\nq1,1,0\nq2,1,1\nq3,2,-1\n");
    scratch.succeeds("pack --items items.csv -o bank --recovery-key rk.key");
    scratch.write("result.txt", scratch.run("take bank --id 1", b"a\nb\n").stdout);
    scratch
}

#[test]
fn a_class_list_with_only_the_late_sitter_filled_in_does_not_replace_the_scores() {
    let scratch = super::scratch_with(&super::model(2));
    scratch.write("r.csv", "id,q1,q2\nann,1,1\nbob,,\n").succeeds("score m r.csv -o s.csv");
    scratch
        .write("r.csv", "id,q1,q2\nann,,\nbob,1,0\n")
        .refuses("score m r.csv -o s.csv", &["`ann`", "lost"]);
}

#[test]
fn nothing_of_another_kind_is_replaced() {
    let scratch = office();
    let journal = fs::read_dir(scratch.path("bank.journals")).unwrap().next().unwrap().unwrap().path();
    fs::copy(journal, scratch.path("journal")).unwrap();
    for (copy, of) in
        [("old.bank", "bank"), ("old.txt", "result.txt"), ("old.csv", "r.csv"), ("q.csv", "items.csv")]
    {
        scratch.write(copy, scratch.read(of));
    }
    scratch.write("own.html", "<!doctype html><p>Mine").succeeds("questions items.csv -o q.xlsx");
    let files = [
        ("old.bank", "holds a bank"),
        ("old.txt", "holds results"),
        ("journal", "holds a journal"),
        ("rk.key", "holds a recovery key"),
        ("old.csv", "holds a table"),
        ("q.csv", "`question`"),
        ("q.xlsx", "`question`"),
        ("own.html", "did not write"),
    ];
    for command in [
        "train r.csv -o",
        "link m m -o",
        "import t.csv -o",
        "items m -o",
        "score m r.csv -o",
        "report m r.csv -o",
        "report m r.csv --item-table",
        "compare r.csv -o",
        "simulate bank -o",
        "kiosk bank -o",
        "questions items.csv -o",
        "collect bank result.txt -o",
    ] {
        for (file, holds) in files {
            let before = scratch.read(file);
            scratch.refuses(&format!("{command} {file}"), &[file, holds]);
            assert_eq!(scratch.read(file), before);
        }
    }
    scratch.refuses("pack m --force -o rk.key", &["holds a recovery key"]);
    scratch.refuses("collect bank result.txt --responses old.csv", &["holds a table"]);
    scratch.succeeds("score m r.csv -o scores.csv");
    scratch.refuses("items m -o scores.csv", &["`theta`"]);
}

#[test]
fn an_empty_file_or_an_earlier_output_is_replaced() {
    let scratch = office();
    for command in [
        "import t.csv -o new.model",
        "items m -o p.csv",
        "items m --to mirt -o p.csv",
        "items m --to catr -o p.csv",
        "items m -o p.xlsx",
        "score m r.csv -o s.tsv",
        "score m r.csv -o s.xlsx",
        "compare r.csv --models rasch --halvings 0 --folds 2 -o c.csv",
        "report m r.csv -o r.html --item-table i.csv --person-table e.xlsx --dif-table d.csv",
        "kiosk bank -o k.html",
        "collect bank result.txt -o all.csv --responses marks.csv --slips slips.html",
    ] {
        scratch.write(command.rsplit(' ').next().unwrap(), "").succeeds(command);
        scratch.succeeds(command);
    }
    if cfg!(unix) {
        scratch.succeeds("import t.csv -o /dev/null");
        assert_eq!(scratch.succeeds("score m r.csv -o /dev/stdout"), scratch.succeeds("score m r.csv"));
    }
}

#[test]
fn slips_on_the_command_line_get_their_remedy() {
    let scratch = office();
    scratch.refuses("collect bank.journals bank", &["the bank comes first", "collect bank bank.journals"]);
    scratch.refuses("pack items.csv -o z.bank", &["--items items.csv"]);
    let pack = "pack --items items.csv --exam exam.toml -o z.bank --unsealed";
    scratch.write("exam.toml", "minutes = \"40\"").refuses(pack, &["a number without quotes"]);
    let output = scratch.write("exam.toml", "stop.max_items = 1").run(pack, b"");
    assert!(String::from_utf8_lossy(&output.stderr).contains("asks only 1 of its 2 items"));
}

#[test]
fn other_examinees_rows_are_not_replaced() {
    let scratch = office();
    let responses = String::from_utf8(scratch.read("r.csv")).unwrap();
    scratch.write("late.csv", responses.replace("s149,", "late,"));
    scratch.write("both.csv", format!("{responses}late,1,1,1,0,1,0,0,0\n"));
    for (command, output) in
        [("score", "-o s.csv"), ("score", "-o s.xlsx"), ("report", "--person-table p.csv")]
    {
        scratch.succeeds(&format!("{command} m r.csv {output}"));
        scratch.refuses(&format!("{command} m late.csv {output}"), &["1 examinee (`s149`)"]);
        scratch.succeeds(&format!("{command} m both.csv {output}"));
    }
}

/// Rewrites the parts of a workbook, as a spreadsheet does when it saves.
fn resave(scratch: &Scratch, name: &str, edit: impl Fn(String) -> String, added_part: Option<&str>) {
    let mut old = zip::ZipArchive::new(Cursor::new(scratch.read(name))).unwrap();
    let mut new = zip::ZipWriter::new(fs::File::create(scratch.path(name)).unwrap());
    for index in 0..old.len() {
        let part = old.by_index(index).unwrap();
        new.start_file(part.name().unwrap(), SimpleFileOptions::default()).unwrap();
        new.write_all(edit(std::io::read_to_string(part).unwrap()).as_bytes()).unwrap();
    }
    added_part.inspect(|part| new.start_file(part, SimpleFileOptions::default()).unwrap());
    new.finish().unwrap();
}

#[test]
fn what_a_person_added_to_a_table_is_not_replaced() {
    let scratch = office();
    let command = "score m r.csv -o s.xlsx";
    scratch.succeeds(command);
    resave(&scratch, "s.xlsx", |xml| xml.replace("customWidth", "bestFit=\"1\" customWidth"), None);
    scratch.succeeds(command);
    let fresh = scratch.read("s.xlsx");
    resave(&scratch, "s.xlsx", |xml| xml.replacen("<v>8</v>", "<v>7</v>", 1), None);
    scratch.refuses(command, &["changed by hand"]);
    resave(scratch.write("s.xlsx", fresh), "s.xlsx", |xml| xml, Some("xl/comments1.xml"));
    scratch.refuses(command, &["holds comments"]);

    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().write_row(0, 0, ["id", "theta", "se", "answered"]).unwrap();
    workbook.add_worksheet().set_name("Notes").unwrap().write(0, 0, "Ring home").unwrap();
    scratch.write("s.xlsx", workbook.save_to_buffer().unwrap()).refuses(command, &["`Notes`"]);

    let scores = scratch.succeeds("score m r.csv");
    for edited in
        [scores.replacen("answered", "answered,remark", 1), scores.replacen(",8\n", ",8,resit\n", 1)]
    {
        scratch.write("s.csv", edited).refuses("score m r.csv -o s.csv", &["would be lost"]);
    }
}

#[test]
fn a_name_that_promises_another_format_is_refused() {
    let scratch = office();
    for command in [
        "questions items.csv -o x.gift",
        "score m r.csv -o x.sav",
        "collect bank result.txt --responses x.pdf",
        "report m r.csv -o x.pdf",
        "train r.csv -o x.xlsx",
    ] {
        let name = command.rsplit(' ').next().unwrap();
        scratch.refuses(command, &[name, " name "]);
        assert!(!scratch.path(name).exists());
    }
}

#[test]
fn of_several_packs_to_one_name_one_succeeds() {
    let scratch = Scratch::new();
    scratch.write("empty.bank", "");
    for bank in ["new.bank", "empty.bank"] {
        let start = |title: usize| {
            scratch.write(&format!("{title}.toml"), format!("title = 'Exam {title}'"));
            let mut pack = scratch.command(&format!("pack --items items.csv --exam {title}.toml -o {bank}"));
            pack.stderr(Stdio::null()).spawn().unwrap()
        };
        scratch.write("items.csv", QUESTIONS);
        let succeeded = [0, 1, 2].map(start).map(|mut pack| pack.wait().unwrap().success());
        let title = scratch.json(&format!("inspect {bank}"))["title"].clone();
        assert_eq!(succeeded, [0, 1, 2].map(|number| title == format!("Exam {number}")));
    }
}

#[test]
fn work_goes_on_when_standard_error_cannot_be_written() {
    let scratch = office();
    for (command, status) in [("score m r.csv -o s.csv", 0), ("train r.csv -o new", 0), ("score m none", 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(scratch.command(command).stderr(writer).status().unwrap().code(), Some(status));
    }
    assert!(scratch.path("s.csv").exists() && scratch.path("new").exists());
}
