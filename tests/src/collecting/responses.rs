//! What `collect` hands on to `train`, `score` and `report`.

use crate::support::{Record, Scratch};

const NAMES: [&str; 8] = ["prime", "mean", "time", "group", "name", "form", "組み合わせ", "sex"];

/// Forty pupils and `honest` finish eight questions; `stall` gives the same three right answers and is ended.
fn sat() -> Scratch {
    let scratch = Scratch::new();
    let questions: String =
        NAMES.iter().map(|name| format!("{name},{name}?,right,wrong,other,A\n")).collect();
    scratch.write("q.csv", format!("item,question,option_a,option_b,option_c,key\n{questions}"));
    scratch.write("exam.toml", "selection.shuffle_options = false");
    scratch.succeeds("pack --items q.csv --exam exam.toml --unsealed -o bank");
    let pupil = |pupil: usize| {
        (0..8).map(|item| if (item * 5 + pupil * 3) % 11 < pupil / 4 + 1 { 'A' } else { 'C' }).collect()
    };
    let class = (0..40).map(|number| (format!("s{number}"), pupil(number)));
    for (id, answers) in
        class.chain([("honest".into(), "AAABBBBA".to_owned()), ("stall".into(), "AAA".into())])
    {
        let lines: String = answers.chars().flat_map(|answer| [answer, '\n']).collect();
        scratch.run(&format!("take bank --id {id}"), lines.as_bytes());
    }
    scratch.succeeds("take bank --id stall --end");
    scratch.succeeds("collect bank bank.journals --responses r.csv --choices c.csv");
    scratch
}

#[test]
fn items_keep_their_names_and_forfeits_count_in_scores_alone() {
    let scratch = sat();
    let trained = scratch.json("train r.csv -o m");
    assert_eq!((&trained["items"], &trained["responses"]), (&8.into(), &(41 * 8 + 3).into()));
    let written = String::from_utf8(scratch.read("r.csv")).unwrap();
    scratch
        .write("unreached.csv", written.replace("forfeited", "NA"))
        .succeeds("train unreached.csv -o same");
    assert_eq!(scratch.succeeds("items m"), scratch.succeeds("items same"));

    scratch.write("wrong.csv", written.replace("forfeited", "0"));
    for method in ["eap", "map", "wle"] {
        let row = |file: &str, id: &str| -> Record {
            scratch
                .table(&format!("score m {file} --method {method}"))
                .into_iter()
                .find(|row| row.text("id") == id)
                .unwrap()
        };
        let stall = row("r.csv", "stall");
        assert_eq!(
            (stall.text("theta"), stall.text("answered")),
            (row("wrong.csv", "stall").text("theta"), "3")
        );
        assert!(stall.number("theta") < row("r.csv", "honest").number("theta"));
    }

    assert_eq!(scratch.succeeds("score m c.csv --items q.csv"), scratch.succeeds("score m r.csv"));
    assert!(String::from_utf8(scratch.read("c.csv")).unwrap().contains("honest,group,B"));
}
