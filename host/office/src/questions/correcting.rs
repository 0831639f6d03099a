//! Changes to a key that leave the question as it was sat.

use super::{FULL_CREDIT, Options, PartKey, SheetItem, TypedKey};
use crate::content::Remarks;

impl SheetItem {
    /// Whether they are one question, with one key and the same marks.
    pub fn is_same_as(&self, other: &Self) -> bool {
        (&self.name, &*self.question, self.weight) == (&other.name, &*other.question, other.weight)
            && self.as_composite() == other.as_composite()
    }

    /// Makes a typed `answer` to one of its parts right too. The error says why it cannot be.
    pub fn accept(&mut self, part: usize, answer: &str) -> Result<(), String> {
        self.change_key(part, |key| {
            let PartKey::Typed(keys) = key else { return Err("its answer is not typed".into()) };
            let accepted = match keys[0].0.match_case() {
                Some(match_case) => TypedKey::text(vec![answer.into()], match_case)?,
                None => TypedKey::number(answer)?,
            };
            keys.insert(keys.iter().take_while(|key| key.1 == FULL_CREDIT).count(), (accepted, FULL_CREDIT));
            Ok(())
        })
    }

    /// Makes the options at these positions the `right` ones of a part. Part marks for the others stay.
    pub fn choose_right(&mut self, part: usize, right: &[usize]) -> Result<(), String> {
        self.change_key(part, |key| {
            let PartKey::Options(own) = key else { return Err("it has no options".into()) };
            let alone = |(at, &credit): (usize, &i32)| {
                if right.contains(&at) { FULL_CREDIT } else { credit % FULL_CREDIT }
            };
            own.credits = match own.most {
                1 => own.credits.iter().enumerate().map(alone).collect(),
                _ => Options::several_right(own.options.clone(), right).credits,
            };
            Ok(())
        })
    }

    fn change_key(
        &mut self,
        part: usize,
        change: impl FnOnce(&mut PartKey) -> Result<(), String>,
    ) -> Result<(), String> {
        let mut key = self.as_composite().ok_or("it has no key")?;
        change(&mut key.parts.get_mut(part).ok_or("it has no such part")?.key)?;
        let mut item = Self { options: Vec::new(), key: None, typed: None, composite: None, ..self.clone() };
        // The key has a copy of this feedback.
        item.feedback.retain(|comment| self.composite.is_some() || !comment.occasion.is_of_part());
        item.settle(key, &Remarks::default())?;
        *self = item;
        Ok(())
    }
}
