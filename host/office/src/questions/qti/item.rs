//! One item of QTI 2 or 3.

use thetabox_core::Arrangement;
use thetabox_files::text::quoted;
use thetabox_stats::responses::Mark;

use super::body::{self, Body, Shared};
use super::fit::{Kind, Slot, fit};
use super::processing::{Processing, declaration, spaced, values};
use super::{feedback, typed};
use crate::content::{Content, Element, Node, Reader, Role};
use crate::questions::found::{Answer, Found};
use crate::questions::{SheetItem, TypedKey};

/// The outcome by which an export shows feedback. The answers that its rules name are no part of the key.
pub(in crate::questions) const FEEDBACK: &str = "AUTHOR_FEEDBACK";

/// None if it asks nothing.
pub(super) fn read(
    item: &Element,
    tags: Vec<String>,
    reader: &Reader<'_>,
    shared: Shared<'_>,
) -> Result<Option<SheetItem>, String> {
    if item.child("templateprocessing").is_some_and(|rules| rules.elements().next().is_some()) {
        return Err(
            "its numbers are drawn afresh for each attempt, which an exam cannot do; write out one version"
                .into(),
        );
    } else if item.attribute("adaptive") == "true" {
        return Err("it changes as it is answered, which an exam cannot do".into());
    }
    let body = Body::of(item, reader, shared)?;
    let mut question = reader.read_element(&body.wording);
    let mut tried = Vec::new();
    let (mut answer, marks) = match body.interactions[..] {
        [] => return Ok(None),
        [(only, _)]
            if only.name == "extendedtextinteraction"
                || (only.name == "textentryinteraction" && !has_key(item, only)) =>
        {
            question = without_gap(&question, true);
            (Answer::Written, full_marks(item))
        }
        ref interactions => {
            let (mut arrangement, mut slots) = (Arrangement::Single, Vec::new());
            for &(interaction, gap) in interactions {
                let (own, more) = Interaction { item, interaction, reader }.slots(gap)?;
                if body.has_gaps && own != Arrangement::Single {
                    return Err(
                        "it joins a match or an order with another question; make each an item".into()
                    );
                }
                arrangement = if body.has_gaps { Arrangement::Gaps } else { own };
                tried.extend(
                    more.iter().map(|slot| Interaction { item, interaction, reader }.for_feedback(slot)),
                );
                slots.extend(more);
            }
            if let [(only, _)] = interactions
                && only.name == "textentryinteraction"
                && let bare = without_gap(&question, false)
                && bare != question
            {
                (question, arrangement) = (bare, Arrangement::Single);
            }
            fit(arrangement, &slots, &|responses| Processing::score(item, responses))?
        }
    };
    if item.child("stylesheet").is_some() {
        reader.remark("its style sheet is not used");
    }
    let passage = Some(body.passage).filter(|passage| !passage.nodes().is_empty());
    if question.nodes().is_empty() && passage.is_none() {
        return Err("the question has no text".into());
    }
    let feedback = feedback::read(item, &mut answer, &tried, reader);
    let item = Found { question, answer, marks, tags, feedback }.into_item(reader.remarks)?;
    Ok(Some(SheetItem { passage, ..item }))
}

/// A box on a last line of its own is the usual one below the question. Any other goes only if it `must`.
fn without_gap(question: &Content, must: bool) -> Content {
    match question.nodes() {
        [before @ .., Node::Group(Role::Paragraph, last)] if matches!(last[..], [Node::Gap(_)]) => {
            Content::new(before.into())
        }
        _ if must => question.changed(&|node| {
            if let Node::Gap(_) = node {
                *node = Node::Text(crate::questions::settle::BLANK.into());
            }
        }),
        _ => question.clone(),
    }
}

fn has_key(item: &Element, interaction: &Element) -> bool {
    let declared = declaration(item, interaction.attribute("responseidentifier"));
    declared.is_some_and(|it| it.elements().next().is_some())
        || item.find("setoutcomevalue").any(|it| it.attribute("identifier") != FEEDBACK)
}

fn full_marks(item: &Element) -> Option<Mark> {
    let outcome = |name| item.all("outcomedeclaration").find(|it| it.attribute("identifier") == name);
    let stated = outcome("SCORE").map(|score| score.attribute("normalmaximum").to_owned());
    stated
        .into_iter()
        .chain(values(outcome("MAXSCORE"), "defaultvalue"))
        .find_map(|marks| Mark::nearest(marks.parse().ok()?))
}

struct Interaction<'i> {
    item: &'i Element,
    interaction: &'i Element,
    reader: &'i Reader<'i>,
}

impl Interaction<'_> {
    fn slots(&self, gap: Option<&Element>) -> Result<(Arrangement, Vec<Slot>), String> {
        let Self { item, interaction, reader } = *self;
        let variable = interaction.attribute("responseidentifier");
        let declared = declaration(item, variable);
        let right = values(declared, "correctresponse");
        let choices = |parent: &Element, names: &[&str]| -> Vec<(String, Content)> {
            let choices = parent.descendants().filter(|it| names.contains(&&*it.name));
            choices
                .map(|choice| (choice.attribute("identifier").into(), body::option(choice, reader)))
                .collect()
        };
        let paired =
            |options: &[(String, Content)], value: &dyn Fn(&str) -> String| -> Vec<(String, Content)> {
                options.iter().map(|(id, option)| (value(id), option.clone())).collect()
            };
        let single = |slot| Ok((Arrangement::Single, vec![slot]));
        match &*interaction.name {
            "choiceinteraction" | "inlinechoiceinteraction" | "hottextinteraction" => {
                let names = ["simplechoice", "inlinechoice", "hottext"];
                let is_multiple = declared.is_some_and(|it| it.attribute("cardinality") == "multiple");
                let most = interaction
                    .attribute("maxchoices")
                    .parse()
                    .ok()
                    .filter(|&most| most > 0)
                    .unwrap_or(u8::MAX);
                let slot = Slot::of_options(
                    variable,
                    choices(interaction, &names),
                    if is_multiple { most } else { 1 },
                    &right,
                );
                single(slot.pinning(self.pinned(&names)))
            }
            "gapmatchinteraction" => {
                let (names, gap) = (["gaptext", "gapimg"], gap.map_or("", |gap| gap.attribute("identifier")));
                let options = paired(&choices(interaction, &names), &|id| format!("{id} {gap}"));
                single(Slot::of_options(variable, options, 1, &right).pinning(self.pinned(&names)))
            }
            "textentryinteraction" => {
                single(typed::slot(variable, self.typed_keys(variable, false)?, &right))
            }
            "orderinteraction" => Ok((
                Arrangement::Order,
                Slot::places(variable, &choices(interaction, &["simplechoice"]), &right)?,
            )),
            "matchinteraction" | "associateinteraction" => {
                let names = ["simpleassociablechoice"];
                let is_right = |one: &str, other: &str| right.contains(&format!("{one} {other}"));
                let sets: Vec<_> =
                    interaction.all("simplematchset").map(|set| choices(set, &names)).collect();
                let (rows, answers) = if let [rows, answers] = &sets[..] {
                    (rows.clone(), answers.clone())
                } else {
                    reader.remark(
                        "pairs from one list are asked as a match, with the first of each pair given",
                    );
                    let starts_pair = |(id, _): &(String, Content)| {
                        right.iter().any(|pair| pair.split(' ').next() == Some(id))
                    };
                    choices(interaction, &names).into_iter().partition(starts_pair)
                };
                // The set in which each has a partner gives the rows.
                let is_turned = !right.is_empty()
                    && !rows.iter().all(|row| answers.iter().any(|it| is_right(&row.0, &it.0)));
                let (rows, answers) = if is_turned { (answers, rows) } else { (rows, answers) };
                let row = |(row, prompt): (String, Content)| {
                    let options = paired(&answers, &|id| {
                        if is_turned { format!("{id} {row}") } else { format!("{row} {id}") }
                    });
                    let most = if options.iter().filter(|it| right.contains(&it.0)).count() > 1 {
                        u8::MAX
                    } else {
                        1
                    };
                    Slot { prompt, ..Slot::of_options(variable, options, most, &right) }
                };
                Ok((Arrangement::Match, rows.into_iter().take(1000).map(row).collect()))
            }
            "extendedtextinteraction" => {
                Err("it joins a written answer with another question; make each an item".into())
            }
            name => Err(format!("QTI's {} cannot be asked", quoted(name))),
        }
    }

    /// The slot with every answer that feedback may depend on.
    fn for_feedback(&self, slot: &Slot) -> Slot {
        let keys = matches!(slot.kind, Kind::Typed(_)).then(|| self.typed_keys(&slot.variable, true).ok());
        keys.flatten().map_or_else(|| slot.clone(), |keys| typed::slot(&slot.variable, keys, &[]))
    }

    fn pinned(&self, names: &[&str]) -> u32 {
        let choices = self.interaction.descendants().filter(|it| names.contains(&&*it.name)).zip(0..32);
        let pinned =
            choices.filter(|(choice, _)| choice.attribute("fixed") == "true").map(|(_, at)| 1 << at).sum();
        if self.interaction.attribute("shuffle") == "true" { pinned } else { u32::MAX }
    }

    /// All that the item compares `variable` with, in the order in which it does.
    fn typed_keys(&self, variable: &str, with_feedback: bool) -> Result<Vec<TypedKey>, String> {
        let declared = declaration(self.item, variable);
        let is_number = declared.is_some_and(|it| matches!(it.attribute("basetype"), "float" | "integer"));
        let right = values(declared, "correctresponse");
        let is_ours = |it: &Element| it.name == "variable" && it.attribute("identifier") == variable;
        // What a comparison holds the variable against.
        let operand = |test: &Element| {
            let other = test.elements().find(|it| !is_ours(it)).filter(|_| test.elements().any(is_ours))?;
            if other.name == "correct" { right.first().cloned() } else { Some(spaced(&other.text())) }
        };
        let mut keys = Vec::new();
        let is_read = |rule: &&Element| {
            with_feedback || !rule.find("setoutcomevalue").any(|it| it.attribute("identifier") == FEEDBACK)
        };
        let rules = self.item.all("responseprocessing").flat_map(Element::elements).filter(is_read);
        for test in rules.flat_map(|rule| [rule].into_iter().chain(rule.descendants())) {
            let bound =
                |names: [&str; 2]| test.elements().filter(|it| names.contains(&&*it.name)).find_map(operand);
            let (low, high) = (bound(["gte", "gt"]), bound(["lte", "lt"]));

            keys.extend(match (&*test.name, operand(test), test.attribute("tolerancemode")) {
                _ if low.is_some() || high.is_some() => {
                    Some(typed::between(low.as_deref(), high.as_deref())?)
                }
                ("equal", Some(value), mode @ ("absolute" | "relative")) => Some(typed::near(
                    &value,
                    test.attribute("tolerance"),
                    if mode == "relative" { "%" } else { "" },
                )?),
                ("equal" | "match" | "stringmatch", Some(value), _) => {
                    Some(typed::exactly(&value, is_number)?)
                }
                ("patternmatch", ..) if test.elements().any(is_ours) => {
                    Some(wildcards(test.attribute("pattern"))?)
                }
                _ => None,
            });
        }
        let mapped = declared
            .into_iter()
            .flat_map(|it| it.find("mapentry"))
            .map(|entry| spaced(entry.attribute("mapkey")));
        for text in mapped.chain(right.iter().cloned()).filter(|text| !text.is_empty()) {
            keys.push(typed::exactly(&text, is_number)?);
        }
        Ok(keys)
    }
}

/// A regular expression that has only `.*`, escaped signs, and letters in either case such as `[Aa]`.
fn wildcards(expression: &str) -> Result<TypedKey, String> {
    let (mut pattern, mut letters) = (String::new(), expression.chars());
    while let Some(letter) = letters.next() {
        let ahead: Vec<char> = letters.clone().take(3).collect();
        let (text, taken) = match (letter, &ahead[..]) {
            ('.', ['*', ..]) => ("*".into(), 1),
            ('\\', ['*', ..]) => ("\\*".into(), 1),
            ('\\', [sign, ..]) if !sign.is_alphanumeric() => (sign.to_string(), 1),
            ('[', [own, other, ']']) if own.to_lowercase().eq(other.to_lowercase()) => (own.to_string(), 3),
            _ if ".\\[]()|?+*{}".contains(letter) => {
                return Err(format!(
                    "its key is the pattern {}; list the accepted answers instead",
                    quoted(expression)
                ));
            }
            _ => (letter.to_string(), 0),
        };
        pattern += &text;
        letters.by_ref().take(taken).for_each(drop);
    }
    TypedKey::with_wildcards(&pattern, true)
}
