//! Each pupil's growth since an earlier exam.

use thetabox_files::Progress;
use thetabox_files::text::listed;
use thetabox_stats::link::{Occasion, link_error};

use super::subject::{Growth, Scaling, Subject};
use crate::Result;
use crate::error::FamilyError;
use crate::growth::{Change, pair_people};
use crate::roster::Roster;

impl Subject {
    /// Compares `subjects` with the `earlier` ones. Where either side has several exams, they go by title.
    pub fn find_growth(
        subjects: &mut [Self],
        earlier: &[Self],
        roster: Option<&Roster>,
        progress: Progress<'_>,
    ) -> Result<()> {
        let is_plain = Self::are_one_exam(subjects) && Self::are_one_exam(earlier);
        for subject in subjects.iter_mut() {
            let title = subject.title.clone();
            for before in earlier.iter().filter(|it| it.pupils() > 0 && (is_plain || it.title == title)) {
                subject.compare_with(before, roster, progress)?;
            }
            let lacking = subject.results.iter().filter(|it| it.estimate.is_some() && it.growth.is_none());
            if let ids @ [_, ..] = &Vec::from_iter(lacking.map(|result| &result.id))[..] {
                progress.note(&format!("{title}: no earlier score, so no growth is shown: {}", listed(ids)));
            }
        }
        let has_growth = subjects.iter().flat_map(|it| &it.results).any(|result| result.growth.is_some());
        if has_growth { Ok(()) } else { Err(FamilyError::NobodyBefore(subjects[0].title.clone()).into()) }
    }

    fn compare_with(
        &mut self,
        earlier: &Self,
        roster: Option<&Roster>,
        progress: Progress<'_>,
    ) -> Result<()> {
        let (Some(now), Some(before)) = (&self.scaling, &earlier.scaling) else {
            let title = if self.scaling.is_none() { &self.title } else { &earlier.title };
            return Err(FamilyError::GrowthWithoutScale(title.clone()).into());
        };
        if before.method != now.method {
            return Err(
                FamilyError::OtherMethod { before: before.method.name(), now: now.method.name() }.into()
            );
        }
        let link = link_error(before.occasion(), now.occasion())?;
        let name = |subject: &Self, row: usize| subject.results[row].name.clone();
        let rows = pair_people(
            [&earlier.ids(), &self.ids()],
            [&|row| name(earlier, row), &|row| name(self, row)],
            roster,
            progress,
        );
        for (result, row) in self.results.iter_mut().zip(rows) {
            if let Some((before, now)) =
                row.and_then(|row| earlier.results[row].estimate).zip(result.estimate)
            {
                result.growth = Some(Growth { before, change: Change::between(before, now, link) });
            }
        }
        Ok(())
    }
}

impl Scaling {
    fn occasion(&self) -> Occasion<'_> {
        Occasion { model: &self.model, responses: &self.responses }
    }
}
