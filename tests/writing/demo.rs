//! `thetabox-writing demo`

use thetabox_tests::support::Scratch;

/// Runs each command that the demo prints, but for those that download or start over.
fn follow_advice(scratch: &Scratch, printed: &str) -> usize {
    let commands = printed.lines().filter_map(|line| line.strip_prefix("   thetabox-writing "));
    let commands = commands.filter(|command| *command != "setup" && !command.starts_with("demo"));
    commands.inspect(|command| drop(scratch.succeeds(command))).count()
}

#[test]
fn without_the_dictionary_it_does_the_rest_and_says_what_to_run() {
    let scratch = Scratch::writing();
    let printed = scratch.succeeds("demo -o example");
    for phrase in
        ["model-written", "model-labelled", "s14 on cold-glass", "ja31: content", "`thetabox-writing setup`"]
    {
        assert!(printed.contains(phrase), "no `{phrase}` in: {printed}");
    }
    assert!(
        scratch.path("example/feedback-ja.html").exists() && !scratch.path("example/typos.html").exists()
    );
    assert_eq!(follow_advice(&scratch, &printed), 3);
    assert_eq!(scratch.succeeds("demo -o example"), printed);
}

#[test]
fn with_the_dictionary_it_finds_the_typos_that_were_put_in() {
    let scratch = Scratch::writing().with_dictionary();
    assert_eq!(follow_advice(&scratch, &scratch.succeeds("demo -o example")), 4);
    let mut text: Vec<char> =
        String::from_utf8(scratch.read("example/typos-ja.txt")).unwrap().chars().collect();
    for row in scratch.table("typos check example/demo.typos example/typos-ja.txt --csv").iter().rev() {
        text.splice(row.number("start") as usize..row.number("end") as usize, row.text("suggestion").chars());
    }
    let text = String::from_iter(text);
    for fixed in ["少なくなっている。", "考えることができる。", "本を借りた。", "力を育てる", "大切である。"]
    {
        assert!(text.contains(fixed), "no {fixed} in: {text}");
    }
}

#[test]
fn nothing_of_the_users_is_overwritten() {
    for name in ["essays-ja.csv", "audit.html", "demo.typos"] {
        let scratch = Scratch::writing();
        scratch.write(name, "my own work").refuses("demo -o .", &[name, "would be lost"]);
        assert_eq!(scratch.read(name), b"my own work");
        assert!(!scratch.path("answers.csv").exists());
    }
}
