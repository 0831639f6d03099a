//! A question in parts, as a bank holds it.

use super::options::Shuffling;
use thetabox_core::Arrangement;
use thetabox_core::format::{self, OptionList, Parts};

use super::options;
use crate::questions::{Composite, Options, PartKey};

impl Composite {
    /// Each list of options once, and for each part the position of its own.
    pub(crate) fn lists(&self) -> (Vec<&Options>, Vec<u8>) {
        let (mut lists, mut positions) = (Vec::<&Options>::new(), Vec::new());
        for part in &self.parts {
            let is_same = |known: &&Options| {
                part.options().is_some_and(|own| (&own.options, own.pinned) == (&known.options, known.pinned))
            };
            let position = lists.iter().position(is_same).unwrap_or(lists.len());
            lists.extend(part.options().filter(|_| position == lists.len()));
            positions.push(position as u8);
        }
        (lists, positions)
    }

    /// `thresholds` are those of its [`Scores`](super::Scores).
    pub(crate) fn packed(&self, question: &str, thresholds: Vec<i64>, shuffling: Shuffling) -> Parts<'_> {
        let (lists, positions) = self.lists();
        let list = |own: &&'_ Options| match self.arrangement {
            // In the author's order these would give their answers away.
            Arrangement::Match | Arrangement::Order => 0,
            Arrangement::Gaps if shuffling != Shuffling::Never => own.pinned,
            _ if shuffling == Shuffling::Always => own.pinned | options::fixed(question, &own.options),
            _ => u32::MAX,
        };
        let fixed: Vec<u32> = lists.iter().map(list).collect();
        let lists = lists
            .into_iter()
            .zip(fixed)
            .map(|(own, fixed)| OptionList { options: own.options.iter().map(|it| &**it).collect(), fixed });
        let parts = self.parts.iter().zip(positions).map(|(part, list)| {
            let weighted = |credit: i32| i64::from(credit) * i64::from(part.weight);
            let key = match &part.key {
                PartKey::Options(own) => format::PartKey::Options {
                    list,
                    most: own.most,
                    credits: own.credits.iter().copied().map(weighted).collect(),
                },
                PartKey::Typed(keys) => format::PartKey::Typed(
                    keys.iter().map(|(key, credit)| (key.marking(), weighted(*credit))).collect(),
                ),
            };
            (&*part.prompt, key)
        });
        Parts { arrangement: self.arrangement, lists: lists.collect(), parts: parts.collect(), thresholds }
    }
}
