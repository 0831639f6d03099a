//! What is written stays text, reads back the same, and never costs an earlier file.

use std::fs;
use std::io::Read;
use std::process::{Command, Stdio};
use thetabox::tables::write_responses;

use proptest::prelude::*;
use thetabox::tables::{Attribute, Item, ItemSheet, ReadOptions, Responses, ResponsesBuilder, Table};

use super::{model, read_with, scratch_with, wide};
use crate::support::{BINARY, Scratch, seeded};

const IDS: [&str; 8] = ["007", "=1+1", "-5", "+81", "@home", "'quoted", "山田", "a,\"b\""];

fn with_ids() -> Scratch {
    let scratch = scratch_with(&model(1));
    let rows: String = IDS.iter().map(|id| format!("\"{}\",1\n", id.replace('"', "\"\""))).collect();
    scratch.write("r.csv", format!("id,q1\n{rows}"));
    scratch
}

#[test]
fn ids_come_back_as_typed_from_every_format() {
    let scratch = with_ids();
    for name in ["s.csv", "s.tsv", "s.xlsx"] {
        scratch.succeeds(&format!("score m r.csv -o {name}"));
        let table = Table::read(&scratch.path(name)).unwrap();
        assert_eq!(table.rows().map(|row| row.text(0)).collect::<Vec<_>>(), IDS, "{name}");
    }
    assert!(scratch.read("s.xlsx").starts_with(b"PK"));
    scratch.refuses("score m r.csv -o s.xls", &[".xlsx"]);
}

#[test]
fn formulas_are_guarded_and_japanese_is_marked_for_excel() {
    let scratch = with_ids();
    scratch.succeeds("score m r.csv -o s.csv");
    let text = String::from_utf8(scratch.read("s.csv")).unwrap();
    assert!(text.starts_with("\u{feff}id,") && text.contains("\n'=1+1,"));
    assert!(!text.lines().any(|line| line.starts_with(['=', '+', '-', '@'])));
    scratch.write("r.csv", wide(&["1"])).succeeds("score m r.csv -o ascii.csv");
    assert!(scratch.read("ascii.csv").starts_with(b"id,theta,se,answered\n"));
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let scratch = scratch_with(&model(1));
    for table in ["id,q1\n\x1b[2Ja,1\n", "id,q1\na,\x1b[2J\n", "id,q1,\x1b[2J\na,1,text\n"] {
        let output = scratch.run("score m -", table.as_bytes());
        let shown = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(shown.contains("[2J") && !shown.contains('\x1b'), "{shown}");
    }
}

#[test]
fn nor_do_those_in_a_question() {
    let scratch = crate::support::Scratch::new();
    scratch
        .write("q.gift", "Which\x1b[2J?{=a\u{9b}31m ~b\x07}")
        .succeeds("pack --items q.gift --unsealed -o bank");
    let output = scratch.run("take bank --id 1 --journal .", b"A\n");
    let shown = String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
        + &scratch.succeeds("questions q.gift");
    assert!(shown.matches("[2J").count() == 2 && !shown.contains(['\x1b', '\u{9b}', '\x07']), "{shown}");
}

#[test]
fn no_input_is_overwritten() {
    let scratch = with_ids();
    let before = scratch.read("r.csv");
    scratch.refuses("score m r.csv -o ./r.csv", &["is an input"]);
    scratch.refuses("score m r.csv -o m", &["is an input"]);
    let piped =
        scratch.command("score m - -o r.csv").stdin(fs::File::open(scratch.path("r.csv")).unwrap()).output();
    assert!(!piped.unwrap().status.success() && scratch.read("r.csv") == before);
}

#[test]
fn a_full_disk_leaves_the_earlier_file_and_no_litter() {
    const EARLIER: &[u8] = b"id,theta,se,answered\nearlier,0,1,1\n";
    let scratch = scratch_with(&model(1));
    scratch.write("r.csv", wide(&["1"; 2000])).write("s.csv", EARLIER);
    let mut shell = Command::new("sh");
    shell.args(["-c", "trap '' XFSZ; ulimit -f 8; exec \"$0\" score m r.csv -o s.csv"]).arg(&*BINARY);
    let output = shell.current_dir(scratch.path("")).output().unwrap();
    assert!(
        output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("error: s.csv")
    );
    assert_eq!(
        (scratch.read("s.csv"), fs::read_dir(scratch.path("")).unwrap().count()),
        (EARLIER.to_vec(), 3)
    );
}

#[test]
fn an_unfinished_table_leaves_the_earlier_file_and_no_litter() {
    let scratch = Scratch::new();
    let path = scratch.write("s.csv", "earlier").path("s.csv");
    let mut table = thetabox_files::tables::TableWriter::create(Some(&path), &["n"]).unwrap();
    (0..50_000_usize).for_each(|number| table.row([number.into()]).unwrap());
    // Ctrl-C runs no destructor either.
    std::mem::forget(table);
    assert_eq!(
        (scratch.read("s.csv"), fs::read_dir(scratch.path("")).unwrap().count()),
        (b"earlier".to_vec(), 1)
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let scratch = scratch_with(&model(1));
    let mut command = scratch.write("r.csv", wide(&vec!["1"; 20_000])).command("score m r.csv");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && !String::from_utf8_lossy(&output.stderr).contains("error"));
}

#[cfg(unix)]
#[test]
fn a_link_and_the_file_s_permissions_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let scratch = Scratch::new();
    let (file, link) = (scratch.write("file", "earlier").path("file"), scratch.path("link"));
    fs::set_permissions(&file, PermissionsExt::from_mode(0o600)).unwrap();
    symlink(&file, &link).unwrap();
    thetabox::write_file(&link, b"later").unwrap();
    assert!(link.is_symlink() && scratch.read("file") == b"later");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn choices_and_skips_read_back_the_same() {
    let items = Some(ItemSheet::parse("items.csv", b"item,key\nq1,B\nq2,A\n").unwrap());
    let mut options = ReadOptions { items, ..ReadOptions::default() };
    options.reading.blank = Some(thetabox::tables::Blank::Wrong);
    let responses = read_with(wide(&["B_", "CA", ".D"]), &options).unwrap();
    let scratch = Scratch::new();
    write_responses(&responses, Some(&scratch.path("r.csv"))).unwrap();
    let again = super::read_known(&[scratch.path("r.csv")], responses.items(), true, &ReadOptions::default());
    assert_eq!(again, responses);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn responses_read_back_the_same(
        rows in (0.05..1.0).prop_flat_map(|given| {
            let row = prop::collection::vec(prop::option::weighted(given, 0..2_u8), 6);
            prop::collection::vec(("['=@\\-a語,\"]{0,3}", row), 1..12)
        }),
        name in prop::sample::select(&["r.csv", "r.xlsx"][..]),
    ) {
        let mut builder = ResponsesBuilder::new((1..=6).map(|item| Item::right_wrong(format!("-q{item}"))).collect());
        for (number, (id, row)) in rows.iter().enumerate() {
            builder.push(&format!("{id}{number}"), row.iter().enumerate().filter_map(|(item, score)| Some((item, (*score)?))));
        }
        let group = Attribute { name: "group".into(), levels: vec!["=A".into()], of_row: vec![0; rows.len()] };
        let (responses, scratch) = (builder.finish().with_attribute(group), Scratch::new());
        write_responses(&responses, Some(&scratch.path(name))).unwrap();
        prop_assert_eq!(Responses::read(&[scratch.path(name)], &ReadOptions::default()).unwrap(), responses);
    }
}
