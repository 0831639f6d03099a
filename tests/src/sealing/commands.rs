//! Sealing on the command line, at its default cost.

use thetabox_core::{Bank, Provision, Stretch};

use crate::exams::fixtures::fixed_length;
use crate::journal::fixtures::Exam;
use crate::support::Scratch;

const PACK: &str = "pack --items items.csv -o bank";
const ITEMS: &str = "item,question,option_a,option_b,key\nq1,Capital of Peru?,Lima,Quito,A\n";

/// Whether a command succeeds under this passphrase, and its messages.
fn under(scratch: &Scratch, passphrase: &str, arguments: &str) -> (bool, String) {
    let output = scratch.command(arguments).env("THETABOX_PASSPHRASE", passphrase).output().unwrap();
    (output.status.success(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn neither_repacking_nor_a_forgotten_passphrase_orphans_a_result() {
    let scratch = Scratch::new();
    scratch.write("items.csv", ITEMS).succeeds(PACK);
    let (first, recovery_key) = (scratch.read("bank"), scratch.read("config/thetabox/recovery.key"));
    assert_eq!(Bank::open(&first).unwrap().seal().unwrap().stretch, Stretch::DEFAULT);
    let recover = "--recovery-key config/thetabox/recovery.key";
    scratch.write("result.txt", scratch.run(&format!("take bank --id 007 {recover}"), b"a\n").stdout);
    scratch.succeeds(PACK);
    assert_eq!(scratch.read("bank"), first);

    let (packed, message) = under(&scratch, "a new passphrase", PACK);
    assert!(!packed && message.contains("under another passphrase"), "{message}");
    std::fs::remove_file(scratch.path("bank")).unwrap();
    assert!(under(&scratch, "a new passphrase", PACK).0);
    assert!(under(&scratch, "a new passphrase", "collect bank result.txt").0);
    assert!(under(&scratch, "", &format!("collect bank result.txt {recover}")).0);
    assert_eq!(scratch.read("config/thetabox/recovery.key"), recovery_key);
    assert_eq!(scratch.json("inspect config/thetabox/recovery.key")["kind"], "recovery key");
}

#[test]
fn with_no_passphrase_and_no_terminal_the_way_out_is_named() {
    let scratch = Exam::new(10, &fixed_length(3)).scratch();
    scratch.write("items.csv", ITEMS);
    for (command, advice) in
        [("pack --items items.csv -o new", "--unsealed"), ("take bank --id 1", "terminal")]
    {
        let (succeeded, message) = under(&scratch, "", command);
        assert!(
            !succeeded && message.contains("THETABOX_PASSPHRASE") && message.contains(advice),
            "{message}"
        );
    }
    assert!(under(&scratch, "wrong", "take bank --id 1").1.contains("--recovery-key"));
    assert!(!scratch.path("new").exists() && !scratch.path("bank.journals").exists());
    for command in
        ["simulate bank --examinees 20", "inspect bank", "pack --items items.csv -o new --unsealed"]
    {
        assert!(under(&scratch, "", command).0, "{command}");
    }
}

#[test]
fn each_board_gets_its_own_line_and_code() {
    let exam = Exam::new(10, &fixed_length(3));
    let scratch = exam.scratch();
    let printed = scratch.json("provision bank --boards 2");
    let text = |board: usize, field: &str| printed["boards"][board][field].as_str().unwrap();
    let unlocks = |board, code| {
        Provision::from_code(text(board, "line")).unwrap().unlock(exam.bank, text(code, "unlock_code"))
    };
    assert!(unlocks(1, 1) == Ok(exam.key.clone()) && unlocks(0, 1).is_err());
    assert_eq!(scratch.write("line.txt", text(0, "line")).json("inspect line.txt")["kind"], "provisioning");
}
