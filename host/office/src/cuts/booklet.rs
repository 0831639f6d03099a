//! The pages of an ordered-item booklet, and how they are read back from its file.

use std::path::Path;

use foldhash::HashSet;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use thetabox_files::Progress;
use thetabox_files::disk::read_file;
use thetabox_files::text::{quoted, some_of};
use thetabox_stats::cuts::bookmark_location;
use thetabox_stats::model::{Model, ModelItem};
use thetabox_stats::responses::Coding;

use super::CutsNote;
use crate::error::{BankError, CutsError};
use crate::questions::{ItemSheet, SheetItem};
use crate::{Error, Result};

const USUAL_PROBABILITY: f64 = 0.67;
const LONG_BOOKLET: usize = 100;
/// The attribute of the booklet's page that holds it, as JSON in base 64.
const MARK: &str = "data-booklet=\"";
/// A page that is this much farther in θ from where it was printed is another model's.
const MOVED: f64 = 1e-3;

/// What a booklet is to be like.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Design {
    /// The chance of success at which a page counts as mastered; by default 0.67.
    pub probability: Option<f64>,
    /// The most items, which are spread from the easiest to the hardest; by default all.
    pub length: Option<usize>,
}

/// One step of one item.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Page {
    /// The item's name.
    pub item: String,
    /// The score to reach: 1 for a right answer.
    pub score: u8,
    /// The ability that reaches it with the booklet's probability.
    pub theta: f64,
}

/// Items in the order of the ability that they take.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Booklet {
    /// The response probability.
    pub probability: f64,
    /// Easiest first.
    pub pages: Vec<Page>,
}

impl Booklet {
    /// Of the items that count in the model's scores, and that any `sheet` has a question for.
    pub(crate) fn new(
        model: &Model,
        sheet: Option<&ItemSheet>,
        design: &Design,
        progress: Progress<'_>,
    ) -> Result<Self> {
        let probability = design.probability.unwrap_or(USUAL_PROBABILITY);
        if !(0.05..=0.95).contains(&probability) {
            return Err(CutsError::Probability(probability).into());
        }
        let mut questions: IndexMap<&str, &SheetItem> =
            sheet.iter().flat_map(|sheet| &sheet.items).map(|row| (&*row.name, row)).collect();
        if sheet.is_some() && !model.items.iter().any(|known| questions.contains_key(&*known.item.name)) {
            let items = some_of(model.items.iter().map(|known| &*known.item.name));
            return Err(BankError::NoSharedNames { questions: some_of(questions.into_keys()), items }.into());
        }
        let (mut items, mut left_out) = (Vec::new(), IndexMap::<&str, Vec<&str>>::new());
        for known in &model.items {
            let question = questions.shift_remove(&*known.item.name);
            question.map(|question| check_key(known, question)).transpose()?;
            match pages_of(known, probability) {
                _ if sheet.is_some() && question.is_none() => Err("it is not among the questions"),
                _ if question.is_some_and(|question| question.pretest) => Err("it is a pretest question"),
                pages => pages.map(|pages| items.push(pages)),
            }
            .unwrap_or_else(|reason| left_out.entry(reason).or_default().push(&known.item.name));
        }
        left_out.insert("it is not in the model", questions.into_keys().collect());
        for (reason, names) in left_out.into_iter().filter(|(_, names)| !names.is_empty()) {
            progress.note(&format!("left out {}: {reason}", some_of(names)));
        }
        let mut pages = spread_over(items, design.length).concat();
        pages.sort_by(|one, other| one.theta.total_cmp(&other.theta));
        match pages.len() {
            ..2 => return Err(CutsError::TooFewPages(pages.len()).into()),
            count if count > LONG_BOOKLET && design.length.is_none() => {
                progress.note(&CutsNote::LongBooklet(count))
            }
            _ => {}
        }
        Ok(Self { probability, pages })
    }

    /// Four digits that tell it from a booklet with other pages.
    pub fn label(&self) -> String {
        let steps = Vec::from_iter(self.pages.iter().map(|page| (&page.item, page.score)));
        let digest = Sha256::digest(serde_json::json!([self.probability, steps]).to_string());
        format!("{:04}", u32::from_le_bytes(std::array::from_fn(|at| digest[at])) % 10_000)
    }

    /// The number of items.
    pub fn items(&self) -> usize {
        self.pages.iter().map(|page| &page.item).collect::<HashSet<_>>().len()
    }

    pub(super) fn code(&self) -> String {
        data_encoding::BASE64URL_NOPAD.encode(serde_json::json!(self).to_string().as_bytes())
    }

    /// The booklet in a file that [`booklet_page`](super::booklet_page) wrote.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let decode = |page: &str| {
            let code = page.split_once(MARK)?.1.split_once('"')?.0;
            serde_json::from_slice(&data_encoding::BASE64URL_NOPAD.decode(code.as_bytes()).ok()?).ok()
        };
        decode(&String::from_utf8_lossy(&read_file(path)?))
            .ok_or_else(|| Error::file(path, "this is not a booklet that thetabox wrote"))
    }

    /// Refuses a model that would put a page at another ability.
    pub(crate) fn check_model(&self, model: &Model, path: &Path) -> Result<()> {
        let known = model.items_by_name();
        let now =
            |page: &Page| bookmark_location(&known.get(&*page.item)?.curve()?, page.score, self.probability);
        match self.pages.iter().find(|page| now(page).is_none_or(|now| (now - page.theta).abs() > MOVED)) {
            Some(Page { item, .. }) => Err(Error::file(
                path,
                format!("it was made from another model, as item {} shows; give that model", quoted(item)),
            )),
            None => Ok(()),
        }
    }
}

fn pages_of(known: &ModelItem, probability: f64) -> Result<Vec<Page>, &'static str> {
    let curve = known.usable_curve().ok_or("the model keeps it out of exams")?;
    let page = |score| {
        let theta = bookmark_location(&curve, score, probability)?;
        Some(Page { item: known.item.name.clone(), score, theta })
    };
    let pages: Option<_> = (1..=curve.highest_score()).map(page).collect();
    pages.ok_or("guessing alone reaches the response probability")
}

/// The panel would judge another answer than the one whose difficulty is known.
fn check_key(known: &ModelItem, question: &SheetItem) -> Result<()> {
    match (question.key, &known.item.coding) {
        (Some(key), &Coding::Key(trained)) if key != trained => {
            Err(BankError::other_key(&question.name, key, trained).into())
        }
        _ => Ok(()),
    }
}

/// At most `length` of the items' pages, at even steps through their order of difficulty.
fn spread_over(mut items: Vec<Vec<Page>>, length: Option<usize>) -> Vec<Vec<Page>> {
    let Some(length) = length.filter(|&length| length < items.len()) else { return items };
    let middle = |pages: &[Page]| pages[pages.len() / 2].theta;
    items.sort_by(|one, other| middle(one).total_cmp(&middle(other)));
    let step = (items.len() - 1) as f64 / (length.max(2) - 1) as f64;
    (0..length).map(|at| std::mem::take(&mut items[(step * at as f64).round() as usize])).collect()
}
