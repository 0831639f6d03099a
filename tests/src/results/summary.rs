//! `thetabox summary`, on two schools whose true means are 450 and 550.

use super::{drawn, mean, sat, wide, with_model};
use crate::exams::fixtures::typical;
use crate::support::{Record, Scratch, assert_near};

const PUPILS: usize = 2004;

fn place(row: usize) -> String {
    let class = if row < 4 { "<b>tiny" } else { ["10A", "9B"][row / 2 % 2] };
    format!("{},{class},", ["North", "South"][row % 2])
}

/// `now.csv` has the schools and classes. `before.csv` has only ids, and everyone was 40 points weaker.
fn district() -> Scratch {
    let (model, own) = (typical(20), drawn(PUPILS, 0.0, 0.85, 1));
    let at = |gain: f32| Vec::from_iter((0..PUPILS).map(|row| own[row] + [-0.5, 0.5][row % 2] + gain));
    let scratch = with_model(&model);
    scratch.write("now.csv", wide(&sat(&model, &at(0.0), 1), "school,class,", place));
    scratch.write("plain.csv", wide(&sat(&model, &at(0.0), 1), "", |_| String::new()));
    scratch.write("before.csv", wide(&sat(&model, &at(-0.4), 2), "", |_| String::new()));
    let roster = (0..PUPILS).rev().map(|row| format!("S{},{}Pupil {row}\n", row + 1, place(row)));
    scratch.write("roster.csv", "id,School,Class,name\n".to_owned() + &String::from_iter(roster));
    scratch.write("exam.toml", "[grades]\npass = 500\n");
    scratch
}

fn numbers(rows: &[Record], column: &str) -> Vec<f64> {
    rows.iter().map(|row| row.number(column)).collect()
}

#[test]
fn every_level_has_its_rows_from_the_table_or_from_a_roster() {
    let scratch = district();
    let table = scratch.succeeds("summary model now.csv --by school,class --exam exam.toml");
    assert!(table.starts_with("school,class,n,mean,se,sd,share_below pass,share_pass,"), "{table}");
    let rows = crate::support::records(&table);
    let labels =
        Vec::from_iter(rows.iter().map(|row| format!("{}/{}", row.text("school"), row.text("class"))));
    assert_eq!(labels[..6], ["/", "North/", "North/9B", "North/10A", "North/<b>tiny", "South/"]);
    // Φ(±0.5 / 0.85), and 85 / √1002 with a little for the exam's own error.
    for (row, truth, share) in [(&rows[1], 450.0, 0.278), (&rows[5], 550.0, 0.722)] {
        assert_near(row.number("mean"), truth, 7.0, "the mean");
        assert_near(row.number("share_pass"), share, 0.035, "the share");
        assert_near(row.number("se"), 3.0, 0.3, "the error");
    }
    assert!(rows[4].number("borrowed") > 0.1 && rows[1].number("borrowed") < 0.01);
    let listed =
        scratch.table("summary model plain.csv --roster roster.csv --by school,class --exam exam.toml");
    assert_eq!(numbers(&listed, "mean"), numbers(&rows, "mean"));
}

#[test]
fn the_page_hides_small_groups_and_keeps_names_as_text() {
    let scratch = district();
    let command = "summary model now.csv --by school,class --exam exam.toml -o page.html";
    scratch.succeeds(command);
    assert!(
        !scratch
            .page_says("page.html", &["fewer than 10 examinees are not shown", "There are 2."])
            .contains("tiny")
    );
    scratch.succeeds(&format!("{command} --min-size 2"));
    scratch.page_says("page.html", &["&lt;b&gt;tiny borrows"]);
    scratch.succeeds(&format!("{command} --min-size 3000"));
    assert!(!scratch.page_says("page.html", &["no figures are shown"]).contains("North"));
}

#[test]
fn growth_is_found_for_groups_and_pupils_and_not_across_unlinked_scales() {
    let scratch = district();
    let rows = scratch.table("summary model now.csv --by school --before before.csv --growth pupils.csv");
    for row in &rows {
        assert_near(row.number("growth"), 40.0, 2.5 * row.number("se_growth"), "the growth");
        assert!(row.number("se_growth") < row.number("se") && row.text("n_both") == row.text("n"));
    }
    let pupils = scratch.rows("pupils.csv");
    let holds = |it: &Record| (it.number("growth") - 40.0).abs() < 1.96 * it.number("se_growth");
    assert_near(mean(pupils.iter().map(holds)), 0.96, 0.03, "the pupils' coverage");

    scratch.succeeds("train before.csv -o apart");
    scratch.refuses("summary model now.csv --before before.csv --before-model apart", &["not on one scale"]);
    scratch.write("other.csv", "id,x1,x2\na,1,0\n");
    scratch.refuses("summary model now.csv --before other.csv", &["`x1`", "--before-model"]);
}

#[test]
fn plausible_values_keep_the_gap_and_follow_the_seed() {
    let scratch = district();
    let command = "summary model now.csv --by school --draws 4 --plausible-values values.csv";
    let groups = scratch.table(command);
    let values = scratch.rows("values.csv");
    for group in &groups[1..] {
        let own = values.iter().filter(|row| row.text("school") == group.text("school"));
        let draws = own.flat_map(|row| ["pv1", "pv2", "pv3", "pv4"].map(|draw| row.number(draw)));
        assert_near(mean(draws), group.number("mean"), 2.5, "the plausible values' mean");
    }
    for (seed, is_same) in [(1, true), (2, false)] {
        scratch.succeeds(&format!("{command} --seed {seed}"));
        assert_eq!(scratch.rows("values.csv") == values, is_same);
    }
}

#[test]
fn a_weight_of_two_counts_twice_in_the_mean_and_a_bad_one_is_named() {
    let scratch = district();
    let roster = |south: &str| {
        let rows = (0..PUPILS).map(|row| format!("s{},{},{}\n", row + 1, row % 2, ["1", south][row % 2]));
        scratch.write("weights.csv", "id,school,w\n".to_owned() + &String::from_iter(rows));
        "summary model plain.csv --roster weights.csv --by school --weight w"
    };
    let means = numbers(&scratch.table(roster("2")), "mean");
    assert_near(means[0], (means[1] + 2.0 * means[2]) / 3.0, 1e-3, "everyone's mean");
    scratch.refuses(roster("-1"), &["the weight of `s2` is `-1`"]);
    scratch.refuses(roster(""), &["the weight of `s2` is missing"]);
}

#[test]
fn what_would_join_the_wrong_people_or_lose_a_file_is_refused() {
    let scratch = district();
    scratch.refuses("summary model plain.csv --roster roster.csv --by region", &["`region`", "`School`"]);
    scratch.write("others.csv", "id,school\nx,North\n");
    scratch.refuses(
        "summary model plain.csv --roster others.csv --by school",
        &["nobody who sat is on the roster"],
    );
    scratch.write("numbered.csv", "q1,q2\n1,0\n0,1\n").write("numbers.csv", "id,school\n1,North\n2,South\n");
    scratch.refuses("summary model numbered.csv --roster numbers.csv --by school", &["no ids"]);
    scratch.refuses("summary model now.csv --before numbered.csv --growth growth.csv", &["no ids"]);
    assert_eq!(scratch.table("summary model numbered.csv --before numbered.csv")[0].text("n_both"), "0");
    scratch.refuses("summary model now.csv -o roster.csv", &["roster.csv"]);
    (0..2).for_each(|_| drop(scratch.succeeds("summary model now.csv --by school -o groups.xlsx")));
}

#[test]
fn a_drm_shows_the_same_gap_and_the_growth_of_its_second_year() {
    let scratch = district();
    scratch.succeeds("train before.csv --model drm -o old");
    scratch.succeeds("train plain.csv --anchors old -o new");
    let rows = scratch.table("summary new now.csv --by school --before before.csv --before-model old");
    assert_near(rows[2].number("mean") - rows[1].number("mean"), 101.0, 8.0, "the gap");
    assert_near(rows[0].number("growth"), 40.0, 5.0, "the growth");
}

#[test]
fn the_earlier_tables_own_groups_count_before_the_present_roster() {
    let scratch = district();
    let table = String::from_utf8(scratch.read("now.csv")).unwrap();
    scratch
        .write("moved.csv", table.replace("North", "x").replace("South", "North").replace(",x,", ",South,"));
    let rows = scratch.table("summary model plain.csv --roster roster.csv --by school --before moved.csv");
    assert_near(rows[1].number("mean_before"), rows[2].number("mean"), 0.1, "the earlier North");
}

#[test]
fn a_group_that_the_exam_cannot_measure_gets_no_figure_on_the_page() {
    let scratch = district();
    let perfect = (0..12).map(|pupil| format!("top{pupil},Top,9B{}\n", ",1".repeat(20)));
    scratch
        .write("now.csv", String::from_utf8(scratch.read("now.csv")).unwrap() + &String::from_iter(perfect));
    scratch.notes(
        "summary model now.csv --by school -o page.html -o table.csv",
        &["cannot measure these groups: `Top`"],
    );
    scratch.page_says("page.html", &["12 Above what the exam can measure"]);
    assert_eq!(crate::collecting::column(&scratch.rows("table.csv"), "beyond_exam"), ["", "", "", "above"]);
}

#[test]
fn a_column_that_was_added_a_doubtful_weight_and_a_shared_id_are_refused() {
    let scratch = district();
    scratch.succeeds("summary model now.csv --by school -o groups.csv");
    scratch.refuses("summary model now.csv -o groups.csv", &["`school`", "would be lost"]);
    scratch.write("heavy.csv", "id,w,q1,q2\na,\"1,200\",1,0\nb,950,0,1\n");
    scratch.refuses("summary model heavy.csv --weight w", &["`1,200`", "thousands"]);
    scratch.refuses("summary model plain.csv before.csv --roster roster.csv", &["two examinees have the id"]);
}
