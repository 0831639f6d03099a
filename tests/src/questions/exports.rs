//! Export and import again changes nothing.

use std::path::Path;

use proptest::prelude::*;
use thetabox::Progress;
use thetabox::tables::{ItemSheet, Occasion};

use super::{gift, moodle, tables};
use crate::support::{Scratch, seeded};

pub fn assert_round_trips(sheet: &ItemSheet) {
    let (scratch, mut kept) = (Scratch::new(), sheet.clone());
    kept.items
        .iter_mut()
        .for_each(|item| item.feedback.retain(|it| !matches!(it.occasion, Occasion::Never(_))));
    for name in ["out.csv", "out.xlsx", "out.xml", "out.zip"] {
        sheet.write(Some(&scratch.path(name))).unwrap();
        let again = ItemSheet::survey(&scratch.path(name), Progress::Hidden).unwrap().whole().unwrap();
        assert_eq!(again.items.len(), sheet.items.len(), "{name}");
        again.items.iter().zip(&kept.items).for_each(|(again, item)| assert_eq!(again, item, "{name}"));
    }
}

fn sheet(name: &str, text: &str) -> ItemSheet {
    ItemSheet::parse(Path::new(name), text.as_bytes()).unwrap()
}

#[test]
fn every_type_comes_back_from_every_format() {
    assert_round_trips(&sheet("items.csv", tables::SHEET));
    assert_round_trips(&sheet("quiz.xml", &moodle::export()));
    assert_round_trips(&sheet("quiz.gift", gift::EXPORT));
    assert_round_trips(&sheet("items.csv", "item,question,key,type\nq,A third?,1/3,number"));
    assert_round_trips(&sheet("quiz.gift", "::q::It is {1:NM:=5..6~%50%5..9} or {1:SA:=b}."));
}

#[test]
fn a_proof_sheet_has_every_question_and_no_markup_of_the_file() {
    let scratch = Scratch::new();
    scratch.write("items.csv", format!("{}x,Is <script>a</script> safe?,<b,no,,,A,,,,,,\n", tables::SHEET));
    scratch.succeeds("questions items.csv -o proof.html");
    let page = String::from_utf8(scratch.read("proof.html")).unwrap();
    for phrase in ["<msqrt>", "<u>sea</u>", "amphibian", "vapour", "&lt;script&gt;a", "&lt;b"] {
        assert!(page.contains(phrase), "{phrase}");
    }
}

#[test]
fn an_export_replaces_no_file() {
    let scratch = Scratch::new();
    scratch.write("items.csv", tables::SHEET).succeeds("questions items.csv -o out.xml");
    scratch.refuses("questions items.csv -o out.xml", &["an XML document"]);
}

const WORDS: &str = r"[a-c表=-][a-c表é:#={}~\\/<>&.%$*|;,\[\]_ -]{0,10}[a-c]";

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_text_comes_back(words in prop::collection::hash_set(WORDS, 5), kind in 0..5_usize) {
        let words: Vec<_> = words.into_iter().collect::<std::collections::BTreeSet<_>>().iter().map(|text| gift::escaped(text)).collect();
        let [stem, a, b, c, d] = &words[..] else { unreachable!() };
        // Runs of spaces make no difference to a typed key, and QTI drops them.
        prop_assume!(!words.concat().contains("->") && !words.concat().contains("  "));
        let answers = [
            format!("{{\n={a}\n~{b}\n~%50%{c}\n}}"),
            format!("{{\n~%75%{a}\n~%25%{b}\n~%-100%{c}\n}}"),
            format!("{{\n={a} -> {b}\n={c} -> {d}\n}}"),
            format!("{{\n={a}\n=%50%{b}\n}}"),
            format!("{{\n={a}\n~{b}\n}} and {{\n={c}\n}}"),
        ];
        assert_round_trips(&sheet("q.gift", &format!("::one::[plain]{stem} {}", answers[kind])));
    }
}
