//! Cross-validation.

use thetabox_tests::support::reference_data;

use super::*;

/// Cohen's definition, from the confusion matrix of a scale of whole steps.
fn kappa(confusion: &[Vec<f64>]) -> f64 {
    let (size, total) = (confusion.len(), confusion.iter().flatten().sum::<f64>());
    let cells = || {
        (0..size)
            .flat_map(|row| (0..size).map(move |column| (row, column, row.abs_diff(column).pow(2) as f64)))
    };
    let chance = |row: usize, column: usize| {
        confusion[row].iter().sum::<f64>() * confusion.iter().map(|cells| cells[column]).sum::<f64>() / total
    };
    let observed: f64 = cells().map(|(row, column, weight)| weight * confusion[row][column]).sum();
    1.0 - observed / cells().map(|(row, column, weight)| weight * chance(row, column)).sum::<f64>()
}

#[test]
fn text_json_page_and_tables_tell_the_same() {
    let scratch = Scratch::writing();
    let text = scratch
        .write("essays.csv", JAPANESE)
        .succeeds("essay evaluate essays.csv -o qwk.csv --scores each.csv --html page.html");
    let (json, each) = (scratch.json("essay evaluate essays.csv"), records(&text_of(&scratch, "each.csv")));
    for (at, name) in TRAITS.into_iter().enumerate() {
        let mut confusion = vec![vec![0.0; 4]; 4];
        for row in each.iter().filter(|row| row.text("trait") == name) {
            confusion[row.number("marker") as usize - 1][row.number("model") as usize - 1] += 1.0;
        }
        let (result, qwk) = (&json["traits"][at], kappa(&confusion));
        assert_eq!(serde_json::from_value::<Vec<Vec<f64>>>(result["confusion"].clone()).unwrap(), confusion);
        assert!(qwk > 0.7 && (result["qwk"].as_f64().unwrap() - qwk).abs() < 1e-9);
        assert_eq!(result["exact"], (0..4).map(|score| confusion[score][score]).sum::<f64>() / 30.0);
        assert!((records(&text_of(&scratch, "qwk.csv"))[at].number("qwk") - qwk).abs() < 1e-4);
        assert!(
            [&text, &text_of(&scratch, "page.html")]
                .iter()
                .all(|output| output.contains(&format!("{qwk:.3}")))
        );
    }
}

#[test]
fn a_folds_own_scores_never_reach_its_model() {
    let scratch = Scratch::writing();
    for model in ["joint", "linear", "svr"] {
        let first_fold = |essays: String| {
            scratch.write("essays.csv", essays).succeeds(&format!(
                "essay evaluate essays.csv --model {model} --only-folds 1 --scores each.csv"
            ));
            let rows = records(&text_of(&scratch, "each.csv"));
            rows.iter().map(|row| (row.text("id").to_owned(), row.number("model"))).collect::<Vec<_>>()
        };
        let before = first_fold(english_with("ideas", |_, essay| vec![essay.text("content").into()]));
        let changed = |essay: &Record| {
            if before.iter().any(|row| row.0 == essay.text("id")) { 5.0 } else { essay.number("content") }
        };
        assert_eq!(before.len(), 6);
        assert_eq!(
            first_fold(english_with("ideas", |_, essay| vec![changed(essay).to_string()])),
            before,
            "{model}"
        );
    }
}

#[test]
fn scores_unrelated_to_the_text_show_as_such_even_with_copies() {
    let (scratch, essays) =
        (Scratch::writing(), english_with("luck", |at, _| vec![(at * at * 7 % 11 % 4).to_string()]));
    let run = scratch.write("essays.csv", &essays).run("essay train essays.csv -o model", b"");
    assert!(String::from_utf8_lossy(&run.stderr).contains("Do not rely on `luck`"));
    scratch.write("twice.csv", format!("{essays}{}", essays.split_once('\n').unwrap().1));
    assert!(scratch.json("essay evaluate twice.csv")["mean_qwk"].as_f64().unwrap() < 0.4);
    scratch.refuses("essay evaluate essays.csv --folds 2", &["one of 2 folds held out", "needs 20"]);
    scratch.refuses("essay evaluate essays.csv --folds 1", &["--folds must be at least 2", "is 30"]);
}

#[test]
fn the_default_beats_the_papers_features_on_ellipse() {
    let Some(file) = reference_data("writing/ellipse-essays.csv") else { return };
    let evaluate = |model| {
        Scratch::writing()
            .json(&format!("essay evaluate {file} --sample 900 --folds 3 --only-folds 1 --model {model}"))
    };
    let (joint, linear) = (evaluate("joint"), evaluate("linear"));
    let [ours, papers] = [&joint, &linear].map(|results| results["mean_qwk"].as_f64().unwrap());
    assert!(ours > 0.56 && ours > papers + 0.04 && papers > 0.4, "{ours} and {papers}");
    assert!(joint["essays"] == 300 && joint["referred"].as_u64().unwrap() < 15, "{joint}");
}
