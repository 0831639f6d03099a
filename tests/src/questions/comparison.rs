//! Which typed answers are right.

use std::collections::HashMap;
use std::process::Command;

use proptest::prelude::*;
use thetabox::tables::TypedKey;
use thetabox_core::{Error, Marking, Question, Reply};

use super::parse;
use crate::support::seeded;

fn key(cell: &str, kind: &str) -> TypedKey {
    let table = format!("item,question,key,type\nq,?,\"{cell}\",{kind}\nessay,Why?,,essay");
    parse("items.csv", table).unwrap().remove(0).typed.unwrap()
}

fn score(marking: Marking<'_>, typed: &str) -> Result<u8, Error> {
    Question { text: "", options: Default::default(), fixed: 0, marking, image: None }
        .score(Reply::Typed(typed))
}

fn accepts(accepted: &str, typed: &str) -> bool {
    score(Marking::Text { accepted, match_case: false }, typed) == Ok(1)
}

#[test]
fn texts_are_right_as_pupils_type_them() {
    for (cell, right, wrong) in [
        ("3x+2", "3x + 2|3 X＋２.", "3x-2|3x+2.."),
        ("5 cm", "5cm|５㎝", "5 c m|5 mm"),
        ("5 m²", "5㎡|5 m ²", "5 m2"),
        ("10³", "10 ³", "103|1000"),
        ("H₂O", "h2o", "H²O"),
        ("New York", "new  york.|New\u{a0}York\u{200b}", "NewYork"),
        ("서울 특별시", "\u{1109}\u{1165}울 특별시", "서울특별시"),
        ("café noir", "cafe\u{301} noir|CAFÉ NOIR", "cafe noir|cafénoir"),
        ("नई दिल्ली", "नई दिल्ली।", "नईदिल्ली"),
        ("Việt", "Viê\u{323}t|Vie\u{302}\u{323}t", "Viêt"),
        ("山田 太郎", "山田太郎|山田　太郎。", "山田"),
        ("กรุงเทพ มหานคร", "กรุงเทพมหานคร", "กรุงเทพ"),
        ("がっこう", "か\u{3099}っこう|か゛っこう", "かっこう|がつこう|ガッコウ"),
        ("ラーメン", "ﾗｰﾒﾝ|ラ-メン|ラ―メン|ラ−メン", "らーめん|ラメン|ラ一メン"),
        ("パン", "ﾊﾟﾝ", "バン|ハン"),
        ("Straße", "STRASSE|STRAẞE|Stra\u{ad}ße", "Strase"),
        ("Έλληνας", "έλληνας|ΈΛΛΗΝΑΣ", "Ελληνας"),
        ("µm", "μm", "um"),
        ("İzmir", "izmir|İZMİR", "ızmır"),
        ("Işık", "ışık|IŞIK", "işik"),
        ("1 1/2", "1½|1 1 / 2", "11/2|1.5"),
        ("1/2", "1 / 2|½|١/٢", "2/4|0.5"),
        ("007", "００７", "7"),
        ("2.50", "2.50.", "2.5"),
        ("0.5 | 1/2", ".5|0,50|5e-1|½", "2/4|5"),
        ("2 | -2", "2.0|−2.00|+2|٢", "22|two"),
        ("007 | 008", "008", "7"),
        ("1, 2 | 2, 1", "1,2", "1.2"),
    ] {
        let key = key(cell, "text");
        right.split('|').for_each(|typed| assert_eq!(key.accepts(typed), Ok(true), "{cell}: {typed}"));
        wrong.split('|').for_each(|typed| assert_eq!(key.accepts(typed), Ok(false), "{cell}: {typed}"));
    }
    assert_eq!(key("1000 | a thousand", "").accepts("1,000"), Err(Error::NotANumber));
    let exact = Marking::Text { accepted: "Éa", match_case: true };
    assert_eq!((score(exact, "E\u{301}ａ."), score(exact, "éa")), (Ok(1), Ok(0)));
}

#[test]
fn numbers_are_right_however_they_are_written() {
    for (cell, kind, right, wrong, asked_again) in [
        ("٤٢", "", "42|४२|๔๒|4\u{200b}2|42.0.", "24", "4 2|4²|84/2"),
        ("-2.5", "", "−٢٫٥|- 2,5|ー２。５", "2.5", "-5/2|2, 5"),
        ("1000000", "", "1e6", "100.0000", "100,0000|1,000|1,000,000"),
        ("3/2", "number", "1.5|6/4|1 1/2|1½|٣/٢", "11/2|-1 1/2", "3/0|3/|3/2/1"),
        ("1/3", "number", "2/6|⅓", "0.333", "a third"),
        ("-1/3 ± 0.01", "", "-0.33|-1/3|-0.3433", "-0.32|1/3", "--1/3"),
        ("2 | -2", "number", "-2.0", "0", "2,000"),
    ] {
        let key = key(cell, kind);
        for (answers, expected) in
            [(right, Ok(true)), (wrong, Ok(false)), (asked_again, Err(Error::NotANumber))]
        {
            answers.split('|').for_each(|typed| assert_eq!(key.accepts(typed), expected, "{cell}: {typed}"));
        }
    }
    for text in ["10³", "1、2"] {
        assert_eq!(Some(key(text, "")), super::text(text));
    }
}

#[test]
fn every_character_is_compared_as_python_folds_it() {
    let output = Command::new("python3").args(["-c", include_str!("unicode_forms.py")]).output().unwrap();
    let rows: Vec<(char, String, String)> = serde_json::from_slice(&output.stdout).unwrap();
    let marking = Marking::Text { accepted: "", match_case: false };
    let form = |text: &str| marking.compared_form(&format!("+{text}+"));
    let (mut differing, mut letters) = (String::new(), HashMap::new());
    for (character, kind, folded) in &rows {
        let own = form(&character.to_string());
        // A superscript's own case is checked below, and ㎡ is m².
        if own != form(folded) && kind != "<super>" && !own.contains(['²', '³']) {
            differing.push(*character);
        }
        if character.is_alphabetic() && kind.is_empty() && own != "++" {
            let first = letters.entry(own).or_insert(folded);
            assert!(*first == folded || "ーʼ".contains(*character), "{character} is taken for {first}");
        }
    }
    // An acute accent alone is typed for an apostrophe.
    assert_eq!(differing, "´");
    assert!(rows.len() > 130_000);
    for (character, _, folded) in
        rows.iter().filter(|row| row.1 == "<super>" && "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱˣʸᵃᵇ".contains(row.0))
    {
        assert_ne!(form(&character.to_string()), form(folded));
    }
}

/// Ways to type one letter, all alike and unlike those of any other row.
const LETTERS: [&[&str]; 9] = [
    &["e", "E", "ｅ", "e\u{200d}"],
    &["é", "É", "e\u{301}", "Ｅ\u{301}"],
    &["ss", "ß", "ẞ", "S\u{feff}s"],
    &["σ", "ς", "Σ"],
    &["ガ", "ｶﾞ", "カ\u{3099}", " ガ "],
    &["が", "か\u{3099}", "が\u{3000}"],
    &["2", "２", "٢", "२"],
    &["²"],
    &["ー", "-", "ｰ", " – "],
];

fn spelling() -> impl Strategy<Value = (Vec<usize>, String, String)> {
    prop::collection::vec((0..LETTERS.len(), 0..12_usize, 0..12_usize), 1..6).prop_map(|picks| {
        let way = |letter: usize, way: usize| LETTERS[letter][way % LETTERS[letter].len()];
        let one = picks.iter().map(|&(letter, one, _)| way(letter, one)).collect();
        (
            picks.iter().map(|pick| pick.0).collect(),
            one,
            picks.iter().map(|&(letter, _, other)| way(letter, other)).collect(),
        )
    })
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn two_spellings_match_just_if_their_letters_do((letters, key, respelt) in spelling(), (others, typed, _) in spelling()) {
        let with_full_stop = format!("{respelt}。");
        prop_assert!(accepts(&key, &with_full_stop) && accepts(&respelt, &key));
        prop_assert_eq!(accepts(&key, &typed), letters == others);
    }

    #[test]
    fn what_a_board_accepts_the_office_does(key in "[iIİıσςΣ'’ .1１-]{1,3}", typed in "[iIİıσςΣ'’ .1１-]{1,3}", match_case: bool) {
        let literal = score(Marking::LiteralText { accepted: &key, match_case }, &typed);
        let full = score(Marking::Text { accepted: &key, match_case }, &typed);
        prop_assert!(literal.ok() <= full.ok());
    }

    #[test]
    fn a_fraction_s_tolerance_is_exact(above in -99..99_i64, below in 2..99_i64, hundredths in 0..20_i64, off in -25..25_i64) {
        let key = key(&format!("{above}/{below} ± {hundredths}e-2"), "");
        let typed = format!("{}/{}", 100 * above + off * below, 100 * below);
        prop_assert_eq!(key.accepts(&typed), Ok(off.abs() <= hundredths));
    }
}
