//! QTI. The expected keys follow the standard's templates and operators.

use super::{key, shown};
use crate::reading::{assert_refused, zipped};

pub fn declaration(cardinality: &str, base: &str, right: &[&str], mapping: &[(&str, f64)]) -> String {
    let values: String = right.iter().map(|value| format!("<value>{value}</value>")).collect();
    let entries: String = mapping
        .iter()
        .map(|(key, value)| format!("<mapEntry mapKey='{key}' mappedValue='{value}'/>"))
        .collect();
    let mapping = if entries.is_empty() {
        entries
    } else {
        format!("<mapping lowerBound='0' defaultValue='0'>{entries}</mapping>")
    };
    format!(
        "<responseDeclaration identifier='RESPONSE' cardinality='{cardinality}' baseType='{base}'>\
         <correctResponse>{values}</correctResponse>{mapping}</responseDeclaration>"
    )
}

fn item(declaration: &str, body: &str) -> String {
    let template = if declaration.contains("<mapping") { "map_response" } else { "match_correct" };
    format!(
        "<assessmentItem xmlns='http://www.imsglobal.org/xsd/imsqti_v2p1' identifier='q1' title='One'>{declaration}\
         <itemBody><p>Answer.</p>{body}</itemBody><responseProcessing \
         template='http://www.imsglobal.org/question/qti_v2p1/rptemplates/{template}'/></assessmentItem>"
    )
}

pub fn choices(name: &str, ids: &str) -> String {
    ids.chars()
        .map(|id| format!("<{name} identifier='{id}' matchMax='1'>{}</{name}>", id.to_lowercase()))
        .collect()
}

pub fn interaction(name: &str, attributes: &str, inside: &str) -> String {
    format!("<{name}Interaction responseIdentifier='RESPONSE' {attributes}>{inside}</{name}Interaction>")
}

/// Each item with its key.
fn items() -> Vec<(String, &'static str)> {
    let listed = |name, attributes| interaction(name, attributes, &choices("simpleChoice", "ABC"));
    let set = |ids| format!("<simpleMatchSet>{}</simpleMatchSet>", choices("simpleAssociableChoice", ids));
    let gaps = choices("gapText", "ABC") + "<p><gap identifier='G'/> and <gap identifier='H'/></p>";
    let pairs = |right: [&'static str; 2]| {
        declaration("multiple", "directedPair", &right, &[(right[0], 1.0), (right[1], 3.0)])
    };
    [
        (declaration("single", "identifier", &["B"], &[]), listed("choice", "maxChoices='1'"), "b"),
        (
            declaration("multiple", "identifier", &["A", "C"], &[]),
            listed("choice", "maxChoices='0'"),
            "Single whole: [a 50, b -100, c 50] up to 3",
        ),
        (
            declaration("multiple", "identifier", &["A", "C"], &[("A", 3.0), ("B", -2.0), ("C", 1.0)]),
            listed("choice", "maxChoices='2'"),
            "Single: [a 75, b -50, c 25] up to 2",
        ),
        (
            declaration("ordered", "identifier", &["C", "A", "B"], &[]),
            listed("order", ""),
            "Order whole: [c 100]; [a 100]; [b 100]",
        ),
        (
            pairs(["A Y", "B X"]),
            interaction("match", "maxAssociations='2'", &(set("AB") + &set("XYZ"))),
            "Match: a[y 100]; 3×b[x 100]",
        ),
        (pairs(["C G", "A H"]), interaction("gapMatch", "", &gaps), "Gaps: [c 100]; 3×[a 100]"),
        (
            declaration("single", "string", &["Rome"], &[("Rome", 2.0), ("Roma", 1.0)]),
            format!("<p>In {}.</p>", interaction("textEntry", "", "")),
            "Single: [\"Rome\"! 100, \"Roma\"! 50]",
        ),
        (
            declaration("single", "float", &["2.5"], &[]),
            format!("<p>{}</p>", interaction("textEntry", "", "")),
            "2.5..2.5",
        ),
    ]
    .into_iter()
    .map(|(declaration, body, key)| (item(&declaration, &body), key))
    .collect()
}

/// Version 3 renames `simpleChoice` to `qti-simple-choice`, and `baseType` to `base-type`.
fn in_version_3(item: &str) -> String {
    let hyphened = |name: &str| {
        name.chars()
            .flat_map(|it| it.is_uppercase().then_some('-').into_iter().chain(it.to_lowercase()))
            .collect::<String>()
    };
    let tag = |tag: &str| {
        let (slash, tag) = tag.split_at(usize::from(tag.starts_with('/')));
        let (inside, after) = tag.split_once('>').unwrap();
        let pieces =
            inside.split('\'').enumerate().map(|(at, it)| if at % 2 == 0 { hyphened(it) } else { it.into() });
        format!(
            "<{slash}{}{}>{after}",
            if inside == "p" { "" } else { "qti-" },
            pieces.collect::<Vec<_>>().join("'")
        )
    };
    item.split('<').skip(1).map(tag).collect::<String>().replace("imsqti_v2p1", "imsqtiasi_v3p0")
}

#[test]
fn each_interaction_is_read_alike_in_versions_2_and_3() {
    for (item, expected) in items() {
        let read = shown("item.xml", &item).unwrap();
        assert_eq!(key(&read[0]), expected);
        assert_eq!(shown("item.xml", in_version_3(&item)).unwrap(), read);
    }
}

#[test]
fn a_package_follows_its_test_and_shares_its_stimulus() {
    let named = |at: usize, name: &str| {
        let stimulus = "<assessmentStimulusRef identifier='s' href='../text/s.xml'/><itemBody>";
        items()[at].0.replace("'q1'", &format!("'{name}'")).replace("<itemBody>", stimulus)
    };
    let resource = |kind: &str, file: &str| format!("<resource type='imsqti_{kind}_xmlv2p2' href='{file}'/>");
    let resources =
        [resource("item", "items/a.xml"), resource("item", "items/b.xml"), resource("test", "test.xml")];
    let package = zipped(&[
        ("imsmanifest.xml", &format!("<manifest><resources>{}</resources></manifest>", resources.concat())),
        ("items/a.xml", &named(0, "second")),
        ("items/b.xml", &named(3, "first")),
        (
            "text/s.xml",
            "<assessmentStimulus identifier='s'><stimulusBody><p>Read me.</p></stimulusBody></assessmentStimulus>",
        ),
        (
            "test.xml",
            "<assessmentTest><testPart><assessmentSection><assessmentItemRef href='items/b.xml'/>\
             <assessmentItemRef href='items/a.xml'/></assessmentSection></testPart></assessmentTest>",
        ),
    ]);
    let items = shown("package.zip", package).unwrap();
    let seen: Vec<_> = items.iter().map(|item| (&*item.name, item.passage.as_deref())).collect();
    assert_eq!(seen, [("first", Some("Read me.")), ("second", Some("Read me."))]);
}

#[test]
fn canvas_s_version_1_is_read() {
    let material =
        |text: &str| format!("<material><mattext texttype='text/html'>{text}</mattext></material>");
    let list = |id: &str, prompt: &str, cardinality: &str| {
        let label = |id: &str| format!("<response_label ident='{id}'>{}</response_label>", material(id));
        let labels = ["x", "y", "z"].map(label).concat();
        format!(
            "<response_lid ident='{id}' rcardinality='{cardinality}'>{prompt}<render_choice>{labels}</render_choice></response_lid>"
        )
    };
    let is = |id: &str, value: &str| format!("<varequal respident='{id}'>{value}</varequal>");
    let rule = |test: &str, action: &str, share: u8| {
        format!(
            "<respcondition><conditionvar>{test}</conditionvar><setvar action='{action}' varname='SCORE'>{share}</setvar></respcondition>"
        )
    };
    let item = |kind: &str, text: &str, responses: &str, rules: &str| {
        let field = |label: &str, entry: &str| {
            format!(
                "<qtimetadatafield><fieldlabel>{label}</fieldlabel><fieldentry>{entry}</fieldentry></qtimetadatafield>"
            )
        };
        format!(
            "<item ident='i' title='Question'><itemmetadata><qtimetadata>{}{}</qtimetadata></itemmetadata>\
             <presentation>{}{responses}</presentation><resprocessing>{rules}</resprocessing></item>",
            field("question_type", &format!("{kind}_question")),
            field("points_possible", "2.0"),
            material(text),
        )
    };
    let typed = "<response_str ident='r'><render_fib><response_label ident='a'/></render_fib></response_str>";
    let halves = |one: &str, other: &str| rule(&is(one, "y"), "Add", 50) + &rule(&is(other, "z"), "Add", 50);
    let rows =
        |one: &str, other: &str| list(one, &material("p"), "Single") + &list(other, &material("q"), "Single");
    let items = [
        item(
            "multiple_choice",
            "&lt;p&gt;Pick.&lt;/p&gt;",
            &list("r", "", "Single"),
            &rule(&is("r", "y"), "Set", 100),
        ),
        item(
            "multiple_answers",
            "Tick.",
            &list("r", "", "Multiple"),
            &rule(
                &format!("<and>{}<not>{}</not>{}</and>", is("r", "x"), is("r", "y"), is("r", "z")),
                "Set",
                100,
            ),
        ),
        item("short_answer", "Type.", typed, &rule(&(is("r", "ox") + &is("r", "cow")), "Set", 100)),
        item(
            "numerical",
            "Count.",
            typed,
            &rule("<and><vargte respident='r'>4</vargte><varlte respident='r'>6</varlte></and>", "Set", 100),
        ),
        item(
            "fill_in_multiple_blanks",
            "Now [p] then [q].",
            &(list("response_p", &material("p"), "Single")
                .replace("<response_label", "<response_label answer_type='dropdown'")
                + &list("response_q", &material("q"), "Single")),
            &halves("response_p", "response_q"),
        ),
        item("matching", "Match.", &rows("r1", "r2"), &halves("r1", "r2")),
        item(
            "multiple_dropdowns",
            "First [p] then [q].",
            &rows("response_p", "response_q"),
            &halves("response_p", "response_q"),
        ),
    ];
    let xml = format!(
        "<questestinterop><assessment><section>{}</section></assessment></questestinterop>",
        items.concat()
    );
    let items = shown("canvas.xml", xml).unwrap();
    assert_eq!(
        items.iter().map(key).collect::<Vec<_>>(),
        [
            "y",
            "Single whole: [x 50, y -100, z 50] up to 3",
            "\"ox|cow\"",
            "4..6",
            "Gaps: [y 100]; [\"x|y|z\" 100]",
            "Match: p[y 100]; q[z 100]",
            "Gaps: [y 100]; [z 100]",
        ]
    );
    assert!(items[0].question == "Pick." && items.iter().all(|item| item.weight.map(f64::from) == Some(2.0)));
}

#[test]
fn an_item_that_cannot_be_asked_says_why() {
    let one = declaration("single", "identifier", &["A"], &[]);
    for (xml, cause) in [
        (item(&one, &interaction("hotspot", "", "")), "hotspot"),
        (
            items()[0].0.replace(
                "<itemBody>",
                "<templateProcessing><setTemplateValue/></templateProcessing><itemBody>",
            ),
            "drawn afresh",
        ),
        (items()[0].0.replace("<value>B", "<value>Z"), "no answer is right"),
    ] {
        assert_refused(shown("item.xml", xml), &["`One`", cause]);
    }
}

#[test]
fn a_numeric_key_is_held_to_its_program_at_every_end() {
    let test = |name: &str, attributes: &str, value: u8| {
        format!(
            "<{name} {attributes}><variable identifier='RESPONSE'/><baseValue baseType='float'>{value}</baseValue></{name}>"
        )
    };
    let both = |one: String, other: String| format!("<and>{one}{other}</and>");
    let range = |low, high| both(test("gte", "", low), test("lte", "", high));
    let read = |branches: &[(String, f64)]| {
        let branch = |((test, marks), name): (&(String, f64), &str)| {
            format!(
                "<{name}>{test}<setOutcomeValue identifier='SCORE'><baseValue baseType='float'>{marks}</baseValue></setOutcomeValue></{name}>"
            )
        };
        let rules: String = branches.iter().zip(["responseIf", "responseElseIf"]).map(branch).collect();
        let xml = format!(
            "<assessmentItem identifier='q'><responseDeclaration identifier='RESPONSE' cardinality='single' baseType='float'/>\
             <itemBody><p>Count {}</p></itemBody>\
             <responseProcessing><responseCondition>{rules}</responseCondition></responseProcessing></assessmentItem>",
            interaction("textEntry", "", "")
        );
        shown("item.xml", xml).map(|items| key(&items[0]))
    };
    assert_eq!(
        read(&[(range(10, 11), 1.0), (range(10, 20), 0.5)]).unwrap(),
        "Single: [10..11 100, 10..20 50]"
    );
    assert_eq!(
        read(&[(both(test("gt", "", 3), test("lt", "", 4)), 1.0)]).unwrap(),
        "3.000000001..3.999999999"
    );
    let lopsided = test("equal", "toleranceMode='absolute' tolerance='1 5'", 10);
    assert_eq!(read(&[(lopsided, 1.0)]).unwrap(), "9..15");
    let turned = "<equal toleranceMode='relative' tolerance='5'><baseValue baseType='float'>200</baseValue><variable identifier='RESPONSE'/></equal>";
    assert_eq!(read(&[(turned.into(), 1.0)]).unwrap(), "190..210");
    let holed = both(range(1, 9), format!("<not>{}</not>", test("gte", "", 5)));
    assert!(read(&[(holed, 1.0)]).is_err());
}

#[test]
fn version_1_keeps_a_stem_and_a_passage_wherever_they_stand_and_counts_only_the_score() {
    let said = |text: &str| format!("<material><mattext>{text}</mattext></material>");
    let label = |id: &str| format!("<response_label ident='{id}'>{}</response_label>", said(id));
    let rule = |id: &str, variable: &str| {
        format!(
            "<respcondition><conditionvar><varequal respident='r'>{id}</varequal></conditionvar><setvar varname='{variable}' action='Add'>1</setvar></respcondition>"
        )
    };
    let xml = format!(
        "<questestinterop><section><presentation_material><flow_mat>{}</flow_mat></presentation_material>\
         <item ident='i'><presentation><response_lid ident='r'>{}<render_choice>{}</render_choice></response_lid>\
         </presentation><resprocessing>{}</resprocessing></item></section></questestinterop>",
        said("Read."),
        said("Which not?"),
        label("a") + &label("b"),
        rule("a", "SCORE") + &rule("b", "WRONG"),
    );
    let item = shown("old.xml", xml).unwrap().remove(0);
    assert_eq!((item.passage.as_deref(), &*item.question, &*key(&item)), (Some("Read."), "Which not?", "a"));
}

#[test]
fn version_1_gives_an_item_the_material_of_every_section_round_it() {
    let said = |text: &str| format!("<material><mattext>{text}</mattext></material>");
    let section = |text, inside: String| {
        format!("<section><presentation_material>{}</presentation_material>{inside}</section>", said(text))
    };
    let ask = |id| {
        format!(
            "<item ident='{id}'><presentation>{}<response_str ident='r'/></presentation></item>",
            said(id)
        )
    };
    let inside = [section("B", ask("p")), ask("q"), section("C", ask("r")), section("D", ask("s"))];
    let xml = format!("<questestinterop>{}{}</questestinterop>", section("A", inside.concat()), ask("t"));
    let items = shown("old.xml", xml).unwrap();
    let passages = items.iter().map(|item| item.passage.as_deref().unwrap_or("").replace('\n', ""));
    assert_eq!(Vec::from_iter(passages), ["AB", "A", "AC", "AD", ""]);
}
