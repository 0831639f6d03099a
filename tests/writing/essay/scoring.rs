//! Scores, feedback and the model's file.

use thetabox_tests::support::repository;

use super::*;

const STRONG: &str = "Although phones are valuable tools, I believe that schools should restrict them during lessons.\n\
    Firstly, a message destroys concentration, and pupils rarely notice how much they have missed. Moreover, friends \
    who stare at screens lose the habit of conversation.\nSome parents worry about emergencies; however, the office can \
    always reach a classroom.\nIn conclusion, a sensible rule would improve both learning and friendship.";
const WEAK: &str = "i like phone in scool becuse i play game and teacher dont know";

fn scores(row: &Record) -> [f64; 3] {
    TRAITS.map(|name| row.number(name))
}

#[test]
fn strong_and_weak_essays_get_the_ends_of_the_scale() {
    let rows = score(&trained(ENGLISH), ENGLISH, &[STRONG, WEAK], "");
    assert_eq!((scores(&rows[0]), scores(&rows[1])), ([4.0; 3], [1.0; 3]));
}

/// The file was trained on the demo's English essays. A change that fails here needs a new format version.
#[test]
fn a_stored_model_opens_and_scores_as_it_did() {
    let scratch = Scratch::writing();
    scratch.write("model", std::fs::read(repository().join("tests/samples/v1/essay.model")).unwrap());
    let rows = score(&scratch, ENGLISH, &[STRONG, WEAK], "--feedback why.csv");
    assert_eq!((scores(&rows[0]), scores(&rows[1])), ([4.0; 3], [1.0; 3]));
    let remarks = records(&text_of(&scratch, "why.csv"));
    let first: Vec<_> =
        remarks[..3].iter().map(|remark| (remark.text("aspect"), remark.number("points"))).collect();
    assert_eq!(first, [("vocabulary", 0.44), ("sentence patterns", 0.27), ("word forms", 0.22)]);
}

#[test]
fn a_damaged_model_is_refused() {
    let scratch = trained(ENGLISH);
    let mut bytes = scratch.read("model");
    bytes[500] ^= 1;
    scratch.write("damaged", bytes).refuses("essay score damaged essays.csv", &["damaged:"]);
    scratch.refuses("essay score essays.csv essays.csv", &["essays.csv:"]);
}

#[test]
fn the_model_holds_no_text_and_depends_on_neither_threads_nor_dictionary() {
    for (demo, words) in [(ENGLISH, ["phone", "grandmother"]), (JAPANESE, ["田舎", "運転免許"])] {
        let model = trained(demo).read("model");
        assert!(
            words.iter().all(|word| demo.contains(word) && !String::from_utf8_lossy(&model).contains(word))
        );
        let other = Scratch::writing().with_dictionary();
        let mut train = other.write("essays.csv", demo).command("essay train essays.csv -o model");
        assert!(train.env("RAYON_NUM_THREADS", "5").output().unwrap().status.success());
        assert!(other.read("model") == model);
    }
}

/// Feedback shows the unrounded score, so a change too small to cross a cut point would fail too.
#[test]
fn keyboards_and_line_ends_do_not_move_a_score() {
    let full_width = |letter: char| {
        char::from_u32(letter as u32 + 0xfee0).filter(|_| letter.is_ascii_graphic()).unwrap_or(letter)
    };
    let english = format!("{STRONG} It isn't \"unfair\".");
    for (demo, text) in [(ENGLISH, &*english), (JAPANESE, records(JAPANESE)[30].text("text"))] {
        let variants = [
            text.replace('\n', "\r\n"),
            format!("\u{feff}{} \n", text.replace('\n', " \t\n\n\u{3000}")),
            text.chars().map(full_width).collect(),
            text.replace('\'', "’").replacen('"', "“", 1).replace('"', "”").replace(". ", ".\u{a0} "),
            text.replace('、', "，").replace('。', "．"),
        ];
        let scratch = trained(demo);
        let outcome =
            |text: &str| (score(&scratch, demo, &[text], "--feedback why.csv"), text_of(&scratch, "why.csv"));
        let expected = outcome(text);
        assert_eq!(expected.0[0].text("referred"), "");
        variants.iter().for_each(|variant| assert_eq!(outcome(variant), expected, "{variant}"));
    }
}

#[test]
fn feedback_names_what_was_spoilt() {
    let scratch = trained(ENGLISH);
    let unbroken = STRONG.replace('\n', " ");
    let careless = STRONG.to_lowercase().replace(',', "").replace(".\n", "\n");
    let rows = score(&scratch, ENGLISH, &[STRONG, &unbroken, &careless], "--feedback why.csv");
    assert!(rows[1].number("organisation") < rows[0].number("organisation"));
    let remarks = records(&text_of(&scratch, "why.csv"));
    let lowered = |id, name, aspect| {
        let is_it = |remark: &&Record| {
            ["id", "trait", "aspect"].map(|column| remark.text(column)) == [id, name, aspect]
        };
        remarks
            .iter()
            .find(is_it)
            .filter(|remark| remark.number("points") < 0.0)
            .map(|remark| remark.text("reason"))
    };
    assert!(lowered("2", "organisation", "paragraphs").unwrap().contains("paragraph"));
    assert!(lowered("3", "language", "punctuation").unwrap().contains("without a"));
    assert_eq!(
        (lowered("1", "organisation", "paragraphs"), lowered("1", "language", "punctuation")),
        (None, None)
    );
}

#[test]
fn the_end_of_a_long_essay_counts() {
    let essays = scored(ENGLISH);
    let long: String = essays[2..16].iter().map(|essay| format!("{}\n", essay.text("text"))).collect();
    let scratch = trained(ENGLISH);
    let outcome = |ending: &str| {
        score(&scratch, ENGLISH, &[&format!("{long}{ending}")], "--feedback why.csv --score-referred");
        text_of(&scratch, "why.csv")
    };
    assert!(long.split_whitespace().count() > 600);
    assert_ne!(outcome(STRONG), outcome(WEAK));
}

#[test]
fn a_pupils_markup_stays_text() {
    let scratch = trained(ENGLISH);
    scratch.write("new.csv", csv("id,text", [["=1+1<b>", &format!("{STRONG} <script>x</script>")]]));
    assert!(scratch.succeeds("essay score model new.csv --html why.html").contains("\n'=1+1<b>,"));
    let page = text_of(&scratch, "why.html");
    assert!(
        page.contains("&lt;script&gt;")
            && page.contains("what raised it")
            && !page.contains("<script")
            && !page.contains("<b>")
    );
}
