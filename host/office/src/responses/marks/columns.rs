//! Tells a table of marks by its header, and finds the column that holds them.

use thetabox_files::tables::Header;
use thetabox_files::text::{self, fold, heading_key};

use crate::error::ResponsesError;
use crate::responses::headings;
use crate::responses::request::Request;
use crate::{Error, Result};

const QUESTION: &[&str] = &["question", "questionid", "item", "問題", "問題番号"];
const MARK: &[&str] = &["mark", "marks", "点数", "採点"];
const ANSWER: &[&str] = &["answer", "text", "解答", "回答"];
/// Where `essay score` says why it left an essay to a person.
const REFERRAL: &[&str] = &["referred"];

#[derive(Debug, Clone)]
pub struct MarkColumns {
    pub(super) id: usize,
    pub(super) question: usize,
    pub(super) mark: usize,
    pub(super) answer: Option<usize>,
    /// Columns that were ignored, and others that hold numbers.
    pub(super) others: Vec<usize>,
    /// Whether `essay score` gave the marks.
    pub(super) is_scorers: bool,
}

impl MarkColumns {
    /// None for a table of responses.
    pub fn find(header: &Header, sample: &[Vec<String>], request: &Request<'_>) -> Result<Option<Self>> {
        let names = &header.headings;
        let keys: Vec<String> = names
            .iter()
            .map(|name| if request.knows(name) { String::new() } else { heading_key(name) })
            .collect();
        let find = |names| headings::find(&keys, names);
        let (mark, referral, answer) = (find(MARK), find(REFERRAL), find(ANSWER));
        // A long table of responses may carry the marks that each item is worth.
        let is_long = referral.is_none() && find(headings::RESPONSE).is_some_and(|it| Some(it) != answer);
        let Some(question) = find(QUESTION).filter(|_| mark.or(referral).is_some() && !is_long) else {
            return Ok(None);
        };
        let named = request.options.id.as_deref().and_then(|id| headings::find(&keys, &[&heading_key(id)]));
        let id = named
            .or(find(headings::ID))
            .ok_or_else(|| Error::in_file(&header.path, ResponsesError::MarksWithoutIds))?;

        let is_ignored = |column: &usize| request.ignored.contains(&fold(&names[*column]));
        let holds_numbers = |column: &usize| {
            let mut cells = sample.iter().filter_map(|row| row.get(*column)).filter(|cell| !cell.is_empty());
            cells.any(|cell| text::number(cell).is_some())
        };
        let taken = [Some(id), Some(question), referral, answer, find(&["prompt"])];
        let (mut others, rest): (Vec<_>, Vec<_>) = (0..names.len())
            .filter(|&column| !names[column].is_empty() && !taken.contains(&Some(column)))
            .partition(is_ignored);
        let traits: Vec<usize> = rest.iter().copied().filter(holds_numbers).collect();
        let mark = match (mark.filter(|column| !is_ignored(column)), &traits[..], &rest[..]) {
            (Some(mark), ..) | (None, &[mark], _) | (None, [], &[mark]) => mark,
            (None, [], _) => return Err(Error::file(&header.path, "no column holds marks; call it `mark`")),
            // If each trait's marks were an item, one answer would count several times.
            (None, ..) => {
                let columns = traits.iter().map(|&column| names[column].clone()).collect();
                return Err(Error::in_file(&header.path, ResponsesError::SeveralMarks(columns)));
            }
        };
        others.extend(traits.into_iter().filter(|&column| column != mark));
        Ok(Some(Self { id, question, mark, answer, others, is_scorers: referral.is_some() }))
    }
}
