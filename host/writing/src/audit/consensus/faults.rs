//! Near misses: an answer is wrong if any one of its words or phrases is a fault.
//!
//! This is noisy group testing, solved by belief propagation. What the other answers say of an answer's phrases
//! leaves its own mark out, and a fault that explains a wrong answer clears that answer's other words.

use crate::audit::features::Features;

const SWEEPS: usize = 4;
/// The chance that a mark is flipped.
const SLIP: f32 = 0.02;
/// The chance that an answer with no fault is wrong all the same.
const LEAK: f32 = 0.005;
/// The share of its old value that a message of belief propagation keeps in each round.
const DAMPING: f32 = 0.3;
/// A phrase whose log odds of being a fault are under this counts as sound, which saves an exponential and a logarithm.
const SOUND: f32 = -12.0;
const LEAST_CHANCE: f32 = 0.002;

/// Each answer's log odds of having no fault. Each kind of feature comes with its prior chance of being a fault.
pub fn soundness(kinds: &[(&Features, f32)], targets: &[f32]) -> Vec<f32> {
    let (mut beliefs, mut starts) = (Vec::new(), Vec::new());
    for (features, prior) in kinds {
        starts.push(beliefs.len());
        beliefs.resize(beliefs.len() + features.width(), (prior / (1.0 - prior)).ln());
    }
    let phrases = |answer: usize| {
        let kinds = kinds.iter().zip(&starts);
        kinds.flat_map(move |((features, _), start)| features.row(answer).map(move |column| start + column))
    };
    // Right answers go first, so that common words are cleared before any blame is shared out.
    let mut order: Vec<_> = (0..targets.len()).collect();
    order.sort_by(|&a, &b| targets[b].total_cmp(&targets[a]));
    let mut messages = vec![0.0; order.iter().map(|&answer| phrases(answer).count()).sum()];
    let (mut logits, mut cavities) = (vec![0.0; targets.len()], Vec::new());
    for sweep in 0..SWEEPS {
        let (kept, mut sent) = (if sweep == 0 { 0.0 } else { DAMPING }, 0);
        for &answer in &order {
            cavities.clear();
            let mut sound = 1.0 - LEAK;
            phrases(answer).for_each(|phrase| {
                beliefs[phrase] -= messages[sent + cavities.len()];
                let odds = if beliefs[phrase] < SOUND { 0.0 } else { beliefs[phrase].min(-SOUND).exp() };
                sound /= 1.0 + odds;
                cavities.push((phrase, odds));
            });
            logits[answer] = ((sound + LEAST_CHANCE) / (1.0 - sound)).ln();
            let likelihood = |sound: f32| {
                let right = SLIP + (1.0 - 2.0 * SLIP) * sound;
                targets[answer] * right + (1.0 - targets[answer]) * (1.0 - right)
            };
            let blame = |odds: f32| (likelihood(0.0) / likelihood(sound * (1.0 + odds))).ln();
            let usual = blame(0.0);
            for (&(phrase, odds), message) in cavities.iter().zip(&mut messages[sent..]) {
                *message = kept * *message + (1.0 - kept) * if odds == 0.0 { usual } else { blame(odds) };
                beliefs[phrase] += *message;
            }
            sent += cavities.len();
        }
    }
    logits
}
