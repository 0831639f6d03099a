//! Fills in what `[passages]` leaves out, and refuses limits that the passages cannot meet.

use foldhash::HashSet;
use thetabox_core::Table;
use thetabox_core::format::{PassageRules, Rules};
use thetabox_files::text::counted;

use super::pool::{Pool, ROUNDING, fewest_off_shares};
use crate::Result;
use crate::error::BankError;
use crate::exam::{Exam, Passages, within};
use crate::pack::blueprint::Blueprint;
use crate::pack::entries::{OwnedEntries, encoded, table};
use crate::pack::entry::Entry;
use crate::pack::usual_cap::usual_rate;

const USUAL_MIN_QUESTIONS: u8 = 3;
const USUAL_MAX_QUESTIONS: u8 = 6;
const MOST_QUESTIONS: u8 = PassageRules::MOST_QUESTIONS as u8;
/// Exposure control needs some choice, so the defaults plan on this share of a cap.
const USABLE_RATE: f32 = 0.85;

#[derive(Clone)]
pub(crate) struct Limits {
    min_questions: u8,
    max_questions: u8,
    max_passages: u16,
    /// For each passage, `min_questions` or all that it can give.
    pub(super) least: Vec<u8>,
    strands: Vec<u8>,
    /// The bank as a whole, and then each strand of its blueprint.
    pools: Vec<Pool>,
}

impl Limits {
    /// `passages` has the positions of each one's `entries`.
    pub(super) fn settle(
        exam: &Exam,
        rules: &mut Rules,
        entries: &[Entry<'_>],
        passages: &[Vec<usize>],
        blueprint: &Blueprint<'_>,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let Passages { min_questions: least, max_questions: most, max_passages } = exam.passages;
        let min_questions = least.unwrap_or(USUAL_MIN_QUESTIONS.min(most.unwrap_or(u8::MAX)).max(1));
        within("min_questions", min_questions.into(), 1.0..=MOST_QUESTIONS.into())?;
        // With twice the least less one, passages can add up to any length.
        let usual = USUAL_MAX_QUESTIONS.max(2 * min_questions - 1).min(MOST_QUESTIONS);
        within("max_questions", most.unwrap_or(usual).into(), min_questions.into()..=MOST_QUESTIONS.into())?;
        within("max_passages", max_passages.unwrap_or(1).into(), 1.0..=u16::MAX.into())?;

        let sizes: Vec<_> = passages.iter().map(|items| size(entries, items)).collect();
        let strands = strands(entries, passages, blueprint);
        let mut limits = Self {
            min_questions,
            max_questions: most.unwrap_or(usual),
            max_passages: max_passages.unwrap_or(u16::MAX),
            least: sizes.iter().map(|&size| size.min(min_questions.into()) as u8).collect(),
            pools: pools(entries, passages, &sizes, &strands, blueprint),
            strands,
        };
        let mut length = rules.max_items.min(limits.pools[0].questions(u8::MAX) as u16);
        let possible = limits.pools[0].questions(MOST_QUESTIONS) as u16;
        if exam.stop.max_items.is_none() && (rules.min_items..length).contains(&possible) {
            (length, rules.max_items) = (possible, possible);
            notes.push(format!(
                "max_items is {possible}, as an exam asks at most {MOST_QUESTIONS} questions on a passage"
            ));
        }
        let cap = exam.exposure.max_rate.or(exam.exposure.band_rate).map(|cap| cap.0);
        let rates = cap.into_iter().filter(|&cap| cap < 1.0).flat_map(|cap| [USABLE_RATE * cap, cap]);
        if most.is_none() {
            let fitting = |rate| {
                (usual..=MOST_QUESTIONS)
                    .find(|&max_questions| Self { max_questions, ..limits.clone() }.fits(length, rate))
            };
            limits.max_questions = rates.clone().chain([1.0]).find_map(fitting).unwrap_or(MOST_QUESTIONS);
        }
        let fewest = limits.check(length)?;
        if max_passages.is_none() {
            let needed = rates.filter_map(|rate| limits.fewest_passages(length, rate)).next();
            limits.max_passages = limits.usual_passages(length, cap).max(needed.unwrap_or(fewest));
            limits.max_passages += u16::from(cap.is_none() && limits.one_more_allows_a_cap(length));
        }
        let is_short =
            |(items, least): &(&Vec<usize>, &u8)| **least < min_questions && !entries[items[0]].is_pretest();
        notes.push(limits.describe(passages.iter().zip(&limits.least).filter(is_short).count()));
        Ok(limits)
    }

    /// Where passages are all that a bank has, each one more in an exam adds to their exposure, so a `cap` can lower it.
    fn usual_passages(&self, length: u16, cap: Option<f32>) -> u16 {
        let (usual, bank) = (Passages::usual_most(length), &self.pools[0]);
        let cap = cap.filter(|&cap| cap < 1.0 && bank.discrete == 0);
        cap.map_or(usual, |cap| usual.min((cap * bank.sizes.len() as f32 + ROUNDING) as u16))
    }

    /// Whether `max_passages` makes nearly everyone read one long passage, and one more would allow a default cap.
    fn one_more_allows_a_cap(&self, length: u16) -> bool {
        let looser = Self { max_passages: self.max_passages.saturating_add(1), ..self.clone() };
        self.least_exposure(length) > USABLE_RATE && usual_rate(looser.least_exposure(length)) < 1.0
    }

    /// Whether exams of `length` can keep these limits and show no passage to more than `rate` of examinees.
    fn fits(&self, length: u16, rate: f32) -> bool {
        self.fewest_passages(length, rate).is_some_and(|it| it <= self.max_passages)
            && self.mean_exposure(length) <= rate
    }

    /// The least that the mean exposure of a passage can be, given that every exam reads a whole number of them.
    fn mean_exposure(&self, length: u16) -> f32 {
        let bank = &self.pools[0];
        let read = bank.whole_passages(length, self.max_questions, 1.0).unwrap_or(0);
        f32::from(read) / bank.sizes.len().max(1) as f32
    }

    /// The fewest passages in an exam of `length`, if none is seen by more than `rate` of examinees.
    fn fewest_passages(&self, length: u16, rate: f32) -> Option<u16> {
        let mut each = self.pools.iter().map(|pool| pool.whole_passages(length, self.max_questions, rate));
        let (in_bank, on_shares) = (each.next()??, each.sum::<Option<u16>>()?);
        let off_shares = fewest_off_shares(&self.pools[1..], length, self.max_questions, rate);
        Some(in_bank.max(on_shares.min(off_shares.unwrap_or(u16::MAX))))
    }

    /// Refuses a `cap` on exposure that exams of `length` cannot keep, and names a limit that stands in its way.
    pub fn check_cap(&self, length: u16, cap: f32) -> Result<()> {
        let least = |limits: &Self| limits.least_exposure(length).max(limits.mean_exposure(length));
        let allows = |limits: Self| least(&limits) <= cap + 1e-3;
        let (max_questions, max_passages) = (MOST_QUESTIONS, u16::MAX);
        let remedy = if allows(self.clone()) {
            return Ok(());
        } else if allows(Self { max_passages, ..self.clone() }) {
            format!(", as max_passages is {}; raise either", self.max_passages)
        } else if allows(Self { max_questions, ..self.clone() }) {
            format!(", as max_questions is {}; raise either", self.max_questions)
        } else if allows(Self { max_questions, max_passages, ..self.clone() }) {
            "; raise it, or both max_questions and max_passages".into()
        } else {
            "; raise it, or shorten the exam".into()
        };
        let fault = format!(
            "an exposure of {cap} cannot be met: exams of {length} questions show some passage to at least {:.2} of \
             examinees{remedy}, or add passages",
            least(self)
        );
        Err(BankError::rule("max_rate", fault).into())
    }

    /// Returns the fewest passages that an exam of `length` takes.
    fn check(&self, length: u16) -> Result<u16> {
        let Self { max_questions, max_passages, .. } = *self;
        if let Some(pool) =
            self.pools.iter().find(|it| it.whole_passages(length, max_questions, 1.0).is_none())
        {
            let (name, questions) = (&pool.name, pool.questions(max_questions));
            let raise = if max_questions < MOST_QUESTIONS { "raise max_questions, " } else { "" };
            let fault = format!(
                "with at most {max_questions} questions on a passage, {name} can give {questions}, which is too few \
                 for an exam of {length}; {raise}add passages, or set max_items = {:.0}",
                (questions as f32 / pool.share + ROUNDING).floor()
            );
            return Err(BankError::rule("max_questions", fault).into());
        }
        let fewest = self.fewest_passages(length, 1.0).unwrap_or(u16::MAX);
        if fewest > max_passages {
            let fault = format!(
                "max_passages is {max_passages}, but an exam of {length} questions takes at least {fewest}, with at most \
                 {max_questions} questions on each; raise it, write more questions on each passage, or lower max_items"
            );
            return Err(BankError::rule("max_passages", fault).into());
        }
        Ok(fewest)
    }

    fn describe(&self, short: usize) -> String {
        let Self { min_questions, max_questions, max_passages, .. } = *self;
        let passages = counted(max_passages.into(), "passage");
        let mut note = format!(
            "an exam has at most {passages}, with {min_questions} to {max_questions} questions on each"
        );
        if short > 0 {
            note += &format!(", or fewer on {}", counted(short, "shorter passage"));
        }
        note
    }

    /// The least that the exposure of the most exposed passage or item can be, in exams of `length`.
    pub fn least_exposure(&self, length: u16) -> f32 {
        let suffices = |&rate: &f32| {
            let passages =
                |pool: &Pool| pool.passages(pool.share * f32::from(length), self.max_questions, rate);
            let most = f32::from(self.max_passages) + ROUNDING;
            let within =
                |pools: &[Pool]| pools.iter().map(passages).sum::<Option<f32>>().is_some_and(|it| it <= most);
            within(&self.pools[..1]) && within(&self.pools[1..])
        };
        (1..1000_u16).map(|step| f32::from(step) / 1000.0).find(suffices).unwrap_or(1.0)
    }

    /// The section that holds them.
    pub(super) fn bytes(&self, passages: &[Vec<usize>]) -> Vec<u8> {
        let Self { min_questions, max_questions, max_passages, .. } = *self;
        let items =
            OwnedEntries::of(passages.iter().map(|items| table(items.iter().map(|&item| item as u16))));
        let (items, least, strands) = (items.view(), Table::new(&self.least), Table::new(&self.strands));
        encoded(&PassageRules { min_questions, max_questions, max_passages, items, least, strands })
    }
}

/// The questions that a passage can give: its scored ones if it has any. Two enemies cannot both be asked, so an item
/// is counted only if it has fewer enemies on the passage than each of those has. A tie goes to the earlier item.
fn size(entries: &[Entry<'_>], items: &[usize]) -> usize {
    let own =
        || items.iter().copied().filter(|&it| entries[it].is_pretest() == entries[items[0]].is_pretest());
    let names = |one: usize, other: usize| entries[one].enemies().any(|enemy| enemy == entries[other].name);
    let enemies =
        |item| own().filter(move |&other| other != item && (names(item, other) || names(other, item)));
    let order = |item| (enemies(item).count(), item);
    own().filter(|&item| enemies(item).all(|enemy| order(item) < order(enemy))).count()
}

/// For each topic of the blueprint, the first topic that passages join it to.
fn strands(entries: &[Entry<'_>], passages: &[Vec<usize>], blueprint: &Blueprint<'_>) -> Vec<u8> {
    let mut strands: Vec<u8> = (0..blueprint.weights.len() as u8).collect();
    for items in passages {
        let scored = items.iter().map(|&item| &entries[item]).filter(|entry| !entry.is_pretest());
        let joined: Vec<u8> =
            scored.filter_map(|entry| strands.get(blueprint.position(entry)?).copied()).collect();
        let first = joined.iter().copied().min().unwrap_or_default();
        strands.iter_mut().filter(|strand| joined.contains(strand)).for_each(|strand| *strand = first);
    }
    strands
}

fn pools(
    entries: &[Entry<'_>],
    passages: &[Vec<usize>],
    sizes: &[usize],
    strands: &[u8],
    blueprint: &Blueprint<'_>,
) -> Vec<Pool> {
    let on_passages: HashSet<usize> = passages.iter().flatten().copied().collect();
    let pool = |name, share, has: &dyn Fn(&Entry<'_>) -> bool| {
        let has = |item: usize| !entries[item].is_pretest() && has(&entries[item]);
        let mut sizes: Vec<_> =
            passages.iter().zip(sizes).filter(|it| has(it.0[0])).map(|it| *it.1).collect();
        sizes.sort_unstable_by(|one, other| other.cmp(one));
        let discrete = (0..entries.len()).filter(|item| !on_passages.contains(item) && has(*item)).count();
        Pool { name, share, sizes, discrete }
    };
    let supplies = blueprint.supplies(&[]);
    let of_strand = |strand: u8| {
        let topics = || supplies.iter().zip(strands).filter(|it| *it.1 == strand).map(|it| it.0);
        let names: Vec<_> = topics().filter_map(|topic| topic.topic).collect();
        let name = format!("topic `{}`", names.join("` with `"));
        let has = |entry: &Entry<'_>| blueprint.position(entry).is_some_and(|topic| strands[topic] == strand);
        pool(name, topics().map(|topic| topic.share()).sum(), &has)
    };
    let firsts = (0..).zip(strands).filter(|(topic, strand)| topic == *strand).map(|(topic, _)| topic);
    [pool("the bank".into(), 1.0, &|_| true)].into_iter().chain(firsts.map(of_strand)).collect()
}
