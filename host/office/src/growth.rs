//! How far each examinee has moved since an earlier exam.

use foldhash::HashMap;
use thetabox_core::Estimate;
use thetabox_files::Progress;
use thetabox_files::text::{fold, listed};

use crate::roster::{Roster, may_be_one_person};

/// The change in one examinee's estimate, on the scale of θ.
///
/// ```
/// use thetabox_core::Estimate;
/// use thetabox_office::growth::Change;
///
/// let change = Change::between(Estimate { theta: 0.0, se: 0.3 }, Estimate { theta: 0.5, se: 0.4 }, 0.0);
/// assert_eq!((change.size, change.se, change.is_clear()), (0.5, 0.5, false));
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Change {
    /// The later estimate less the earlier.
    pub size: f32,
    /// Its standard error.
    pub se: f32,
}

impl Change {
    /// `link_error` is [that of the two scales](thetabox_stats::link::link_error).
    pub fn between(before: Estimate, now: Estimate, link_error: f64) -> Self {
        Self { size: now.theta - before.theta, se: before.se.hypot(now.se).hypot(link_error as f32) }
    }

    /// Whether its 95% interval leaves out zero.
    pub fn is_clear(self) -> bool {
        self.size.abs() > 1.96 * self.se
    }
}

/// For each id of `now`, its position in `before`.
///
/// Case and width are forgiven where that leaves no doubt. An id that stands for several people pairs with nobody.
///
/// ```
/// use thetabox_office::growth::pair;
///
/// assert_eq!(pair(&["7", "ann", "bo", "bo"], &["Ann", "007", "7", "bo"]), [Some(1), None, Some(0), None]);
/// ```
pub fn pair(before: &[&str], now: &[&str]) -> Vec<Option<usize>> {
    let mut earlier = vec![None; now.len()];
    let mut is_taken = vec![false; before.len()];
    for (old, new) in unique_pairs(before.iter().zip(0..), now.iter().zip(0..)) {
        (earlier[new], is_taken[old]) = (Some(old), true);
    }
    let folded = |(id, position): (&&str, usize)| (fold(id), position);
    let before = before.iter().zip(0..).filter(|&(_, old)| !is_taken[old]).map(folded);
    let now = now.iter().zip(0..).filter(|&(_, new)| earlier[new].is_none()).map(folded);
    for (old, new) in unique_pairs(before, now) {
        earlier[new] = Some(old);
    }
    earlier
}

/// As [`pair`], less those whose names or the roster show that they are two people.
pub(crate) fn pair_people(
    [before, now]: [&[&str]; 2],
    [earlier_name, name]: [&dyn Fn(usize) -> String; 2],
    roster: Option<&Roster>,
    progress: Progress<'_>,
) -> Vec<Option<usize>> {
    let (mut rows, mut others) = (pair(before, now), Vec::new());
    for (new, row) in rows.iter_mut().enumerate() {
        let are_two = |&mut old: &mut usize| {
            let is_listed_apart =
                |it: &Roster| before[old] != now[new] && it.contains(before[old]) && it.contains(now[new]);
            roster.is_some_and(is_listed_apart) || !may_be_one_person(&earlier_name(old), &name(new))
        };
        others.extend(row.take_if(are_two).map(|_| now[new]));
    }
    if !others.is_empty() {
        progress.note(&format!("the earlier exam has someone else under these ids: {}", listed(others)));
    }
    rows
}

/// The positions of each key that occurs once on either side.
fn unique_pairs<K: std::hash::Hash + Eq>(
    before: impl Iterator<Item = (K, usize)>,
    now: impl Iterator<Item = (K, usize)>,
) -> Vec<(usize, usize)> {
    let mut seen = HashMap::<K, [(u32, usize); 2]>::default();
    for (side, (key, position)) in before.map(|it| (0, it)).chain(now.map(|it| (1, it))) {
        let found = &mut seen.entry(key).or_default()[side];
        *found = (found.0 + 1, position);
    }
    seen.into_values()
        .filter(|[old, new]| (old.0, new.0) == (1, 1))
        .map(|[old, new]| (old.1, new.1))
        .collect()
}
