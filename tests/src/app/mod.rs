//! `thetabox office`, asked over HTTP as its page asks it. `tests/browser/app.test.js` has the page itself.

mod editing;
mod guards;
mod scoring;
mod words;

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Stdio};

use serde_json::Value;

use crate::support::{PASSPHRASE, Scratch};

type Fields<'f> = [(&'f str, &'f str)];

const BOUNDARY: &str = "8a61c07e55d2";
/// The screens of an exam.
const SCREENS: [&str; 9] =
    ["questions", "pupils", "rules", "hand-out", "collect", "marking", "keys", "results", "next-term"];
const QUIZ: &str = "item,question,option_a,option_b,key,type,marks\nprime,Which is prime?,7,9,A,choice,\n\
                    round,Name a round shape.,,,circle,text,\nhalf,Halve 8.,,,4,number,2\nwhy,Why?,,,,written,3\n";

/// An office whose folder is the scratch folder's `office`, with an exam called `quiz`.
struct App {
    scratch: Scratch,
    server: Child,
    address: String,
}

impl Drop for App {
    fn drop(&mut self) {
        self.server.kill().and_then(|()| self.server.wait()).ok();
    }
}

impl App {
    fn new() -> Self {
        let scratch = Scratch::new();
        let mut command = scratch.command("office office --no-open");
        command.env_remove("THETABOX_PASSPHRASE").stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = command.spawn().unwrap();
        let address = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let app = Self { scratch, server, address };
        app.does("new-exam", &[("title", "quiz")]);
        app
    }

    /// With [`QUIZ`], whose options keep their order, and three pupils.
    fn with_quiz() -> Self {
        let app = Self::new();
        app.write("exam.toml", "title = 'quiz'\nlanguage = 'en'\n[selection]\nshuffle_options = false\n");
        app.does("import", &[("@quiz.csv", QUIZ)]);
        app.does("add-pupils", &[("list", "Ann\nBo\nCy")]);
        app
    }

    /// The status and the body of the answer to any request.
    fn request(&self, address: &str, headers: &Fields, body: Option<Vec<u8>>) -> (u16, String) {
        let config = ureq::Agent::config_builder().http_status_as_error(false).proxy(None);
        let request =
            ureq::http::Request::builder().uri(address).method(if body.is_some() { "POST" } else { "GET" });
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let request = request.header("content-type", format!("multipart/form-data; boundary={BOUNDARY}"));
        let mut response =
            config.build().new_agent().run(request.body(body.unwrap_or_default()).unwrap()).unwrap();
        (
            response.status().as_u16(),
            String::from_utf8_lossy(&response.body_mut().read_to_vec().unwrap()).into(),
        )
    }

    /// The address of a screen or an action. Of two exams in an address, the first counts.
    fn place(&self, name: &str) -> String {
        format!("{}{name}{}exam=quiz", self.address, if name.contains('?') { '&' } else { '?' })
    }

    #[track_caller]
    fn screen(&self, name: &str) -> String {
        let (status, page) = self.request(&self.place(name), &[], None);
        assert_eq!(status, 200, "{name}: {}", crate::support::words(&page));
        page
    }

    #[track_caller]
    fn shows(&self, name: &str, phrases: &[&str]) {
        let page = crate::support::words(&self.screen(name));
        phrases.iter().for_each(|phrase| assert!(page.contains(phrase), "no `{phrase}` in: {page}"));
    }

    fn post(&self, action: &str, fields: &Fields) -> Value {
        serde_json::from_str(&self.request(&self.place(action), &[], Some(form(fields))).1).unwrap()
    }

    #[track_caller]
    fn does(&self, action: &str, fields: &Fields) -> Value {
        let done = self.post(action, fields);
        assert!(done["refused"].is_null(), "{action}: {}", done["refused"]);
        done
    }

    #[track_caller]
    fn refuses(&self, action: &str, fields: &Fields, phrase: &str) {
        let done = self.post(action, fields);
        assert!(done["refused"]["text"].as_str().is_some_and(|it| it.contains(phrase)), "{action}: {done}");
    }

    /// What the first form of a screen was drawn from.
    fn version(&self, screen: &str) -> String {
        self.screen(screen)
            .split(r#"name="version" value=""#)
            .nth(1)
            .unwrap()
            .split('"')
            .next()
            .unwrap()
            .into()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        self.scratch.write(&format!("office/quiz/{name}"), contents);
    }

    fn read(&self, name: &str) -> String {
        String::from_utf8(self.scratch.read(&format!("office/quiz/{name}"))).unwrap()
    }

    fn lock(&self) {
        self.does("pack", &[("passphrase", PASSPHRASE)]);
    }

    /// The result code of a sitting of an exam's bank, with an answer to a line.
    fn sit(&self, bank: &str, id: &str, answers: &str) -> String {
        let take =
            format!("take office/{bank} --id {id} --journal journals --recovery-key office/recovery.key");
        let printed = self.scratch.run(&take, format!("{answers}\n").as_bytes());
        assert!(printed.status.success(), "{}", String::from_utf8_lossy(&printed.stderr));
        String::from_utf8(printed.stdout).unwrap().lines().last().unwrap().into()
    }
}

/// A field whose name starts with `@` is a file of that name.
fn form(fields: &Fields) -> Vec<u8> {
    let part = |(name, text): &(&str, &str)| {
        let name =
            name.strip_prefix('@').map_or(format!("\"{name}\""), |it| format!("\"file\"; filename=\"{it}\""));
        format!("--{BOUNDARY}\r\nContent-Disposition: form-data; name={name}\r\n\r\n{text}\r\n")
    };
    format!("{}--{BOUNDARY}--\r\n", String::from_iter(fields.iter().chain(&[("sent", "")]).map(part))).into()
}

fn files_under(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| files_under(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}
