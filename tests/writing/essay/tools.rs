//! Models that need the dictionary, a typo model or an encoder.

use super::*;
use crate::encoder::tiny_encoder;

#[test]
fn the_papers_japanese_models_need_the_dictionary() {
    let scratch = Scratch::writing();
    scratch
        .write("essays.csv", JAPANESE)
        .refuses("essay train essays.csv -o model --model svr", &["thetabox-writing setup"]);
    let scratch = scratch.with_dictionary();
    assert!(
        scratch.json("essay train essays.csv -o model --model svr")["traits"][0]["qwk"].as_f64().unwrap()
            > 0.6
    );
    let rows = scratch.table("essay score model essays.csv --feedback why.csv");
    assert!(rows[0].number("content") >= 3.0 && rows[1].number("content") == 1.0);
    assert!(text_of(&scratch, "why.csv").contains("fewer kanji"));
    let features = scratch.table("essay features essays.csv");
    assert_eq!(
        (features[0].number("paragraphs"), features[0].number("sentences"), features[1].number("kanji")),
        (4.0, 7.0, 0.0)
    );
}

#[test]
fn a_model_that_counts_typos_needs_the_same_typo_model() {
    let (scratch, essays) = (Scratch::writing().with_dictionary(), scored(JAPANESE));
    let corpus = |lowest| {
        essays
            .iter()
            .filter(|essay| essay.number("language") >= lowest)
            .map(|essay| format!("{}\n", essay.text("text")))
            .collect::<String>()
    };
    scratch
        .write("essays.csv", JAPANESE)
        .write("english.csv", ENGLISH)
        .write("one.txt", corpus(3.0))
        .write("other.txt", corpus(4.0));
    scratch.succeeds("typos train one.txt --model trigram -o one");
    scratch.succeeds("typos train other.txt --model trigram -o other");
    scratch.succeeds("essay train essays.csv -o model --typos one");
    scratch.succeeds("essay score model essays.csv --typos one --feedback why.csv");
    assert!(text_of(&scratch, "why.csv").contains("more typos"));
    scratch.refuses("essay score model essays.csv", &["trained with a typo model", "--typos"]);
    scratch.refuses("essay score model essays.csv --typos other", &["another typo model"]);
    scratch.refuses("essay train english.csv -o model --typos one", &["--typos is for Japanese"]);
    scratch.refuses("essay train essays.csv -o model --typos one --model linear", &["needs the joint model"]);
}

#[test]
fn a_model_remembers_its_encoder() {
    let scratch = trained(ENGLISH);
    tiny_encoder(&scratch, "one", 1);
    tiny_encoder(&scratch, "other", 2);
    scratch.refuses("essay score model essays.csv --encoder one", &["without an encoder"]);
    scratch.succeeds("essay train essays.csv -o model --encoder one");
    assert_eq!(scratch.table("essay score model essays.csv --feedback why.csv")[0].number("content"), 4.0);
    assert!(text_of(&scratch, "why.csv").contains("To the encoder"));
    scratch.refuses("essay score model essays.csv --encoder other", &["other weights"]);
}

#[test]
fn bert_is_trained_saved_and_evaluated() {
    let scratch = Scratch::writing();
    tiny_encoder(scratch.write("essays.csv", ENGLISH), "tiny", 1);
    scratch.refuses("essay train essays.csv -o model --model bert", &["needs --encoder"]);
    scratch.refuses("essay train essays.csv -o model --epochs 2", &["need --model bert"]);
    let bert = "--model bert --encoder tiny --epochs 1 --top-layers 1";
    scratch.succeeds(&format!("essay train essays.csv -o model {bert}"));
    let rows = scratch.table("essay score model essays.csv");
    assert!(
        (1.0..=4.0).contains(&rows[30].number("language")) && rows[33].text("referred").starts_with("padded")
    );
    scratch.refuses("essay score model essays.csv --html why.html", &["cannot say what moved"]);
    assert_eq!(
        scratch.json(&format!("essay evaluate essays.csv {bert} --only-folds 2 --checkpoints saved"))["essays"],
        12
    );
    assert!(scratch.path("saved/fold-2").is_dir());
}
