//! The feedback of a question in Moodle XML.

use super::texts::Texts;
use crate::content::{Content, Element};
use crate::questions::{Comment, Occasion};

/// The elements that hold the feedback on a whole answer.
pub(in crate::questions) const OF_THE_WHOLE: [(Occasion, &str); 4] = [
    (Occasion::Always, "generalfeedback"),
    (Occasion::Right, "correctfeedback"),
    (Occasion::PartlyRight, "partiallycorrectfeedback"),
    (Occasion::Wrong, "incorrectfeedback"),
];

impl Texts<'_> {
    fn comment(&self, element: Option<&Element>) -> Content {
        let read = |it| self.reader.quietly(|reader| Texts { question: self.question, reader }.content(it));
        element.map(read).unwrap_or_default()
    }

    /// The feedback within an answer.
    pub fn feedback_on(&self, answer: &Element) -> Content {
        self.comment(answer.child("feedback"))
    }

    /// The feedback on the whole answer, and any on single answers that its type does not show by them.
    pub fn feedback(&self) -> Vec<Comment> {
        let question = self.question;
        let has_own = matches!(
            question.attribute("type"),
            "multichoice" | "multichoiceset" | "oumultiresponse" | "truefalse" | "shortanswer" | "numerical"
        );
        let strays = question.all("answer").filter(|_| !has_own).map(|answer| self.feedback_on(answer));
        let hints = question.all("hint").map(|hint| self.comment(Some(hint)));
        let hint = Occasion::Never("it is a hint for another try, which a practice does not give".into());
        (OF_THE_WHOLE.into_iter().map(|(occasion, name)| occasion.saying(self.comment(question.child(name)))))
            .chain(strays.map(|text| Occasion::untold().saying(text)))
            .chain(hints.map(|text| hint.clone().saying(text)))
            .collect()
    }
}
