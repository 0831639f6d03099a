//! Agreement with R mirt on the simulated responses in `tests/mirt`, whose `make.R` wrote them and mirt's values.
//!
//! `--nocapture` prints each largest difference.

use std::fs;

use serde_json::Value;

use crate::support::{Record, Scratch, records, repository};

const LOG_LIKELIHOOD: f64 = 0.001;
const PARAMETER: f64 = 0.001;
/// A share of mirt's standard error of the parameter.
const RELATIVE_ERROR: f64 = 0.01;
/// For an ability and for its standard error.
const SCORE: f64 = 0.001;
const FIT_STATISTIC: f64 = 0.001;
const S_X2: f64 = 0.01;
/// For statistics of the responses alone, where only the rounding of the stored values differs.
const ROUNDING: f64 = 0.000_01;

/// A model that thetabox trained, and the name under which mirt's values for it are stored.
struct Calibration {
    name: &'static str,
    scratch: Scratch,
    summary: Value,
}

impl Calibration {
    /// Trains without the default priors, and checks the log-likelihood.
    fn new(name: &'static str, responses: &str, options: &str) -> Self {
        let scratch = Scratch::new();
        scratch.write("r.csv", fs::read(repository().join("tests/mirt").join(responses)).unwrap());
        let summary = scratch.json(&format!("train r.csv --no-priors --blank not-given {options} -o m"));
        assert_eq!(summary["converged"], true);
        let trained = Self { name, scratch, summary };
        let found = number(&trained.summary["log_likelihood"]);
        trained.check_statistic("model", "log_likelihood", found, LOG_LIKELIHOOD);
        trained
    }

    fn expected(&self, part: &str) -> Vec<Record> {
        let path = repository().join(format!("tests/mirt/expected/{}-{part}.csv", self.name));
        records(&fs::read_to_string(path).unwrap())
    }

    #[track_caller]
    fn check(&self, what: &str, differences: impl Iterator<Item = f64>, tolerance: f64) {
        let largest = differences.map(f64::abs).max_by(f64::total_cmp).expect("nothing was compared");
        println!("{} {what}: {largest:.5}", self.name);
        assert!(largest <= tolerance, "{} {what} is {largest} from mirt's, over {tolerance}", self.name);
    }

    #[track_caller]
    fn check_statistic(&self, part: &str, statistic: &str, found: f64, tolerance: f64) {
        let rows = self.expected(part).into_iter().filter(|row| row.text("statistic") == statistic);
        self.check(statistic, rows.map(|row| found - row.number("value")), tolerance);
    }

    /// Compares a column of mirt's table with the field at `pointer` in each of our objects.
    #[track_caller]
    fn check_column(&self, part: &str, column: &str, ours: &Value, pointer: &str, tolerance: f64) {
        let (ours, theirs) = (ours.as_array().unwrap(), self.expected(part));
        assert_eq!(ours.len(), theirs.len());
        let difference =
            |(ours, theirs): (&Value, Record)| number(ours.pointer(pointer).unwrap()) - theirs.number(column);
        self.check(&format!("{part} {column}"), ours.iter().zip(theirs).map(difference), tolerance);
    }

    /// Our parameter and mirt's, for each item that has one in `column`.
    fn parameters(&self, column: &str) -> Vec<(f64, f64)> {
        let (ours, theirs) = (self.scratch.table("items m"), self.expected("items"));
        let shape = |items: &[Record]| -> Vec<_> {
            items.iter().map(|item| (item.text("item").to_owned(), item.text(column).is_empty())).collect()
        };
        assert_eq!(shape(&ours), shape(&theirs), "{column}");
        let pairs = ours.iter().zip(&theirs).filter(|(ours, _)| !ours.text(column).is_empty());
        pairs.map(|(ours, theirs)| (ours.number(column), theirs.number(column))).collect()
    }

    fn check_items(&self, columns: &[&str]) {
        self.check_parameters(columns);
        self.check_errors(columns, RELATIVE_ERROR);
    }

    fn check_parameters(&self, columns: &[&str]) {
        for column in columns {
            self.check(column, self.parameters(column).iter().map(|(ours, theirs)| ours - theirs), PARAMETER);
        }
    }

    fn check_errors(&self, columns: &[&str], tolerance: f64) {
        for column in columns {
            let column = format!("se_{column}");
            let errors = self.parameters(&column);
            self.check(&column, errors.iter().map(|(ours, theirs)| ours / theirs - 1.0), tolerance);
        }
    }

    fn check_scores(&self) {
        self.check_score_columns("scores", &["eap", "se_eap", "map", "se_map", "wle", "se_wle"]);
    }

    /// Each column is named for a method, after `se_` if it holds standard errors.
    fn check_score_columns(&self, part: &str, columns: &[&str]) {
        for column in columns {
            let (our_column, method) = column.split_once('_').unwrap_or(("theta", column));
            let ours = self.scratch.table(&format!("score m r.csv --method {method}"));
            let difference = |theirs: Record| {
                let ours = ours.iter().find(|ours| ours.text("id") == theirs.text("id")).unwrap();
                ours.number(our_column) - theirs.number(column)
            };
            self.check(column, self.expected(part).into_iter().map(difference), SCORE);
        }
    }

    /// mirt gives group a mean 0 and SD 1, where thetabox gives those to everyone together.
    fn check_groups(&self) {
        let [(mean, sd), (mean_of_b, sd_of_b)] = ["a", "b"].map(|name| {
            let mut groups = self.summary["groups"].as_array().unwrap().iter();
            let group = groups.find(|group| group["name"] == name).unwrap();
            (number(&group["mean"]), number(&group["sd"]))
        });
        self.check_statistic("model", "mean_of_b", (mean_of_b - mean) / sd, PARAMETER);
        self.check_statistic("model", "sd_of_b", sd_of_b / sd, PARAMETER);
        self.check("a", self.parameters("a").iter().map(|(ours, theirs)| ours * sd - theirs), PARAMETER);
        self.check(
            "b",
            self.parameters("b").iter().map(|(ours, theirs)| (ours - mean) / sd - theirs),
            PARAMETER,
        );
    }

    fn report(&self, options: &str) -> Value {
        self.scratch.json(&format!("report m r.csv -o r.html {options}"))
    }

    fn check_mean_squares(&self, report: &Value) {
        self.check_column("fit", "infit", &report["items"], "/infit", FIT_STATISTIC);
        self.check_column("fit", "outfit", &report["items"], "/outfit", FIT_STATISTIC);
    }
}

#[track_caller]
fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

#[test]
fn rasch() {
    let trained = Calibration::new("rasch", "binary.csv", "--model rasch --one-population");
    let sd = number(&trained.scratch.json("items m")["ability_sd"]);
    trained.check_statistic("model", "ability_sd", sd, PARAMETER);
    trained.check_items(&["b"]);
    trained.check_scores();
}

#[test]
fn the_2pl() {
    let trained = Calibration::new("2pl", "binary.csv", "--one-population");
    trained.check_items(&["a", "b"]);
    trained.check_scores();
}

#[test]
fn the_3pl_with_the_same_prior_on_guessing() {
    let trained = Calibration::new("3pl", "guessing.csv", "--model 3pl --guessing-prior 0.2,0.5");
    trained.check_items(&["a", "b", "c"]);
    trained.check_score_columns("scores", &["eap", "se_eap", "map"]);
    // mirt defines these otherwise, which matters only with guessing. `make.R` works out ours from mirt's parameters.
    trained.check_score_columns("scores-by-definition", &["se_map", "wle"]);
}

#[test]
fn partial_credit_with_two_to_four_scores() {
    let trained = Calibration::new("gpcm", "partial.csv", "--model gpcm");
    trained.check_items(&["a", "b1", "b2", "b3"]);
    trained.check_scores();
    trained.check_mean_squares(&trained.report(""));
}

#[test]
fn booklets_with_missing_answers() {
    let trained = Calibration::new("booklets", "booklets.csv", "--one-population");
    trained.check_items(&["a", "b"]);
    trained.check_scores();
}

#[test]
fn two_groups_on_one_form() {
    Calibration::new("groups", "binary.csv", "").check_groups();
}

#[test]
fn two_groups_on_different_booklets() {
    Calibration::new("booklet-groups", "booklets.csv", "").check_groups();
}

#[test]
fn item_fit_and_test_statistics() {
    let trained = Calibration::new("2pl", "binary.csv", "--one-population");
    let report = trained.report("--ignore group");
    trained.check_mean_squares(&report);
    for (column, pointer, tolerance) in [
        ("s_x2", "/s_x2/statistic", S_X2),
        ("df", "/s_x2/df", 0.0),
        ("p", "/s_x2/p", FIT_STATISTIC),
        ("proportion_right", "/proportion_right", ROUNDING),
        ("item_rest", "/item_rest", ROUNDING),
    ] {
        trained.check_column("fit", column, &report["items"], pointer, tolerance);
    }
    for (statistic, pointer, tolerance) in [
        ("alpha", "/forms/0/alpha", ROUNDING),
        ("reliability", "/reliability", FIT_STATISTIC),
        ("marginal_reliability", "/forms/0/marginal_reliability", FIT_STATISTIC),
        ("mean_q3", "/dependence/mean_q3", FIT_STATISTIC),
        ("largest_q3", "/dependence/pairs/0/q3", FIT_STATISTIC),
        ("eigenvalue", "/forms/0/contrast/eigenvalue", FIT_STATISTIC),
    ] {
        trained.check_statistic("test", statistic, number(report.pointer(pointer).unwrap()), tolerance);
    }
}

/// The values are from R's own `mantelhaen.test`.
#[test]
fn mantel_haenszel_dif() {
    let trained = Calibration::new("2pl", "binary.csv", "--one-population");
    let report = trained.report("--dif group");
    for column in ["delta", "se", "p"] {
        trained.check_column(
            "dif",
            column,
            &report["dif"][0]["comparisons"],
            &format!("/{column}"),
            ROUNDING,
        );
    }
}
