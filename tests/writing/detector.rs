//! The default typo detector.

use thetabox_tests::support::{Scratch, records, reference_data, repository};

fn with_demo_corpus() -> Scratch {
    let scratch = Scratch::writing().with_dictionary();
    let corpus = std::fs::read(repository().join("host/writing/assets/demo/corpus-ja.txt")).unwrap();
    scratch.write("corpus.txt", corpus);
    scratch
}

#[test]
fn names_the_kind_and_the_fix_and_passes_over_names_numbers_and_latin() {
    let scratch = with_demo_corpus();
    scratch.succeeds("typos train corpus.txt -o model");
    for (text, expected) in [
        ("兄は毎晩、手紙をを書いている。", ["をを", "を", "doubled"]),
        ("兄は Python 3 で、絵をを描いている。", ["をを", "を", "doubled"]),
        ("村の人口を増やすこと必要である。", ["と必", "とが必", "missing-particle"]),
        ("海の近くで暮らすことがでぽきる。", ["ぽ", "", "extra"]),
    ] {
        let rows = scratch.write("text.txt", text).table("typos check model text.txt --csv");
        let found: Vec<_> =
            rows.iter().map(|row| ["found", "suggestion", "kind"].map(|name| row.text(name))).collect();
        assert_eq!(found, [expected], "{text}");
    }
    let sound = "齋藤さんとグエンさんは、２０２４年に1,280円で切符を買った。
Rustの`Vec::new()`はヒープを確保しません。
瀟洒な洋館の傍らに、古い茶屋がある。
サーバとユーザの間のインタフェースを設計する。
いろいろな人々が、ますます忙しくなっています。";
    assert!(scratch.write("text.txt", sound).table("typos check model text.txt --csv").is_empty());
}

#[test]
fn neither_threads_nor_repeated_text_change_the_model() {
    let scratch = with_demo_corpus();
    for threads in ["1", "3"] {
        let mut command = scratch.command(&format!("typos train corpus.txt -o {threads}.typos"));
        assert!(command.env("RAYON_NUM_THREADS", threads).output().unwrap().status.success());
    }
    scratch.write("twice.txt", scratch.read("corpus.txt").repeat(2));
    scratch.succeeds("typos train twice.txt -o twice.typos");
    assert!(scratch.read("1.typos") == scratch.read("3.typos"));
    assert!(scratch.read("1.typos") == scratch.read("twice.typos"));
}

#[test]
fn a_model_that_knows_one_sentence_says_nothing() {
    let scratch = with_demo_corpus();
    scratch.write("one.txt", "猫が庭で眠る。").succeeds("typos train one.txt -o model");
    assert!(scratch.table("typos check model corpus.txt --csv").is_empty());
}

/// The floors are the product's targets for precision and fixes, and twice the F of the paper's trigram.
#[test]
fn a_little_travel_writing_finds_real_typos_in_programming_prose() {
    let (Some(pairs), Some(typos)) =
        (reference_data("writing/matcha-pairs.csv"), reference_data("writing/ja-typos.csv"))
    else {
        return;
    };
    let pairs = records(&std::fs::read_to_string(pairs).unwrap());
    let corpus: Vec<_> = pairs.iter().step_by(16).map(|pair| pair.text("original")).collect();
    let scratch = Scratch::writing().with_dictionary();
    scratch.write("corpus.txt", corpus.join("\n")).succeeds("typos train corpus.txt -o model");
    let figures = scratch.json(&format!("typos evaluate model {typos}"));
    for (name, floor) in [("precision", 0.5), ("right_fix", 0.6), ("f", 0.12)] {
        assert!(figures[name].as_f64().unwrap() >= floor, "{name}: {figures}");
    }
}
