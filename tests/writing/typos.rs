//! `typos train`, `check` and `evaluate`. Most tests use the trigram, whose flags can be worked out by hand.

use std::io::Write;

use thetabox_tests::support::{Record, Scratch, records, reference_data, repository};

const SOUND: &str = "データが増える。猫が庭で眠る。犬が庭で遊ぶ。鳥が空を飛ぶ。\n";

fn trained() -> Scratch {
    let scratch = Scratch::writing().with_dictionary();
    scratch.write("corpus.txt", SOUND).succeeds("typos train corpus.txt --model trigram -o model");
    scratch
}

fn with_sample(name: &str) -> Scratch {
    let scratch = Scratch::writing().with_dictionary();
    scratch.write("model", std::fs::read(repository().join("tests/samples/v1").join(name)).unwrap());
    scratch
}

fn demo_corpus() -> Vec<u8> {
    std::fs::read(repository().join("host/writing/assets/demo/corpus-ja.txt")).unwrap()
}

fn column<'r>(rows: &'r [Record], name: &str) -> Vec<&'r str> {
    rows.iter().map(|row| row.text(name)).collect()
}

/// Checks that each row's offsets give its `found` in `text`.
#[track_caller]
fn assert_placed(rows: &[Record], text: &str) {
    for row in rows {
        let found: String =
            text.chars().take(row.number("end") as usize).skip(row.number("start") as usize).collect();
        assert_eq!(found, row.text("found"));
    }
}

#[test]
fn the_stored_sample_still_opens_and_finds_the_same() {
    let scratch = with_sample("trigram.typos");
    scratch.write("text.txt", "犬が庭で遊ぶ。鳥が庭で眠る。");
    assert_eq!(
        scratch.succeeds("typos check model text.txt --csv --threshold 0.3"),
        "id,start,end,found,suggestion,score,kind
text.txt,0,1,犬,,0.7500,unlikely-word
text.txt,7,8,鳥,,0.7500,unlikely-word
text.txt,9,10,庭,,1.0000,unlikely-word
"
    );
    assert_eq!(scratch.read("model"), trained().read("model"));
}

#[test]
fn the_stored_default_model_still_mends_two_typos() {
    let scratch = with_sample("edits.typos");
    scratch.write("text.txt", "図書館で本をを借りた。毎日少しずつ読むことが大切でる。私は本を読む。");
    let rows = scratch.table("typos check model text.txt --csv");
    assert_eq!(column(&rows, "found"), ["をを", "でる"]);
    assert_eq!(column(&rows, "suggestion"), ["を", "である"]);
}

#[test]
fn however_a_text_is_saved_offsets_are_in_it_as_given() {
    let scratch = trained();
    let texts = [
        ("データが増える。\n鳥が庭で眠る。", 11),
        ("データが増える。\r\n\r\n\u{3000}鳥が庭で眠る。", 15),
        ("ﾃﾞｰﾀが増える｡\n鳥が庭で眠る。", 12),
        ("テ\u{3099}ータか\u{3099}増える。\n鳥か\u{3099}庭て\u{3099}眠る。", 14),
        ("😀 OK\n鳥\u{e0100}が庭で眠る。", 8),
    ];
    for (text, start) in texts {
        scratch
            .write("text.txt", format!("\u{feff}{text}"))
            .write("table.csv", format!("\u{feff}id,text\r\na,\" {text} \"\r\n"));
        for (file, indent) in [("text.txt", ""), ("table.csv", " ")] {
            let rows = scratch.table(&format!("typos check model {file} --csv"));
            assert_eq!(column(&rows, "start"), [(start + indent.len()).to_string()], "{file}: {text}");
            assert_placed(&rows, &format!("{indent}{text}"));
        }
    }
    scratch.write("sjis.txt", encoding_rs::SHIFT_JIS.encode(texts[0].0).0);
    assert_eq!(column(&scratch.table("typos check model sjis.txt --csv"), "found"), ["庭"]);
}

#[test]
fn messages_point_at_the_place_in_a_clipped_line() {
    let scratch = trained();
    let filler = "犬が庭で遊ぶ。".repeat(5);
    scratch.write(
        "text.txt",
        format!("Title\r\nﾃﾞｰﾀが増える。\t鳥が庭で眠る。\x1b[2J\r\n{filler}鳥が庭で眠る。{filler}"),
    );
    assert_eq!(
        scratch.succeeds("typos check model text.txt"),
        format!(
            "text.txt:2:13: typo: unlikely word: 庭
  ﾃﾞｰﾀが増える。 鳥が庭で眠る。�[2J
  {}^^
text.txt:3:38: typo: unlikely word: 庭
  ...犬が庭で遊ぶ。犬が庭で遊ぶ。鳥が庭で眠る。犬が庭で遊ぶ。犬が庭で遊...
  {}^^
",
            " ".repeat(19),
            " ".repeat(35)
        )
    );
}

#[test]
fn a_word_list_and_the_prompt_count_as_sound() {
    let scratch = trained();
    let answers = "id,question,prompt,answer,mark\nann,q1,動物について書け。,鳥が庭で眠る。,\nann,q2,鳥が庭で眠る理由は。,鳥が庭で眠る。,\nbo,q1,動物について書け。,,\n";
    scratch.write("answers.csv", answers).write("words.txt", "庭\n").write("text.txt", "鳥が庭で眠る。");
    let rows = scratch.table("typos check model answers.csv --csv");
    assert_eq!((column(&rows, "id"), column(&rows, "question")), (vec!["ann"], vec!["q1"]));
    let piped = scratch.run("typos check model - --csv", answers.as_bytes());
    assert_eq!(records(str::from_utf8(&piped.stdout).unwrap()), rows);
    let titled = scratch.run("typos check model - --csv", format!("Class 3A\n\n{answers}").as_bytes());
    assert_eq!(titled.stdout, piped.stdout);
    assert!(scratch.succeeds("typos check model answers.csv").starts_with("answers.csv[ann, q1]:1:3: typo"));
    assert_eq!(scratch.table("typos check model answers.csv --csv --words words.txt"), []);
    assert_eq!(scratch.table("typos check model text.txt --csv --prompt 鳥が庭で眠るか"), []);

    let summary = scratch.json("typos check model answers.csv");
    let rates =
        [0, 1, 2].map(|text| summary["texts"][text]["typos_per_100_characters"].as_f64().unwrap().round());
    assert_eq!(rates, [14.0, 0.0, 0.0]);
}

#[test]
fn english_and_empty_texts_raise_nothing() {
    let scratch = trained();
    scratch.write("english.txt", "Teh cat sat on on the mat. It’s “fine”!\n").write("empty.txt", "");
    let output = scratch.run("typos check model english.txt empty.txt", b"");
    assert!(output.status.success() && output.stdout.is_empty());
    assert!(
        String::from_utf8_lossy(&output.stderr)
            .contains("Only Japanese is checked, and there is none in 1 text")
    );
}

#[test]
fn the_page_marks_the_text_and_keeps_it_text() {
    let scratch = trained();
    scratch.write("essays.csv", "id,text\n<i>,\"<script>\n鳥が庭で眠る。\"\nclean,猫が庭で眠る。\n");
    scratch.succeeds("typos check model essays.csv -o typos.html");
    let page = String::from_utf8(scratch.read("typos.html")).unwrap();
    assert!(
        page.contains("&lt;script&gt;\n鳥が<ruby class=\"typo\"><mark>庭</mark></ruby>で眠る。"),
        "{page}"
    );
    assert!(page.contains("<h2>&lt;i&gt;</h2>") && page.contains("<p>clean</p>"));
}

#[test]
fn bad_input_is_named_and_nothing_is_lost() {
    let scratch = trained();
    let model = scratch.read("model");
    scratch
        .write("english.txt", "No Japanese here.")
        .write("cut", &model[..model.len() - 1])
        .write("names.csv", "id,name\n1,猫\n");
    scratch.refuses("typos train english.txt -o other", &["english.txt", "no Japanese"]);
    scratch.refuses("typos train corpus.txt -o corpus.txt", &["is an input"]);
    scratch.refuses("typos train corpus.txt -o names.csv", &["would be lost"]);
    scratch.refuses("typos train - -o other", &["save it as a file"]);
    scratch.refuses("typos train corpus.txt --epochs 3 -o other", &["--model lstm"]);
    scratch.refuses("typos check corpus.txt model", &["corpus.txt", "not a thetabox typo model"]);
    scratch.refuses("typos check cut corpus.txt", &["cut", "typo model"]);
    scratch.refuses("typos check model names.csv", &["names.csv", "no column named text"]);
    scratch.refuses("typos check model corpus.txt -o names.csv", &["would be lost"]);
    scratch.refuses("typos check model corpus.txt --threshold 2", &["from 0 to 1"]);
    scratch.write("typos.csv", "wrong,right,start,end\n猫がが,猫が,2,9\n");
    scratch.refuses("typos evaluate model typos.csv", &["typos.csv, row 2, column end", "3 characters"]);
    Scratch::writing()
        .write("model", model)
        .write("a.txt", SOUND)
        .refuses("typos check model a.txt", &["thetabox-writing setup"]);
}

#[test]
fn compression_and_encoding_do_not_change_the_model() {
    let scratch = trained();
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(&encoding_rs::SHIFT_JIS.encode(SOUND).0).unwrap();
    let packed = packed.finish().unwrap();
    scratch.write("corpus.gz", &packed).succeeds("typos train corpus.gz --model trigram -o other");
    assert_eq!(scratch.read("other"), scratch.read("model"));
    scratch
        .write("cut.gz", &packed[..packed.len() - 12])
        .refuses("typos train cut.gz -o other", &["cut.gz", "truncated"]);
    scratch.write("a.docx", b"PK\x03\x04 words").refuses("typos train a.docx -o other", &["plain text"]);
}

#[test]
fn evaluate_counts_flags_on_both_sentences() {
    let scratch = trained();
    // 庭 is found in the first row, and は with two morphemes after it in the second. The third's typo is
    // missed, since its trigrams are all known, and its corrected sentence gets a false flag.
    scratch.write(
        "typos.csv",
        "wrong,right\n鳥が庭,鳥が空\n猫は庭で眠る。,猫が庭で眠る。\n犬が庭で,犬が庭でも\n",
    );
    let summary = scratch.json("typos evaluate model typos.csv");
    assert_eq!(["errors", "flags", "hits"].map(|count| summary[count].as_u64().unwrap()), [3, 5, 2]);
    assert_eq!((&summary["precision"], &summary["f"]), (&0.4.into(), &0.5.into()));
    assert_eq!(
        column(&scratch.table("typos evaluate model typos.csv"), "kind"),
        ["all", "kana", "kanji", "missing"]
    );
}

#[test]
fn injected_typos_can_be_saved_and_measured_again() {
    let scratch = trained();
    scratch.write("held-out.txt", demo_corpus());
    let injected =
        scratch.table("typos evaluate model --inject held-out.txt --sentences 50 --injected typos.csv");
    assert!((45.0..=50.0).contains(&injected[0].number("errors")));
    assert_eq!(scratch.table("typos evaluate model typos.csv"), injected);
}

#[test]
fn the_lstm_learns_what_follows_whatever_the_number_of_threads() {
    let scratch = Scratch::writing().with_dictionary();
    scratch.write("corpus.txt", SOUND.repeat(300)).write("text.txt", "猫が庭で眠る。鳥が庭で眠る。");
    for threads in ["1", "3"] {
        let mut train =
            scratch.command(&format!("typos train corpus.txt --model lstm --epochs 16 -o model{threads}"));
        assert!(train.env("RAYON_NUM_THREADS", threads).output().unwrap().status.success());
    }
    assert!(scratch.read("model1") == scratch.read("model3"));
    assert_eq!(column(&scratch.table("typos check model1 text.txt --csv --threshold 0.05"), "start"), ["9"]);
}

/// The paper's Table 6 has a precision of 0.03 to 0.04.
#[test]
fn on_real_typos_the_trigram_flags_nearly_everything() {
    let (Some(corpus), Some(typos)) =
        (reference_data("writing/ja-corpus-jsquad.txt.xz"), reference_data("writing/ja-typos.csv"))
    else {
        return;
    };
    let scratch = Scratch::writing().with_dictionary();
    scratch.succeeds(&format!("typos train {corpus} --model trigram -o model"));
    let all = &scratch.table(&format!("typos evaluate model {typos}"))[0];
    assert!(all.number("errors") == 226.0 && all.number("recall") > 0.85, "{all:?}");
    assert!((0.015..0.04).contains(&all.number("precision")), "{all:?}");
}
