//! The essays that go to a person.

use super::*;

#[track_caller]
fn check(demo: &str, cases: &[(&str, &str)]) {
    let texts: Vec<_> = cases.iter().map(|case| case.0).collect();
    for (row, (text, reason)) in score(&trained(demo), demo, &texts, "").iter().zip(cases) {
        assert_eq!(row.text("referred").split(':').next(), Some(*reason), "{text}");
        assert!(TRAITS.iter().all(|name| row.text(name).is_empty() != reason.is_empty()), "{row:?}");
    }
}

/// Every seventh piece, round and round.
fn jumbled(pieces: &[&str]) -> String {
    (0..7).flat_map(|start| pieces.iter().skip(start).step_by(7)).copied().collect()
}

#[test]
fn english_essays_that_cannot_be_scored_get_a_reason() {
    let (demo, foreign) = (records(ENGLISH), records(JAPANESE));
    let (sound, prompt) = (demo[30].text("text"), demo[30].text("prompt"));
    let spanish = "Creo que los alumnos deben poder usar el teléfono en la escuela, porque es útil para buscar \
        información y para llamar a sus padres cuando el autobús llega tarde.";
    let cases = [
        (sound, ""),
        (demo[31].text("text"), ""),
        (&format!("{prompt}\n{sound}"), "padded"),
        ("", "empty"),
        (" ... \n?", "empty"),
        ("Phones good.", "too short"),
        (demo[32].text("text"), "off topic"),
        (foreign[30].text("text"), "wrong language"),
        (spanish, "unreadable"),
        ("1 2 3 4 5 6 7 8 9 10 11 12 13 14 15", "unreadable"),
        (&format!("{sound}\n{spanish}"), "unreadable"),
        ("asdf kjhs qwpoe zxmn lkjsd poiu mnbv trewq hgfd yuio cvbn", "unreadable"),
        (&jumbled(&sound.split_inclusive([' ', '\n']).collect::<Vec<_>>()), "jumbled"),
        (demo[33].text("text"), "padded"),
        (&format!("{sound}\n{sound}"), "padded"),
        (&format!("{sound} {}", "very ".repeat(80)), "padded"),
        (prompt, "padded"),
    ];
    check(ENGLISH, &cases);
}

#[test]
fn japanese_essays_that_cannot_be_scored_get_a_reason() {
    let (demo, foreign) = (records(JAPANESE), records(ENGLISH));
    let sound = demo[30].text("text");
    let cases = [
        (sound, ""),
        (demo[31].text("text"), ""),
        ("　\n。", "empty"),
        (demo[32].text("text"), "off topic"),
        (foreign[30].text("text"), "wrong language"),
        ("저는 도시에 살고 싶습니다. 도시에는 가게와 병원이 많기 때문입니다.", "wrong language"),
        (
            "我想住在城市里，因为城市的交通很方便，工作机会也比较多。农村虽然安静，但是医院和学校都很少。",
            "unreadable",
        ),
        (&jumbled(&sound.split_inclusive(|_| true).collect::<Vec<_>>()), "jumbled"),
        (demo[33].text("text"), "padded"),
        (demo[30].text("prompt"), "padded"),
    ];
    check(JAPANESE, &cases);
}

#[test]
fn an_essay_that_goes_on_about_something_else_is_referred() {
    let demo = records(ENGLISH);
    let sound = &format!("{}\n{}", demo[0].text("text"), demo[30].text("text"));
    let holiday = "Last summer my uncle took me to the sea. We left early in the morning and drove along a narrow road \
        through green hills. The weather was warm, and the water was blue and clear. In the afternoon we walked along the \
        beach, found some shells, and bought fresh fish at a small market. When the sun went down we cooked dinner over a \
        fire, sang old songs, and counted the stars until we fell asleep in our tent. The next day it rained, so we visited an old \
        castle and climbed to the top of its tower. From there we could see boats, farms and a long river.";
    check(ENGLISH, &[(sound, ""), (&format!("{sound}\n{holiday}"), "off topic")]);
}

#[test]
fn repeats_earn_nothing_even_when_scored() {
    let weak = "i think phone is good. we can play game in scool.";
    let rows =
        score(&trained(ENGLISH), ENGLISH, &[weak, &format!("{weak}\n").repeat(12), ""], "--score-referred");
    assert_eq!(TRAITS.map(|name| rows[0].number(name)), TRAITS.map(|name| rows[1].number(name)));
    assert!(rows[1].text("referred").starts_with("padded") && rows[2].text("content").is_empty());
}

#[test]
fn a_stray_is_found_on_a_prompt_that_the_model_has_not_seen() {
    let (scratch, demo) = (trained(ENGLISH), records(ENGLISH));
    let strays = |prompt: &str, essays: &[Record]| {
        let rows = essays.iter().map(|essay| [essay.text("id"), prompt, essay.text("text")]);
        let rows = scratch.write("new.csv", csv("id,prompt,text", rows)).table("essay score model new.csv");
        let strays = rows.iter().filter(|row| row.text("referred").starts_with("off topic"));
        strays.map(|row| row.text("id").to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(strays("Task B", &demo[..33]), ["en33"]);
    assert_eq!(strays("Describe the climb up a mountain on a summer holiday.", &demo[30..33]), ["en31"]);
}
