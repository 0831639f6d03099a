//! The examinees who count, in their groups, with their likelihoods and weights.

use super::grid::Values;
use super::likelihood::Likelihoods;
use super::nesting::Nesting;
use super::tally::Members;
use crate::error::MOST_GROUPS;
use crate::model::Model;
use crate::responses::{Attribute, Responses};
use crate::{Error, Result};

/// Whom to summarise.
#[derive(Debug, Clone, Copy)]
pub struct Sample<'a> {
    /// The model of the items.
    pub model: &'a Model,
    /// The answers. An examinee with none is left out.
    pub responses: &'a Responses,
    /// The columns that divide the examinees, the outermost first.
    pub by: &'a [Attribute],
    /// How many people each examinee stands for. One whose weight is not above zero is left out.
    pub weights: Option<&'a [f64]>,
}

pub struct Cohort {
    pub nesting: Nesting,
    /// One for each group.
    pub sizes: Vec<Size>,
    likelihoods: Vec<Values>,
    /// Those of a leaf add up to its effective size.
    weights: Vec<f64>,
}

#[derive(Debug, Clone, Copy)]
pub struct Size {
    pub weight: f64,
    squares: f64,
}

impl Size {
    /// Kish's: so many examinees of equal weight would give as precise a mean.
    pub fn effective(self) -> f64 {
        self.weight * (self.weight / self.squares)
    }
}

impl Cohort {
    pub fn new(Sample { model, responses, by, weights }: Sample<'_>) -> Result<Self> {
        let likelihoods = Likelihoods::new(model, responses)?;
        let weight = |row: u32| weights.map_or(1.0, |weights| weights[row as usize]);
        let counts = |&row: &u32| weight(row) > 0.0 && likelihoods.has_answers(row as usize);
        let rows: Vec<u32> = (0..responses.examinees() as u32).filter(counts).collect();
        if rows.is_empty() {
            return Err(Error::NothingScored);
        }
        let nesting = Nesting::new(rows, by);
        if nesting.leaves.len() > MOST_GROUPS {
            return Err(Error::TooManyGroups(nesting.leaves.len()));
        }
        let mut weights: Vec<f64> = nesting.rows.iter().map(|&row| weight(row)).collect();
        let size =
            |own: &[f64]| Size { weight: own.iter().sum(), squares: own.iter().map(|it| it * it).sum() };
        let sizes: Vec<Size> =
            nesting.groups.iter().map(|group| size(&weights[group.members.clone()])).collect();
        for &leaf in &nesting.leaves {
            let own = &mut weights[nesting.groups[leaf].members.clone()];
            own.iter_mut().for_each(|weight| *weight *= sizes[leaf].weight / sizes[leaf].squares);
        }
        Ok(Self { likelihoods: likelihoods.of(&nesting.rows), nesting, sizes, weights })
    }

    pub fn members(&self, leaf: usize) -> Members<'_> {
        let members = self.nesting.groups[leaf].members.clone();
        Members { likelihoods: &self.likelihoods[members.clone()], weights: &self.weights[members] }
    }
}
