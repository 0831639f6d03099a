//! A question in parts, in a terminal. All its parts are answered on one line, with `;` between them.

use std::fmt::Write;

use thetabox_core::{Arrangement, PartInput, ShownParts};
use unicode_normalization::UnicodeNormalization;

use super::screen::{letter, plain};

/// How a question in parts is answered, kept once its wording has left the kiosk's buffer.
pub(super) struct Layout {
    arrangement: Arrangement,
    inputs: Vec<PartInput>,
}

impl Layout {
    pub fn of(shown: &ShownParts<'_>) -> Self {
        Self { arrangement: shown.arrangement, inputs: shown.parts.iter().map(|(_, input)| *input).collect() }
    }

    /// What the question takes for an answer.
    pub fn wanted(&self) -> String {
        let count = self.inputs.len();
        match (self.arrangement, self.inputs[0]) {
            (Arrangement::Order, _) => {
                format!("all {count} letters in their right order, such as {}", self.example())
            }
            (Arrangement::Match, _) => {
                format!("a letter for each of 1 to {count}, such as {}", self.example())
            }
            (Arrangement::Gaps, _) if count > 1 => {
                format!("an answer for each of the {count} gaps, with ; between them")
            }
            (_, PartInput::Options { most: 1, .. }) => "one letter".into(),
            (_, PartInput::Options { most, .. }) => {
                format!("the letter of each right option, {most} at most, such as A B")
            }
            (_, PartInput::Number) => {
                "a number such as 1500 or -2.75, with no unit and no thousands separator".into()
            }
            (_, PartInput::Text) => "a short answer".into(),
        }
    }

    fn example(&self) -> String {
        (0..self.inputs.len().min(3)).map(|place| format!("{}; ", letter(place))).collect::<String>() + "…"
    }

    /// A line as the kiosk takes it. Letters need no `;` where each part takes one.
    pub fn reply(&self, line: &str) -> String {
        let letters = |text: &str| {
            text.nfkc()
                .filter(|it| !it.is_whitespace() && !",、".contains(*it))
                .collect::<String>()
                .to_uppercase()
        };
        let takes_one_each =
            self.inputs.iter().all(|input| matches!(input, PartInput::Options { most: 1, .. }));
        let answers: Vec<String> = match line.replace("\\;", "\0") {
            _ if self.inputs.len() == 1 => vec![line.into()],
            line if takes_one_each && !line.contains([';', '；']) => {
                letters(&line).chars().map(String::from).collect()
            }
            line => line.split([';', '；']).map(|answer| answer.replace('\0', ";")).collect(),
        };
        let answer = |(place, answer): (usize, &String)| match self.inputs.get(place) {
            Some(PartInput::Options { .. }) => letters(answer),
            _ => answer.trim().into(),
        };
        answers.iter().enumerate().map(answer).collect::<Vec<_>>().join("\n")
    }

    /// The line that gives a saved reply.
    pub fn line(&self, reply: &str) -> String {
        let answer =
            |answer: &str| if self.inputs.len() == 1 { answer.into() } else { answer.replace(';', "\\;") };
        reply.split('\n').map(answer).collect::<Vec<String>>().join("; ")
    }
}

/// What stands below the question's text.
pub(super) fn listing(shown: &ShownParts<'_>) -> String {
    let mut text = String::new();
    let indented = |words: &str| plain(words).replace('\n', "\n     ");
    for ((prompt, _), number) in
        shown.parts.iter().zip(1..).filter(|_| shown.arrangement == Arrangement::Match)
    {
        _ = writeln!(text, "  {number}. {}", indented(prompt));
    }
    for (position, list) in shown.lists.iter().enumerate() {
        let offers = |(_, input): &(_, PartInput)| matches!(*input, PartInput::Options { list, .. } if usize::from(list) == position);
        let gaps: Vec<String> = shown
            .parts
            .iter()
            .zip(1..)
            .filter(|(part, _)| offers(part))
            .map(|(_, number): (_, usize)| format!("({number})"))
            .collect();
        match shown.arrangement {
            Arrangement::Gaps => _ = writeln!(text, "For {}, a letter:", gaps.join(", ")),
            Arrangement::Match => text += "Match each with one of:\n",
            Arrangement::Single | Arrangement::Order => {}
        }
        for (place, (_, option)) in list.iter().enumerate() {
            _ = writeln!(text, "  {}) {}", letter(place), indented(option));
        }
    }
    text
}
