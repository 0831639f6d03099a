//! A printed form, and the code from which any later release recovers it.

use data_encoding::BASE32_NOPAD;
use serde::{Deserialize, Serialize};
use thetabox_core::format::{OptionList, Parts};
use thetabox_core::{Arrangement, Bank, Error, ItemId, Key, Place};
use thetabox_stats::responses::option_letter;

use super::parts::parts_of;
use crate::Result;

const CODE_START: &str = "PAPER1-";
/// A code is written in groups of this many bytes, or it would pass for a damaged result.
const GROUP: usize = 10;

/// A bank whose questions can be read.
#[derive(Clone, Copy)]
pub(crate) struct UnlockedBank<'a> {
    /// The bank without its seal.
    pub plain: &'a Bank<'a>,
    /// The key and fingerprint of the bank as it is stored.
    pub key: &'a Key,
    pub fingerprint: u64,
}

/// What was printed under one letter.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Form {
    pub code: FormCode,
    /// For each item and each of its lists, the options' positions in the bank, in the printed order.
    pub orders: Vec<Vec<Vec<u8>>>,
    /// Each printed number's question.
    pub questions: Vec<FormQuestion>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum FormQuestion {
    /// By its position among the form's items.
    Item(usize),
    /// By its place among the bank's written questions.
    Written(u8),
}

/// All that is stored of a form. It tells no answer to anyone who lacks the bank's key.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FormCode {
    pub bank: u64,
    /// 0 is form A.
    number: u8,
    /// Covers the questions, their order and the order of their options.
    tag: [u8; 8],
    pub items: Vec<ItemId>,
}

impl Form {
    pub fn new(bank: UnlockedBank<'_>, number: u8, items: Vec<ItemId>) -> Result<Self> {
        let of_item = |&item: &ItemId| {
            let question = bank.plain.question(item).filter(|_| bank.plain.is_scored(item));
            Ok(list_orders(bank.key, number, item, &parts_of(&question.ok_or(Error::NoSuchItem(item.0))?)?))
        };
        let orders = items.iter().map(of_item).collect::<Result<Vec<_>>>()?;
        let places = bank.plain.list_order(&items);
        let mut covered = encoded(&(number, &items, &orders));
        // The code does not store where written questions stand, so a release that moved one must fail to match it.
        if places[..items.len()].iter().any(|place| matches!(place, Place::Written(_))) {
            covered.extend(encoded(&places));
        }
        let question = |place| match place {
            Place::Item(number) => FormQuestion::Item(usize::from(number) - 1),
            Place::Written(place) => FormQuestion::Written(place),
        };
        let questions = places.into_iter().map(question).collect();
        let tag = bank.key.tag(&[b"paper form", &covered]);
        let tag = std::array::from_fn(|at| tag[at]);
        Ok(Self { code: FormCode { bank: bank.fingerprint, number, tag, items }, orders, questions })
    }

    /// None if the code was changed, or is another bank's.
    pub fn recover(bank: UnlockedBank<'_>, code: &FormCode) -> Option<Self> {
        Self::new(bank, code.number, code.items.clone()).ok().filter(|form| form.code == *code)
    }

    pub fn items(&self) -> &[ItemId] {
        &self.code.items
    }
}

impl FormCode {
    /// Such as `A-372`. The digits tell this form from form A of another printing.
    pub fn label(&self) -> String {
        format!("{}-{:03}", self.letter(), u64::from_le_bytes(self.tag) % 1000)
    }

    pub fn letter(&self) -> &'static str {
        option_letter(self.number)
    }

    pub fn text(&self) -> String {
        let groups = Vec::from_iter(encoded(self).chunks(GROUP).map(|bytes| BASE32_NOPAD.encode(bytes)));
        format!("{CODE_START}{}", groups.join("-"))
    }

    /// Each code in a text, or none for one that is damaged.
    pub fn all_in(text: &str) -> impl Iterator<Item = Option<Self>> {
        text.split(CODE_START).skip(1).map(|rest| {
            let groups =
                rest.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-').next()?;
            postcard::from_bytes(&BASE32_NOPAD.decode(groups.replace('-', "").as_bytes()).ok()?).ok()
        })
    }
}

fn encoded(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("numbers and lists always encode")
}

/// Sheets that were printed by an earlier release are scored by this order, so it must never change.
///
/// Authors often write the right option first, so the draws are secret. No option crosses a fixed one.
fn list_orders(key: &Key, form: u8, item: ItemId, parts: &Parts<'_>) -> Vec<Vec<u8>> {
    let is_sequence = matches!(parts.arrangement, Arrangement::Match | Arrangement::Order);
    let order = |(list, number): (&OptionList<'_>, u8)| {
        let draw = |attempt: u8| {
            let mut order: Vec<u8> = (0..list.options.len() as u8).collect();
            for run in order.split_mut(|&option| list.fixed >> option & 1 == 1) {
                run.sort_by_cached_key(|&option| {
                    key.tag(&[b"paper order", &item.0.to_le_bytes(), &[form, number, attempt, option]])
                });
            }
            order
        };
        // A list of two may keep the author's order: if it never did, examinees could tell the key.
        let hides_key = |order: &Vec<u8>| !is_sequence || order.len() < 3 || !order.is_sorted();
        (0..64).map(draw).find(hides_key).unwrap_or_else(|| draw(0))
    };
    parts.lists.iter().zip(0..).map(order).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected orders were worked out in Python, with the `cryptography` package's AES-SIV.
    #[test]
    fn the_order_of_options_never_changes() {
        let orders = |form, item, arrangement, lists: &[(usize, u32)]| {
            let list = |&(count, fixed): &(usize, u32)| OptionList { options: vec![""; count], fixed };
            let lists = lists.iter().map(list).collect();
            let parts = Parts { arrangement, lists, parts: Vec::new(), thresholds: Vec::new() };
            list_orders(&Key::from_bytes([7; 32]), form, ItemId(item), &parts)
        };
        let gaps = orders(1, 300, Arrangement::Gaps, &[(8, 0b1000), (5, 0)]);
        assert_eq!(gaps, [&[2, 0, 1, 3, 6, 5, 7, 4][..], &[3, 2, 1, 0, 4]]);
        assert_eq!(orders(0, 21, Arrangement::Single, &[(3, 0)]), [[0, 1, 2]]);
        assert_eq!(orders(0, 21, Arrangement::Order, &[(3, 0)]), [[2, 1, 0]]);
    }
}
