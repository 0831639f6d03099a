//! Getting encoders, and using them offline.

#[path = "../../host/writing/src/encoder/tiny.rs"]
mod tiny;

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;
use std::{fs, mem, thread};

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

/// A stand-in for the hub on this computer. It serves `hub/OWNER/MODEL` from a scratch folder, and
/// breaks off half way through a file that has a `.cut` file beside it.
struct Hub {
    scratch: Scratch,
    address: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Hub {
    fn start() -> Self {
        let (scratch, listener) = (Scratch::writing(), TcpListener::bind("127.0.0.1:0").unwrap());
        let (address, requests) = (format!("http://{}", listener.local_addr().unwrap()), Arc::default());
        let (root, log) = (scratch.path("hub"), Arc::clone(&requests));
        thread::spawn(move || Self::serve(&listener, root, &log));
        Self { scratch, address, requests }
    }

    fn serve(listener: &TcpListener, root: PathBuf, log: &Mutex<Vec<String>>) {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let request: Vec<&str> = head[0].split(' ').collect();
            let file = request[1][1..].replace("/resolve/main", "").replace("/resolve/abc", "");
            log.lock().unwrap().push(file.clone());
            let (status, body) = fs::read(root.join(&file)).map_or((404, Vec::new()), |body| (200, body));
            let length = body.len();
            write!(stream, "HTTP/1.1 {status} -\r\nconnection: close\r\ncontent-length: {length}\r\n")
                .unwrap();
            let reply = match request[0] {
                "HEAD" => b"x-repo-commit: abc\r\n\r\n".to_vec(),
                _ if root.join(file + ".cut").exists() => [b"\r\n", &body[..length / 2]].concat(),
                _ => [b"\r\n", &body[..]].concat(),
            };
            // The client may have hung up on a refusal.
            stream.write_all(&reply).ok();
        }
    }

    /// Whether `setup` succeeds, what it says, and the files that it asks the hub for.
    fn setup(&self, name: &str, offline: &str) -> (bool, String, Vec<String>) {
        let mut command = self.scratch.command(&format!("setup --encoder {name}"));
        command
            .env_clear()
            .env("HOME", self.scratch.path("home"))
            .env("HF_HOME", self.scratch.path("models"));
        let output =
            command.env("HF_ENDPOINT", &self.address).env("HF_HUB_OFFLINE", offline).output().unwrap();
        let mut requests = mem::take(&mut *self.requests.lock().unwrap());
        requests.dedup();
        (output.status.success(), String::from_utf8(output.stderr).unwrap(), requests)
    }
}

#[test]
fn a_hub_model_is_downloaded_once_and_then_used_with_no_network() {
    let hub = Hub::start();
    tiny_encoder(&hub.scratch, "hub/school/tiny", 1);
    let (ready, message, requests) = hub.setup("school/tiny", "1");
    assert!(!ready && requests.is_empty(), "{requests:?}");
    assert!(message.contains("`thetabox-writing setup --encoder school/tiny`"), "{message}");

    let (ready, message, requests) = hub.setup("school/tiny", "0");
    assert!(ready && requests.len() == 3, "{message}{requests:?}");
    assert!(hub.scratch.path("models/hub/models--school--tiny/snapshots/abc/model.safetensors").is_file());
    assert_eq!(hub.setup("school/tiny", "0"), (true, message.clone(), Vec::new()));

    let fingerprint = message.rsplit(' ').next().unwrap();
    assert!(hub.setup("hub/school/tiny", "0").1.ends_with(fingerprint));
}

#[test]
fn a_download_that_fails_part_way_says_what_to_run_and_can_be_finished() {
    let hub = Hub::start();
    tiny_encoder(&hub.scratch, "hub/school/tiny", 1);
    hub.scratch.write("hub/school/tiny/model.safetensors.cut", "");
    for name in ["school/tiny", "school/unknown"] {
        let (ready, message, _) = hub.setup(name, "0");
        assert!(!ready && message.contains(&format!("setup --encoder {name}")), "{message}");
    }
    fs::remove_file(hub.scratch.path("hub/school/tiny/model.safetensors.cut")).unwrap();
    let (ready, message, requests) = hub.setup("school/tiny", "0");
    assert!(ready, "{message}");
    assert_eq!(requests, ["school/tiny/config.json", "school/tiny/model.safetensors"]);
}

#[test]
fn a_mistyped_folder_is_not_sent_to_the_hub() {
    let hub = Hub::start();
    tiny_encoder(&hub.scratch, "encoders/tiny", 1);
    for name in [
        "encoders/tinny",
        "tinny",
        "./tinny",
        "../tinny",
        "/tinny",
        "~/tinny",
        "a/b/c",
        "a/",
        "C:\\a",
        "学校/a",
    ] {
        let (ready, message, requests) = hub.setup(name, "0");
        assert!(!ready && requests.is_empty() && message.contains("no encoder folder"), "{name}: {message}");
    }
}

#[test]
fn another_architecture_is_refused_by_name_before_its_weights_are_fetched() {
    let hub = Hub::start();
    tiny_encoder(&hub.scratch, "hub/school/other", 1);
    hub.scratch.write("hub/school/other/config.json", r#"{"model_type": "gpt2"}"#);
    let (ready, message, requests) = hub.setup("school/other", "0");
    assert!(!ready && message.contains("\"gpt2\" is not supported"), "{message}");
    assert_eq!(requests, ["school/other/config.json"]);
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
