//! Word vectors by skip-gram with negative sampling (Mikolov et al. 2013), with word2vec's usual settings.
//!
//! It runs on one thread: each update depends on the one before, and the result must not depend on threads.

use rand::RngExt;
use rand_distr::Distribution;
use rand_distr::weighted::WeightedAliasIndex;
use thetabox_files::{Progress, Result};
use thetabox_numeric::random::generator;

use super::network::DIMENSIONS;
use super::text::{Text, UNKNOWN};
use crate::math::{add_scaled, sigmoid_f32};
use crate::typos::Options;

const WINDOW: usize = 5;
const NEGATIVES: usize = 5;
const RATE: f32 = 0.025;
/// Words with a larger share of the text than this are often passed over.
const COMMON_SHARE: f64 = 1e-3;

type Vector = [f32; DIMENSIONS];

/// A vector for each word, one after another.
pub(super) fn train(text: &Text, options: &Options, progress: Progress<'_>) -> Result<Vec<f32>> {
    let mut random = generator(options.seed, 1);
    let mut counts: Vec<f64> = text.counts.iter().map(|&count| count as f64).collect();
    let total: f64 = counts.iter().sum();
    counts[usize::from(UNKNOWN)] = 0.0;
    let noise = WeightedAliasIndex::new(counts.iter().map(|count| count.powf(0.75)).collect())
        .expect("the text has a known word");
    let kept_share = |&count: &f64| {
        let ratio = COMMON_SHARE * total / count;
        if count > 0.0 { (ratio.sqrt() + ratio).min(1.0) } else { 0.0 }
    };
    let kept_shares: Vec<f64> = counts.iter().map(kept_share).collect();

    let mut start = || (random.random::<f32>() - 0.5) / DIMENSIONS as f32;
    let mut vectors: Vec<Vector> = counts.iter().map(|_| std::array::from_fn(|_| start())).collect();
    vectors[usize::from(UNKNOWN)] = [0.0; DIMENSIONS];
    let mut outputs = vec![[0.0; DIMENSIONS]; counts.len()];

    let (steps, mut done) = (total as u64 * u64::from(options.epochs), 0);
    let task = progress.task("Learning word vectors", Some(steps));
    for sentence in (0..options.epochs).flat_map(|_| text.sentences()) {
        let rate = RATE * (1.0 - done as f32 / steps as f32).max(1e-4);
        let words = sentence.iter().map(|&id| usize::from(id));
        let words: Vec<usize> = words.filter(|&word| random.random_bool(kept_shares[word])).collect();
        for (position, &word) in words.iter().enumerate() {
            let reach = random.random_range(1..=WINDOW);
            // A window shares its negatives, which then stay in the cache (Ji et al. 2016).
            let negatives: [usize; NEGATIVES] = std::array::from_fn(|_| noise.sample(&mut random));
            let negatives = negatives.iter().filter(|&&other| other != word).map(|&other| (other, 0.0));
            let window = position.saturating_sub(reach)..words.len().min(position + reach + 1);
            for neighbour in window.filter(|&neighbour| neighbour != position) {
                let (vector, mut change) = (&mut vectors[words[neighbour]], [0.0; DIMENSIONS]);
                for (other, label) in [(word, 1.0)].into_iter().chain(negatives.clone()) {
                    let step = rate * (label - sigmoid_f32(dot(vector, &outputs[other])));
                    add_scaled(&mut change, step, &outputs[other]);
                    add_scaled(&mut outputs[other], step, vector);
                }
                add_scaled(vector, 1.0, &change);
            }
        }
        done += sentence.len() as u64;
        task.advance(sentence.len() as u64)?;
    }
    Ok(vectors.into_flattened())
}

fn dot(one: &Vector, other: &Vector) -> f32 {
    // Unlike `math::dot`, it has separate sums, which the compiler may keep in vector registers.
    const SUMS: usize = 20;
    let mut sums = [0.0; SUMS];
    for (one, other) in one.as_chunks::<SUMS>().0.iter().zip(other.as_chunks::<SUMS>().0) {
        (0..SUMS).for_each(|lane| sums[lane] += one[lane] * other[lane]);
    }
    sums.iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::japanese::Dictionary;
    use crate::typos::Corpus;

    #[test]
    fn words_that_are_used_alike_get_like_vectors() {
        let corpus =
            Corpus::from_text("猫が庭で眠る。犬が庭で眠る。電車は駅に着く。バスは駅に着く。".repeat(400));
        let options = Options { epochs: 5, ..Options::default() };
        let text = Text::read(&corpus, Dictionary::for_tests(), &options, Progress::Hidden).unwrap();
        let vectors = train(&text, &options, Progress::Hidden).unwrap();
        let vector = |word| &vectors.as_chunks().0[usize::from(text.vocabulary.id(word))];
        let cosine = |one, other| {
            let (one, other) = (vector(one), vector(other));
            dot(one, other) / (dot(one, one) * dot(other, other)).sqrt()
        };
        assert!(cosine("猫", "犬") > cosine("猫", "電車") && cosine("バス", "電車") > cosine("バス", "犬"));
        assert_eq!(vector("象"), &[0.0; DIMENSIONS]);
    }
}
