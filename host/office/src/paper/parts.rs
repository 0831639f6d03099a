//! Every question as a question in parts, so that paper has one way to print, key and read them all.

use thetabox_core::format::{OptionList, PartKey, Parts};
use thetabox_core::{Arrangement, Input, Marking, Question, Reply};

use crate::Result;

pub(super) fn parts_of<'a>(question: &Question<'a>) -> Result<Parts<'a>> {
    let positions = 0..question.options.len() as i64;
    let choice = |credits| PartKey::Options { list: 0, most: 1, credits };
    let (key, highest) = match question.marking {
        Marking::Parts(bytes) => return Ok(Parts::decode(bytes)?),
        Marking::Key(key) => (choice(positions.map(|at| i64::from(at == i64::from(key))).collect()), 1),
        Marking::Scale => (choice(positions.clone().collect()), positions.end - 1),
        typed => (PartKey::Typed(vec![(typed, 1)]), 1),
    };
    let list = OptionList { options: question.options.to_vec(), fixed: question.fixed };
    Ok(Parts {
        arrangement: Arrangement::Single,
        lists: Vec::from_iter((!list.options.is_empty()).then_some(list)),
        parts: vec![("", key)],
        thresholds: (1..=highest).collect(),
    })
}

/// The reply that `lines` are, where each holds a part's text, or the letters of its options in the bank.
pub(crate) fn reply_to<'l>(question: &Question<'_>, lines: &'l str) -> Reply<'l> {
    match question.input() {
        Input::Choice => Reply::Option(lines.bytes().next().map_or(u8::MAX, |it| it.wrapping_sub(b'A'))),
        Input::Number | Input::Text => Reply::Typed(lines),
        Input::Parts => Reply::Parts(lines),
    }
}

/// The printed number of a part: 7 if it is the whole of question 7, and else 7.1, 7.2 and so on.
pub(super) fn part_number(number: usize, part: usize, parts: &Parts<'_>) -> String {
    if parts.parts.len() == 1 { number.to_string() } else { format!("{number}.{}", part + 1) }
}
