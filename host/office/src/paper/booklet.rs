//! What examinees are given: each form's questions and its answer sheet. Nothing here reads a key.

use serde::Serialize;
use serde_json::Value;
use thetabox_core::format::{BankLayout, Parts};
use thetabox_core::{Arrangement, Bank, Error, FileKind, ItemId, PartInput};
use thetabox_files::page::render;
use thetabox_stats::responses::option_letter;

use super::form::{Form, FormQuestion};
use super::parts::{part_number, parts_of};
use super::wording::{Recording, Typesetter, passage_of, presentation};
use crate::Result;
use crate::content::page_style;
use crate::languages::Words;

/// A handwritten line holds about so many characters, or half as many of Chinese, Japanese or Korean.
const CHARACTERS_IN_A_LINE: usize = 60;
/// About four pages.
const MOST_LINES: usize = 100;

/// The author's texts in it are HTML that was written from content, and so are escaped.
#[derive(Serialize, Default)]
struct Printed {
    number: usize,
    /// Its heading and its text, on the first question that has it.
    passage: Option<(String, String)>,
    text: String,
    picture: Option<String>,
    hints: Vec<String>,
    /// The number and text of each row of a match.
    prompts: Vec<(String, String)>,
    lists: Vec<List>,
    rows: Vec<Row>,
    /// The ruled lines of a written question.
    lines: usize,
}

#[derive(Serialize)]
struct List {
    /// The gaps that it is for, if it is not for all.
    gaps: String,
    hint: Option<String>,
    options: Vec<(&'static str, String)>,
    /// Whether the options fit side by side.
    is_short: bool,
}

/// A row of the answer sheet. One with no letters has a line to write on.
#[derive(Serialize)]
struct Row {
    number: String,
    letters: Vec<&'static str>,
    takes_several: bool,
}

/// The page of every form, and each form's recordings.
pub(crate) fn booklet(
    bank: &Bank<'_>,
    forms: &[Form],
    words: &Words<'_>,
) -> Result<(String, Vec<Vec<Recording>>)> {
    let (mut printed, mut recordings) = (Vec::new(), Vec::new());
    for form in forms {
        let mut setter = Typesetter::new(bank, words);
        printed.push((
            words.say("paper.form", &[("form", &form.code.label())]),
            questions(bank, form, &mut setter)?,
        ));
        recordings.push(setter.recordings);
    }
    let seconds = bank.rules().seconds.saturating_add(bank.written_seconds());
    let context = minijinja::context! {
        title => bank.title(),
        language => bank.language(),
        direction => minijinja::value::Serde(words.exam_direction()),
        content_style => page_style(bank.has_formulas()),
        minutes => (seconds > 0).then(|| words.say("paper.minutes", &[("count", &seconds.div_ceil(60))])),
        name => words.say("paper.name", &[]),
        id => words.say("paper.id", &[]),
        instructions => words.say("paper.instructions", &[]),
        answer_sheet => words.say("paper.answerSheet", &[]),
        forms => minijinja::value::Serde(printed),
    };
    Ok((render(include_str!("../../assets/report/paper.html"), &context)?, recordings))
}

fn questions(bank: &Bank<'_>, form: &Form, setter: &mut Typesetter<'_>) -> Result<Vec<Printed>> {
    let tree = |question: &FormQuestion| match *question {
        FormQuestion::Item(at) => presentation(bank, form.items()[at].index()),
        FormQuestion::Written(place) => presentation(bank, bank.items().len() + usize::from(place)),
    };
    let trees = form.questions.iter().map(tree).collect::<Result<Vec<_>>>()?;
    let passages: Vec<_> = trees.iter().map(passage_of).collect();
    let mut questions = Vec::new();
    for (place, own) in trees.iter().enumerate() {
        let number = place + 1;
        setter.question = (number, false);
        let mut printed = Printed { number, ..Printed::default() };
        if let Some(index) = passages[place] {
            let numbers: Vec<_> =
                (1..).zip(&passages).filter(|it| *it.1 == Some(index)).map(|it| it.0).collect();
            if numbers[0] == number {
                let heading = setter
                    .words
                    .say("paper.forQuestions", &[("count", &numbers.len()), ("list", &ranges(&numbers))]);
                printed.passage = Some((heading, setter.html(&presentation(bank, index)?, "")?));
            } else if passages[place - 1] != Some(index) {
                printed.hints.push(setter.words.say("paper.seePassage", &[("number", &numbers[0])]));
            }
        }
        match form.questions[place] {
            FormQuestion::Item(at) => {
                printed.set_item(bank, form.items()[at], &form.orders[at], own, setter)?
            }
            FormQuestion::Written(place) => printed.set_written(bank, place, own, setter)?,
        }
        questions.push(printed);
    }
    Ok(questions)
}

/// Such as `1–4, 9`.
fn ranges(numbers: &[usize]) -> String {
    let range = |run: &[usize]| match run {
        [first, .., last] => format!("{first}–{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|one, next| one + 1 == *next).map(range).collect::<Vec<_>>().join(", ")
}

impl Printed {
    fn set_item(
        &mut self,
        bank: &Bank<'_>,
        item: ItemId,
        orders: &[Vec<u8>],
        own: &Value,
        setter: &mut Typesetter<'_>,
    ) -> Result<()> {
        let question = bank.question(item).ok_or(Error::NoWording)?;
        let parts = parts_of(&question)?;
        setter.question.1 = parts.parts.len() > 1;
        (self.text, self.picture) =
            (setter.html(&own["text"], question.text)?, setter.picture(question.image)?);
        for (place, (prompt, key)) in parts.parts.iter().enumerate() {
            let number = part_number(self.number, place, &parts);
            if parts.arrangement == Arrangement::Match {
                self.prompts.push((number.clone(), setter.html(&own["prompts"][place], prompt)?));
            }
            let (options, most) = match key.input() {
                PartInput::Options { list, most } => (orders[usize::from(list)].len() as u8, most),
                _ => (0, 1),
            };
            self.rows.push(Row {
                number,
                letters: (0..options).map(option_letter).collect(),
                takes_several: most > 1,
            });
        }
        for (list, order) in orders.iter().enumerate() {
            self.lists.push(self.list(&parts, list, order, &own["lists"][list], setter)?);
        }
        let takes_numbers = parts.parts.iter().all(|(_, key)| key.input() == PartInput::Number);
        self.hints.extend(takes_numbers.then(|| setter.words.say("paper.number", &[])));
        match parts.arrangement {
            Arrangement::Match => self.hints.push(setter.words.say("paper.matchEach", &[])),
            Arrangement::Order => self.hints.push(setter.words.say("paper.putInOrder", &[])),
            _ => {}
        }
        self.hints.extend(
            bank.stated_marks(item).map(|marks| setter.words.say("shared.marks", &[("count", &marks)])),
        );
        Ok(())
    }

    fn list(
        &self,
        parts: &Parts<'_>,
        list: usize,
        order: &[u8],
        trees: &Value,
        setter: &mut Typesetter<'_>,
    ) -> Result<List> {
        let users = parts.parts.iter().zip(&self.rows).filter_map(|((_, key), row)| match key.input() {
            PartInput::Options { list: own, most } if usize::from(own) == list => Some((&*row.number, most)),
            _ => None,
        });
        let (gaps, most): (Vec<_>, Vec<_>) = users.unzip();
        let hint = match most.into_iter().max().map_or(1, usize::from) {
            1 => None,
            most if most < order.len() => Some(setter.words.say("shared.chooseUpTo", &[("count", &most)])),
            _ => Some(setter.words.say("shared.chooseAll", &[])),
        };
        let texts = &parts.lists[list].options;
        let option = |(&position, place): (&u8, u8)| {
            let position = usize::from(position);
            Ok((option_letter(place), setter.html(&trees[position], texts[position])?))
        };
        let options: Vec<_> = order.iter().zip(0..).map(option).collect::<Result<_>>()?;
        let is_short = texts.iter().all(|text| text.len() <= 20 && !text.contains('\n'));
        let gaps = if gaps.len() < parts.parts.len() { gaps.join(", ") } else { String::new() };
        Ok(List { gaps, hint, options, is_short })
    }

    fn set_written(
        &mut self,
        bank: &Bank<'_>,
        place: u8,
        own: &Value,
        setter: &mut Typesetter<'_>,
    ) -> Result<()> {
        let mut buffer = vec![0; bank.longest_question()];
        let question = bank.reveal_written(place, &bank.open_key().ok_or(Error::Sealed)?, &mut buffer)?;
        (self.text, self.picture) =
            (setter.html(&own["text"], question.text)?, setter.picture(question.image)?);
        let (layout, _) = postcard::take_from_bytes::<BankLayout<'_>>(bank.file().layout)
            .map_err(|_| Error::Altered { kind: FileKind::Bank })?;
        let limit = layout.written.get(place.into()).map_or(0, usize::from);
        let is_wide =
            ["ja", "ko", "zh"].iter().any(|start| bank.language().to_lowercase().starts_with(start));
        self.lines = (limit << u8::from(is_wide)).div_ceil(CHARACTERS_IN_A_LINE).clamp(2, MOST_LINES);
        self.hints.push(setter.words.say("paper.characters", &[("count", &limit)]));
        self.hints.extend(question.marks.map(|marks| setter.words.say("shared.marks", &[("count", &marks)])));
        Ok(())
    }
}
