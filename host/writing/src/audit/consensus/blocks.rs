//! Splits a large question into blocks of like answers, since comparing all with all takes cubic time.

use crate::audit::features::Features;

const LARGEST: usize = 1000;
const POWER_STEPS: usize = 8;

/// Halves the answers across their first principal component, again and again.
pub fn blocks(words: &Features) -> Vec<Vec<usize>> {
    let (mut waiting, mut blocks) = (vec![(0..words.len()).collect::<Vec<_>>()], Vec::new());
    let mut direction = vec![0.0; words.width()];
    while let Some(block) = waiting.pop() {
        if block.len() <= LARGEST {
            blocks.push(block);
            continue;
        }
        let mut placed: Vec<_> = component(words, &block, &mut direction).into_iter().zip(block).collect();
        placed.sort_by(|a, b| a.0.total_cmp(&b.0));
        let halves = placed.chunks(placed.len().div_ceil(2));
        waiting.extend(halves.map(|half| half.iter().map(|&(_, row)| row).collect()));
    }
    blocks
}

/// `direction` is scratch space, all zeros before and after.
fn component(words: &Features, block: &[usize], direction: &mut [f32]) -> Vec<f32> {
    let length = |row: usize| (words.row(row).len() as f32).sqrt();
    let mut places: Vec<_> = (0..block.len()).map(|index| index as f32).collect();
    for _ in 0..POWER_STEPS {
        let mean = places.iter().sum::<f32>() / places.len() as f32;
        let spread = places.iter().map(|place| (place - mean).abs()).fold(1e-6, f32::max);
        for (&row, place) in block.iter().zip(&places) {
            let pull = (place - mean) / spread / length(row);
            words.row(row).for_each(|word| direction[word] += pull);
        }
        let project = |&row: &usize| words.row(row).map(|word| direction[word]).sum::<f32>() / length(row);
        places = block.iter().map(project).collect();
        block.iter().flat_map(|&row| words.row(row)).for_each(|word| direction[word] = 0.0);
    }
    places
}
