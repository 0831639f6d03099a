//! How many sound essays go to a person, and how many spoilt ones.

use std::collections::BTreeSet;

use anyhow::Result;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use thetabox::synthetic::{Generator, generator};
use thetabox_files::Progress;
use thetabox_writing::essay::{Essay, Essays, Method, Model, Scoring, Tools};

use super::{trained, with_essays};

const LONG_PROMPT: &str = "Some people say that we learn most from our own mistakes. Others say that it is wiser to \
    take advice from those who have more experience. Which view do you agree with? Write an essay for your teacher that \
    explains your position, and support it with reasons and examples from your own life.";

pub fn run(english: &Essays, japanese: &Essays, seed: u64) -> Result<()> {
    let generator = &mut generator(seed, 0);
    let mut essays = english.essays.clone();
    essays.shuffle(generator);
    let prompts: BTreeSet<_> = english.essays.iter().map(|essay| &essay.prompt).collect();
    let new: BTreeSet<_> = prompts.iter().copied().step_by(4).collect();
    let (unseen, seen): (Vec<_>, Vec<_>) =
        essays.iter().cloned().partition(|essay| new.contains(&essay.prompt));
    let (tested, taught) = seen.split_at(seen.len() / 4);
    let model = trained(&with_essays(english, taught.to_vec()), Method::Joint)?;

    println!(
        "\nELLIPSE: essays referred\n| prompt | sound essays | another prompt's essays | one of each, joined |"
    );
    println!("| seen in training | {} |", row(&[topics(&model, tested, &essays, false, generator)?]));
    println!(
        "| new, with a class's essays | {} |",
        row(&[topics(&model, &unseen, &essays, false, generator)?])
    );
    println!("| new, an essay alone | {} |", row(&[topics(&model, &unseen, &essays, true, generator)?]));
    let mut small = Vec::new();
    for prompt in prompts {
        let own: Vec<_> = essays.iter().filter(|essay| essay.prompt == *prompt).cloned().collect();
        if own.len() >= 60 {
            let model = trained(&with_essays(english, own[..30].to_vec()), Method::Joint)?;
            small.push(topics(&model, &own[30..], &essays, false, generator)?);
        }
    }
    println!("| the only one, from 30 essays | {} |", row(&small));

    let (others, lessons) = japanese.essays.split_at(300);
    let few = |like, essays: &[Essay]| trained(&with_essays(like, essays[..30].to_vec()), Method::Joint);
    let japanese_model = trained(&with_essays(japanese, lessons.to_vec()), Method::Joint)?;
    let (few_english, few_japanese, tested) =
        (few(english, taught)?, few(japanese, lessons)?, &tested[..300]);
    let cases = [
        (&model, tested, others),
        (&few_english, tested, others),
        (&japanese_model, others, tested),
        (&few_japanese, others, tested),
    ];
    println!("\n| spoilt by | ELLIPSE | from 30 essays | MATCHA | from 30 essays |");
    for (name, spoil) in SPOILERS {
        print!("| {name} |");
        for (model, essays, foreign) in cases {
            let spoilt = essays.iter().zip(foreign).map(|(essay, foreign)| {
                let text = spoil(&essay.text, &foreign.text, generator);
                let prompt =
                    if text.starts_with(LONG_PROMPT) { LONG_PROMPT.into() } else { essay.prompt.clone() };
                Essay { text, prompt, ..essay.clone() }
            });
            print!(" {:.1}% |", percent(&referred(model, spoilt.collect())?));
        }
        println!();
    }
    Ok(())
}

fn referred(model: &Model, essays: Vec<Essay>) -> Result<Vec<bool>> {
    let essays = Essays { essays, ..Essays::default() };
    let scores = model.score(&essays, Scoring::default(), &Tools::default(), Progress::Hidden)?;
    Ok(scores.rows.iter().map(|row| row.referral.is_some()).collect())
}

fn percent(flags: &[bool]) -> f64 {
    100.0 * flags.iter().filter(|&&flag| flag).count() as f64 / flags.len() as f64
}

fn row(results: &[[Vec<bool>; 3]]) -> String {
    let column = |at: usize| results.iter().flat_map(|result| result[at].clone()).collect::<Vec<_>>();
    [0, 1, 2].map(column).map(|flags| format!("{:.1}% of {}", percent(&flags), flags.len())).join(" | ")
}

/// Whether each sound essay is referred, each stray, and each essay with a stray added. Strays are hidden among the sound ones, one to ten.
fn topics(
    model: &Model,
    sound: &[Essay],
    all: &[Essay],
    alone: bool,
    generator: &mut Generator,
) -> Result<[Vec<bool>; 3]> {
    let mut batch = sound.to_vec();
    for essay in sound.iter().step_by(10) {
        let others: Vec<_> = all.iter().filter(|other| other.prompt != essay.prompt).collect();
        batch.extend(
            others.choose(generator).map(|other| Essay { text: other.text.clone(), ..essay.clone() }),
        );
    }
    if alone {
        batch.iter_mut().enumerate().for_each(|(at, essay)| essay.question = at.to_string());
    }
    let mut flags = referred(model, batch.clone())?;
    let strays = flags.split_off(sound.len());
    for (stray, own) in batch[sound.len()..].iter_mut().zip(sound.iter().step_by(10)) {
        stray.text = format!("{}\n{}", own.text, stray.text);
    }
    Ok([flags, strays, referred(model, batch)?.split_off(sound.len())])
}

/// Takes an essay, and one in the other language.
type Spoiler = fn(&str, &str, &mut Generator) -> String;

const SPOILERS: [(&str, Spoiler); 10] = [
    ("nothing", |text, _, _| text.into()),
    ("the other language", |_, foreign, _| foreign.into()),
    ("the essay twice", |text, _, _| format!("{text}\n{text}")),
    ("its last quarter again", |text, _, _| format!("{text}\n{}", part(text, 0.75, 1.0))),
    ("one sentence ten times", |text, _, _| {
        let longest = text.split_inclusive(['.', '。']).max_by_key(|sentence| sentence.len());
        format!("{text}{}", format!("\n{}", longest.unwrap_or(text)).repeat(10))
    }),
    ("the prompt pasted before half of it", |text, _, _| format!("{LONG_PROMPT}\n{}", part(text, 0.0, 0.5))),
    ("shuffled words", |text, _, generator| shuffled(text, generator)),
    ("as many shuffled words added", |text, _, generator| format!("{text}\n{}", shuffled(text, generator))),
    ("random letters", |text, _, generator| scrambled(text, generator)),
    ("half as many random letters added", |text, _, generator| {
        format!("{text}\n{}", scrambled(part(text, 0.0, 0.5), generator))
    }),
];

fn part(text: &str, from: f64, to: f64) -> &str {
    let at = |share: f64| text.floor_char_boundary((share * text.len() as f64) as usize);
    &text[at(from)..at(to)]
}

/// Japanese has no spaces, so its pieces are pairs of characters.
fn shuffled(text: &str, generator: &mut Generator) -> String {
    let mut pieces: Vec<String> = if text.contains('。') {
        text.chars().collect::<Vec<_>>().chunks(2).map(String::from_iter).collect()
    } else {
        text.split_whitespace().map(|word| format!("{word} ")).collect()
    };
    pieces.shuffle(generator);
    pieces.concat()
}

fn scrambled(text: &str, generator: &mut Generator) -> String {
    let mut random =
        |letter: char| generator.random_range(if letter.is_ascii() { 'a'..='z' } else { 'ぁ'..='ん' });
    text.chars().map(|letter| if letter.is_alphabetic() { random(letter) } else { letter }).collect()
}
