//! Gathers what speaks for and against each group of answers, always without its own marks.

use rayon::prelude::*;

use super::blocks::blocks;
use super::groups::Group;
use super::neighbours::Neighbours;
use super::{faults, wording};
use crate::audit::features::Features;
use crate::audit::words::terms;

/// The kinds of evidence. More of each makes an answer likelier to be right.
#[derive(Clone, Copy)]
pub enum Clue {
    Constant,
    Neighbours,
    Cover,
    Regression,
    Soundness,
    WorstPhrase,
    Familiarity,
    Fullness,
    ModelCover,
    Ability,
    NotStock,
}

pub const CLUES: usize = Clue::NotStock as usize + 1;

/// The prior chances that a word, a phrase and a pair of words are faults.
const FAULT_PRIORS: [f32; 3] = [0.02, 0.004, 0.002];

/// The evidence on whether each group reaches one grade.
pub struct Cut {
    pub clues: Vec<[f32; CLUES]>,
    /// For each group, whether its own marks reach the grade: 1, 0, or ½ for a tie.
    pub targets: Vec<f32>,
}

impl Cut {
    fn set(&mut self, clue: Clue, values: impl IntoIterator<Item = f32>) {
        self.clues.iter_mut().zip(values).for_each(|(clues, value)| clues[clue as usize] = value);
    }
}

/// A cut for each grade from 1 to `top`. `abilities` has a value for each answer, and `stock` for each group.
pub fn gather(groups: &[Group], top: usize, abilities: &[f32], stock: &[bool]) -> Vec<Cut> {
    let texts: Vec<_> = groups.iter().map(|group| group.text.as_str()).collect();
    let terms = terms(&texts);
    let terms: Vec<_> = terms.iter().map(Vec::as_slice).collect();
    let (words, phrases, pairs) =
        (Features::words(&terms), Features::phrases(&terms), Features::pairs(&terms));
    let targets: Vec<Vec<_>> =
        (1..=top).map(|grade| groups.iter().map(|group| group.reaches(grade)).collect()).collect();
    let ability = |group: &Group| {
        group.members.iter().map(|&answer| abilities[answer]).sum::<f32>() / group.members.len().max(1) as f32
    };
    let (shared, model_cover) = (Features::shared(&[&words, &phrases, &pairs]), model_cover(groups, &terms));
    let kinds: Vec<_> = [&words, &phrases, &pairs].into_iter().zip(FAULT_PRIORS).collect();
    let from_wording = |targets: &Vec<f32>| {
        let mut cut = Cut { clues: vec![[0.0; CLUES]; groups.len()], targets: targets.clone() };
        cut.set(Clue::Constant, std::iter::repeat(1.0));
        cut.set(Clue::Regression, wording::regression(&shared, targets));
        cut.set(Clue::Soundness, faults::soundness(&kinds, targets));
        cut.set(Clue::WorstPhrase, wording::worst_phrases(&phrases, targets));
        cut.set(Clue::Familiarity, wording::familiarity(&words, targets));
        cut.set(Clue::Fullness, wording::fullness(&terms, targets));
        cut.set(Clue::ModelCover, model_cover.iter().copied());
        cut.set(Clue::Ability, groups.iter().map(ability));
        cut.set(Clue::NotStock, stock.iter().map(|&is_stock| -f32::from(is_stock)));
        cut
    };
    let from_neighbours = |block: &Vec<usize>| {
        let neighbours = Neighbours::new(&picked(&texts, block), &picked(&terms, block));
        let mut found = Vec::new();
        for (cut, targets) in targets.iter().map(|targets| picked(targets, block)).enumerate() {
            let clues = |place| (neighbours.prediction(place, &targets), neighbours.cover(place, &targets));
            found.extend(block.iter().enumerate().map(|(place, &group)| (cut, group, clues(place))));
        }
        found
    };
    let (mut cuts, found): (Vec<_>, Vec<_>) = rayon::join(
        || targets.par_iter().map(from_wording).collect(),
        || blocks(&words).par_iter().flat_map_iter(from_neighbours).collect(),
    );
    for (cut, group, (prediction, cover)) in found {
        let clues = &mut cuts[cut].clues[group];
        (clues[Clue::Neighbours as usize], clues[Clue::Cover as usize]) = (prediction, cover);
    }
    cuts
}

fn picked<T: Copy>(all: &[T], block: &[usize]) -> Vec<T> {
    block.iter().map(|&index| all[index]).collect()
}

/// The largest share of a model answer's words that each group has, less that share's mean over the groups.
fn model_cover(groups: &[Group], terms: &[&[u32]]) -> Vec<f32> {
    let words = Features::negated_words(terms);
    let weights: Vec<_> = words.rarities().iter().map(|rarity| rarity.sqrt()).collect();
    let mut covers = vec![0.0; groups.len()];
    for model in (0..groups.len()).filter(|&group| groups[group].is_model) {
        let shared = words.overlap_with(model, &weights);
        covers.iter_mut().zip(&shared).for_each(|(cover, part)| *cover = (part / shared[model]).max(*cover));
    }
    let mean = covers.iter().sum::<f32>() / groups.len() as f32;
    covers.iter().map(|cover| cover - mean).collect()
}
