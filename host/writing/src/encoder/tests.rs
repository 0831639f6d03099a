//! Expected values are from transformers 5.27.1 on PyTorch, in f32, with the same files.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

fn sentence_vectors(encoder: &Encoder, texts: &[&str]) -> Vec<Vec<f32>> {
    encoder.sentence_vectors(texts, Progress::Hidden).unwrap()
}

#[track_caller]
fn assert_near(found: &[f32], expected: &[f32]) {
    let near = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 3e-5);
    assert!(near, "{found:?} is not {expected:?}");
}

/// Four values of a vector, from both sides of the end of a kernel's first sixteen lanes.
fn sampled(vector: &[f32]) -> [f32; 4] {
    [0, 1, 16, 23].map(|place| vector[place])
}

#[test]
fn each_family_matches_transformers() {
    for (family, expected) in [
        ("bert", [1.04881, 0.43577, -1.9095, -0.58498]),
        ("distilbert", [0.88149, 0.18376, -1.46433, -1.18652]),
        ("roberta", [0.94876, 0.01235, -1.9741, -0.68329]),
        ("xlm-roberta", [0.94876, 0.01235, -1.9741, -0.68329]),
    ] {
        let vectors = sentence_vectors(&Encoder::tiny(family, 1), &["The bulb lights. でんきがつく"]);
        assert_near(&sampled(&vectors[0]), &expected);
    }
}

/// Downloads 90 MB the first time.
#[test]
fn a_real_model_matches_transformers() {
    let encoder = Encoder::load("sentence-transformers/all-MiniLM-L6-v2", Progress::Hidden).unwrap();
    // Longer than the 128 tokens at which this model's tokenizer file asks to be cut.
    let long = "Terminal 1 is connected to the positive terminal. ".repeat(30);
    let texts = ["The bulb is in a closed path with the battery.", "電球がつく。", "", &long];
    let expected = [
        [0.26794, 0.29618, -0.45754, 0.21735, 0.10665],
        [-0.07915, 0.70206, 0.12605, 0.29323, -0.24427],
        [-0.75649, 0.30746, -0.01622, -0.07009, 0.33071],
        [0.1996, -0.0837, -0.24217, -0.08749, -0.16192],
    ];
    for (vector, expected) in sentence_vectors(&encoder, &texts).iter().zip(expected) {
        assert_near(&vector[..5], &expected);
    }
    let tokens = vec![101, 2339, 1029, 102, 2138, 1012, 102];
    let pair = Sequence { tokens, segments: vec![0, 0, 0, 0, 1, 1, 1] };
    assert_eq!(encoder.pair("Why?", "Because.", 512).unwrap(), pair);
}

#[test]
fn a_pair_matches_transformers() {
    let encoder = Encoder::for_tests(1);
    let states = encoder.network.read(&[encoder.pair("Why?", "Because.", 512).unwrap()], 3, |_| ()).unwrap();
    assert_near(&sampled(&floats(&states)), &[1.65396, 0.26215, -1.49428, -0.85237]);
}

#[test]
fn a_document_is_read_to_its_end_whatever_its_spacing() {
    let text = "The quick brown fox jumps. ".repeat(7);
    let texts = [&text, &text.replace(' ', " \u{3000}\r\n"), &format!("{}!", &text[..text.len() - 2]), ""];
    let vectors = Encoder::for_tests(1).document_vectors(&texts, Progress::Hidden).unwrap();
    // The second layer of three, over three windows.
    assert_near(&sampled(&vectors[0]), &[0.74292, -0.50263, -1.57347, -0.11005]);
    assert_eq!(vectors[0], vectors[1]);
    assert_ne!(vectors[0], vectors[2]);
    assert_eq!(vectors[3].len(), tiny::WIDTH);
    assert_eq!(tokens::tidied("  Ｏne \u{a0}two \r\n\r\n\tthree\n"), "One two\nthree");
}

#[test]
fn a_long_prompt_leaves_room_for_the_essay() {
    let encoder = Encoder::for_tests(1);
    let parts = |prompt: usize, text: usize| {
        let pair = encoder.pair(&"p".repeat(prompt), &"t".repeat(text), 43).unwrap();
        [0, 1].map(|part| pair.segments.iter().filter(|&&segment| segment == part).count())
    };
    assert_eq!(
        [parts(5, 100), parts(100, 100), parts(100, 5), parts(0, 0)],
        [[7, 36], [22, 21], [37, 6], [2, 1]]
    );
}

#[test]
fn token_vectors_have_a_row_for_each_token_and_written_marks_stay_text() {
    let long = "a".repeat(500);
    let tokens = Encoder::for_tests(1).token_vectors(&["", "[SEP]", &long], Progress::Hidden).unwrap();
    let shapes: Vec<_> = tokens.iter().map(|tokens| tokens.dims2().unwrap()).collect();
    assert_eq!(shapes, [2, 7, 66].map(|rows| (rows, tiny::WIDTH)));
}

#[test]
fn the_fingerprint_follows_the_files_and_not_their_folder() {
    let fingerprint = |family, seed| Encoder::tiny(family, seed).fingerprint;
    assert_eq!(fingerprint("bert", 1), fingerprint("bert", 1));
    assert_ne!(fingerprint("bert", 1), fingerprint("bert", 2));
    // The same weights and tokenizer, with positions numbered another way.
    assert_ne!(fingerprint("bert", 1), fingerprint("roberta", 1));
}

proptest! {
    #![proptest_config(Config { cases: 6, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn vectors_depend_on_neither_neighbours_nor_threads(texts in prop::collection::vec("[a-zあ-ん ]{0,80}|.{0,20}", 0..60)) {
        let (encoder, texts) = (Encoder::for_tests(1), texts.iter().map(String::as_str).collect::<Vec<_>>());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        let alone: Vec<_> = texts.iter().flat_map(|text| sentence_vectors(&encoder, &[text])).collect();
        prop_assert_eq!(pool.install(|| sentence_vectors(&encoder, &texts)), alone);
    }
}
