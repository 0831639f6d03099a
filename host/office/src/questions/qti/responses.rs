//! The answers that one response of a QTI 1.2 item is compared with.

use super::fit::{Kind, Slot};
use super::{conditions, typed};
use crate::content::{Content, Element};
use crate::questions::{FULL_CREDIT, Options, Part, PartKey, TypedKey};

/// What the condition that gives the most wants of a variable.
pub(super) fn right_values(item: &Element, variable: &str) -> Vec<String> {
    fn wanted(test: &Element, variable: &str) -> Vec<String> {
        match &*test.name {
            "varequal" if test.attribute("respident") == variable => vec![test.text().trim().into()],
            "not" => Vec::new(),
            _ => test.elements().flat_map(|inner| wanted(inner, variable)).collect(),
        }
    }
    let wishes = conditions::scoring(item)
        .map(|(condition, change)| (conditions::amount(change), wanted(condition, variable)));
    let wishes = wishes.filter(|(amount, values)| *amount > 0.0 && !values.is_empty());
    wishes
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
        .map(|(_, values)| values)
        .unwrap_or_default()
}

/// One of Canvas's blanks. Every answer that a typed one lists is right, though only the first is in its conditions.
pub(super) fn blank(
    item: &Element,
    response: &Element,
    listed: Vec<(String, Content)>,
) -> Result<Part, String> {
    let stated = |name| response.find("response_label").next().map_or("", |label| label.attribute(name));
    let texts = listed.iter().map(|(_, answer)| answer.as_typed());
    let keys = match (stated("answer_type"), stated("scoring_algorithm")) {
        ("dropdown" | "wordbank", _) => {
            let right = right_values(item, response.attribute("ident"));
            let credits =
                listed.iter().map(|(id, _)| if right.contains(id) { FULL_CREDIT } else { 0 }).collect();
            return Ok(
                Options::one_of(listed.into_iter().map(|(_, option)| option).collect(), credits).into()
            );
        }
        (_, "TextRegex" | "TextCloseEnough") => {
            return Err(
                "a blank is marked by a pattern, or by near spelling; list its answers instead".into()
            );
        }
        (_, "TextContainsAnswer") => {
            let within =
                |text: String| TypedKey::with_wildcards(&format!("*{}*", text.replace('*', "\\*")), false);
            texts.map(within).collect::<Result<_, _>>()?
        }
        _ => vec![TypedKey::text(texts.collect(), false)?],
    };
    Ok(PartKey::Typed(keys.into_iter().map(|key| (key, FULL_CREDIT)).collect()).into())
}

/// All that `conditions` compare a response with.
pub(super) fn typed_keys<'c>(
    response: &Element,
    conditions: impl Iterator<Item = &'c Element>,
) -> Result<Vec<TypedKey>, String> {
    let is_decimal = response
        .find("render_fib")
        .any(|it| matches!(it.attribute("fibtype"), "Decimal" | "Integer" | "Scientific"));
    let is_ours = |test: &&Element| test.attribute("respident") == response.attribute("ident");
    let mut keys = Vec::new();
    for test in conditions.flat_map(Element::descendants) {
        let bound = |name| {
            test.elements()
                .filter(is_ours)
                .find(|it| it.name.starts_with(name))
                .map(|it| it.text().trim().to_owned())
        };
        match (bound("vargt"), bound("varlt")) {
            (None, None) if test.name == "varequal" && is_ours(&test) && !test.text().trim().is_empty() => {
                keys.push(typed::exactly(&test.text(), is_decimal || response.name == "response_num")?);
            }
            (None, None) => {}
            (low, high) => keys.push(typed::between(low.as_deref(), high.as_deref())?),
        }
    }
    Ok(keys)
}

/// One of Canvas's blanks, with every answer that feedback may depend on. Its conditions name them by their ids.
pub(super) fn blank_slot(response: &Element, listed: Vec<(String, Content)>, part: &Part) -> Slot {
    let slot = Slot::of_options(response.attribute("ident"), listed, 1, &[]);
    let (Kind::Options(list), PartKey::Typed(own)) = (&slot.kind, &part.key) else { return slot };
    let key = |(at, text): (usize, &Content)| match own.get(at) {
        Some((pattern @ TypedKey::Pattern { .. }, _)) => pattern.clone(),
        _ => TypedKey::Text { accepted: text.as_typed(), match_case: false },
    };
    Slot { kind: Kind::Typed(list.options.iter().enumerate().map(key).collect()), ..slot }
}

/// The slot with every answer that feedback may depend on.
pub(super) fn for_feedback(item: &Element, slot: &Slot, responses: &[&Element]) -> Slot {
    let response = responses.iter().find(|it| it.attribute("ident") == slot.variable);
    let typed = response.filter(|_| matches!(slot.kind, Kind::Typed(_)));
    let keys = typed.and_then(|response| typed_keys(response, item.find("respcondition")).ok());
    keys.map_or_else(|| slot.clone(), |keys| typed::slot(&slot.variable, keys, &[]))
}
