//! Samples of what other programs export, which between them have every interaction and kind of content.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::input;
use super::questions::run;

const PACKAGE: [&str; 5] = ["imsmanifest.xml", "test.xml", "items/a.xml", "items/text.xml", "dot.svg"];
const DOT: &str = "<svg xmlns='http://www.w3.org/2000/svg' width='2' height='2'><circle r='1'/></svg>";

pub fn moodle_samples() -> Vec<Vec<u8>> {
    let question = |kind: &str, text: &str, rest: &str| {
        format!(
            "<question type='{kind}'><questiontext format='html'><text><![CDATA[{text}]]></text></questiontext>\
             {rest}</question>"
        )
    };
    let answer =
        |percent: i8, text: &str| format!("<answer fraction='{percent}'><text>{text}</text></answer>");
    let row = |prompt: &str, text: &str| {
        format!("<subquestion><text>{prompt}</text>{}</subquestion>", answer(0, text))
    };
    let choice = |text: &str| format!("<selectoption><text>{text}</text><group>1</group></selectoption>");
    let three = answer(50, "a") + &answer(50, "b") + &answer(-100, "c");
    let file = "<file name='a b.mp3' path='/' encoding='base64'>SUQzAAAA</file>";
    let quizzes = [
        question(
            "cloze",
            r"{1:MCS:=a#so~%50%b\~c~d} {2:SAC:=x*y~%25%&lt;} {:NM:=1.5:0.1~%50%2:1} {3:MRH:=p~=q~r}",
            "",
        ),
        "<question type='category'><category><text>$course$/top/a//b</text></category></question>".to_owned()
            + &question(
                "description",
                "<table><tr><th>a<td colspan=2>b</table><audio src='@@PLUGINFILE@@/a%20b.mp3'></audio>",
                file,
            )
            + &question(
                "multichoice",
                r"\(\frac{1}{2}\)?",
                &format!("<single>false</single><defaultgrade>2.5</defaultgrade>{three}"),
            ),
        question("matching", "Pair.", &(row("a", "x") + &row("b", "y") + &row("", "z")))
            + &question("ordering", "Sort.", &format!("<gradingtype>ALL_OR_NOTHING</gradingtype>{three}")),
        question("gapselect", "[[2]] <u>and</u> [[1]]", &(choice("a") + &choice("b")))
            + &question("gapfill", "[cat|dog] sat", "<answerdisplay>gapfill</answerdisplay>"),
        question(
            "numerical",
            "?",
            "<answer fraction='100'><text>1e3</text><tolerance>2</tolerance></answer>",
        ) + &question("shortanswer", "<ruby>山<rt>やま</rt></ruby>", &(answer(100, "a*") + &answer(50, "b")))
            + &question("essay", "Why?", "<tags><tag><text>limit=40</text></tag></tags>"),
    ];
    quizzes.map(|quiz| format!("<quiz>{quiz}</quiz>").into()).into()
}

pub fn run_moodle(input: &[u8]) -> bool {
    run("quiz.xml", input)
}

/// An item of QTI 2.
fn item(shape: &str, right: &[&str], mapping: &str, body: &str, processing: &str) -> String {
    let (cardinality, kind) = shape.split_once(' ').unwrap();
    let values: String = right.iter().map(|value| format!("<value>{value}</value>")).collect();
    format!(
        "<assessmentItem identifier='q'><responseDeclaration identifier='RESPONSE' cardinality='{cardinality}' \
         baseType='{kind}'><correctResponse>{values}</correctResponse>{mapping}</responseDeclaration>\
         <outcomeDeclaration identifier='SCORE'/><itemBody>{body}</itemBody>{processing}</assessmentItem>"
    )
}

fn items_of_version_2() -> Vec<String> {
    let each = |element: &str, names: &str| -> String {
        names
            .chars()
            .map(|name| format!("<{element} identifier='{name}' matchMax='1'>{name}{name}</{element}>"))
            .collect()
    };
    let asking = |kind: &str, rest: &str, inside: &str| {
        format!("<{kind}Interaction responseIdentifier='RESPONSE' {rest}>{inside}</{kind}Interaction>")
    };
    let set = |names| format!("<simpleMatchSet>{}</simpleMatchSet>", each("simpleAssociableChoice", names));
    let [matched, mapped] =
        ["match_correct", "map_response"].map(|it| format!("<responseProcessing template='{it}'/>"));
    let mapping = "<mapping defaultValue='-1' lowerBound='0'><mapEntry mapKey='a' mappedValue='1'/>\
                   <mapEntry mapKey='b' mappedValue='0.5'/></mapping>";
    let rules = "<responseProcessing><responseCondition><responseIf><match><variable identifier='RESPONSE'/>\
                 <correct identifier='RESPONSE'/></match><setOutcomeValue identifier='SCORE'>\
                 <baseValue baseType='float'>2</baseValue></setOutcomeValue></responseIf></responseCondition>\
                 </responseProcessing>";
    let (options, formula) =
        (each("simpleChoice", "abcd"), "<prompt><math><msup><mi>x</mi><mn>2</mn></msup></math></prompt>");
    let gaps = each("gapText", "ab") + "<p>So <gap identifier='g'/> and <gap identifier='h'/>.</p>";
    let within = |interaction: String| format!("<p>It is {interaction}.</p>");
    vec![
        item(
            "multiple identifier",
            &["a", "b"],
            mapping,
            &asking("choice", "maxChoices='0'", &format!("{formula}{options}")),
            &mapped,
        ),
        item(
            "ordered identifier",
            &["b", "a", "d", "c"],
            "",
            &asking("order", "", &format!("{formula}{options}")),
            &matched,
        ),
        item(
            "multiple directedPair",
            &["a x", "b y"],
            "",
            &asking("match", "maxAssociations='2'", &format!("{formula}{}{}", set("ab"), set("xy"))),
            &matched,
        ),
        item("multiple directedPair", &["a g", "b h"], "", &asking("gapMatch", "", &gaps), &matched),
        item(
            "single identifier",
            &["a"],
            "",
            &within(asking("inlineChoice", "", &each("inlineChoice", "ab"))),
            rules,
        ),
        item("single string", &["a"], mapping, &within(asking("textEntry", "", "")), &mapped),
    ]
}

const VERSION_3: &str = "<qti-assessment-item identifier='q'><qti-response-declaration identifier='RESPONSE' \
    cardinality='single' base-type='identifier'><qti-correct-response><qti-value>a</qti-value></qti-correct-response>\
    </qti-response-declaration><qti-assessment-stimulus-ref href='text.xml'/><qti-item-body><p>Which?</p>\
    <qti-choice-interaction response-identifier='RESPONSE' max-choices='1' shuffle='true'>\
    <qti-simple-choice identifier='a'><img src='../dot.svg' alt='a dot'/></qti-simple-choice>\
    <qti-simple-choice identifier='b' fixed='true'>none</qti-simple-choice></qti-choice-interaction></qti-item-body>\
    <qti-response-processing template='match_correct'/></qti-assessment-item>";

/// QTI 1.2, in the manner of Canvas.
fn items_of_version_1() -> Vec<String> {
    let words = |text: &str| format!("<material><mattext texttype='text/html'>{text}</mattext></material>");
    let list = |name: &str, cardinality: &str| {
        let label = |it: &str| format!("<response_label ident='{it}'>{}</response_label>", words(it));
        format!(
            "<response_lid ident='{name}' rcardinality='{cardinality}'>{}<render_choice>{}</render_choice></response_lid>",
            if name == "r" { String::new() } else { words(name) },
            label("a") + &label("b") + &label("c")
        )
    };
    let is = |name: &str, value: &str| format!("<varequal respident='{name}'>{value}</varequal>");
    let earns = |test: &str, action: &str, score: u8| {
        format!(
            "<respcondition><conditionvar>{test}</conditionvar><setvar action='{action}'>{score}</setvar></respcondition>"
        )
    };
    let item = |kind: &str, text: &str, responses: &str, rules: &str| {
        format!(
            "<questestinterop><item ident='q'><itemmetadata><qtimetadata><qtimetadatafield><fieldlabel>question_type\
             </fieldlabel><fieldentry>{kind}_question</fieldentry></qtimetadatafield></qtimetadata></itemmetadata>\
             <presentation>{}{responses}</presentation><resprocessing><outcomes><decvar maxvalue='100'/></outcomes>\
             {rules}</resprocessing></item></questestinterop>",
            words(text)
        )
    };
    let all = format!("<and>{}{}<not>{}</not></and>", is("r", "a"), is("r", "b"), is("r", "c"));
    let lists = list("x", "Single") + &list("y", "Single");
    let halves = earns(&is("x", "a"), "Add", 50) + &earns(&is("y", "b"), "Add", 50);
    let range =
        earns("<and><vargte respident='r'>1.5</vargte><varlte respident='r'>2</varlte></and>", "Set", 100);
    vec![
        item(
            "multiple_answers",
            "&lt;b&gt;Which?&lt;/b&gt;",
            &list("r", "Multiple"),
            &earns(&all, "Set", 100),
        ),
        item("matching", "Pair.", &lists, &halves),
        item("multiple_dropdowns", "So [x] and [y].", &lists, &halves),
        item(
            "numerical",
            "?",
            "<response_str ident='r'><render_fib fibtype='Decimal'/></response_str>",
            &range,
        ),
    ]
}

pub fn qti_samples() -> Vec<Vec<u8>> {
    let manifest = "<manifest><resources><resource type='imsqti_test_xmlv3p0' href='test.xml'/>\
                    <resource type='imsqti_item_xmlv3p0' href='items/a.xml'/></resources></manifest>";
    let test = "<qti-assessment-test><qti-test-part><qti-assessment-section identifier='s'><qti-rubric-block \
                view='candidate'><p>Read.</p></qti-rubric-block><qti-assessment-item-ref href='items/a.xml'/>\
                </qti-assessment-section></qti-test-part></qti-assessment-test>";
    let stimulus = "<qti-assessment-stimulus><qti-stimulus-body><p>A text.</p></qti-stimulus-body></qti-assessment-stimulus>";
    let package = [manifest, test, VERSION_3, stimulus, DOT].join("\0");
    let files = [items_of_version_2(), items_of_version_1()].concat();
    let packages = [input(1, package.as_bytes()), input(0, &zipped(package.as_bytes()))];
    files.iter().map(|file| input(0, file.as_bytes())).chain(packages).collect()
}

/// After a first byte of 0 comes a file, and after any other the files of a [`PACKAGE`] with zeros between them.
pub fn run_qti(input: &[u8]) -> bool {
    match input.split_first() {
        Some((0, file)) => run("quiz.xml", file),
        Some((_, files)) => run("quiz.zip", &zipped(files)),
        None => false,
    }
}

fn zipped(files: &[u8]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in PACKAGE.into_iter().zip(files.split(|&byte| byte == 0)) {
        archive
            .start_file(name, SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored))
            .unwrap();
        archive.write_all(contents).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
