//! The change in each group's mean between two exams.

use foldhash::HashMap;

use super::posteriors;
use super::statistics::Group;
use super::summary::Summary;

/// How a group's mean has changed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Growth {
    /// The group's position among the earlier summary's.
    pub before: usize,
    /// The number of its examinees who were in it both times.
    pub stayed: usize,
    /// The later mean less the earlier.
    pub change: f64,
    /// The standard error of that.
    pub se: f64,
}

impl Summary {
    /// The growth of each of the [groups](Self::groups) that `before` has too. Both must number their levels alike.
    ///
    /// `earlier_rows` gives, for each row of the responses, the same examinee's row before. Such examinees make a change
    /// more precise, since a strong one is strong both times. `link_error` is [that of the scales](crate::link::link_error).
    pub fn growth_since(
        &self,
        before: &Self,
        earlier_rows: &[Option<usize>],
        link_error: f64,
    ) -> Vec<Option<Growth>> {
        let (old, new) = (&before.cohort.nesting, &self.cohort.nesting);
        let old_positions = before.by_row(0..old.rows.len());
        let old_position = |position: usize| old_positions[earlier_rows[new.rows[position] as usize]?];
        let [old_deviations, deviations] =
            [before, self].map(|it| posteriors::deviations(&it.cohort, &it.fit));
        let pairs =
            (0..new.rows.len()).filter_map(|at| Some([old_deviations[old_position(at)?], deviations[at]]));
        let correlation = cautious_correlation(pairs);

        let old_groups: HashMap<&[u32], usize> =
            before.groups().iter().map(|group| &*group.levels).zip(0..).collect();
        let growth = |(position, group): (usize, &Group)| {
            let earlier = *old_groups.get(&*group.levels)?;
            let (old_group, old_members) = (&before.groups()[earlier], &old.groups[earlier].members);
            let members = new.groups[position].members.clone();
            let stayed = members.filter_map(old_position).filter(|at| old_members.contains(at)).count();
            let overlap = stayed as f64 / (group.examinees as f64 * old_group.examinees as f64).sqrt();
            let (then, now) = (old_group.mean, group.mean);
            let variance = then.se.powi(2) + now.se.powi(2) - 2.0 * correlation * overlap * then.se * now.se;
            Some(Growth {
                before: earlier,
                stayed,
                change: now.value - then.value,
                se: variance.sqrt().hypot(link_error),
            })
        };
        self.groups().iter().enumerate().map(growth).collect()
    }
}

/// The correlation about zero, shrunk so that a few pairs that happen to agree cannot make a change look exact.
fn cautious_correlation(pairs: impl Iterator<Item = [f64; 2]>) -> f64 {
    let (mut count, mut product, mut first, mut second) = (0.0, 0.0, 0.0, 0.0);
    for [one, other] in pairs {
        (count, product) = (count + 1.0, product + one * other);
        (first, second) = (first + one * one, second + other * other);
    }
    (product / (first * second).sqrt().max(f64::MIN_POSITIVE) * count / (count + 2.0)).max(0.0)
}
