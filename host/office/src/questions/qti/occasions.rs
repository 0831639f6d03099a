//! QTI says by a program when to show feedback. This runs it on trial answers, and gives each piece the occasion
//! that agrees with all of them.

use rand::RngExt;
use thetabox_core::Arrangement;

use super::fit::{Kind, MOST_CANDIDATES, Responses, Slot};
use crate::content::Content;
use crate::questions::found::Answer;
use crate::questions::{Comment, Composite, FULL_CREDIT, Occasion, PartKey, TypedKey};

const RANDOM_TRIALS: usize = 100;
/// What stands for every answer that the program does not name, of a text and of a number.
const OTHERS: [&str; 2] = ["\u{2604}", "-987654.321"];

/// One piece of feedback.
pub(super) struct Piece {
    pub name: String,
    pub text: Content,
}

/// Whether each piece is shown after these responses.
pub(super) type Shows<'s> = &'s dyn Fn(&Responses<'_>) -> Result<Vec<bool>, String>;

struct Trial {
    /// The positions that each slot has chosen.
    given: Vec<Vec<usize>>,
    verdict: Occasion,
    shown: Vec<bool>,
}

/// The pieces as comments on the whole of `answer`. Those on one of its parts, which has a slot, go to that part.
pub(super) fn place(answer: &mut Answer, slots: &[Slot], pieces: &[Piece], shows: Shows<'_>) -> Vec<Comment> {
    let untold = |piece: &Piece| Occasion::untold().saying(piece.text.clone());
    let Answer::Marked(key) = answer else {
        let shown = shows(&Responses::default()).unwrap_or_default();
        let occasion = |at| if shown.get(at) == Some(&true) { Occasion::Always } else { Occasion::untold() };
        return pieces
            .iter()
            .enumerate()
            .map(|(at, piece)| occasion(at).saying(piece.text.clone()))
            .collect();
    };
    let slots: Vec<Slot> = slots.iter().map(with_trial_texts).collect();
    let is_sound = !slots.is_empty() && slots.len() == key.parts.len() && pieces.len() <= MOST_CANDIDATES;
    let Some(trials) = is_sound.then(|| trials(key, &slots, shows)).flatten() else {
        return pieces.iter().map(untold).collect();
    };
    let (mut whole, mut on_typed) = (Vec::new(), vec![Vec::new(); slots.len()]);
    for (number, piece) in pieces.iter().enumerate() {
        let agrees = |is_due: &dyn Fn(&Trial) -> bool| trials.iter().all(|it| it.shown[number] == is_due(it));
        let showing = || trials.iter().filter(|trial| trial.shown[number]);
        let verdicts = [Occasion::Right, Occasion::PartlyRight, Occasion::Wrong].into_iter();
        let verdicts: Vec<_> = verdicts.filter(|it| showing().any(|trial| trial.verdict == *it)).collect();
        let by_verdict = agrees(&|trial| verdicts.contains(&trial.verdict));
        let of_slot = |(at, slot): (usize, &Slot)| {
            let always =
                |&value: &usize| trials.iter().all(|it| it.shown[number] || !it.given[at].contains(&value));
            let values: Vec<usize> = (0..slot.values.len()).filter(always).collect();
            let is_chosen = |trial: &Trial| trial.given[at].iter().any(|value| values.contains(value));
            // Feedback on any of several ticks would be shown once for each.
            let is_once = slot.most() == 1 || values.len() == 1;
            let is_missed = |trial: &Trial| credit(key, &slots, at, &trial.given[at]) < FULL_CREDIT.into();
            match key.arrangement {
                Arrangement::Order => None,
                Arrangement::Match if agrees(&is_missed) => Some((at, None)),
                _ if is_once && agrees(&is_chosen) => Some((at, Some(values))),
                _ => (slot.most() == 1 && agrees(&is_missed)).then_some((at, None)),
            }
        };
        // Where the right option is the right answer, the piece's name tells which its author meant.
        let names_answer = piece.name.starts_with(|it: char| it.is_ascii_digit())
            || piece.name.starts_with("answer")
            || slots.iter().any(|slot| slot.values.contains(&piece.name));
        let saying = |occasion: Occasion| occasion.saying(piece.text.clone());
        match slots.iter().enumerate().find_map(of_slot).filter(|_| names_answer || !by_verdict) {
            _ if verdicts.is_empty() => whole.push(untold(piece)),
            _ if agrees(&|_| true) && !names_answer => whole.push(saying(Occasion::Always)),
            Some((at, Some(values))) if matches!(slots[at].kind, Kind::Typed(_)) => {
                on_typed[at].push((piece, values))
            }
            Some((at, Some(values))) => {
                key.parts[at].feedback.extend(values.into_iter().map(Occasion::Chosen).map(saying));
            }
            Some((at, None)) => key.parts[at].feedback.push(saying(Occasion::Missed)),
            None if agrees(&|_| true) => whole.push(saying(Occasion::Always)),
            None if by_verdict => whole.extend(verdicts.into_iter().map(saying)),
            None => whole.push(untold(piece)),
        }
    }
    for ((part, slot), pieces) in key.parts.iter_mut().zip(&slots).zip(on_typed) {
        if let (Kind::Typed(keys), PartKey::Typed(own)) = (&slot.kind, &part.key) {
            let match_case = own.iter().any(|(key, _)| key.match_case() == Some(true));
            let comments = first_fits(keys, match_case, &pieces);
            part.feedback.extend(comments.unwrap_or_else(|| pieces.iter().map(|it| untold(it.0)).collect()));
        }
    }
    whole
}

/// A typed slot with more to try after its own keys: the ends of each range, each text in other capitals, and last an
/// answer that no key names.
fn with_trial_texts(slot: &Slot) -> Slot {
    let Kind::Typed(keys) = &slot.kind else { return slot.clone() };
    let mut tried: Vec<_> = keys.iter().cloned().zip(slot.values.iter().cloned()).collect();
    for (key, value) in tried.clone() {
        match key {
            TypedKey::Number { low, high } => {
                tried.extend(
                    [low, high].map(|end| (TypedKey::Number { low: end.clone(), high: end.clone() }, end)),
                );
            }
            TypedKey::Text { accepted, match_case } if accepted == value => {
                let texts = [value.to_uppercase(), value.to_lowercase()];
                tried.extend(texts.map(|text| (TypedKey::Text { accepted: text.clone(), match_case }, text)));
            }
            _ => {}
        }
    }
    let is_number = keys.iter().all(|key| key.range().is_some());
    tried.push((TypedKey::anything(), OTHERS[usize::from(is_number)].into()));
    let (keys, values) = tried.into_iter().unzip();
    Slot { values, kind: Kind::Typed(keys), ..slot.clone() }
}

/// A comment for each key, in an order in which the first that fits gives what the program shows. None if there is no
/// such order. Each piece comes with the positions of the keys that show it.
fn first_fits(keys: &[TypedKey], match_case: bool, pieces: &[(&Piece, Vec<usize>)]) -> Option<Vec<Comment>> {
    let text = |at: usize| {
        let shown = pieces.iter().filter(|(_, values)| values.contains(&at));
        shown
            .fold(Content::default(), |text, (piece, _)| text.followed_by(piece.text.nodes().iter().cloned()))
    };
    let (mut listed, other) = (Vec::<(TypedKey, Content)>::new(), text(keys.len() - 1));
    for (at, key) in keys.iter().enumerate() {
        let (key, text) = (key.clone().minding_case(match_case), text(at));
        match listed.iter().position(|(earlier, _)| earlier.covers(&key)) {
            Some(place) if listed[place].1 == text => {}
            Some(place) if key.covers(&listed[place].0) => return None,
            Some(place) => listed.insert(place, (key, text)),
            // The same text in other capitals is just another answer.
            None if text == other
                && listed.iter().any(|it| it.0.clone().minding_case(false).covers(&key)) => {}
            None => listed.push((key, text)),
        }
    }
    Some(listed.into_iter().map(|(key, text)| Occasion::Typed(key).saying(text)).collect())
}

/// What one part earns, before its weight.
fn credit(key: &Composite, slots: &[Slot], at: usize, chosen: &[usize]) -> i64 {
    let earned = |&value: &usize| match (&key.parts[at].key, &slots[at].kind) {
        (PartKey::Options(list), _) => list.credits.get(value).copied(),
        (PartKey::Typed(own), Kind::Typed(tried)) => {
            own.iter().find(|it| it.0.covers(&tried[value])).map(|it| it.1)
        }
        _ => None,
    };
    let sum: i64 = chosen.iter().filter_map(earned).map(i64::from).sum();
    if slots[at].most() > 1 { sum.max(0) } else { sum }
}

/// The best answer, each change of one value in it, each value alone, and some at random. None if the program fails.
fn trials(key: &Composite, slots: &[Slot], shows: Shows<'_>) -> Option<Vec<Trial>> {
    let best_of = |at: usize| match key.parts[at].options() {
        Some(list) => list.right(),
        None => {
            Vec::from_iter((0..slots[at].values.len()).max_by_key(|&value| credit(key, slots, at, &[value])))
        }
    };
    let best: Vec<Vec<usize>> = (0..slots.len()).map(best_of).collect();
    let is_order = key.arrangement == Arrangement::Order;
    let changed = |given: &[Vec<usize>], at: usize, value: usize| {
        let mut given = given.to_vec();
        if is_order {
            given.swap(at, value % slots.len());
        } else {
            given[at] = slots[at].toggled(&given[at], value);
        }
        given
    };
    let mut all = vec![best.clone()];
    for (at, value) in
        (0..slots.len()).flat_map(|at| (0..slots[at].values.len()).map(move |value| (at, value)))
    {
        all.push(changed(&best, at, value));
        all.extend((!is_order).then(|| changed(&vec![Vec::new(); slots.len()], at, value)));
    }
    let mut random = thetabox_numeric::random::generator(18, 0);
    for number in (0..RANDOM_TRIALS).filter(|_| slots.len() > 1 || slots[0].most() > 1) {
        all.push((0..=number % (3 * slots.len() + 4)).fold(best.clone(), |given, _| {
            let at = random.random_range(0..slots.len());
            changed(&given, at, random.random_range(0..slots[at].values.len().max(1)))
        }));
    }
    let total = |given: &[Vec<usize>]| -> i64 {
        let parts = key.parts.iter().zip(given).enumerate();
        parts.map(|(at, (part, chosen))| credit(key, slots, at, chosen) * i64::from(part.weight)).sum()
    };
    // Shares such as 33.33333% leave a trace over, which earns nothing.
    let (full, trace) = (total(&best), total(&best) / 100_000);
    let is_possible = |given: &Vec<Vec<usize>>| {
        let fits = |(chosen, slot): (&Vec<usize>, &Slot)| {
            chosen.len() <= slot.most() && chosen.iter().all(|&value| value < slot.values.len())
        };
        given.iter().any(|chosen| !chosen.is_empty()) && given.iter().zip(slots).all(fits)
    };
    let trial = |given: Vec<Vec<usize>>| {
        let mut responses = Responses::default();
        for (slot, chosen) in slots.iter().zip(&given) {
            responses.entry(&slot.variable).or_default().extend(chosen.iter().map(|&at| &*slot.values[at]));
        }
        let verdict = match total(&given) {
            earned if earned >= full - trace => Occasion::Right,
            earned if earned <= trace || key.is_all_or_nothing => Occasion::Wrong,
            _ => Occasion::PartlyRight,
        };
        Some(Trial { shown: shows(&responses).ok()?, verdict, given })
    };
    all.into_iter().filter(is_possible).map(trial).collect()
}
