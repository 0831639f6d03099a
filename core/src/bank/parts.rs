//! A question whose answer has several parts, or can be partly right.
//!
//! Its reply is text with a line for each part: the letters of the chosen options, or what was typed.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::marking::{Marking, checked_text};
use super::typed::Comma;
use super::{MAX_OPTIONS, MAX_TYPED};
use crate::Error;

/// The most parts that a question can have.
pub const MAX_PARTS: usize = 60;

/// How the parts of a question are laid out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Arrangement {
    /// One part, below the question.
    Single,
    /// A row for each part, which starts with its prompt.
    Match,
    /// The parts are the places in a list, and each takes another option.
    Order,
    /// Each part is a gap in the question's text.
    Gaps,
}

/// The parts of a question, with what each answer earns.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parts<'a> {
    /// How they are laid out.
    pub arrangement: Arrangement,
    /// The lists of options. Several parts may share one.
    #[serde(borrow)]
    pub lists: Vec<OptionList<'a>>,
    /// Each part's prompt, which only a row of a match has, and its key.
    #[serde(borrow)]
    pub parts: Vec<(&'a str, PartKey<'a>)>,
    /// The least total credit for each score from 1, in rising order.
    pub thresholds: Vec<i64>,
}

/// Options to choose from.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct OptionList<'a> {
    /// The options, in order.
    #[serde(borrow)]
    pub options: Vec<&'a str>,
    /// A bit for each option that shuffling leaves in its place.
    pub fixed: u32,
}

/// What the answers to one part earn. A part that is left blank earns nothing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum PartKey<'a> {
    /// Options are ticked, and their credits add up. If several may be ticked, the sum is never below zero.
    Options {
        /// The position of its list.
        list: u8,
        /// The most options that may be ticked.
        most: u8,
        /// Each option's credit.
        credits: Vec<i64>,
    },
    /// Typed text earns the credit of the first key that accepts it.
    Typed(#[serde(borrow)] Vec<(Marking<'a>, i64)>),
}

/// How one part is answered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PartInput {
    /// By ticking from one to `most` options.
    Options {
        /// The position of its list.
        list: u8,
        /// The most options that may be ticked.
        most: u8,
    },
    /// By typing a number.
    Number,
    /// By typing a word or a few.
    Text,
}

impl<'a> Parts<'a> {
    /// Decodes and checks what [`Marking::Parts`] holds.
    pub fn decode(bytes: &'a [u8]) -> Result<Self, Error> {
        let parts = postcard::from_bytes(bytes).ok().filter(Self::is_sound);
        parts.ok_or(crate::FileKind::Bank.malformed("one of its questions is unsound"))
    }

    fn is_sound(&self) -> bool {
        let is_sound = |(_, key): &(_, PartKey<'_>)| match key {
            PartKey::Options { list, most, credits } => {
                *most > 0
                    && self.lists.get(usize::from(*list)).is_some_and(|it| it.options.len() == credits.len())
            }
            PartKey::Typed(keys) => !keys.is_empty() && keys.iter().all(|(key, _)| key.is_typed()),
        };
        (1..=MAX_PARTS).contains(&self.parts.len())
            && self.parts.iter().all(is_sound)
            && self.lists.iter().all(|list| (1..=MAX_OPTIONS).contains(&list.options.len()))
            && (1..=u8::MAX.into()).contains(&self.thresholds.len())
            && self.thresholds.is_sorted()
    }

    /// Refuses a reply that should be asked for again.
    pub(super) fn check(&self, reply: &str) -> Result<(), Error> {
        let lines = || reply.split('\n').map(str::trim);
        if lines().count() != self.parts.len() || lines().all(str::is_empty) {
            return Err(Error::NotEveryPart { parts: self.parts.len() });
        }
        for ((_, key), line) in self.parts.iter().zip(lines()) {
            key.credit(line, Comma::Ambiguous)?;
        }
        let is_repeated = |(place, line): (usize, &str)| lines().take(place).any(|earlier| earlier == line);
        match self.arrangement {
            Arrangement::Order if lines().any(str::is_empty) || lines().enumerate().any(is_repeated) => {
                Err(Error::NotEveryPart { parts: self.parts.len() })
            }
            _ => Ok(()),
        }
    }

    /// A part whose answer cannot be read earns nothing, and the others still count.
    pub(super) fn score(&self, reply: &str) -> u8 {
        let credits = self.credits(reply).map(|credit| credit.unwrap_or(0));
        let total = credits.fold(0, i64::saturating_add);
        self.thresholds.partition_point(|&least| least <= total) as u8
    }

    /// What each part of a stored reply earns.
    pub fn credits(&self, reply: &str) -> impl Iterator<Item = Result<i64, Error>> {
        self.parts
            .iter()
            .zip(reply.split('\n'))
            .map(|((_, key), line)| key.credit(line.trim(), Comma::Decimal))
    }

    /// A reply that names options by their places on the screen, with their positions in the bank instead. `orders`
    /// has the order in which each list is shown.
    pub(crate) fn unshuffled(&self, reply: &str, orders: &[heapless::Vec<u8, MAX_OPTIONS>]) -> String {
        let mut keys = self.parts.iter().map(|(_, key)| key);
        let unshuffled = |line: &str| match keys.next() {
            Some(PartKey::Options { list, .. }) => {
                let position =
                    |place| orders.get(usize::from(*list))?.get(place?).map(|&it| char::from(b'A' + it));
                let mut letters: Vec<char> =
                    places(line).map(|place| position(place).unwrap_or('?')).collect();
                letters.sort_unstable();
                letters.dedup();
                String::from_iter(letters)
            }
            _ => line.trim().into(),
        };
        reply.split('\n').map(unshuffled).collect::<Vec<_>>().join("\n")
    }
}

impl PartKey<'_> {
    /// How it is answered.
    pub fn input(&self) -> PartInput {
        match self {
            &Self::Options { list, most, .. } => PartInput::Options { list, most },
            Self::Typed(keys) if matches!(keys.first(), Some((Marking::Number { .. }, _))) => {
                PartInput::Number
            }
            Self::Typed(_) => PartInput::Text,
        }
    }

    fn credit(&self, line: &str, comma: Comma) -> Result<i64, Error> {
        match self {
            _ if line.is_empty() => Ok(0),
            Self::Options { most, credits, .. } => {
                let credit = |place: Option<usize>| credits.get(place?).copied();
                let ticked: Option<Vec<i64>> = places(line).map(credit).collect();
                let ticked = ticked.ok_or(Error::NoSuchOption { options: credits.len() })?;
                let sum = ticked.iter().copied().fold(0, i64::saturating_add);
                match *most {
                    most if ticked.len() > most.into() => Err(Error::TooManyTicked { most }),
                    1 => Ok(sum),
                    _ => Ok(sum.max(0)),
                }
            }
            Self::Typed(keys) => {
                let text = checked_text(line)?;
                // A fraction is asked for again only if no key takes one, or the refusal would tell a wrong answer.
                let mut reading = Err(Error::NotANumber);
                for &(key, credit) in keys {
                    match key.accepts(text, comma) {
                        Ok(true) => return Ok(credit),
                        verdict => reading = reading.or(verdict),
                    }
                }
                reading.map(|_| 0)
            }
        }
    }
}

/// The place, from 0, that each letter of a line stands for.
fn places(line: &str) -> impl Iterator<Item = Option<usize>> {
    line.trim().chars().map(|letter| letter.is_ascii_uppercase().then(|| usize::from(letter as u8 - b'A')))
}

const _: () =
    assert!(MAX_OPTIONS <= MAX_TYPED, "a line of letters must fit the room that is kept for a part");
