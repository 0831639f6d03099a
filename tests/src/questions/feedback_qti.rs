//! Feedback in QTI. The expected occasions follow from running each item's rules by the standard.

use thetabox_core::Reply::{Option, Parts, Typed};

use super::feedback::{assert_says, practice, sheet};
use super::qti::{choices, declaration, interaction};

fn item(declaration: &str, body: &str, rules: &str, feedback: &[(&str, &str)]) -> String {
    let modal = |(name, mode): &(&str, &str)| {
        format!(
            "<modalFeedback outcomeIdentifier='FB' identifier='{name}' showHide='{mode}'>{mode} {name}</modalFeedback>"
        )
    };
    format!(
        "<assessmentItem identifier='q1'>{declaration}<outcomeDeclaration identifier='FB' cardinality='multiple' \
         baseType='identifier'/><itemBody><p>Answer.</p>{body}</itemBody><responseProcessing>{rules}\
         </responseProcessing>{}</assessmentItem>",
        feedback.iter().map(modal).collect::<String>()
    )
}

fn when(test: &str, name: &str) -> String {
    format!(
        "<responseCondition><responseIf>{test}<setOutcomeValue identifier='FB'><multiple><variable identifier='FB'/>\
         <baseValue>{name}</baseValue></multiple></setOutcomeValue></responseIf></responseCondition>"
    )
}

fn test(operator: &str, value: &str) -> String {
    format!("<{operator}><variable identifier='RESPONSE'/><baseValue>{value}</baseValue></{operator}>")
}

const IS_RIGHT: &str = "<match><variable identifier='RESPONSE'/><correct identifier='RESPONSE'/></match>";

#[test]
fn modal_and_inline_feedback_is_shown_when_its_rules_show_it() {
    let inline =
        "<feedbackInline outcomeIdentifier='FB' identifier='A' showHide='show'>On a.</feedbackInline>";
    let body =
        interaction("choice", "", &choices("simpleChoice", "ABC").replacen("</", &format!("{inline}</"), 1));
    let rules = when(IS_RIGHT, "good") + &when(&test("match", "A"), "A");
    let text = item(
        &declaration("single", "identifier", &["B"], &[]),
        &body,
        &rules,
        &[("good", "show"), ("good", "hide")],
    );
    assert_says(
        &sheet("q.xml", &text),
        &[
            (Option(0), "Wrong: On a.; hide good"),
            (Option(1), "Right: show good"),
            (Option(2), "Wrong: hide good"),
        ],
    );
    let rules = when(IS_RIGHT, "good") + &when(&test("match", "Leeds"), "north");
    let body = format!("<p>{}</p>", interaction("textEntry", "", ""));
    let text = item(
        &declaration("single", "string", &["York"], &[]),
        &body,
        &rules,
        &[("good", "show"), ("north", "show")],
    );
    assert_says(
        &sheet("q.xml", &text),
        &[
            (Typed("York"), "Right: show good"),
            (Typed("Leeds"), "Wrong: show north"),
            (Typed("leeds"), "Wrong:"),
        ],
    );
}

#[test]
fn feedback_whose_occasion_cannot_be_told_is_left_out_with_a_note() {
    let body = interaction("choice", "maxChoices='0'", &choices("simpleChoice", "ABCD"));
    let both = format!("<and>{}{}</and>", test("contains", "B"), test("contains", "D"));
    for (test, expected) in [(&*both, "Wrong: show b"), ("<customOperator/>", "Wrong:")] {
        let rules = when(test, "odd") + &when(&self::test("contains", "B"), "b");
        let declaration = declaration("multiple", "identifier", &["A", "C"], &[]);
        let sheet = sheet("q.xml", &item(&declaration, &body, &rules, &[("odd", "show"), ("b", "show")]));
        assert_says(&sheet, &[(Parts("BD"), &expected.replace("show", "b — show"))]);
        assert!(practice(&sheet).notes.concat().contains("q1: feedback is left out: it cannot be told when"));
    }
}

#[test]
fn version_1_stops_at_the_first_condition_that_does_not_continue() {
    let material = |text: &str| format!("<material><mattext>{text}</mattext></material>");
    let labels =
        ["1", "2", "3"].map(|id| format!("<response_label ident='{id}'>{}</response_label>", material(id)));
    let equal = |id: &str| format!("<varequal respident='r'>{id}</varequal>");
    let rules = [
        ("Yes", "<other/>".into(), "", "all"),
        ("Yes", equal("3"), "", "3_fb"),
        ("No", equal("2"), "<setvar action='Set'>100</setvar>", "good"),
        ("Yes", "<other/>".into(), "", "bad"),
    ];
    let feedback = rules
        .iter()
        .map(|(.., name)| format!("<itemfeedback ident='{name}'>{}</itemfeedback>", material(name)));
    let conditions = rules.iter().map(|(goes_on, test, change, name)| {
        format!("<respcondition continue='{goes_on}'><conditionvar>{test}</conditionvar>{change}<displayfeedback linkrefid='{name}'/></respcondition>")
    });
    let text = format!(
        "<questestinterop><item ident='i'><presentation>{}<response_lid ident='r'><render_choice>{}</render_choice>\
         </response_lid></presentation><resprocessing>{}</resprocessing>{}</item></questestinterop>",
        material("Which?"),
        labels.concat(),
        conditions.collect::<String>(),
        feedback.collect::<String>()
    );
    assert_says(
        &sheet("q.xml", &text),
        &[
            (Option(0), "Wrong: bad; all"),
            (Option(1), "Right: good; all"),
            (Option(2), "Wrong: 3_fb; bad; all"),
        ],
    );
}
