//! A question as the page draws it: trees of elements, and the parts to answer.

use serde_json::{Value, json};
use thetabox_core::{
    Arrangement, Asking, Bank, Error, Feedback, Image, Input, Key, PartInput, Remark, ShownParts,
};

/// What the host made of one question's wording, if that is more than its text form.
pub struct Presentation {
    own: Value,
    passage: Value,
}

impl Presentation {
    /// `index` counts the items, and then the written questions.
    pub fn of(bank: &Bank<'_>, key: &Key, index: usize) -> Result<Self, Error> {
        let read = |index| {
            Ok::<Value, Error>(serde_json::from_slice(&bank.presentation(index, key)?).unwrap_or_default())
        };
        let own = read(index)?;
        let passage = own["passage"].as_u64().map(|index| read(index as usize)).transpose()?;
        Ok(Self { own, passage: passage.unwrap_or_default() })
    }

    /// The fields that questions of every kind have.
    pub fn wording(&self, text: &str, image: Option<Image<'_>>) -> Value {
        let image = image.map(|image| json!({ "file": image.index, "alt": image.alt }));
        json!({ "passage": self.passage, "passageId": self.own["passage"], "text": tree(&self.own["text"], text), "image": image })
    }

    /// The options in the order of the screen. Their positions in the bank stay here.
    fn list<'o>(&self, list: usize, options: impl Iterator<Item = (u8, &'o str)>) -> Value {
        let shown = |(position, text)| json!({ "content": tree(&self.own["lists"][list][usize::from(position)], text), "text": text });
        options.map(shown).collect()
    }

    /// A question that is not in parts is drawn as one of a single part.
    pub fn plain_parts(&self, asking: &Asking<'_>) -> Value {
        let input = match asking.input {
            Input::Choice => PartInput::Options { list: 0, most: 1 },
            Input::Number => PartInput::Number,
            Input::Text | Input::Parts => PartInput::Text,
        };
        let options = asking.positions.iter().copied().zip(asking.options.iter().copied()).collect();
        self.parts(&ShownParts {
            arrangement: Arrangement::Single,
            lists: vec![options],
            parts: vec![("", input)],
        })
    }

    pub fn parts(&self, shown: &ShownParts<'_>) -> Value {
        let arrangement = match shown.arrangement {
            Arrangement::Single => "single",
            Arrangement::Match => "match",
            Arrangement::Order => "order",
            Arrangement::Gaps => "gaps",
        };
        let lists =
            shown.lists.iter().enumerate().map(|(list, options)| self.list(list, options.iter().copied()));
        let parts = shown.parts.iter().enumerate().map(|(part, &(prompt, input))| {
            let (input, list, most) = match input {
                PartInput::Options { list, most } => ("options", list, most),
                PartInput::Number => ("number", 0, 1),
                PartInput::Text => ("text", 0, 1),
            };
            json!({ "prompt": tree(&self.own["prompts"][part], prompt), "input": input, "list": list, "most": most })
        });
        json!({ "arrangement": arrangement, "lists": Value::from_iter(lists), "parts": Value::from_iter(parts) })
    }
}

/// What a practice shows of a checked answer.
pub fn feedback(Feedback { verdict, key, remarks, .. }: &Feedback) -> Value {
    let shown = |remark: &Remark| tree(&serde_json::from_str(&remark.tree).unwrap_or_default(), &remark.text);

    json!({ "verdict": verdict, "key": key.as_ref().map(shown), "remarks": Value::from_iter(remarks.iter().map(shown)) })
}

fn tree(presented: &Value, text: &str) -> Value {
    if presented.is_array() { presented.clone() } else { json!([text]) }
}
