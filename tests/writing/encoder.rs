//! Encoders in folders, and the cache of their vectors.

#[path = "../../host/writing/src/encoder/tiny.rs"]
mod tiny;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use thetabox_tests::support::{Scratch, reference_data};

/// Writes a BERT with three layers of random weights to `folder`, for `--encoder FOLDER`. Each seed gives another.
pub fn tiny_encoder(scratch: &Scratch, folder: &str, seed: u64) {
    tiny::write(&scratch.path(folder), "bert", &mut Xoshiro256PlusPlus::seed_from_u64(seed));
}

fn replace_in(scratch: &Scratch, file: &str, old: &str, new: &str) {
    let text = String::from_utf8(scratch.read(file)).unwrap();
    assert!(text.contains(old), "no {old} in {text}");
    scratch.write(file, text.replace(old, new));
}

#[test]
fn a_folder_whose_files_disagree_is_refused_with_the_cause() {
    let scratch = Scratch::writing();
    for (file, old, new, cause) in [
        ("config.json", "\"gelu\"", "\"relu\"", "activation \"relu\""),
        ("config.json", "\"hidden_size\":24", "\"hidden_size\":48", "config.json says"),
        ("config.json", "\"num_hidden_layers\":3", "\"num_hidden_layers\":4", "no encoder.layer.3"),
        ("config.json", "\"num_attention_heads\":2", "\"num_attention_heads\":0", "sizes"),
        ("config.json", "{", "", "config.json"),
        ("tokenizer.json", "post_processor", "unused", "tokenizer.json"),
        ("tokenizer.json", "[\"[CLS]\",0]", "[\"[CLS]\",9999]", "belong together"),
    ] {
        tiny_encoder(&scratch, "tiny", 1);
        replace_in(&scratch, &format!("tiny/{file}"), old, new);
        scratch.refuses("setup --encoder tiny", &[cause]);
    }
}

#[test]
fn missing_or_damaged_weights_are_refused() {
    let (scratch, file) = (Scratch::writing(), "tiny/model.safetensors");
    tiny_encoder(&scratch, "tiny", 1);
    let whole = scratch.read(file);
    let all_but_one = &whole[..whole.len() - 4];
    scratch.write(file, all_but_one).refuses("setup --encoder tiny", &[file, "fresh copy"]);
    scratch.write(file, [all_but_one, &f32::NAN.to_le_bytes()].concat());
    scratch.refuses("setup --encoder tiny", &["not numbers"]);
    fs::remove_file(scratch.path(file)).unwrap();
    scratch.refuses("setup --encoder tiny", &["there is no model.safetensors"]);
}

/// Each file of the scratch folder's cache, with the time at which it was written.
fn cached(scratch: &Scratch) -> BTreeMap<PathBuf, SystemTime> {
    let files = fs::read_dir(scratch.path(".cache/vectors")).into_iter().flatten().flatten();
    files.map(|file| (file.path(), file.metadata().unwrap().modified().unwrap())).collect()
}

#[test]
fn real_essays_are_read_once_and_the_cache_never_changes_a_result() {
    let Some(essays) = reference_data("writing/ellipse-essays.csv") else { return };
    let scratch = Scratch::writing();
    tiny_encoder(&scratch, "tiny", 1);
    let command = format!("essay evaluate {essays} --encoder tiny --sample 60 --only-folds 1 --json");
    let with_cache =
        |cache: &str| scratch.command(&command).env("THETABOX_CACHE", cache).output().unwrap().stdout;
    let uncached = String::from_utf8(with_cache("off")).unwrap();
    assert!(cached(&scratch).is_empty() && !scratch.path("off").exists());
    // No folder can be made inside a file.
    assert_eq!(with_cache("tiny/config.json"), uncached.as_bytes());

    assert_eq!(scratch.succeeds(&command), uncached);
    let before = cached(&scratch);
    assert_eq!(before.len(), 60);
    let damaged = before.keys().next().unwrap();
    let whole = fs::read(damaged).unwrap();
    fs::write(damaged, &whole[4..]).unwrap();
    assert_eq!(scratch.succeeds(&command), uncached);
    assert_eq!(fs::read(damaged).unwrap(), whole);
    assert!(cached(&scratch).iter().skip(1).eq(before.iter().skip(1)));
}
