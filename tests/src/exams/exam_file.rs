//! `exam.toml` as people save it.

use thetabox::pack::{Exam, Share};

use super::fixtures::assert_refused;
use crate::support::Scratch;

#[test]
fn every_way_to_save_it_reads_the_same() {
    let text = "title = \"分数\"\r\nminutes = 40\r\n[stop]\r\nse = 0\r\n[exposure]\r\nmax_rate = \"25 %\"\r\n[grades]\r\npass = 450\r\n";
    let marked = format!("\u{feff}{text}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let scratch = Scratch::new();
    let pasted = text.replace("\r\n", "\r").replace(" = ", "\u{3000}=\u{a0}");
    for bytes in
        [text.into(), pasted.into(), marked.clone().into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
    {
        let exam = Exam::read(&scratch.write("exam.toml", bytes).path("exam.toml")).unwrap();
        assert_eq!((&*exam.title, exam.minutes, exam.stop.se), ("分数", Some(40.0), Some(0.0)));
        assert_eq!((exam.exposure.max_rate, exam.grades["pass"]), (Some(Share(0.25)), 450.0));
    }
    assert_refused(
        Exam::read(&scratch.write("old.toml", b"title = 'caf\xE9'").path("old.toml")),
        &["old.toml", "UTF-8"],
    );
}

#[test]
fn a_slip_is_refused_with_what_was_probably_meant() {
    for (text, advice) in [
        ("[stop]\nmax_itmes = 3", "did you mean `max_items`"),
        ("[exposures]\nmax_rate = 1", "did you mean `exposure`"),
        ("max_items = 3", "belongs under [stop]"),
        ("[grades]\npass = 450\nminutes = 40", "belongs at the top"),
        ("[exposure]\nmax_rate = 25%", "in quotes"),
        ("title = “Fractions”", "straight quotes"),
        ("[topics]\nplane geometry = 1", "in quotes"),
        ("\n[stop]\nmax_items = -3", "line 3"),
        ("language = 'Japanese'", "such as en, ja"),
        ("[selection]\nrule = 'best'", "posterior-variance"),
    ] {
        assert_refused(Exam::parse(text), &[advice]);
    }
}
