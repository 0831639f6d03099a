//! Answers that say the same thing, which deserve the same mark.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::audit::graded::Graded;
use crate::audit::words::plain;

/// A spelling gets a group of its own if it is marked differently this often, as `Co` may be beside `CO`.
const RULE_USES: usize = 3;
/// A model answer counts as this many full marks.
const MODEL_VOTES: u32 = 2;

pub struct Group {
    /// The [`plain`] text.
    pub text: String,
    /// Its answers, by their places in [`Graded`]. A model answer that nobody gave has none.
    pub members: Vec<usize>,
    /// How often it was given each grade.
    pub votes: Vec<u32>,
    pub is_model: bool,
}

impl Group {
    /// In the order of their texts, so that the order of rows does not matter.
    pub fn all(graded: &Graded<'_>) -> Vec<Self> {
        let mut members = HashMap::<&str, Vec<usize>>::default();
        graded
            .texts
            .iter()
            .enumerate()
            .for_each(|(answer, text)| members.entry(text).or_default().push(answer));
        let models = &graded.question.model_answers;
        models.iter().for_each(|model| _ = members.entry(model).or_default());
        let mut spellings = BTreeMap::<String, Vec<_>>::new();
        for (spelling, members) in members {
            spellings.entry(plain(spelling)).or_default().push((spelling, members));
        }
        let (mut groups, full) = (Vec::<Self>::new(), full_grade(graded));
        for (text, mut spellings) in spellings {
            spellings.sort_unstable_by_key(|(spelling, members)| (Reverse(members.len()), *spelling));
            let usual = groups.len();
            for (spelling, members) in spellings {
                let mut votes = vec![0; graded.marks.len()];
                members.iter().for_each(|&answer| votes[graded.grades[answer]] += 1);
                let is_model = models.iter().any(|model| model == spelling);
                let new = Self { text: text.clone(), members, votes, is_model };
                match groups.get_mut(usual) {
                    Some(usual) if !new.follows_its_own_rule(usual) => usual.absorb(new),
                    _ => groups.push(new),
                }
            }
        }
        groups.iter_mut().filter(|group| group.is_model).for_each(|group| group.votes[full] += MODEL_VOTES);
        groups
    }

    fn follows_its_own_rule(&self, usual: &Self) -> bool {
        self.members.len() >= RULE_USES && self.commonest() != usual.commonest()
    }

    fn absorb(&mut self, other: Self) {
        self.members.extend(other.members);
        self.votes.iter_mut().zip(other.votes).for_each(|(votes, more)| *votes += more);
        self.is_model |= other.is_model;
    }

    fn commonest(&self) -> Option<usize> {
        (0..self.votes.len()).max_by_key(|&grade| self.votes[grade])
    }

    /// 1 if most of its marks reach `grade`, 0 if most do not, and ½ for a tie.
    pub fn reaches(&self, grade: usize) -> f32 {
        let (below, above) = self.votes.split_at(grade);
        0.5 + 0.5 * f32::from(above.iter().sum::<u32>().cmp(&below.iter().sum()) as i8)
    }
}

/// The grade of full marks. It is the top one unless a single answer has that, such as an 11 typed for a 1.
fn full_grade(graded: &Graded<'_>) -> usize {
    let is_stray = graded.grades.iter().filter(|&&grade| grade == graded.top()).count() == 1;
    graded.top() - usize::from(is_stray && graded.top() > 1)
}
