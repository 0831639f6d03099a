//! The parts of the responses that nothing links.

use indexmap::IndexMap;

use super::partition::Partition;
use crate::responses::Responses;

/// The parts of the data that share no item and no examinee.
pub(super) struct Parts {
    of_form: Vec<usize>,
    /// The items of each part.
    items: Vec<Vec<usize>>,
}

impl Parts {
    /// Only `linking` items count, since one that everybody passes ties nothing. `anchors` are tied to each other.
    pub fn find(responses: &Responses, linking: &[bool], anchors: &[usize]) -> Self {
        let mut sets = Partition::new(linking.len());
        let links_of = |form| {
            responses.item_set(form).iter().map(|&item| usize::from(item)).filter(|&item| linking[item])
        };
        let unlinking = linking.iter().filter(|&&links| !links).count();
        for form in 0..responses.item_sets() {
            if sets.count() <= unlinking + 1 {
                break;
            }
            sets.join_all(links_of(form));
        }
        sets.join_all(anchors.iter().copied());
        let mut parts = IndexMap::<usize, Vec<usize>>::from_iter(
            anchors.first().map(|&anchor| (sets.leader(anchor), Vec::new())),
        );
        (0..linking.len())
            .filter(|&item| linking[item])
            .for_each(|item| parts.entry(sets.leader(item)).or_default().push(item));
        let part_of =
            |form| links_of(form).next().and_then(|item| parts.get_index_of(&sets.leader(item))).unwrap_or(0);
        Self {
            of_form: (0..responses.item_sets()).map(part_of).collect(),
            items: parts.into_values().collect(),
        }
    }

    pub fn count(&self) -> usize {
        self.items.len()
    }

    /// The part that an examinee is in.
    pub fn of_row(&self, responses: &Responses, row: usize) -> usize {
        self.of_form[responses.item_set_of(row)]
    }

    /// A line for each of the first few parts.
    pub fn describe(&self, responses: &Responses) -> String {
        const SHOWN: usize = 12;
        let line = |(part, items): (usize, &Vec<usize>)| {
            let examinees =
                responses.rows_with_answers().filter(|&row| self.of_row(responses, row) == part).count();
            format!("\n  part {}: {}, {examinees} examinees", part + 1, responses.describe_items(items))
        };
        let more = (self.count() > SHOWN).then(|| format!("\n  and {} more", self.count() - SHOWN));
        self.items.iter().enumerate().take(SHOWN).map(line).chain(more).collect()
    }
}
