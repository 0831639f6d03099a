//! QTI states a key as a program. This runs it on trial answers to learn what each earns, and then on others to check
//! that the parts so found always agree with it.

use foldhash::HashMap;
use rand::RngExt;
use thetabox_core::Arrangement;
use thetabox_core::format::{MAX_OPTIONS, MAX_PARTS};
use thetabox_stats::responses::Mark;

use super::ranges;
use crate::content::Content;
use crate::limits;
use crate::questions::composite::credit;
use crate::questions::found::Answer;
use crate::questions::{FULL_CREDIT, Options, Part, PartKey, TypedKey};

const TRIALS: usize = 200;
/// Files round each share, so that seven of 14.29% make a whole.
const TOLERANCE: f64 = 0.004;
pub(super) const MOST_CANDIDATES: usize = 200;

/// The values of each response variable.
pub(super) type Responses<'r> = HashMap<&'r str, Vec<&'r str>>;
pub(super) type Program<'p> = &'p dyn Fn(&Responses<'_>) -> Result<f64, String>;

/// A part whose credits are not known yet.
#[derive(Clone)]
pub(super) struct Slot {
    pub prompt: Content,
    pub variable: String,
    /// What each option, or a text that each key accepts, gives the variable.
    pub values: Vec<String>,
    pub kind: Kind,
    /// The positions in `values` that the file calls right.
    pub right: Vec<usize>,
}

#[derive(Clone)]
pub(super) enum Kind {
    Options(Options),
    Typed(Vec<TypedKey>),
}

/// The positions that each slot has chosen.
type Given = Vec<Vec<usize>>;

impl Slot {
    /// A slot of the options that are not empty. Each comes with its value.
    pub fn of_options(variable: &str, options: Vec<(String, Content)>, most: u8, right: &[String]) -> Self {
        let (values, options): (Vec<_>, Vec<_>) =
            options.into_iter().filter(|it| !it.1.nodes().is_empty()).unzip();
        let right = (0..values.len()).filter(|&at| right.contains(&values[at])).take(most.into()).collect();
        let kind = Kind::Options(Options { most, ..Options::one_of(options, Vec::new()) });
        Self { prompt: Content::default(), variable: variable.into(), values, kind, right }
    }

    /// The places of an order. The things are kept in the `right` order, whatever the file's was.
    pub fn places(
        variable: &str,
        things: &[(String, Content)],
        right: &[String],
    ) -> Result<Vec<Self>, String> {
        let ordered: Vec<_> =
            right.iter().filter_map(|value| things.iter().find(|thing| thing.0 == *value)).cloned().collect();
        if ordered.len() != things.len() || things.len() > MAX_OPTIONS {
            return Err(format!(
                "its right order must have each of its things, of which there can be {MAX_OPTIONS}"
            ));
        }
        Ok(right.chunks(1).map(|own| Self::of_options(variable, ordered.clone(), 1, own)).collect())
    }

    pub fn pinning(mut self, pinned: u32) -> Self {
        if let Kind::Options(options) = &mut self.kind {
            options.pinned = pinned;
        }
        self
    }

    pub fn most(&self) -> usize {
        if let Kind::Options(options) = &self.kind { options.most.into() } else { 1 }
    }

    /// What is chosen once `position` is ticked, or no longer ticked.
    pub fn toggled(&self, chosen: &[usize], position: usize) -> Vec<usize> {
        match chosen.contains(&position) {
            _ if self.most() == 1 => vec![position],
            true => chosen.iter().copied().filter(|&other| other != position).collect(),
            false => [chosen, &[position]].concat(),
        }
    }
}

struct Fit<'f> {
    arrangement: Arrangement,
    slots: &'f [Slot],
    program: Program<'f>,
}

/// The answer, and the marks of the best one.
pub(super) fn fit(
    arrangement: Arrangement,
    slots: &[Slot],
    program: Program<'_>,
) -> Result<(Answer, Option<Mark>), String> {
    if slots.len() > MAX_PARTS {
        return Err(limits::passed(MAX_PARTS, "parts"));
    } else if slots.iter().any(|slot| slot.values.len() > MOST_CANDIDATES) {
        return Err(limits::passed(MOST_CANDIDATES, "answers"));
    }
    let fit = Fit { arrangement, slots, program };
    let (nothing, best) = (fit.score(&vec![Vec::new(); slots.len()])?, fit.best()?);
    let span = fit.score(&best)? - nothing;
    if span.is_nan() || span <= 0.0 {
        return Err("no answer is right".into());
    }
    let marks = Mark::nearest(span);
    let span = marks.map_or(span, |marks| rounded(span, marks.into()));
    let share = |given: &Given| Ok::<_, String>(((fit.score(given)? - nothing) / span).max(0.0));
    let with =
        |slot: usize, chosen: Vec<usize>| share(&[&best[..slot], &[chosen], &best[slot + 1..]].concat());
    let top = share(&best)?;
    // What each value adds to the share, with the rest of the answer right.
    let mut gains: Vec<Vec<f64>> = Vec::new();
    for (at, (slot, own)) in slots.iter().zip(&best).enumerate() {
        let blank = with(at, Vec::new())?;
        let gain = |position| match with(at, slot.toggled(own, position))? {
            share if slot.most() == 1 => Ok(share - blank),
            share if own.contains(&position) => Ok(top - share),
            share => Ok(share - top),
        };
        gains.push((0..slot.values.len()).map(gain).collect::<Result<_, String>>()?);
    }
    let earned = |at: usize, chosen: &[usize]| {
        let sum: f64 = chosen.iter().map(|&position| gains[at][position]).sum();
        if slots[at].most() > 1 { sum.max(0.0) } else { sum }
    };
    let worths: Vec<f64> = best.iter().enumerate().map(|(at, own)| earned(at, own)).collect();
    let whole: f64 = worths.iter().sum();
    // If each part alone is worth all the marks, then none earns anything alone.
    let is_all_or_nothing = whole > 1.5;
    for given in fit.trials(&best) {
        let total: f64 = given.iter().enumerate().map(|(at, chosen)| earned(at, chosen)).sum();
        let expected = if is_all_or_nothing { f64::from(total > whole - TOLERANCE) } else { total.max(0.0) };
        if (share(&given)? - expected).abs() > TOLERANCE {
            return Err("its marks follow rules that are neither a sum over its parts nor all or nothing; simplify them".into());
        }
    }
    let mut parts = Vec::new();
    let weights = whole_numbers(&worths);
    for (((slot, gains), &worth), &weight) in slots.iter().zip(&gains).zip(&worths).zip(&weights) {
        let scale = match slot.most() {
            1 => worth,
            _ if is_all_or_nothing => 1.0,
            _ => rounded(worth, f64::from(weight) / f64::from(weights.iter().sum::<u32>())),
        };
        let credits: Vec<i32> =
            gains.iter().map(|gain| if scale > 0.0 { credit(100.0 * gain / scale) } else { 0 }).collect();
        let key = match &slot.kind {
            Kind::Options(options) => PartKey::Options(Options { credits, ..options.clone() }),
            Kind::Typed(keys) => PartKey::Typed(fit.typed(parts.len(), &best, keys, &credits)?),
        };
        parts.push(Part { prompt: slot.prompt.clone(), weight, ..key.into() });
    }
    Ok((Answer::of(arrangement, parts).all_or_nothing_if(is_all_or_nothing), marks))
}

impl Fit<'_> {
    fn score(&self, given: &Given) -> Result<f64, String> {
        self.score_with(given, None)
    }

    /// The score if one slot had this text instead.
    fn score_with(&self, given: &Given, typed: Option<(usize, &str)>) -> Result<f64, String> {
        let mut responses = Responses::default();
        for (at, (slot, chosen)) in self.slots.iter().zip(given).enumerate() {
            let values = responses.entry(&slot.variable).or_default();
            match typed {
                Some((instead, text)) if instead == at => values.push(text),
                _ if chosen.is_empty() && self.arrangement == Arrangement::Order => values.push(""),
                _ => values.extend(chosen.iter().map(|&position| &*slot.values[position])),
            }
        }
        (self.program)(&responses)
    }

    /// What the file calls right, improved one value at a time, since it may call nothing right.
    fn best(&self) -> Result<Given, String> {
        let mut best: Given = self.slots.iter().map(|slot| slot.right.clone()).collect();
        let mut top = self.score(&best)?;
        for (at, slot) in self.slots.iter().enumerate() {
            for position in 0..slot.values.len() {
                let mut tried = best.clone();
                tried[at] = slot.toggled(&best[at], position);
                let score = self.score(&tried)?;
                if score > top + 1e-9 && tried[at].len() <= slot.most() {
                    (best, top) = (tried, score);
                }
            }
        }
        Ok(best)
    }

    /// Answers from nearly right to wholly at random. The seed is fixed, so a file always reads alike.
    fn trials(&self, best: &Given) -> Vec<Given> {
        let mut random = thetabox_numeric::random::generator(17, 0);
        let trial = |number: usize| {
            let mut given = best.clone();
            for _ in 0..=number % (2 * best.len() + 4) {
                let (at, other) = (random.random_range(0..best.len()), random.random_range(0..best.len()));
                let slot = &self.slots[at];
                match random.random_range(0..=slot.values.len()).checked_sub(1) {
                    _ if self.arrangement == Arrangement::Order => given.swap(at, other),
                    Some(position) => given[at] = slot.toggled(&given[at], position),
                    None => given[at].clear(),
                }
                given[at].truncate(slot.most());
            }
            given
        };
        // One part of one choice has had every answer tried already.
        let count = if let [only] = self.slots
            && only.most() == 1
        {
            0
        } else {
            TRIALS
        };
        (0..count).map(trial).collect()
    }

    /// Each key that adds something, with whether the program minds its capitals.
    fn typed(
        &self,
        at: usize,
        best: &Given,
        keys: &[TypedKey],
        credits: &[i32],
    ) -> Result<Vec<(TypedKey, i32)>, String> {
        let (mut kept, mut values) = (Vec::<(TypedKey, i32)>::new(), Vec::new());
        let score = |text: &str| self.score_with(best, Some((at, text)));
        for ((key, value), &credit) in keys.iter().zip(&self.slots[at].values).zip(credits) {
            let flipped = |letter: char| {
                if letter.is_lowercase() {
                    letter.to_uppercase().to_string()
                } else {
                    letter.to_lowercase().to_string()
                }
            };
            let minds_case =
                (score(&value.chars().map(flipped).collect::<String>())? - score(value)?).abs() > 1e-9;
            let mut key = ranges::tightened(key, value, &score)?;
            if let TypedKey::Text { match_case, .. } | TypedKey::Pattern { match_case, .. } = &mut key {
                *match_case = minds_case;
            }
            let is_point = matches!(&key, TypedKey::Number { low, high } if low == high);
            let earlier = kept.iter().find(|(earlier, _)| earlier.accepts(value) == Ok(true));
            let is_covered = is_point && earlier.is_some_and(|(_, earned)| *earned == credit);
            if !is_covered && kept.iter().all(|(earlier, _)| *earlier != key) {
                kept.push((key, credit.min(FULL_CREDIT)));
                values.push(&**value);
            }
        }
        let nothing = self.score(&[&best[..at], &[Vec::new()], &best[at + 1..]].concat())?;
        ranges::check(&kept.iter().map(|(key, _)| key).zip(values).collect::<Vec<_>>(), nothing, &score)?;
        Ok(kept)
    }
}

/// What was `meant`, if `sum` is only a trace off it, as three shares of 0.3333333 are off 1.
fn rounded(sum: f64, meant: f64) -> f64 {
    if (sum / meant - 1.0).abs() < 1e-5 { meant } else { sum }
}

/// The least whole numbers in about these proportions.
fn whole_numbers(worths: &[f64]) -> Vec<u32> {
    let least =
        worths.iter().copied().filter(|&worth| worth > TOLERANCE / 10.0).fold(f64::INFINITY, f64::min);
    let scaled = |units: u32| worths.iter().map(move |worth| worth / least * f64::from(units));
    let units = (1..100)
        .find(|&units| scaled(units).all(|it| (it - it.round()).abs() < 0.002 * it.max(1.0)))
        .unwrap_or(100);
    scaled(units).map(|weight| weight.round() as u32).collect()
}
