//! Several files, and maps from forms' positions to items.

use thetabox::tables::{ReadOptions, Responses};

use super::{assert_refused, grid, item_names, read_all};
use crate::support::Scratch;

const FILES: [(&str, &[u8]); 2] = [("a.csv", b"id,Q1,Q2\n1,1,0\n2,0,0\n"), ("b.csv", b"id,Q2,Q1\n1,1,0\n")];
const MAP: &str = "form,position,item\nA,1,add\nA,2,link\nb.csv,1,link\nb.csv,2,mul\n";

fn mapped(files: &[(&str, &[u8])], map: &str) -> Result<Responses, String> {
    let scratch = Scratch::new();
    read_all(
        files,
        &ReadOptions { map: Some(scratch.write("map.csv", map).path("map.csv")), ..ReadOptions::default() },
    )
}

#[test]
fn equal_names_are_merged_only_when_asked() {
    assert_refused(
        read_all(&FILES, &ReadOptions::default()),
        &["b.csv", "a.csv", "`Q2`", "--same-items", "--map"],
    );
    let responses = read_all(&FILES, &ReadOptions { same_items: true, ..ReadOptions::default() }).unwrap();
    assert_eq!(grid(&responses), ["10", "00", "01"]);
    let group = responses.attribute("group").unwrap();
    assert_eq!((group.levels.join(" "), &group.of_row[..]), ("a b".into(), &[0, 0, 1][..]));
}

#[test]
fn a_map_names_the_item_at_each_position() {
    let responses = mapped(&FILES, MAP).unwrap();
    assert_eq!(item_names(&responses), ["add", "link", "mul"]);
    assert_eq!(grid(&responses), ["10.", "00.", ".01"]);
}

#[test]
fn one_file_may_say_each_row_s_form() {
    let file = ("all.csv", &b"id,Form,first one,other one\nx,B,1,0\ny,A,0,1\n"[..]);
    let responses = mapped(&[file], &MAP.replace("b.csv", "B")).unwrap();
    assert_eq!(
        (item_names(&responses), grid(&responses).join(" ")),
        (vec!["link", "mul", "add"], "10. 1.0".into())
    );
}

#[test]
fn a_map_that_does_not_fit_is_named() {
    assert_refused(mapped(&FILES, &MAP.replace("b.csv", "c")), &["map.csv", "no form `b`"]);
    assert_refused(mapped(&FILES, &MAP.replace("A,2,link\n", "")), &["a.csv, row 2, column Q2", "map.csv"]);
    assert_refused(mapped(&FILES, &MAP.replace("A,2", "A,3")), &["map.csv, row 3, column position"]);
    assert_refused(mapped(&FILES, &MAP.replace("mul", "link")), &["map.csv, row 5, column item", "row 4"]);
}

#[test]
fn equal_ids_are_one_examinee_only_when_asked() {
    let files =
        [("a.csv", &b"id,group,a1\n1,x,1\n2,y,0\n"[..]), ("b.csv", b"id,item,resp\n2,b1,1\n3,b1,0\n")];
    let apart = read_all(&files, &ReadOptions::default()).unwrap();
    assert_eq!(grid(&apart), ["1.", "0.", ".1", ".0"]);
    assert!(apart.summary().contains("--same-examinees"));
    let options = ReadOptions { same_examinees: true, same_items: true, ..ReadOptions::default() };
    let joined = read_all(&files, &options).unwrap();
    assert_eq!(grid(&joined), ["1.", "01", ".0"]);
    assert_eq!(joined.attribute("group").unwrap().levels, ["x", "y", "b"]);
    assert_refused(read_all(&FILES, &options), &["`1`", "`Q1`", "repeated"]);
}
