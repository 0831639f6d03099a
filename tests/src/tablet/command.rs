//! What `kiosk` writes, and what it refuses.

use data_encoding::BASE64;
use serde_json::Value;

use crate::devices::banks::wording;
use crate::support::Scratch;

fn with_bank(options: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("items.csv", wording(["q1", "q2", "q3"]));
    scratch.succeeds(&format!("pack --items items.csv -o exam.bank {options}"));
    scratch
}

/// The page, followed by the bank and the roster that it holds as base 64.
fn readable(scratch: &Scratch) -> String {
    let mut page = String::from_utf8(scratch.read("exam.html")).unwrap();
    let contents = page.split("id=\"contents\">").nth(1).unwrap().split('<').next().unwrap();
    let contents: Value = serde_json::from_str(contents).unwrap();
    let pieces = page.split("class=\"bank\">").skip(1).map(|rest| rest.split('<').next().unwrap());
    let [bank, roster] = [&*String::from_iter(pieces), contents["roster"].as_str().unwrap()]
        .map(|text| BASE64.decode(text.as_bytes()).unwrap());
    assert_eq!(bank, scratch.read("exam.bank"));
    page.push_str(&String::from_utf8_lossy(&[bank, roster].concat()));
    page
}

#[test]
fn a_sealed_page_gives_away_no_wording_and_no_roster() {
    for (options, is_sealed) in [("", true), ("--unsealed", false)] {
        let scratch = with_bank(options);
        scratch.write("roster.csv", "id,name\npupil-007,Examinee Seven\n");
        scratch.succeeds("kiosk exam.bank -o exam.html --roster roster.csv");
        let page = readable(&scratch);
        assert_eq!(["Which answer", "nor this"].map(|text| page.contains(text)), [!is_sealed; 2]);
        assert!(!page.contains("pupil-007") && !page.contains("Examinee Seven"));
    }
}

#[test]
fn only_a_roster_needs_the_passphrase() {
    let scratch = with_bank("");
    scratch.write("roster.csv", "id\n1\n");
    let succeeds = |arguments| {
        scratch.command(arguments).env_remove("THETABOX_PASSPHRASE").output().unwrap().status.success()
    };
    assert!(succeeds("kiosk exam.bank -o exam.html"));
    assert!(!succeeds("kiosk exam.bank -o exam.html --roster roster.csv"));
}

#[test]
fn a_bad_roster_is_refused_by_its_cell() {
    let scratch = with_bank("--unsealed");
    for (roster, phrases) in [
        ("seat,class\nx,y\n", &["no column named id"][..]),
        ("id,name\n007,a\n7,b\n007,c\n", &["row 4", "007 is on the roster twice"]),
        ("id,name\n,a\n", &["row 2, column id"]),
        ("id,extra_minutes\n1,-5\n", &["row 2, column extra_minutes", "whole minutes"]),
        ("id,extra_minutes\n1,25%\n", &["row 2, column extra_minutes"]),
        ("id,Extra time\n1,10\n", &["name this column extra_minutes"]),
    ] {
        scratch.write("roster.csv", roster);
        scratch.refuses("kiosk exam.bank -o exam.html --roster roster.csv", phrases);
    }
    assert!(!scratch.path("exam.html").exists());
}

#[test]
fn outputs_that_would_lose_a_file_or_not_open_are_refused() {
    let scratch = with_bank("--unsealed");
    scratch.refuses("kiosk exam.bank -o exam.bank", &["is an input"]);
    scratch.refuses("kiosk exam.bank -o exam", &["ends in .html"]);
    scratch.refuses("kiosk exam.bank -o . --web-app", &["holds other files"]);
    scratch.refuses("kiosk items.csv -o exam.html", &["items.csv", "not a thetabox bank"]);
}
