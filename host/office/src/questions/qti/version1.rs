//! QTI 1.2, as Canvas and others export it.

use foldhash::HashMap;
use thetabox_core::Arrangement;
use thetabox_files::text::quoted;
use thetabox_stats::responses::Mark;

use super::fit::{Slot, fit};
use super::responses::{blank, blank_slot, for_feedback, right_values, typed_keys};
use super::{conditions, feedback, typed};
use crate::content::{Child, Content, Element, Markup, Reader, gap_mark};
use crate::questions::SheetItem;
use crate::questions::found::{Answer, Found};
use crate::questions::listing::Listing;

pub(super) fn read(root: &Element, path: &str, reader: &Reader<'_>, listing: &mut Listing) {
    let is_text = |item: &&Element| responses(item).is_empty();
    let texts = root.find("item").filter(is_text).map(|item| (item.attribute("ident"), item)).collect();
    Walk { path, reader, listing, texts }.section(root, None, "", None);
}

struct Walk<'w> {
    path: &'w str,
    reader: &'w Reader<'w>,
    listing: &'w mut Listing,
    /// The items that ask nothing, by their ids. Questions may name one as their stimulus.
    texts: HashMap<&'w str, &'w Element>,
}

/// The material of the sections round an item, with the title of the innermost that has any.
type Shared<'s> = Option<(&'s str, &'s Content)>;

impl Walk<'_> {
    /// Starts a passage with what is shared, unless one that has it is still waiting for its first question.
    fn describe(&mut self, label: &str, text: Content, shared: Shared<'_>) {
        if let Some((_, outer)) = shared.filter(|_| self.listing.description_uses() != Some(0)) {
            self.listing.describe(label, outer.clone());
        }
        self.listing.describe(label, text);
    }

    fn section(&mut self, section: &Element, topic: Option<&str>, stimulus: &str, outer: Shared<'_>) {
        let stimulus = Some(section.attribute("parent_stimulus_item_ident"))
            .filter(|it| !it.is_empty())
            .unwrap_or(stimulus);
        let draws = section
            .child("selection_ordering")
            .is_some_and(|it| it.find("selection_number").next().is_some());
        let title = section.attribute("title");
        if draws {
            let fate = if section.child("item").is_some() {
                "all are read, as one topic"
            } else {
                "they are in a bank that this file lacks"
            };
            self.listing.note(format!("the group {} draws some of its questions; {fate}", quoted(title)));
        }
        let topic = Some(title).filter(|title| draws && !title.is_empty()).or(topic);
        let own: String = section.all("presentation_material").map(material).collect();
        let whole = (!own.is_empty()).then(|| {
            let own = self.reader.read(&own, Markup::Html);
            self.describe(title, own.clone(), outer);
            outer.map(|(_, outer)| outer.followed_by(own.nodes().iter().cloned())).unwrap_or(own)
        });
        let shared = whole.as_ref().map(|whole| (title, whole)).or(outer);
        for child in section.elements().take_while(|_| !self.listing.is_full()).collect::<Vec<_>>() {
            match &*child.name {
                "assessment" | "section" | "objectbank" => self.section(child, topic, stimulus, shared),
                "item" => self.item(child, topic, stimulus, shared),
                _ => {}
            }
        }
        if section.name != "section" || whole.is_some() {
            self.listing.end_description();
        }
    }

    fn item(&mut self, item: &Element, topic: Option<&str>, stimulus: &str, shared: Shared<'_>) {
        let (id, reader) = (item.attribute("ident"), self.reader);
        let label = Some(item.attribute("title")).filter(|title| !title.is_empty()).unwrap_or(id);
        let text = |item: &Element| {
            let instructions = Child::Text(item.attribute("instructions").into());
            reader.read(&format!("<p>{instructions}</p>{}", wording(item)), Markup::Html)
        };
        let kind = field(item, "question_type");
        if self.texts.contains_key(id) && !kind.contains("upload") && !kind.contains("essay") {
            // Only the newer quizzes mark a stimulus, and their questions name it.
            let is_stimulus =
                item.find("material").any(|material| !material.attribute("orientation").is_empty());
            return if is_stimulus {
                self.listing.end_description()
            } else {
                self.describe(label, text(item), shared)
            };
        }
        // An inner section's passage has ended, and the outer one holds again.
        if let Some((title, shared)) = shared.filter(|_| self.listing.description_uses().is_none()) {
            self.listing.describe(title, shared.clone());
        }
        let own = field(item, "parent_stimulus_item_ident");
        let passage =
            self.texts.get(if own.is_empty() { stimulus } else { &own }).map(|stimulus| text(stimulus));
        let found = question(item, &kind, reader).and_then(|found| found.into_item(reader.remarks));
        // Canvas gives most questions one title, and new ids with each export.
        let named = found.map(|found| SheetItem { passage, topic: topic.map(Into::into), ..found });
        self.listing.add(format!("{}, line {}", self.path, item.line), label, named);
    }
}

fn field(item: &Element, label: &str) -> String {
    let field = item.find("qtimetadatafield").find(|field| field.text_of("fieldlabel") == label);
    field.map(|field| field.text_of("fieldentry")).unwrap_or_default()
}

fn responses(item: &Element) -> Vec<&Element> {
    let is_response = |it: &&Element| it.name.starts_with("response_") && it.name != "response_label";
    item.all("presentation").flat_map(Element::descendants).filter(is_response).collect()
}

/// The material within an element, outside any response, as HTML.
fn material(parent: &Element) -> String {
    let html = |element: &Element| match &*element.name {
        "mattext" | "mat_formattedtext" if element.elements().next().is_some() => {
            element.children.iter().map(Child::to_string).collect()
        }
        "mattext" | "mat_formattedtext"
            if element.attribute("texttype").contains("html") || element.name != "mattext" =>
        {
            element.text()
        }
        "mattext" => Child::Text(element.text()).to_string(),
        "matemtext" => Element::new("em").saying(element.text()).to_string(),
        "matbreak" => "<br>".into(),
        "matimage" => Element::new("img")
            .with("src", element.attribute("uri"))
            .with("alt", element.attribute("label"))
            .to_string(),
        "mataudio" => Element::new("audio").with("src", element.attribute("uri")).to_string(),
        "matvideo" | "matapplet" | "matapplication" => "<video></video>".into(),
        name if name.starts_with("response_") || name.starts_with("render_") => String::new(),
        _ => material(element),
    };
    parent.elements().map(html).collect()
}

fn wording(item: &Element) -> String {
    item.all("presentation").map(material).collect()
}

fn question(item: &Element, kind: &str, reader: &Reader<'_>) -> Result<Found, String> {
    let (mut text, responses) = (wording(item), responses(item));
    if let [only] = responses[..]
        && !["matching", "blanks", "dropdowns"].iter().any(|it| kind.contains(it))
    {
        let own = [only].into_iter().chain(only.all("render_fib")).map(material).filter(|it| !it.is_empty());
        text.extend(own.map(|own| format!("<div>{own}</div>")));
    }
    let content = |element: &Element| reader.read(&material(element), Markup::Html);
    let options = |response: &Element| -> Vec<(String, Content)> {
        response
            .find("response_label")
            .map(|label| (label.attribute("ident").into(), content(label)))
            .collect()
    };
    let has_gaps = matches!(kind, "fill_in_multiple_blanks_question" | "multiple_dropdowns_question");
    let mut gaps = Vec::new();
    if has_gaps {
        let name =
            |response: &Element| format!("[{}]", response.attribute("ident").trim_start_matches("response_"));
        let place = |&response| {
            Ok((
                text.find(&name(response)).ok_or(format!("the gap {} is not in the text", name(response)))?,
                response,
            ))
        };
        gaps = responses.iter().map(place).collect::<Result<Vec<_>, String>>()?;
        gaps.sort_by_key(|&(place, _)| place);
        text = gaps
            .iter()
            .enumerate()
            .fold(text, |text, (number, gap)| text.replacen(&name(gap.1), &gap_mark(number).to_string(), 1));
    }
    let responses =
        if has_gaps { gaps.into_iter().map(|(_, response)| response).collect() } else { responses };
    let is_typed = |response: &&Element| matches!(&*response.name, "response_str" | "response_num");
    let has_key =
        conditions::scoring(item).any(|(it, _)| it.descendants().any(|test| test.name.starts_with("var")));
    let mut tried = Vec::new();
    let mut answer = match kind {
        "calculated_question" => return Err(
            "its numbers are drawn afresh for each attempt, which an exam cannot do; write out one version"
                .into(),
        ),
        "file_upload_question" => return Err("its answer is a file, which an exam cannot take".into()),
        "categorization_question" | "hot_spot_question" => {
            return Err(format!("Canvas's type {} cannot be asked", quoted(kind)));
        }
        _ if kind == "essay_question" || (!has_key && matches!(responses[..], [only] if is_typed(&only))) => {
            Answer::Written
        }

        "fill_in_multiple_blanks_question" => {
            let blank = |response: &&Element| blank(item, response, options(response));
            let parts: Vec<_> = responses.iter().map(blank).collect::<Result<_, String>>()?;
            tried.extend(responses.iter().zip(&parts).map(|(it, part)| blank_slot(it, options(it), part)));
            Answer::of(Arrangement::Gaps, parts)
        }
        _ => {
            let (mut slots, mut is_ordered) = (Vec::new(), false);
            for response in &responses {
                let variable = response.attribute("ident");
                let right = right_values(item, variable);
                let is_kept =
                    response.descendants().any(|it| it.attribute("shuffle").eq_ignore_ascii_case("no"));
                let chosen = |most| {
                    Slot::of_options(variable, options(response), most, &right).pinning(if is_kept {
                        u32::MAX
                    } else {
                        0
                    })
                };
                match &*response.attribute("rcardinality").to_lowercase() {
                    _ if is_typed(response) => {
                        let keys = typed_keys(response, conditions::scoring(item).map(|it| it.0))?;
                        slots.push(typed::slot(variable, keys, &right))
                    }
                    _ if response.name != "response_lid"
                        || response.find("render_hotspot").next().is_some() =>
                    {
                        return Err(format!("QTI's {} cannot be asked", quoted(&response.name)));
                    }
                    "ordered" => {
                        (is_ordered, ()) =
                            (true, slots.extend(Slot::places(variable, &options(response), &right)?))
                    }
                    "multiple" => {
                        if kind == "multiple_answers_question" {
                            reader.remark(
                                "it is marked as the file says, though Canvas itself may give part marks",
                            );
                        }
                        slots.push(chosen(u8::MAX));
                    }
                    _ if responses.len() == 1 || has_gaps => slots.push(chosen(1)),
                    _ => slots.extend(
                        Some(Slot { prompt: content(response), ..chosen(1) })
                            .filter(|row| !row.prompt.nodes().is_empty()),
                    ),
                }
            }
            let arrangement = match slots.len() {
                _ if is_ordered => Arrangement::Order,
                _ if has_gaps => Arrangement::Gaps,
                1 if kind != "matching_question" => Arrangement::Single,
                _ if responses.iter().any(is_typed) => {
                    text.extend((0..slots.len()).map(|number| format!("<p>{}</p>", gap_mark(number))));
                    Arrangement::Gaps
                }
                _ => Arrangement::Match,
            };
            tried.extend(slots.iter().map(|slot| for_feedback(item, slot, &responses)));
            fit(arrangement, &slots, &|given| conditions::score(item, given, is_ordered))?.0
        }
    };
    let question = reader.read(&text, Markup::Html);
    if question.nodes().is_empty() {
        return Err("the question has no text".into());
    }
    let marks = ["points_possible", "cc_weighting", "qmd_weighting"]
        .iter()
        .find_map(|label| Mark::nearest(field(item, label).parse().ok()?));
    let comment = |element: &Element| reader.quietly(|reader| reader.read(&material(element), Markup::Html));
    let feedback = feedback::read_version1(item, &mut answer, &tried, &comment);
    Ok(Found { question, answer, marks, tags: Vec::new(), feedback })
}
