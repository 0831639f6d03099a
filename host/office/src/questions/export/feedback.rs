//! Feedback as the rules of a QTI 2.1 item.

use super::scoring::{Scoring, constant, named, of, variable};
use crate::content::{Content, Element};
use crate::questions::qti::FEEDBACK;
use crate::questions::{Occasion, SheetItem, TypedKey};

/// A score this near to none or all of the marks is taken for that, since shares are rounded.
const TRACE: f64 = 1e-5;

/// What an item needs to show its feedback.
#[derive(Default)]
pub(super) struct Rules<'i> {
    /// Those that choose feedback by the responses. They come first, so that a reader meets their keys in order.
    pub before: Vec<Element>,
    /// Those that choose it by the score.
    pub after: Vec<Element>,
    /// Each text, with its identifier.
    pub texts: Vec<(String, &'i Content)>,
}

impl<'i> Rules<'i> {
    pub fn of(item: &'i SheetItem, scoring: Option<&Scoring<'_>>) -> Self {
        let (mut rules, mut typed_part) = (Self::default(), None);
        for (number, (part, comment)) in item.comments().enumerate() {
            let name = if comment.occasion.is_of_part() {
                format!("answer{number}")
            } else {
                format!("whole{number}")
            };
            let more = of("multiple", [named("variable", FEEDBACK), constant("identifier", &name)]);
            let show = (!comment.text.is_empty()).then(|| named("setOutcomeValue", FEEDBACK).holding([more]));
            let score =
                |test: &str, marks: f64| of(test, [named("variable", "SCORE"), constant("float", marks)]);
            let (least, most) = scoring.map_or((0.0, 0.0), |it| (it.marks * TRACE, it.marks * (1.0 - TRACE)));
            let test = match (&comment.occasion, scoring) {
                (Occasion::Always, _) => constant("boolean", true),
                (Occasion::Never(_), _) | (_, None) => continue,
                (Occasion::Right, _) => score("gte", most),
                (Occasion::PartlyRight, _) => of("and", [score("gt", least), score("lt", most)]),
                (Occasion::Wrong, _) => score("lte", least),
                (&Occasion::Chosen(option), Some(scoring)) => scoring.is_chosen(part, option),
                (Occasion::Missed, Some(scoring)) => {
                    let right =
                        scoring.key.parts[part].options().map(|list| list.right()).unwrap_or_default();
                    of("not", [of("or", right.into_iter().map(|option| scoring.is_chosen(part, option)))])
                }
                (Occasion::Typed(key), Some(scoring)) if *key == TypedKey::anything() => {
                    of("not", [of("isNull", [named("variable", &variable(scoring.key, part))])])
                }
                (Occasion::Typed(key), Some(scoring)) => scoring.accepts(part, key),
            };
            rules.texts.extend(show.is_some().then_some((name, &comment.text)));
            let is_typed = matches!(comment.occasion, Occasion::Typed(_));
            let list = if comment.occasion.is_of_part() { &mut rules.before } else { &mut rules.after };
            match list.last_mut().filter(|_| is_typed && typed_part == Some(part)) {
                Some(chain) => chain.children.push(of("responseElseIf", [test]).holding(show).into()),
                None => list.push(of("responseCondition", [of("responseIf", [test]).holding(show)])),
            }
            typed_part = is_typed.then_some(part);
        }
        rules
    }

    pub fn declaration(&self) -> Option<Element> {
        let outcome = named("outcomeDeclaration", FEEDBACK).with("cardinality", "multiple");
        (!self.texts.is_empty()).then(|| outcome.with("baseType", "identifier"))
    }
}
