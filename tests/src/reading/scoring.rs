//! `thetabox score`.

use thetabox::model::{Flag, Parameters, Population};
use thetabox::tables::Coding;
use thetabox::{Progress, synthetic};
use thetabox_core::{Method, ModelKind, Posterior, Prior, Response};

use super::{model, scratch_with, wide};

#[test]
fn every_row_comes_out_in_order_and_extremes_are_finite() {
    let scratch = scratch_with(&model(4));
    scratch.write("r.csv", wide(&["1111", "____", "0000", "1110"]));
    for method in ["eap", "map", "wle"] {
        let rows = scratch.table(&format!("score m r.csv --method {method}"));
        assert_eq!(rows.iter().map(|row| row.text("id")).collect::<Vec<_>>(), ["s1", "s2", "s3", "s4"]);
        assert_eq!(["theta", "se", "answered"].map(|column| rows[1].text(column)), ["", "", "0"]);
        let [best, worst, good] = [0, 2, 3].map(|row| rows[row].number("theta"));
        assert!(
            worst < good && good < best && rows[0].number("se") + rows[2].number("se") < 10.0,
            "{method}"
        );
    }
    let summary = scratch.json("score m r.csv");
    assert_eq!((&summary["examinees"], &summary["scored"]), (&4.into(), &3.into()));
    scratch.refuses("score m r.csv --method fold-in", &["needs a DRM"]);
}

#[test]
fn items_are_matched_by_name() {
    let scratch = scratch_with(&model(4));
    let expected = scratch.write("r.csv", wide(&["10.0", "01.1"])).succeeds("score m r.csv");
    scratch.write("r.csv", "Q4,name,id,q1,q2,total\n0,Ann,s1,1,0,1\n1,Bo,s2,0,1,2\n");
    assert_eq!(
        scratch.succeeds("score m r.csv").replace(",name", "").replace(",Ann", "").replace(",Bo", ""),
        expected
    );
    scratch
        .write("r.csv", "id,q1,q9\na,1,0\n")
        .refuses("score m r.csv", &["column q9", "no item named `q9`"]);
    scratch.write("r.csv", "id,item,resp\na,q1,1\na,q9,0\n").refuses("score m r.csv", &["row 3", "`q9`"]);
    assert_eq!(scratch.table("score m r.csv --ignore q9")[0].number("answered"), 1.0);
}

/// With 1,500 items at a = 1 and b = 0, half right, the posterior is normal with precision 1,500 / 4 + 1.
#[test]
fn fifteen_hundred_answers_have_the_right_standard_error() {
    let scratch = scratch_with(&synthetic::model(ModelKind::TwoPl, vec![Parameters::two_pl(1.0, 0.0); 1500]));
    let row = &scratch.write("r.csv", wide(&["10".repeat(750)])).table("score m r.csv")[0];
    assert!(
        row.number("theta").abs() < 1e-3 && (row.number("se") - 376_f64.powf(-0.5)).abs() < 2e-4,
        "{row:?}"
    );
}

/// An item so flat says next to nothing, which leaves the prior.
#[test]
fn the_fitted_population_is_the_prior() {
    let mut model = synthetic::model(ModelKind::Rasch, [Parameters::two_pl(0.02, 0.5)]);
    model.population = Population::normal(0.5, 1.6);
    let row = &scratch_with(&model).write("r.csv", wide(&["1"])).table("score m r.csv")[0];
    assert!((row.number("theta") - 0.5).abs() < 0.03 && (row.number("se") - 1.6).abs() < 0.01, "{row:?}");
}

fn three_categories() -> Parameters {
    Parameters { difficulties: [-0.5, 0.5].into_iter().collect(), ..Parameters::two_pl(1.0, 0.0) }
}

#[test]
fn the_model_s_codings_are_used_whatever_values_a_file_has() {
    let mut model = synthetic::model(ModelKind::Gpcm, [three_categories(), Parameters::two_pl(1.0, 0.0)]);
    let expected = scratch_with(&model).write("r.csv", wide(&["21", "10"])).succeeds("score m r.csv");
    (model.items[0].item.coding, model.items[1].item.coding) =
        (Coding::Scores(vec![0, 1, 3]), Coding::Key(2));
    let scratch = scratch_with(&model);
    for rows in [["3C", "1A"], ["33", "11"], ["31", "10"]] {
        assert_eq!(scratch.write("r.csv", wide(&rows)).succeeds("score m r.csv"), expected);
    }
    scratch.write("r.csv", wide(&["2C"])).refuses("score m r.csv", &["row 2, column q1", "(0, 1, 3)"]);
    scratch.write("r.csv", wide(&["31"])).refuses("score m r.csv", &["column q2", "first option"]);
}

#[test]
fn a_common_form_is_scored_to_the_same_bits_as_one_examinee_on_the_core() {
    let parameters =
        model(17).items.into_iter().filter_map(|item| item.parameters).chain([three_categories()]);
    let mut model = synthetic::model(ModelKind::Gpcm, parameters.rev());
    model.items[5].flags.push(Flag::AllRight);
    let generator = &mut synthetic::generator(1, 0);
    let abilities: Vec<_> = (0..1500).map(|_| synthetic::normal(generator, 0.0, 1.0)).collect();
    let responses =
        synthetic::responses(&model, &abilities, |row| usize::from(row % 9 == 0)..18, generator).unwrap();
    let scores = thetabox::score::score(&model, &responses, Method::Eap, Progress::Hidden).unwrap();
    for (row, score) in responses.rows().zip(scores) {
        let given = row
            .iter()
            .filter_map(|(item, score)| Some(Response { curve: model.items[item].scoring_curve()?, score }));
        assert_eq!(score.answered, given.clone().count());
        assert_eq!(score.estimate, Some(Posterior::after(Prior::STANDARD, given.clone()).eap(given)));
    }
}
