//! Large synthetic questions, since no real ones can be shared.
//!
//! Each is a model-written grammar in questions/. A line `name = a | b | c` is a rule, `<name>` uses one, and
//! `(a|b)` is a rule in place. Choices are drawn with Zipf weights in the order written, and a choice that starts
//! with `!` makes the answer wrong, so most wrong answers are one word from a right one.

use std::collections::HashMap;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use thetabox::synthetic::generator;
use thetabox_writing::audit::{Answer, Answers, Question};

macro_rules! grammars {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("questions/", $name, ".txt")))),*] };
}

pub type Grammars = [(&'static str, &'static str); 4];
/// The questions that the default was developed on.
pub const DEVELOPMENT: Grammars = grammars!("spoon", "foxes", "test-tube", "daimyo");
/// Questions that were written with those, and first run once the method was settled.
pub const UNSEEN: Grammars = grammars!("moon", "fair-test", "sea-breeze", "letter");

#[derive(Clone, Copy)]
pub struct Variety {
    pub name: &'static str,
    /// The exponent of the choices' weights.
    pub zipf: f64,
    /// The chance of writing what somebody has already written, which gives whole answers a Zipf law (Simon, 1955).
    pub copying: f64,
    /// The chance that a letter or a hiragana is dropped, doubled or mistyped.
    pub misspelling: f64,
}

pub const EASY: Variety = Variety { name: "easy", zipf: 3.0, copying: 0.4, misspelling: 0.003 };
pub const VARIED: Variety = Variety { name: "varied", zipf: 1.8, copying: 0.2, misspelling: 0.008 };

/// `count` rightly marked answers to each question. Ids never recur, so ability tells nothing.
pub fn answers(grammars: &[(&str, &str)], variety: Variety, count: usize, seed: u64) -> Answers {
    let question = |(&(name, grammar), number): (&(&str, &str), u64)| {
        let lines = include_str!("questions/shared.txt").lines().chain(grammar.lines());
        let grammar = Grammar { rules: lines.filter_map(|line| line.split_once(" =")).collect(), variety };
        let (random, mut meant) = (&mut generator(seed, number), Vec::<(String, bool)>::new());
        let answer = |examinee| {
            let copied = meant.choose(random).filter(|_| random.random_bool(variety.copying)).cloned();
            let (text, is_right) = copied.unwrap_or_else(|| grammar.draw(grammar.rules["answer"], random));
            let written = misspelt(&text, variety.misspelling, random);
            meant.push((text, is_right));
            Answer { id: format!("{number}-{examinee}"), text: written, mark: Some(is_right.into()) }
        };
        Question {
            name: format!("{name}-{number}"),
            prompt: grammar.rules["prompt"].trim().into(),
            model_answers: choices(grammar.rules["model"]).into_iter().map(String::from).collect(),
            answers: (0..count).map(answer).collect(),
        }
    };
    Answers { questions: grammars.iter().zip(1..).map(question).collect() }
}

struct Grammar<'a> {
    rules: HashMap<&'a str, &'a str>,
    variety: Variety,
}

impl Grammar<'_> {
    /// A text, and whether it is right.
    fn draw(&self, rule: &str, random: &mut impl Rng) -> (String, bool) {
        let ranked: Vec<_> = choices(rule).into_iter().zip(1..).collect();
        let weight = |&(_, rank): &(&str, u32)| f64::from(rank).powf(-self.variety.zipf);
        let chosen = ranked.choose_weighted(random, weight).expect("a rule has a choice").0;
        let (mut text, mut is_right, mut rest) =
            (String::new(), !chosen.starts_with('!'), chosen.trim_start_matches('!'));
        while let Some((before, after)) = rest.find(['<', '(']).map(|start| rest.split_at(start)) {
            let (inner, after_inner) = after[1..]
                .split_once(if after.starts_with('<') { '>' } else { ')' })
                .expect("brackets close");
            let (part, is_sound) =
                self.draw(if after.starts_with('<') { self.rules[inner] } else { inner }, random);
            text.extend([before, &part]);
            (is_right, rest) = (is_right && is_sound, after_inner);
        }
        ((text + rest).split_whitespace().collect::<Vec<_>>().join(" "), is_right)
    }
}

fn choices(rule: &str) -> Vec<&str> {
    let mut depth = 0;
    let separates = |letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        letter == '|' && depth == 0
    };
    rule.split(separates).map(str::trim).collect()
}

fn misspelt(text: &str, rate: f64, random: &mut impl Rng) -> String {
    let mut written = String::new();
    for letter in text.chars() {
        let slips = matches!(letter, 'a'..='y' | 'ぁ'..='を') && random.random_bool(rate);
        match slips.then(|| random.random_range(0..3)) {
            None => written.push(letter),
            Some(0) => {}
            Some(1) => written.extend([letter, letter]),
            Some(_) => written.extend(char::from_u32(u32::from(letter) + 1)),
        }
    }
    written
}
