//! The feedback of a QTI item, and the rules that show it.

use super::fit::{Responses, Slot};
use super::occasions::{Piece, place};
use super::processing::Processing;
use super::{body, conditions};
use crate::content::{Content, Element, Reader};
use crate::questions::found::Answer;
use crate::questions::{Comment, Occasion};

/// Reads the feedback of an item of QTI 2 or 3.
pub(super) fn read(item: &Element, answer: &mut Answer, slots: &[Slot], reader: &Reader<'_>) -> Vec<Comment> {
    let is_feedback =
        |it: &&Element| matches!(&*it.name, "modalfeedback" | "feedbackinline" | "feedbackblock");
    let all: Vec<&Element> = item.descendants().filter(is_feedback).collect();
    if all.is_empty() {
        return Vec::new();
    }
    let piece = |element: &&Element| Piece {
        name: element.attribute("identifier").into(),
        text: reader.quietly(|reader| body::option(element.child("contentbody").unwrap_or(element), reader)),
    };
    // A piece within another is shown only with it.
    let within = |inner: &Element| -> Vec<usize> {
        let holds = |&at: &usize| all[at].descendants().any(|it| std::ptr::eq(it, inner));
        (0..all.len()).filter(holds).collect()
    };
    let outer: Vec<_> = all.iter().take(super::fit::MOST_CANDIDATES).map(|it| within(it)).collect();
    let shows = |responses: &Responses<'_>| {
        let outcomes = Processing::outcomes(item, responses)?;
        let is_shown = |element: &Element| {
            let values = outcomes.get(element.attribute("outcomeidentifier"));
            let has =
                values.is_some_and(|values| values.iter().any(|it| it == element.attribute("identifier")));
            values.is_some() && has != (element.attribute("showhide") == "hide")
        };
        let with_outer = |(own, outer): (&&Element, &Vec<usize>)| {
            is_shown(own) && outer.iter().all(|&at| is_shown(all[at]))
        };
        Ok(all.iter().zip(&outer).map(with_outer).collect())
    };
    place(answer, slots, &all.iter().map(piece).collect::<Vec<_>>(), &shows)
}

/// The same for QTI 1.2. `content` reads an element's material.
pub(super) fn read_version1(
    item: &Element,
    answer: &mut Answer,
    slots: &[Slot],
    content: &dyn Fn(&Element) -> Content,
) -> Vec<Comment> {
    let (mut pieces, mut comments) = (Vec::new(), Vec::new());
    for element in item.all("itemfeedback") {
        let (name, text) = (element.attribute("ident"), content(element));
        let is_linked = item.find("displayfeedback").any(|link| link.attribute("linkrefid") == name);
        // Canvas knows these by their names, and has no rule for them in a question of several parts.
        let occasions = match (name, &*element.attribute("view").to_lowercase()) {
            (_, view) if !matches!(view, "" | "all" | "candidate") => Vec::new(),
            _ if element.child("hint").is_some() => vec![Occasion::untold()],
            ("correct_fb", _) if !is_linked => vec![Occasion::Right],
            ("general_incorrect_fb", _) if !is_linked => vec![Occasion::PartlyRight, Occasion::Wrong],
            _ => {
                pieces.push(Piece { name: name.into(), text });
                continue;
            }
        };
        comments.extend(occasions.into_iter().map(|occasion| occasion.saying(text.clone())));
    }
    if !pieces.is_empty() {
        let is_ordered =
            item.descendants().any(|it| it.attribute("rcardinality").eq_ignore_ascii_case("ordered"));
        let shows = |responses: &Responses<'_>| {
            let shown = conditions::displayed(item, responses, is_ordered)?;
            Ok(pieces.iter().map(|piece| shown.contains(&&*piece.name)).collect())
        };
        comments.extend(place(answer, slots, &pieces, &shows));
    }
    comments
}
