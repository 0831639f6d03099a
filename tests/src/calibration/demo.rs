//! The bundled example.

use std::fs::File;

use crate::support::{Scratch, records};

#[test]
fn the_demo_leaves_its_files_and_prints_commands_that_work() {
    let scratch = Scratch::new();
    let printed = scratch.succeeds("demo -o example");
    assert!(printed.contains("simulated") && printed.contains("drm: log loss"), "{printed}");
    let items = records(&String::from_utf8(scratch.read("example/items.csv")).unwrap());
    assert_eq!(items.len(), 300);

    let page = String::from_utf8(scratch.read("example/demo-class.html")).unwrap();
    assert!(
        ["may have guessed", "Ran out of time", "weaker than expected"].iter().all(|it| page.contains(it))
    );

    let commands: Vec<_> = printed.lines().filter_map(|line| line.trim().strip_prefix("thetabox ")).collect();
    assert_eq!(commands.len(), 7);
    let passphrase = printed.split("THETABOX_PASSPHRASE='").nth(1).unwrap().split('\'').next().unwrap();
    scratch.write("answers", "a\n".repeat(25));
    for command in commands {
        let mut command_line = scratch.command(command);
        command_line
            .env("THETABOX_PASSPHRASE", passphrase)
            .stdin(File::open(scratch.path("answers")).unwrap());
        let output = command_line.output().unwrap();
        assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    }
    assert_eq!(scratch.table("score example/demo-drm.model example/responses.csv").len(), 2400);
}

#[test]
fn the_demo_replaces_nobodys_files() {
    let scratch = Scratch::new();
    scratch.write("items.csv", "item,key\nmine,A\n");
    scratch.refuses("demo -o .", &["items.csv", "another folder"]);
    assert_eq!(scratch.read("items.csv"), b"item,key\nmine,A\n");
    assert!(!scratch.path("responses.csv").exists());
}
