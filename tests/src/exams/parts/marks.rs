//! Partial credit, against Moodle's rules as its documentation gives them.

use proptest::prelude::*;
use thetabox_core::{Command, Error, Marks};

use super::fixtures::*;
use crate::journal::fixtures::Exam;
use crate::support::seeded;

fn moodle(kind: &str, marks: f64, text: &str, rest: &str) -> Exam {
    let question = format!(
        "<quiz><question type='{kind}'><name><text>q1</text></name><defaultgrade>{marks}</defaultgrade>\
         <questiontext format='html'><text>{text}</text></questiontext>{rest}</question></quiz>"
    );
    form("quiz.xml", &question, "")
}

/// Answers named `a`, `b`, … with these percentages.
fn answers(percentages: &[f64]) -> String {
    let answer = |(percent, name)| format!("<answer fraction='{percent:.5}'><text>{name}</text></answer>");
    percentages.iter().zip('a'..).map(answer).collect()
}

fn several(marks: f64, percentages: &[f64]) -> Exam {
    moodle("multichoice", marks, "Which?", &format!("<single>false</single>{}", answers(percentages)))
}

#[track_caller]
fn earned(exam: &Exam, answer: &str) -> f32 {
    exam.receipt(&sit(exam, "007", &[answer])).outcome.estimate.theta
}

#[track_caller]
fn assert_earns(exam: &Exam, cases: &[(&str, f32)]) {
    for &(answer, marks) in cases {
        assert_eq!(earned(exam, answer), marks, "{answer}");
    }
}

#[test]
fn ticked_options_add_up_and_never_below_zero() {
    let exam = several(4.0, &[70.0, 30.0, -25.0, -100.0]);
    assert_earns(&exam, &[("a+b", 4.0), ("a", 2.8), ("b", 1.2), ("a+c", 1.8), ("b+c", 0.2), ("a+b+c", 3.0)]);
    assert_earns(&exam, &[("c", 0.0), ("a+d", 0.0), ("a+b+c+d", 0.0)]);
}

#[test]
fn wrong_options_that_cost_nothing_are_made_to() {
    assert_earns(&several(1.0, &[50.0, 50.0, 0.0, 0.0]), &[("a+b", 1.0), ("a+b+c", 0.5), ("a+b+c+d", 0.0)]);
}

#[test]
fn one_option_or_typed_answer_earns_its_own_percentage() {
    let given = answers(&[100.0, 50.0, 0.0, -50.0]);
    let choice = moodle("multichoice", 3.0, "Which?", &format!("<single>true</single>{given}"));
    assert_earns(&choice, &[("a", 3.0), ("b", 1.5), ("c", 0.0), ("d", 0.0)]);
    let typed = moodle("shortanswer", 2.0, "What?", &answers(&[100.0, 25.0]));
    assert_earns(&typed, &[("A", 2.0), ("b", 0.5), ("z", 0.0)]);
    let number = form("quiz.gift", "When?{#=1822:0 =%50%1822:2}", "");
    assert_earns(&number, &[("1822", 1.0), ("1820", 0.5), ("1825", 0.0)]);
}

#[test]
fn the_first_typed_answer_that_fits_decides() {
    let exam = form("quiz.gift", "What burns?{=%0%*water* =fuel*oxygen =%50%*fuel*}", "");
    assert_earns(&exam, &[("Fuel and oxygen", 1.0), ("some fuel", 0.5), ("fuel, water, oxygen", 0.0)]);
}

#[test]
fn a_cloze_is_worth_the_weights_of_its_gaps() {
    let text = "{1:MC:=a~%50%b~c} {2:SA:=x~%25%y} {3:NM:=10:1~%50%10:3} {4:MR:=p~=q~r~s}";
    let exam = moodle("cloze", 1.0, text, "");
    assert_earns(&exam, &[("a;x;11;p+q", 10.0), ("b;y;13;p", 4.5), (";x;;", 2.0), ("a;z;14;r+s", 1.0)]);
    assert_earns(&exam, &[("c;;;p+q+r", 2.0), ("c;;;p+q+r+s", 0.0)]);
}

#[test]
fn an_order_is_marked_by_position_or_as_a_whole() {
    let marked = |rule: &str| {
        moodle("ordering", 2.0, "Sort.", &format!("<gradingtype>{rule}</gradingtype>{}", answers(&[1.0; 4])))
    };
    assert_earns(&marked("ABSOLUTE_POSITION"), &[("a;b;c;d", 2.0), ("a;b;d;c", 1.0), ("b;c;d;a", 0.0)]);
    assert_earns(&marked("ALL_OR_NOTHING"), &[("a;b;c;d", 2.0), ("a;b;d;c", 0.0)]);
}

#[test]
fn a_table_can_withhold_partial_credit_weigh_parts_and_limit_ticks() {
    let row = |row: &str| {
        let headings = "item,type,question,option_a,option_b,option_c,key,marks,partial,weights,limit";
        form("quiz.csv", &format!("{headings}\nq1,{row}\n"), "")
    };
    assert_earns(&row("multiple,Which?,x,y,z,A B,2,no,,"), &[("x+y", 2.0), ("x", 0.0), ("x+y+z", 0.0)]);
    let weighted = row("match,Pair.,1 -> x,2 -> y,3 -> z,,6,,1 2 3,");
    assert_earns(&weighted, &[("x;y;z", 6.0), ("x;;", 1.0), ("y;x;z", 3.0)]);
    let limited = row("multiple,Which two?,x,y,z,A B,,,,2");
    assert_eq!(begun(&limited, "007", &[]).send(Command::Type("ABC")), Err(Error::TooManyTicked { most: 2 }));
}

#[test]
fn a_pretest_question_states_its_marks_and_earns_none() {
    let table = "item,question,a,b,key,marks,pretest\nq1,One?,x,y,A,2,\nq2,Two?,x,y,A,2,yes\n";
    let exam = form("quiz.csv", table, "selection.pretest_items = 1");
    let two = Some(Marks::whole(2));
    assert!(exam.bank.items().all(|item| exam.bank.stated_marks(item) == two));
    assert_eq!(exam.desk().kiosk.out_of(), two);
    let scratch = exam.scratch();
    scratch.write("result", sit(&exam, "007", &["x", "x"])).write("quiz.csv", table);
    let row = &scratch.table("collect bank result --items quiz.csv")[0];
    assert_eq!((row.text("score"), row.text("flags")), ("2", ""));
}

/// Percentages of which the positive ones add up to 100, and at least one is not positive.
fn percentages() -> impl Strategy<Value = Vec<f64>> {
    let wrong = prop::sample::select(vec![0.0, -10.0, -25.0, -100.0 / 3.0, -50.0, -100.0]);
    let both = (prop::collection::vec(1..4_u8, 1..5), prop::collection::vec(wrong, 1..4));
    let shares = both.prop_map(|(right, wrong)| {
        let sum: u8 = right.iter().sum();
        right.iter().map(|&share| 100.0 * f64::from(share) / f64::from(sum)).chain(wrong).collect::<Vec<_>>()
    });
    shares.prop_shuffle()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_key_earns_everything_and_ticking_everything_nothing(
        percentages in percentages(),
        quarters in 1..200_u8,
        ticks in 1..128_usize,
    ) {
        let (marks, all) = (f64::from(quarters) / 4.0, 0..percentages.len());
        let exam = several(marks, &percentages);
        let earned = |is_ticked: &dyn Fn(usize) -> bool| {
            let names = all.clone().zip('a'..).filter(|it| is_ticked(it.0)).map(|it| it.1.to_string());
            f64::from(earned(&exam, &names.collect::<Vec<_>>().join("+")))
        };
        prop_assert_eq!(earned(&|at| percentages[at] > 0.0), marks);
        prop_assert_eq!(earned(&|_| true), 0.0);

        let is_ticked = |at: usize| ticks >> at & 1 == 1;
        if all.clone().any(is_ticked) {
            let percent: f64 = all.clone().filter(|&at| is_ticked(at)).map(|at| percentages[at]).sum();
            let excess = earned(&is_ticked) - marks * percent.max(0.0) / 100.0;
            // Marks are kept to a hundredth. Only weights that would pay for ticking everything are made stricter.
            prop_assert!(excess < 0.0051 && (excess > -0.0051 || percentages.iter().sum::<f64>() > 0.1));
        }
    }

    #[test]
    fn an_order_earns_the_share_of_things_in_their_places(
        order in (2..13_u8).prop_flat_map(|count| Just(Vec::from_iter(0..count)).prop_shuffle()),
        marks in 1..10_u8,
    ) {
        let exam = moodle("ordering", marks.into(), "Sort.", &answers(&vec![1.0; order.len()]));
        let names: Vec<_> = order.iter().map(|thing| char::from(b'a' + thing).to_string()).collect();
        let placed = order.iter().zip(0..).filter(|(thing, place)| *thing == place).count();
        let expected = f32::from(marks) * placed as f32 / order.len() as f32;
        prop_assert!((earned(&exam, &names.join(";")) - expected).abs() < 0.0051);
    }
}

#[test]
fn three_thirds_make_a_whole_mark() {
    let gift: String = (1..=3).map(|at| format!("::q{at}:: {at}: {{=a}} {{=b}} {{=c}}\n\n")).collect();
    let exam = form("quiz.gift", &gift, "grades.pass = 1");
    let scratch = exam.scratch();
    let row = &scratch.write("results", sit(&exam, "s", &["a;;"; 3])).table("collect bank results")[0];
    assert_eq!((row.number("score"), row.text("grade")), (1.0, "pass"));
}

#[test]
fn a_fraction_is_taken_right_or_wrong_if_any_key_is_one() {
    let exam = form("quiz.gift", "Half? {#=0.5 =%50%1/4}", "");
    assert_earns(&exam, &[("1/4", 0.5), ("2/7", 0.0), ("0.5", 1.0)]);
}

#[test]
fn no_place_on_the_screen_gives_a_gap_or_a_pair_away() {
    for table in ["q,gaps,It is {=a ~an ~the} or {=x}.,,", "q,order,Sort.,one,two"] {
        let exam = form("quiz.csv", &format!("item,type,question,a,b\n{table}"), "language = 'fr'");
        let first = |examinee: u8| lists(&mut begun(&exam, &examinee.to_string(), &[]))[0][0].clone();
        assert!((1..30).any(|examinee| first(examinee) != first(0)), "{table}");
    }
}
