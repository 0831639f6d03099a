//! Runs the response processing of QTI 1.2.

use thetabox_files::text::quoted;

use super::fit::Responses;
use crate::content::Element;

/// The conditions that change the score, as opposed to choosing feedback or counting errors, each with its change.
pub(super) fn scoring(item: &Element) -> impl Iterator<Item = (&Element, &Element)> {
    let is_named = |change: &Element| {
        let name = change.attribute("varname").to_lowercase();
        name.is_empty() || name.contains("score")
    };
    let has_score = item.find("setvar").any(is_named);
    item.find("respcondition").filter_map(move |condition| {
        Some((condition, condition.all("setvar").find(|change| !has_score || is_named(change))?))
    })
}

/// What a change sets the score to, or adds to it.
pub(super) fn amount(change: &Element) -> f64 {
    let stated = change.text();
    let stated = stated.trim();
    // Blackboard names the highest score.
    stated.parse().unwrap_or(if stated.ends_with(".max") { 1.0 } else { 0.0 })
}

/// `is_ordered` says whether the values of a variable are compared in turn.
pub(super) fn score(item: &Element, responses: &Responses<'_>, is_ordered: bool) -> Result<f64, String> {
    let mut score = 0.0;
    for (condition, change) in scoring(item) {
        if is_met(item, condition, responses, is_ordered)? {
            let action = change.attribute("action").to_lowercase();
            score = match &*action {
                "add" => score + amount(change),
                "subtract" => score - amount(change),
                _ => amount(change),
            };
            // Canvas leaves `continue` out of the conditions that add up.
            if !matches!(&*action, "add" | "subtract")
                && !condition.attribute("continue").eq_ignore_ascii_case("yes")
            {
                break;
            }
        }
    }
    Ok(score)
}

/// The names of the feedback that these responses show.
pub(super) fn displayed<'i>(
    item: &'i Element,
    responses: &Responses<'_>,
    is_ordered: bool,
) -> Result<Vec<&'i str>, String> {
    // Canvas goes on after a condition unless it says not to, and the standard only if it says to.
    let is_canvas = item.find("fieldlabel").any(|label| label.text().trim() == "question_type");
    let mut names = Vec::new();
    for condition in item.find("respcondition") {
        if is_met(item, condition, responses, is_ordered)? {
            names.extend(condition.all("displayfeedback").map(|link| link.attribute("linkrefid")));
            let sets = condition.all("setvar").any(|it| it.attribute("action").eq_ignore_ascii_case("set"));
            match &*condition.attribute("continue").to_lowercase() {
                "yes" => {}
                "" if is_canvas && !sets => {}
                _ => break,
            }
        }
    }
    Ok(names)
}

fn is_met(
    item: &Element,
    condition: &Element,
    responses: &Responses<'_>,
    is_ordered: bool,
) -> Result<bool, String> {
    let tests: Vec<&Element> = condition.all("conditionvar").flat_map(Element::elements).collect();
    let variable = tests.first().map_or("", |test| test.attribute("respident"));
    let are_values = tests.len() > 1
        && tests.iter().all(|it| it.name == "varequal" && it.attribute("respident") == variable);
    let given = responses.get(variable).map_or(&[][..], Vec::as_slice);
    Ok(match are_values {
        true if is_ordered => {
            tests.iter().map(|test| test.text().trim().to_owned()).eq(given.iter().copied())
        }
        // Canvas lists a question's accepted answers so, though the standard would want them all at once.
        true if item.find("response_lid").all(|it| it.attribute("rcardinality") != "Multiple") => {
            verdicts(tests.into_iter(), responses)?.contains(&true)
        }
        _ => !verdicts(tests.into_iter(), responses)?.contains(&false),
    })
}

fn verdicts<'e>(
    tests: impl Iterator<Item = &'e Element>,
    responses: &Responses<'_>,
) -> Result<Vec<bool>, String> {
    tests.map(|test| holds(test, responses)).collect()
}

fn holds(test: &Element, responses: &Responses<'_>) -> Result<bool, String> {
    let mut given = responses.get(test.attribute("respident")).map_or(&[][..], Vec::as_slice);
    if let Ok(index) = test.attribute("index").parse::<usize>() {
        given = given.get(index.saturating_sub(1)..index).unwrap_or_default();
    }
    let stated = test.text();
    let (stated, inner) = (stated.trim(), verdicts(test.elements(), responses)?);
    let compared = |value: &&str| value.parse::<f64>().ok()?.partial_cmp(&stated.parse::<f64>().ok()?);
    let order = given.first().and_then(compared);
    let is_equal = |value: &&str| match test.attribute("case").eq_ignore_ascii_case("yes") {
        true => *value == stated,
        false => {
            value.to_lowercase() == stated.to_lowercase()
                || (stated.contains('.') && compared(value).is_some_and(|it| it.is_eq()))
        }
    };
    Ok(match &*test.name {
        "other" => true,
        "and" => !inner.contains(&false),
        "or" => inner.contains(&true),
        "not" => !inner.contains(&true),
        "unanswered" => given.is_empty(),
        "varequal" => given.iter().any(is_equal),
        "varlt" => order.is_some_and(|it| it.is_lt()),
        "varlte" => order.is_some_and(|it| it.is_le()),
        "vargt" => order.is_some_and(|it| it.is_gt()),
        "vargte" => order.is_some_and(|it| it.is_ge()),
        name => {
            return Err(format!("its marks depend on QTI's {}, which an exam cannot follow", quoted(name)));
        }
    })
}
