//! What a practice says of an answer. The expected occasions follow Moodle's description of its question types.

use proptest::prelude::*;
use thetabox::Progress;
use thetabox::pack::{Exam, Packed, pack};
use thetabox::seal::{RecoveryKey, seal, unlock};
use thetabox::tables::ItemSheet;
use thetabox_core::{Bank, Feedback, ItemId, Reply, Stretch};

use super::exports::assert_round_trips;
use super::{PNG, fixed_form, png, shown};
use crate::support::{PASSPHRASE, Scratch, seeded};

pub fn practice(sheet: &ItemSheet) -> Packed {
    pack(None, Some(sheet), &Exam { practice: true, ..Exam::default() }, Progress::Hidden).unwrap()
}

pub fn sheet(name: &str, text: &str) -> ItemSheet {
    ItemSheet { items: shown(name, text).unwrap() }
}

fn checked(sheet: &ItemSheet, reply: Reply<'_>) -> Feedback {
    let bytes = practice(sheet).bytes;
    let bank = Bank::open(&bytes).unwrap();
    bank.feedback(ItemId(0), reply, &bank.open_key().unwrap()).unwrap()
}

/// Checks the verdict and remarks of each reply to a sheet's first question, and that every export keeps them.
pub fn assert_says(sheet: &ItemSheet, cases: &[(Reply<'_>, &str)]) {
    for &(reply, expected) in cases {
        let Feedback { verdict, remarks, .. } = checked(sheet, reply);
        let remarks: Vec<_> = remarks.into_iter().map(|remark| remark.text).collect();
        assert_eq!(format!("{verdict:?}: {}", remarks.join("; ")).trim(), expected, "{reply:?}");
    }
    assert_round_trips(sheet);
}

#[test]
fn gift_s_feedback_goes_with_its_answer() {
    use Reply::{Option, Parts, Typed};
    let gift = |text: &str, cases: &[_]| assert_says(&sheet("q.gift", text), cases);
    gift(
        "Prime? {~4#Even. =5#Yes. ~9 ####All.}",
        &[(Option(0), "Wrong: Even.; All."), (Option(1), "Right: Yes.; All."), (Option(2), "Wrong: All.")],
    );
    gift("Ice sinks. {F#It floats.#Good.}", &[(Option(0), "Wrong: It floats."), (Option(1), "Right: Good.")]);
    gift("Ice floats. {T#It does.}", &[(Option(0), "Right:"), (Option(1), "Wrong: It does.")]);
    gift(
        "Capital? {\n=Paris\n=Lutetia#Of old.\n=%0%L*#Not that L.\n=%0%*#No.\n}",
        &[
            (Typed("paris"), "Right:"),
            (Typed("LUTETIA"), "Right: Of old."),
            (Typed("Lyon"), "Wrong: Not that L."),
            (Typed("Rome"), "Wrong: No."),
        ],
    );
    gift(
        "Boils? {#\n=100:1#Yes.\n=%50%100:5#Near.\n=%0%212#Fahrenheit.\n~#No.\n}",
        &[
            (Parts("101"), "Right: Yes."),
            (Parts("104,5"), "PartlyRight: Near."),
            (Parts("212"), "Wrong: Fahrenheit."),
            (Parts("7"), "Wrong: No."),
        ],
    );
    gift(
        "Gases? {~%50%neon#Noble. ~%50%argon ~%-100%iron#A metal.}",
        &[(Parts("AC"), "Wrong: neon — Noble.; iron — A metal."), (Parts("B"), "PartlyRight:")],
    );
    gift(
        "Ice is {=solid#Hard. ~gas#Not yet.} at {1:NM:=0#Zero.~%0%*#Colder.} degrees.",
        &[
            (Parts("B\n0"), "PartlyRight: (1) Not yet.; (2) Zero."),
            (Parts("A\n"), "PartlyRight: (1) Hard."),
            (Parts("\n5"), "Wrong: (2) Colder."),
        ],
    );
}

fn moodle(kind: &str, inside: &str) -> ItemSheet {
    let whole =
        [("general", "All."), ("correct", "Good."), ("partiallycorrect", "Half."), ("incorrect", "Bad.")]
            .map(|(name, text)| format!("<{name}feedback><text>{text}</text></{name}feedback>"));
    let text = "<questiontext format='html'><text>Which?</text></questiontext>";
    sheet(
        "q.xml",
        &format!("<quiz><question type='{kind}'>{text}{}{inside}</question></quiz>", whole.concat()),
    )
}

fn answer(percent: i32, text: &str, feedback: &str) -> String {
    format!(
        "<answer fraction='{percent}'><text>{text}</text><feedback><text>{feedback}</text></feedback></answer>"
    )
}

#[test]
fn moodle_s_feedback_goes_with_its_answer_and_verdict() {
    use Reply::{Option, Parts, Typed};
    // Moodle drops an empty option, and lists false before true if a file does.
    let options =
        [answer(0, "", ""), answer(50, "a", "On a."), answer(100, "b", ""), answer(0, "c", "On c.")];
    assert_says(
        &moodle("multichoice", &options.concat()),
        &[
            (Parts("A"), "PartlyRight: On a.; Half.; All."),
            (Parts("B"), "Right: Good.; All."),
            (Parts("C"), "Wrong: On c.; Bad.; All."),
        ],
    );
    assert_says(
        &moodle("truefalse", &(answer(0, "false", "On false.") + &answer(100, "true", "On true."))),
        &[(Option(0), "Right: On true.; Good.; All."), (Option(1), "Wrong: On false.; Bad.; All.")],
    );
    assert_says(
        &moodle(
            "shortanswer",
            &format!("<usecase>1</usecase>{}{}", answer(100, "Na", ""), answer(0, "NA", "Case.")),
        ),
        &[
            (Typed("Na"), "Right: Good.; All."),
            (Typed("NA"), "Wrong: Case.; Bad.; All."),
            (Typed("na"), "Wrong: Bad.; All."),
        ],
    );
}

#[test]
fn a_table_s_feedback_goes_with_its_answer() {
    use Reply::{Option, Parts, Typed};
    let header = "item,question,option_a,option_b,option_c,key,type,Feedback,Feedback right,feedback_wrong,feedback_a,Feedback C";
    let table =
        |row: &str, cases: &[_]| assert_says(&sheet("q.csv", &format!("{header}\nq,Which?,{row}")), cases);
    table(
        "x,y,z,C,,All.,Good.,Bad.,On x.,$z^2$",
        &[(Option(0), "Wrong: On x.; Bad.; All."), (Option(2), "Right: z²; Good.; All.")],
    );
    table(",,,Paris,text,,,,Lyon -> Third.,", &[(Typed("lyon"), "Wrong: Third."), (Typed("Rome"), "Wrong:")]);
    table(",,,Paris,text,,,,* -> No.,", &[(Typed("Rome"), "Wrong: No."), (Typed("Paris"), "Right:")]);
    table(
        "-> fish,frog -> amphibian,bat -> mammal,,match,,,,,Fur.",
        &[(Parts("A\nA"), "PartlyRight: bat — Fur."), (Parts("C\nB"), "PartlyRight:")],
    );
}

#[test]
fn the_key_is_told_by_its_content() {
    for (answers, reply, expected) in [
        ("{~4 =5}", Reply::Option(0), "5"),
        ("{~%50%-3 =3 ~9}", Reply::Parts("A"), "3 / -3 (50%)"),
        ("{~%50%neon ~%-100%tin ~%50%argon}", Reply::Parts("A"), "• neon\n• argon"),
        ("{#12}", Reply::Typed("1"), "12"),
        ("{#3.14:0.01}", Reply::Typed("1"), "3.14 ± 0.01"),
        ("{#1/3:0.01}", Reply::Typed("1"), "1/3 ± 0.01"),
        ("{#-1..5}", Reply::Typed("1"), "-1 … 5"),
        ("{=colour =color}", Reply::Typed("x"), "colour / color"),
        ("{=1/2 =%50%half*}", Reply::Parts("x"), "1/2 | half… (50%)"),
        ("{=Fe -> iron =Sn -> tin = -> lead}", Reply::Parts("A\nA"), "• Fe — iron\n• Sn — tin"),
        ("{~a =b} and {#7}", Reply::Parts("A\n1"), "1. b\n2. 7"),
    ] {
        let key = checked(&sheet("q.gift", &format!("Say {answers}")), reply).key.unwrap();
        assert_eq!(key.text, expected);
        assert_eq!(key.tree.is_empty(), !expected.contains('\n'), "{expected}");
    }
    let order = sheet(
        "q.csv",
        "item,question,option_a,option_b,option_c,key,type\nq,Sort.,hour,second,minute,B C A,order",
    );
    assert_eq!(checked(&order, Reply::Parts("C\nB\nA")).key.unwrap().text, "1. second\n2. minute\n3. hour");
}

#[test]
fn feedback_never_changes_an_ordinary_exam_and_a_practice_names_what_is_left_out() {
    let with = |feedback: [&str; 3]| {
        let [picture, tex, link] = feedback;
        format!("::q::[html]Prime? {{\n~4{picture}\n=5{tex}\n~9{link}\n}}")
    };
    let faulty = with([
        r#"#<img src\="gone.png">"#,
        r"#\\(\\nosuchcommand\\)",
        r#"#<a href\="http\://a.example">Odd.</a>"#,
    ]);
    let (bare, faulty_sheet) = (sheet("q.gift", &with([""; 3])), sheet("q.gift", &faulty));
    assert_eq!(fixed_form(&faulty_sheet), fixed_form(&bare));
    assert!(!Bank::open(&fixed_form(&bare).unwrap().bytes).unwrap().is_practice());
    let notes = Scratch::new().write("q.gift", faulty).json("questions q.gift")["notes"].to_string();
    assert_eq!(notes, "[]");
    let notes = practice(&faulty_sheet).notes.join("\n");
    for phrase in ["shows its keys", "q: feedback is left out: the image `gone.png`", "nosuchcommand"] {
        assert!(notes.contains(phrase), "{phrase} in {notes}");
    }
    assert_says(&faulty_sheet, &[(Reply::Option(0), "Wrong:"), (Reply::Option(2), "Wrong: Odd.")]);
}

#[test]
fn a_sealed_practice_has_its_feedback_s_pictures_and_formulas_and_suits_a_terminal() {
    let table = format!(
        "item,question,option_a,option_b,key,feedback\nq,Which?,x,y,A,\"See $x^2$ <img alt=plot src='data:image/png;base64,{PNG}'>\""
    );
    let plain = practice(&sheet("q.csv", &table)).bytes;
    let sealed = seal(&plain, PASSPHRASE, &RecoveryKey::fresh().unwrap(), Stretch::DEFAULT).unwrap();
    let has_words = |bytes: &[u8]| bytes.windows(4).any(|word| word == b"plot");
    assert!(has_words(&plain) && !has_words(&sealed));
    let bank = Bank::open(&sealed).unwrap();
    let key = unlock(&bank, PASSPHRASE).unwrap();
    let remark = bank.feedback(ItemId(0), Reply::Option(1), &key).unwrap().remarks.remove(0);
    assert_eq!(remark.text, "See x² [picture: plot]");
    assert!(remark.tree.contains("msup") && remark.tree.contains(r#""src":"0""#), "{}", remark.tree);
    assert_eq!(bank.reveal_image(0, &key, &mut [0; 100]).unwrap(), png(8));
    assert!(bank.is_practice() && bank.has_formulas());
    assert_eq!((bank.check_text_only(), bank.presentation(0, &key)), (Ok(()), Ok(Vec::new())));
    assert!(bank.feedback(ItemId(1), Reply::Option(0), &key).is_err());
    assert!(bank.feedback(ItemId(0), Reply::Option(2), &key).is_err());
}

#[test]
fn a_practice_is_inspected_collected_and_corrected() {
    let scratch = Scratch::new();
    scratch
        .write("q.gift", "::q::Prime? {=4#Even. ~5#Odd.}")
        .write("exam.toml", "practice = true\n[selection]\nshuffle_options = false");
    scratch.succeeds("pack --items q.gift --exam exam.toml --unsealed -o bank");
    scratch.succeeds("inspect bank");
    scratch.write("results.txt", scratch.run("take bank --id ana", b"b\n").stdout);
    let score =
        |options: &str| scratch.table(&format!("collect bank results.txt {options}"))[0].number("score");
    scratch
        .write("reworded.gift", "::q::Prime? {=4#New. ~5 ####More.}")
        .write("mended.gift", "::q::Prime? {~4#Even. =5}");
    assert_eq!(["", "--items reworded.gift", "--items mended.gift"].map(score), [0.0, 0.0, 1.0]);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn feedback_follows_its_option(
        has_feedback in prop::collection::vec(any::<bool>(), 2..8),
        right in any::<prop::sample::Index>(),
        kind in 0..3_usize,
    ) {
        let right = right.index(has_feedback.len());
        let answers: String = has_feedback.iter().enumerate().map(|(at, &has)| {
            let sign = if at == right { "=" } else { ["~", "=%0%", "~"][kind] };
            format!("{sign}word{at}{}\n", if has { format!(" #on word{at}") } else { String::new() })
        }).collect();
        let sheet = sheet("q.gift", &format!("::q::Say {}{{\n{answers}}}", ["", "", "{#1} and "][kind]));
        let item = &sheet.items[0];
        for (at, &has) in has_feedback.iter().enumerate() {
            let (word, letters) = (format!("word{at}"), format!("1\n{}", char::from(b'A' + at as u8)));
            let reply = match kind {
                0 => Reply::Option(item.options.iter().position(|option| **option == *word).unwrap() as u8),
                1 if item.typed.is_some() => Reply::Typed(&word),
                1 => Reply::Parts(&word),
                _ => Reply::Parts(&letters),
            };
            let remarks = Vec::from_iter(checked(&sheet, reply).remarks.into_iter().map(|remark| remark.text));
            prop_assert_eq!(remarks, Vec::from_iter(has.then(|| format!("{}on {word}", ["", "", "(2) "][kind]))));
        }
        assert_round_trips(&sheet);
    }
}
