//! Angoff ratings. Four items with a slope of 1 and a difficulty of 0 are right three times in four at ln 3, or 610.

use super::{number, with_model};
use crate::exams::fixtures::two_pl;
use crate::support::{Scratch, assert_near};

#[test]
fn the_cut_is_the_ability_that_expects_the_mean_total_however_the_table_is_laid_out() {
    let scratch = with_model(&two_pl([(1.0, 0.0); 4]));
    for table in [
        "item,Ann,Bo\nq1,0.6,0.9\nq2,0.8,0.7\nq3,0.7,0.8\nq4,0.7,0.8\n",
        "item,Ann,Bo,Mean\nQ1,60%,90%,75%\nQ2,80%,70%,75%\nQ3,70%,80%,75%\nQ4,70%,80%,75%\nTotal,2.8,3.2,3\n",
        "item,Ann R1,Bo R1,Ann R2,Bo R2\nq1,30,30,60,90\nq2,30,30,80,70\nq3,30,30,70,80\nq4,30,30,70,80\n",
        "panelist,q1,q2,q3,q4\nAnn,60,80,70,70\nBo,90,70,80,80\n",
    ] {
        let grade = &scratch.write("panel.csv", table).json("cuts model panel.csv")["grades"][0];
        assert_eq!(number(&grade["cut"]), 610.0, "{table}");
        // The totals' error is 0.2 marks, and a mark is 100 / (4 × 0.75 × 0.25) points.
        assert_near(number(&grade["se"]), 26.67, 0.02, "the error");
        assert_near(number(&grade["lowest"]), 500.0 + 100.0 * (0.7_f64 / 0.3).ln(), 0.01, "Ann's cut");
    }
}

#[test]
fn with_no_model_the_cut_is_in_the_questions_marks() {
    let scratch = Scratch::new();
    scratch.write("quiz.csv", "item,question,A,B,key,marks\na,One?,x,y,A,1\nb,Two?,x,y,A,3\n");
    scratch
        .write("panel.csv", "item,Ann,Bo\na,80,60\nb,50,70\n")
        .write("scores.csv", "id,score\n1,0\n2,1\n3,3\n4,4\n5,4\n");
    let standard = scratch.json("cuts panel.csv --items quiz.csv --scores scores.csv");
    assert_eq!([&standard["grades"][0]["cut"], &standard["grades"][0]["share"]].map(number), [2.5, 0.6]);
    scratch.write("scores.csv", "id,answered,score,stop_reason\n1,1,3,length\n");
    scratch.refuses("cuts panel.csv --items quiz.csv --scores scores.csv", &["was one dropped?"]);
    scratch
        .write("panel.csv", "item,Ann\na,80\n")
        .refuses("cuts panel.csv --items quiz.csv", &["nobody rated `b`"]);
}

#[test]
fn ratings_that_could_mean_another_cut_are_refused() {
    let scratch = with_model(&two_pl([(1.0, 0.0); 2]));
    for (table, phrase) in [
        ("item,Ann,Bo\nq1,0.6,90\nq2,0.8,70\n", "--unit"),
        ("item,Ann,Bo\nq1,60,90\nq2,,70\n", "`Ann` has no rating of `q2`"),
        ("item,Ann,Bo\nq1,60,90\nq2,110,70\n", "from 0 to 100"),
        ("item,Ann,Bo\nq1,60,90\nq2,60,90\nq7,80,70\n", "no item `q7`"),
        ("item,Ann,Bo\nq1,100,100\nq2,100,100\n", "no score matches"),
    ] {
        scratch.write("panel.csv", table).refuses("cuts model panel.csv", &[phrase]);
    }
}
