//! How often the teacher's page raises an alarm, in simulated classes whose truth is known.

use rand::RngExt;
use regex_lite::Regex;
use thetabox::Progress;
use thetabox::collect::{OpenBank, Options, Roster, Source, collect};
use thetabox::synthetic::{generator, normal};
use thetabox_core::{Asking, Screen};

use crate::exams::fixtures::{fixed_length, sheet, try_pack, typical};
use crate::journal::fixtures::{Exam, admit};
use crate::support::{Scratch, words};

const CLASS_SIZE: usize = 25;

/// The words of each class's section, and before them those on everyone. Classes differ in ability by an SD of 0.7, and
/// pupils in pace by a factor of 1.35. In those that are `troubled`, the first pupil guesses in about two seconds, and
/// all are one SD weaker in the first topic.
fn sections(rules: &str, items: usize, classes: usize, troubled: bool) -> Vec<String> {
    let exam = Exam::sealing(&try_pack(Some(&typical(items)), Some(&sheet(items, 4)), rules).unwrap().bytes);
    let (mut codes, mut roster) = (String::new(), "id,class\n".to_owned());
    for class in 0..classes {
        let random = &mut generator(5, class as u64);
        let mean = normal(random, 0.0, 0.7);
        for pupil in 0..CLASS_SIZE {
            let (id, mut desk) = (format!("c{class}-{pupil}"), exam.desk());
            let (ability, pace) = (normal(random, mean, 0.7), normal(random, 0.0, 0.3));
            desk.does(admit(&id));
            while desk.kiosk.is_asking() {
                let Ok(Screen::Question(Asking { item, .. })) = desk.kiosk.screen() else {
                    panic!("no question")
                };
                let topic = exam.bank.topics().nth(exam.bank.topic_of(item).unwrap()).unwrap().name;
                let ability = ability - f32::from(troubled && topic == "t0");
                let (usual, chance) = match troubled && pupil == 0 {
                    true => (2.5, 0.25),
                    false => (25.0, exam.bank.curve(item).unwrap().probability(ability, 1)),
                };
                desk.waits((usual * normal(random, pace, 0.5).exp()) as u64)
                    .answers(random.random_bool(chance.into()));
            }
            codes += &(desk.code(1) + "\n");
            roster += &format!("{id},{class}\n");
        }
    }
    let scratch = Scratch::new();
    let roster =
        Roster::read_for_results(&scratch.write("roster.csv", roster).path("roster.csv"), Progress::Hidden);
    let options = Options { roster: Some(roster.unwrap()), ..Options::default() };
    let banks = [OpenBank::new("bank", exam.bank.clone(), exam.key.clone()).unwrap()];
    let sources = [Source::Text { name: "codes".into(), contents: codes.into() }];
    let page =
        collect(&banks, &sources, &options, Progress::Hidden).unwrap().class_page(&["class".into()]).unwrap();
    page.split("<section id=").skip(1).map(words).collect()
}

fn count(sections: &[String], phrase: &str) -> usize {
    sections.iter().map(|section| section.matches(phrase).count()).sum()
}

fn exams() -> [(String, usize); 2] {
    [(fixed_length(20), 80), (format!("selection.rule = 'fixed'\n{}", fixed_length(20)), 20)]
}

#[test]
fn ordinary_classes_of_any_ability_raise_few_alarms() {
    for (rules, items) in exams() {
        let sections = &sections(&rules, items, 40, false)[1..];
        let [guessed, behind, topics, questions] =
            ["may have guessed", "Scored far below", "than expected", "These went worse"]
                .map(|it| count(sections, it));
        println!(
            "{items} items, 1,000 pupils in 40 classes: {guessed} guessed, {behind} behind, {topics} topics, {questions} questions"
        );
        assert!(guessed <= 2 && behind <= 20 && topics <= 5 && questions <= 4);
    }
}

#[test]
fn a_guesser_and_an_untaught_topic_are_found() {
    for (rules, items) in exams() {
        let sections = &sections(&rules, items, 20, true)[1..];
        let row = Regex::new(r" t0 [0-9% of]+ weaker than").unwrap();
        let is_named = |section: &&String| row.is_match(section);
        let (guessed, weak) = (count(sections, "may have guessed"), sections.iter().filter(is_named).count());
        println!("{items} items, 20 classes: {guessed} guessers and {weak} weak topics found");
        assert!((18..=21).contains(&guessed) && weak >= 16);
    }
}
