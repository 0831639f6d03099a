//! Downloading encoders, from a stand-in for the hub.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::{fs, mem, thread};

use thetabox_tests::support::Scratch;

use crate::encoder::tiny_encoder;

/// A stand-in for the hub on this computer. It serves `hub/OWNER/MODEL` from a scratch folder. A file
/// beside one with `.cut` added to its name breaks it off half way, `.private` refuses it, and `.moved` holds the
/// address that it is redirected to.
struct Hub {
    scratch: Scratch,
    address: String,
    requests: Arc<Mutex<Requests>>,
}

/// Each file that was asked for, and the authorization that came with it.
type Requests = Vec<(String, String)>;

impl Hub {
    fn start() -> Self {
        let (scratch, listener) = (Scratch::writing(), TcpListener::bind("127.0.0.1:0").unwrap());
        let (address, requests) = (format!("http://{}", listener.local_addr().unwrap()), Arc::default());
        let (root, log) = (scratch.path("hub"), Arc::clone(&requests));
        thread::spawn(move || Self::serve(&listener, root, &log));
        Self { scratch, address, requests }
    }

    fn serve(listener: &TcpListener, root: PathBuf, log: &Mutex<Requests>) {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let request: Vec<&str> = head[0].split(' ').collect();
            let file = request[1][1..].replace("/resolve/main", "").replace("/resolve/abc", "");
            let token = head.iter().find_map(|line| line.strip_prefix("authorization: "));
            log.lock().unwrap().push((file.clone(), token.unwrap_or_default().into()));
            let beside = |ending| fs::read_to_string(root.join(format!("{file}.{ending}"))).ok();
            let redirect = beside("moved").map(|address| format!("307 -\r\nlocation: {address}"));
            if let Some(status) = redirect.or(beside("private").map(|_| "401 -".into())) {
                write!(stream, "HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: 0\r\n\r\n")
                    .unwrap();
                continue;
            }
            let (status, body) = fs::read(root.join(&file)).map_or((404, Vec::new()), |body| (200, body));
            let length = body.len();
            write!(stream, "HTTP/1.1 {status} -\r\nconnection: close\r\ncontent-length: {length}\r\n")
                .unwrap();
            let reply = match request[0] {
                "HEAD" => b"x-repo-commit: abc\r\n\r\n".to_vec(),
                _ if beside("cut").is_some() => [b"\r\n", &body[..length / 2]].concat(),
                _ => [b"\r\n", &body[..]].concat(),
            };
            // The client may have hung up on a refusal.
            stream.write_all(&reply).ok();
        }
    }

    /// Whether `setup` succeeds, what it says, and the files that it asks the hub for.
    fn setup(&self, name: &str, offline: &str) -> (bool, String, Vec<String>) {
        let (ready, message, requests) = self.setup_with(name, &[("HF_HUB_OFFLINE", offline)]);
        (ready, message, requests.into_iter().map(|(file, _)| file).collect())
    }

    fn setup_with(&self, name: &str, variables: &[(&str, &str)]) -> (bool, String, Requests) {
        let mut command = self.scratch.command(&format!("setup --encoder {name}"));
        command
            .env_clear()
            .env("HOME", self.scratch.path("home"))
            .env("HF_HOME", self.scratch.path("models"));
        let output =
            command.env("HF_ENDPOINT", &self.address).envs(variables.iter().copied()).output().unwrap();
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
fn the_token_comes_from_its_variable_or_else_its_file() {
    let hub = Hub::start();
    fs::create_dir(hub.scratch.path("models")).unwrap();
    hub.scratch.write("models/token", "hf_saved\n").write("elsewhere", "hf_moved");
    for (variables, expected) in [
        (&[("HF_TOKEN", " hf_given\n")][..], "Bearer hf_given"),
        (&[("HF_TOKEN", "")], "Bearer hf_saved"),
        (&[("HF_TOKEN_PATH", "elsewhere")], "Bearer hf_moved"),
        (&[("HF_TOKEN", "hf_given"), ("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")], ""),
    ] {
        let (_, _, requests) = hub.setup_with("school/unknown", variables);
        assert_eq!(requests, [("school/unknown/config.json".into(), expected.into())]);
    }
}

#[test]
fn the_token_follows_a_redirect_within_the_hub_and_to_no_other_host() {
    let hub = Hub::start();
    tiny_encoder(&hub.scratch, "hub/school/tiny", 1);
    tiny_encoder(&hub.scratch, "hub/store", 1);
    // The same server under another name is another host. It redirects once more, within itself.
    let other_host = hub.address.replace("127.0.0.1", "localhost");
    hub.scratch.write("hub/school/tiny/config.json.moved", "/store/config.json");
    hub.scratch.write("hub/school/tiny/model.safetensors.moved", format!("{other_host}/store/weights"));
    hub.scratch.write("hub/store/weights.moved", "/store/model.safetensors");
    let (ready, message, requests) = hub.setup_with("school/tiny", &[("HF_TOKEN", "hf_secret")]);
    assert!(ready, "{message}");
    let without_token = requests.iter().filter(|(_, token)| token.is_empty()).map(|(file, _)| file);
    assert_eq!(Vec::from_iter(without_token), ["store/weights", "store/model.safetensors"], "{requests:?}");
}

#[test]
fn no_message_shows_the_token() {
    let hub = Hub::start();
    tiny_encoder(&hub.scratch, "hub/school/private", 1);
    hub.scratch.write("hub/school/private/config.json.private", "");
    for (token, cause) in
        [("hf_secret", "needs a valid HF_TOKEN"), ("hf_secret\u{1}x", "characters that no token has")]
    {
        let (ready, message, _) = hub.setup_with("school/private", &[("HF_TOKEN", token)]);
        assert!(!ready && message.contains(cause) && !message.contains("secret"), "{message}");
    }
}

#[test]
fn the_cache_is_where_the_python_client_keeps_it() {
    let hub = Hub::start();
    tiny_encoder(&hub.scratch, "hub/school/tiny", 1);
    for (variable, cache) in [
        (("XDG_CACHE_HOME", ""), "home/.cache/huggingface/hub"),
        (("XDG_CACHE_HOME", "caches"), "caches/huggingface/hub"),
        (("HF_HUB_CACHE", "~/encoders"), "home/encoders"),
    ] {
        let (ready, message, _) = hub.setup_with("school/tiny", &[("HF_HOME", ""), variable]);
        assert!(ready, "{message}");
        assert_eq!(hub.scratch.read(&format!("{cache}/models--school--tiny/refs/main")), b"abc");
    }
}
