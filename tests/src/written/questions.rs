//! Written questions in question files, and in `pack`.

use thetabox::tables::{ItemSheet, Written};
use thetabox_core::Bank;

use super::questions;
use crate::exams::fixtures::{assert_refused, try_pack, typical};
use crate::support::Scratch;

fn terms(name: &str, text: &str) -> thetabox::Result<Vec<Option<Written>>> {
    Ok(ItemSheet::parse(name, text.as_bytes())?.items.iter().map(|item| item.written).collect())
}

#[test]
fn a_table_and_gift_say_the_same_and_convert() {
    let table = "item,question,option_a,option_b,key,type,limit,marks\nq,Is it?,y,n,A,,,1\n\
                 a,Why?,,,A model answer.,written,,\nb,なぜ?,,,,記述,４０,3\nc,Discuss.,,,,Essay,,\n";
    let gift = "::q::Is it?{T}\n\n// [tag:short]\n::a::Why?{}\n\n// [tag:short] [tag:limit=40] [tag:marks=3]\n\
                ::b::なぜ?{ }\n\n::c::Discuss.{####Be brief.}";
    let limited = Written { limit: 40, marks: Some(3), ..Written::SHORT };
    let expected = [None, Some(Written::SHORT), Some(limited), Some(Written::ESSAY)];
    assert_eq!(terms("items.csv", table).unwrap(), expected);
    assert_eq!(terms("quiz.txt", gift).unwrap(), expected);
    let converted = Scratch::new().write("quiz.txt", gift).succeeds("questions quiz.txt");
    assert_eq!(terms("items.csv", &converted).unwrap(), expected);
}

#[test]
fn terms_that_cannot_hold_are_refused() {
    for limit in ["0", "16001", "\"2,000\"", "300 words"] {
        let table = format!("item,question,type,limit\nw,Why?,essay,{limit}");
        assert_refused(terms("items.csv", &table), &["row 2, column limit", "1 to 16,000"]);
    }
    assert_refused(terms("quiz.gift", "// [tag:marks=0.5]\nWhy?{}"), &["line 2", "number of marks"]);
    let pack = |sheet: &ItemSheet, rules| try_pack(None, Some(sheet), rules);
    assert_refused(pack(&questions(&[9; 51]), ""), &["50", "51"]);
    assert_refused(pack(&questions(&[9]), "written.minutes = 5"), &["greater `minutes`"]);
    assert_refused(pack(&questions(&[9]), "minutes = 5\nwritten.minutes = 5"), &["greater `minutes`"]);
    let mut pretested = questions(&[9]);
    pretested.items[10].pretest = true;
    assert_refused(pack(&pretested, ""), &["w1", "pretest"]);
}

#[test]
fn they_are_no_items_even_where_the_model_has_calibrated_them() {
    let mut model = typical(11);
    model.items[10].item.name = "w1".into();
    let packed = try_pack(Some(&model), Some(&questions(&[9])), "minutes = 9").unwrap();
    let bank = Bank::open(&packed.bytes).unwrap();
    assert!(bank.items().all(|item| bank.name(item).unwrap().starts_with('q')));
    assert_eq!((bank.items().len(), bank.written_name(0), bank.written_name(1)), (10, Some("w1"), None));
    let notes = packed.notes.join("\n");
    assert!(notes.contains("never sees the written ones") && !notes.contains("left out"), "{notes}");
}
