//! `items` and `import`.

use proptest::prelude::*;
use thetabox::exchange::{Dialect, ImportOptions, ParameterTable, import};
use thetabox::model::{Flag, Model, Parameters, Population, StandardErrors};
use thetabox::synthetic;
use thetabox::tables::{Coding, Table};
use thetabox_core::ModelKind;

use super::data::{assert_close, mixed_bank};
use crate::support::{Scratch, seeded};

fn round_trip(model: &Model, dialect: Dialect) -> Model {
    let scratch = Scratch::new();
    let file = scratch.path("items.csv");
    ParameterTable::new(model, dialect).unwrap().write(Some(&file)).unwrap();
    import(&Table::read(&file).unwrap(), &ImportOptions { from: dialect, ..ImportOptions::default() })
        .unwrap()
}

/// The `items` table of an imported table.
fn imported(table: &str, options: &str) -> String {
    let scratch = Scratch::new();
    scratch.write("table.csv", table).succeeds(&format!("import table.csv -o m {options}"));
    scratch.succeeds("items m")
}

#[test]
fn the_item_table_keeps_everything() {
    let mut model = mixed_bank(10, 1);
    model.population = Population::normal(0.25, 1.4);
    (model.items[0].item.coding, model.items[0].flags) = (Coding::Key(4), vec![Flag::Miskeyed(2)]);
    model.items[1].flags = vec![Flag::Flat, Flag::Drifted];
    (model.items[2].parameters, model.items[2].flags) = (None, vec![Flag::AllRight]);
    model.items[3].standard_errors =
        Some(StandardErrors { discrimination: Some(0.1), difficulties: vec![0.2], guessing: Some(0.03) });
    (model.items[4].item.coding, model.items[4].answered) = (Coding::Scores(vec![0, 1, 3, 4]), 77);
    assert_eq!(round_trip(&model, Dialect::Thetabox), model);
}

#[test]
fn every_dialect_keeps_a_rasch_population_and_an_exclusion() {
    let mut model = synthetic::model(ModelKind::Rasch, [-1.0, 0.0, 0.5].map(|b| Parameters::two_pl(1.0, b)));
    model.population = Population::normal(0.0, 1.7);
    model.items[1].flags.push(Flag::Reversed);
    for dialect in [Dialect::Thetabox, Dialect::Mirt, Dialect::Catr] {
        let back = round_trip(&model, dialect);
        assert_eq!((back.kind, &back.population), (ModelKind::Rasch, &model.population));
        assert!(
            back.items
                .iter()
                .map(|item| item.usable_curve())
                .eq(model.items.iter().map(|item| item.usable_curve()))
        );
    }
}

#[test]
fn d_is_an_intercept_from_mirt_and_an_asymptote_from_catr() {
    let expected = "item,a,b,c,se_a,se_b,n,flags\nq1,2,-0.5,0.25,,,0,\n";
    assert_eq!(imported("\"\",a1,d,g,u\nq1,2,1,0.25,1\n", "--from mirt"), expected);
    assert_eq!(imported("item,a,b,g,u\nq1,2,-0.5,0.25,1\n", "--from mirt"), expected);
    assert_eq!(imported("item,a,b,c,d\nq1,2,-0.5,0.25,1\n", "--from catr"), expected);
}

#[test]
fn parameters_are_known_by_their_usual_names() {
    for header in [
        "item,a,b,guessing",
        "Item ID,Discrimination,Difficulty,Pseudo-guessing",
        "name,a_param,b_param,c_param",
        "item,Slope (a),Location (b),Lower asymptote (c)",
        "id,IRT_a,par.b,c parameter",
        ",Dscrmn,Dffclt,Gussng",
        "item,識別力,困難度,当て推量",
    ] {
        let table = imported(&format!("{header}\nq1,2,-0.5,0.25\n"), "");
        assert!(table.ends_with("\nq1,2,-0.5,0.25,,,0,\n"), "{header}: {table}");
    }
    let steps = imported("item,a,b1,b2\nq1,2,0,1\nq2,2,1,\n", "");
    assert_eq!(imported("item,model,slope,step_1,step_2\nq1,GPCM,2,0,1\nq2,GRM,2,1,\n", ""), steps);
    assert_eq!(imported("item,itemtype,a,b1,b2\nq1,gpcm,2,0,1\nq2,2PL,2,1,\n", "--from mirt"), steps);
}

#[test]
fn every_column_that_is_not_used_is_named() {
    let scratch = Scratch::new();
    scratch.write("t.csv", "item,a,b,difficulty,year,infit,rank,empty\nq1,2,0,easy,2024,1.02,0.5,\n");
    let output = scratch.run("import t.csv -o m --ignore rank", b"");
    let notes = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.success() && notes.contains("not used: `difficulty`, `year`, `infit`\n"),
        "{notes}"
    );
}

#[test]
fn scaling_multiplies_slopes_once() {
    let stated = "item,a,b,scaling\nq1,2,0.5,1.7\n";
    assert!(imported(stated, "").contains("q1,3.4,") && imported(stated, "--scaling 1.5").contains("q1,3,"));
    assert!(imported("item,a,b,se_a\nq1,2,0.5,1\n", "--scaling 1.7").ends_with("q1,3.4,0.5,0,1.7,,0,\n"));
    assert!(imported("item,a1,d\nq1,2,-1\n", "--from mirt --scaling 1.7").ends_with("q1,3.4,0.5,0,,,0,\n"));
}

#[test]
fn partial_credit_intercepts_become_steps() {
    let table = "item,a1,ak0,ak1,ak2,d0,d1,d2,d,g,u\np,2,0,1,2,0,2,1,NA,NA,NA\nq,2,NA,NA,NA,NA,NA,NA,3,0,1\n";
    assert_eq!(
        imported(table, "--from mirt --lowest-score 1"),
        "item,a,b1,b2,c,se_a,se_b1,se_b2,n,flags,scores\np,2,-1,0.5,0,,,,0,,1 2 3\nq,2,-1.5,,0,,,,0,,\n"
    );
}

#[test]
fn keys_let_an_imported_model_score_options() {
    let scratch = Scratch::new();
    scratch.write("t.csv", "item,a,b\nq1,2,0\nq2,2,0\n").write("keys.csv", "item,key\nq1,C\nq2,A\n");
    scratch.write("r.csv", "id,q1,q2\nright,C,A\nwrong,A,B\n").succeeds("import t.csv --items keys.csv -o m");
    let scores = scratch.table("score m r.csv");
    assert!(scores[0].number("theta") > 0.5 && scores[1].number("theta") < -0.5);
}

#[test]
fn an_item_marked_by_hand_or_reversed_stays_out() {
    let table = imported("item,a,b,flags\nq1,2,0,kept out of exams: leaked\nq2,-1,0,\nq3,2,0,\n", "");
    assert_eq!(
        table.lines().map(|line| line.contains("kept out")).collect::<Vec<_>>(),
        [false, true, true, false]
    );
}

#[test]
fn a_table_that_could_be_misread_is_refused() {
    let scratch = Scratch::new();
    for (table, options, phrase) in [
        ("item,a,b,c,d\nq1,2,0,0,1", "", "--from mirt or --from catr"),
        ("item,a,b,c,d\nq1,2,0,0,1", "--from mirt", "--from catr"),
        ("item,a1,d,g,u\nq1,2,0,0,1", "--from catr", "--from mirt"),
        ("item,a,b,c,d\nq7,2,0,0,0.9", "--from catr", "q7 has an upper asymptote"),
        ("item,a1,d,g,u\nq7,2,0,0,0.9", "--from mirt", "q7 has an upper asymptote"),
        ("item,a1,a2,d\nq7,2,1,0", "--from mirt", "second dimension"),
        ("item,a1,d1,d2\nq1,2,1,0", "--from mirt", "graded"),
        ("item,a,b1,b2\nq1,2,0,1", "--from mirt", "--gpcm"),
        ("item,alphaj,betaj1,betaj2\nq1,2,0,1", "--from catr", "GPCM"),
        ("item,a1,d\nq1,1,0\nq2,1,1", "--from mirt", "--ability-sd"),
        ("item,a,b\nq1,2,0\nq1,2,1", "", "q1 appears twice"),
        ("item,a,b\nq1,2,", "", "row 2"),
        ("item,a,b\nq1,99,0", "", "discrimination"),
        ("a,b\n2,0", "", "column named item"),
        ("item,model,a,b1,b2\nq1,GPCM,2,0,1\nq7,GRM,2,0,1", "", "items `q7` are graded"),
        ("item,kind,a,b1,b2\nq7,Graded response,2,0,1", "--gpcm", "items `q7` are graded"),
        ("item,IRT model,a,b1,b2\nq7,GR,2,0,1", "", "--gpcm"),
        (
            "item,a1,d0,d1,d2\nq1,2,0,1,0\nq7,2,NA,1,0\nq8,1,,1,0",
            "--from mirt",
            "items `q7`, `q8` are graded",
        ),
        ("item,model,a,b\nq7,3PL,2,0", "", "`q7` are said to have guessing"),
        ("item,a,b,upper asymptote\nq7,2,0,0.9", "", "q7 has an upper asymptote"),
        ("item,a,b,d1,d2\nq1,2,0,1,-1", "", "column d1"),
        ("item,a,b,tau1,tau2\nq1,2,0,1,-1", "", "column tau1"),
        ("item,a,b,thresholds\nq1,2,0,-1 0 1", "", "column thresholds"),
        ("item,a,b1,b3\nq1,2,0,1", "", "column b3"),
        ("item,a,b,slope\nq1,2,0,1", "", "column slope"),
        ("item,a,b,lambda\nq1,2,0,0.2", "", "--ignore `lambda`"),
        ("item,a1,d,guessing\nq1,2,0,0.2", "--from mirt", "column guessing"),
        ("item,a,b,scaling\nq1,2,0,1.7\nq2,2,0,1", "", "row 3, column scaling"),
        ("item,difficulty,discrimination\nq1,0.8,0.31\nq2,0.45,0.4", "", "shares of right answers"),
        ("item,a,b\nq1,2,0", "--ignore lambda", "no column named lambda"),
    ] {
        scratch.write("t.csv", table).refuses(&format!("import t.csv -o m {options}"), &[phrase]);
    }
    assert!(!scratch.path("m").exists());
    scratch.refuses("import t.csv -o t.csv", &["is an input"]);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn export_then_import_keeps_every_curve(seed: u64, items in 1_usize..12, to_catr: bool) {
        let mut model = mixed_bank(items, seed);
        if to_catr && items > 4 {
            model.items.iter_mut().for_each(|item| item.parameters.as_mut().unwrap().guessing = 0.0);
        }
        let back = round_trip(&model, if to_catr { Dialect::Catr } else { Dialect::Mirt });
        for (before, after) in model.items.iter().zip(&back.items) {
            prop_assert_eq!(&before.item, &after.item);
            for score in 0..=before.item.highest_score() {
                let [before, after] = [before, after].map(|item| item.curve().unwrap().probability(0.3, score));
                assert_close(after.into(), before.into(), 1e-6);
            }
        }
    }
}
