//! The questions that a person marks. They are not items, so nothing here selects or scores them.

use serde::{Deserialize, Serialize};

use super::{Bank, CAN_WRITE, Image};
use crate::encoding::{self, Table};
use crate::{Error, FileKind, Key};

/// A question that is answered in the examinee's own words.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct WrittenQuestion<'a> {
    /// The question.
    pub text: &'a str,
    /// Whether the answer is an essay, as opposed to a sentence or two.
    pub is_essay: bool,
    /// The marks available, if the author has said.
    pub marks: Option<u8>,
    /// A picture that goes with the text.
    #[serde(borrow)]
    pub image: Option<Image<'a>>,
}

impl<'a> Bank<'a> {
    /// The number of written questions, which follow all the others. They have places from 0.
    #[inline(always)]
    pub fn written_questions(&self) -> u8 {
        self.written_limits().len() as u8
    }

    /// Whether written answers' marks can still change the grade, so that a kiosk should show none.
    pub fn grade_awaits_marks(&self) -> bool {
        self.model().is_none() && self.written_questions() > 0
    }

    /// The seconds that only the written questions can use. They also get what the others leave of theirs.
    pub fn written_seconds(&self) -> u32 {
        self.layout.written_seconds
    }

    /// A written question's name in tables of answers and marks.
    pub fn written_name(&self, place: u8) -> Option<&'a str> {
        Some(self.secret(self.written_position(place).ok()?)?.name)
    }

    /// A written question, in a `buffer` of [`longest_question`](Self::longest_question) bytes.
    pub fn reveal_written<'b>(
        &self,
        place: u8,
        key: &Key,
        buffer: &'b mut [u8],
    ) -> Result<WrittenQuestion<'b>, Error> {
        let bytes = self.reveal_secret(self.written_position(place)?, key, buffer)?;
        let question: WrittenQuestion<'b> = encoding::decode(FileKind::Bank, bytes)?;
        let sound = question.image.is_none_or(|image| image.index < self.layout.images);
        Error::unless(sound, "one of its questions is unsound").map(|()| question)
    }

    /// The most characters in each answer.
    #[inline(always)]
    pub(crate) fn written_limits(&self) -> Table<'a, u16> {
        if CAN_WRITE { self.layout.written } else { Table::default() }
    }

    pub(super) fn written_position(&self, place: u8) -> Result<usize, Error> {
        let position = self.image_position(self.layout.images) + usize::from(place);
        if place < self.written_questions() { Ok(position) } else { Err(Error::NoQuestionPending) }
    }
}
