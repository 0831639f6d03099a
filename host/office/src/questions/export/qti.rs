//! Questions as a QTI 2.1 package.

use std::io::{Cursor, Write};

use indexmap::IndexSet;
use thetabox_core::Arrangement;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::feedback::Rules;
use super::scoring::{Scoring, option_id, row_id, variable};
use crate::content::{Child, Content, Dialect, Element, Media, Node, to_html};
use crate::questions::qti::FEEDBACK;
use crate::questions::{Composite, Options, SheetItem, TypedKey};

const QTI: &str = "http://www.imsglobal.org/xsd/imsqti_v2p1";

pub(super) fn package(items: &[SheetItem]) -> zip::result::ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, bytes: &[u8], method| {
        zip.start_file(name, SimpleFileOptions::default().compression_method(method))?;
        Ok::<(), zip::result::ZipError>(zip.write_all(bytes)?)
    };
    let document =
        |root: Element| format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{root}\n").into_bytes();
    let (mut resources, mut files) = (Element::new("resources"), IndexSet::new());
    for (item, number) in items.iter().zip(1..) {
        // An identifier may not start with a digit or hold a space, so the name travels as a keyword.
        let contents = item.contents().chain(item.shown_feedback());
        let (id, own) = (format!("item{number}"), contents.flat_map(Content::media).collect::<IndexSet<_>>());
        let file = format!("{id}.xml");
        add(&file, &document(assessment_item(item, &id)), CompressionMethod::Deflated)?;
        let mut tags = [vec![format!("name={}", item.name)], item.tags()].concat();
        if let Some(TypedKey::Number { low, high }) = &item.typed {
            tags.extend((low == high && low.contains('/')).then(|| format!("fraction={low}")));
        }
        tags.extend(item.topic.iter().map(|topic| format!("topic={topic}")));
        tags.extend(item.weight.filter(|&marks| f64::from(marks) == 0.0).map(|_| "marks=0".into()));
        let keyword = |tag: &String| Element::new("keyword").holding([Element::new("string").saying(tag)]);
        let general = Element::new("general").holding(tags.iter().map(keyword));
        let lom = Element::new("lom").with("xmlns", "http://ltsc.ieee.org/xsd/LOM").holding([general]);
        let listed = [file.clone()].into_iter().chain(own.iter().map(|media| address(media)));
        let resource = Element::new("resource")
            .with("identifier", id)
            .with("type", "imsqti_item_xmlv2p1")
            .with("href", file);
        let resource = resource.holding([Element::new("metadata").holding([lom])]);
        resources =
            resources.holding([resource.holding(listed.map(|file| Element::new("file").with("href", file)))]);
        files.extend(own);
    }
    files.iter().try_for_each(|media| add(&address(media), &media.bytes, CompressionMethod::Stored))?;
    let schema =
        [Element::new("schema").saying("QTIv2.1 Package"), Element::new("schemaversion").saying("1.0.0")];
    let manifest = Element::new("manifest")
        .with("xmlns", "http://www.imsglobal.org/xsd/imscp_v1p1")
        .with("identifier", "manifest");
    let manifest = manifest.holding([
        Element::new("metadata").holding(schema),
        Element::new("organizations"),
        resources,
    ]);
    add("imsmanifest.xml", &document(manifest), CompressionMethod::Deflated)?;
    Ok(zip.finish()?.into_inner())
}

fn address(media: &Media) -> String {
    format!("media/{}", media.file_name())
}

fn html(content: &Content, gap: &mut dyn FnMut(u8) -> Child) -> Vec<Child> {
    to_html(content, Dialect::Qti, &mut address, gap)
}

fn holding(name: &str, content: &Content) -> Element {
    Element::new(name).holding(html(content, &mut |_| Child::Text(String::new())))
}

fn assessment_item(item: &SheetItem, id: &str) -> Element {
    let key = item.as_composite();
    let marks = item.weight.map(f64::from).filter(|&marks| marks > 0.0).unwrap_or(1.0);
    let scoring = key.as_ref().map(|key| Scoring { key, marks });
    let variable = |name| Element::new(name).with("cardinality", "single");
    let written = variable("responseDeclaration").with("identifier", "RESPONSE").with("baseType", "string");
    let most = item.written.map_or(Some(marks), |terms| terms.marks.map(f64::from));
    let score = variable("outcomeDeclaration")
        .with("identifier", "SCORE")
        .with("baseType", "float")
        .with_some("normalMaximum", most);

    let mut gap = |number: u8| {
        key.iter()
            .map(|key| interaction(key, number.into()).into())
            .next()
            .unwrap_or(Child::Text(String::new()))
    };
    let question = Element::new("div").holding(html(&item.question, &mut gap));
    let below = match &key {
        None => Some(Element::new("extendedTextInteraction").with("responseIdentifier", "RESPONSE")),
        Some(key) if key.arrangement == Arrangement::Gaps => None,
        Some(key) if key.parts[0].options().is_none() => {
            Some(Element::new("p").holding([interaction(key, 0)]))
        }
        Some(key) => Some(interaction(key, 0)),
    };
    let passage = item.passage.iter().map(|passage| holding("div", passage).with("class", "passage"));
    let feedback = Rules::of(item, scoring.as_ref());
    let outcomes = [score].into_iter().chain(feedback.declaration());
    let rules =
        [feedback.before, scoring.as_ref().map(Scoring::rules).unwrap_or_default(), feedback.after].concat();
    let modal = |(name, text): (String, &Content)| {
        holding("modalFeedback", text)
            .with("outcomeIdentifier", FEEDBACK)
            .with("showHide", "show")
            .with("identifier", name)
    };
    Element::new("assessmentItem")
        .with("xmlns", QTI)
        .with("identifier", id)
        .with("title", &item.name)
        .with("adaptive", false)
        .with("timeDependent", false)
        .holding(scoring.as_ref().map_or(vec![written], Scoring::declarations))
        .holding(outcomes)
        .holding([Element::new("itemBody").holding(passage).holding([question]).holding(below)])
        .holding((!rules.is_empty()).then(|| Element::new("responseProcessing").holding(rules)))
        .holding(feedback.texts.into_iter().map(modal))
}

fn interaction(key: &Composite, part: usize) -> Element {
    let begun = |name: &str| Element::new(name).with("responseIdentifier", variable(key, part));
    let Some(Options { options, most, pinned, .. }) = key.parts[part].options() else {
        return begun("textEntryInteraction");
    };
    let is_shuffled = pinned.count_ones() < options.len() as u32;
    let choices = |name: &'static str| {
        options.iter().enumerate().map(move |(position, option)| {
            let is_fixed = is_shuffled && pinned >> position & 1 == 1;
            holding(name, option)
                .with("identifier", option_id(position))
                .with_some("fixed", is_fixed.then_some(true))
        })
    };
    let has_blocks = options
        .iter()
        .any(|option| matches!(option.nodes().first(), Some(Node::Group(role, _)) if role.is_block()));
    let interaction = match key.arrangement {
        Arrangement::Gaps if *most == 1 && !has_blocks => {
            begun("inlineChoiceInteraction").holding(choices("inlineChoice"))
        }
        Arrangement::Single | Arrangement::Gaps => {
            let most = if usize::from(*most) == options.len() { 0 } else { *most };
            let interaction =
                begun("choiceInteraction").with("maxChoices", most).holding(choices("simpleChoice"));
            interaction.with_some("class", (key.arrangement == Arrangement::Gaps).then_some("gap"))
        }
        Arrangement::Order => begun("orderInteraction").holding(choices("simpleChoice")),
        Arrangement::Match => {
            let row = |(number, part): (usize, &crate::questions::Part)| {
                holding("simpleAssociableChoice", &part.prompt)
                    .with("identifier", row_id(number))
                    .with("matchMax", 1)
            };
            let rows = Element::new("simpleMatchSet").holding(key.parts.iter().enumerate().map(row));
            let answers = Element::new("simpleMatchSet")
                .holding(choices("simpleAssociableChoice").map(|it| it.with("matchMax", 0)));
            begun("matchInteraction").with("maxAssociations", key.parts.len()).holding([rows, answers])
        }
    };
    interaction.with("shuffle", is_shuffled)
}
