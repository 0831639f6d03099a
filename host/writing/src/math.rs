//! Arithmetic that the tools share. Sums run from first to last: the bits of trained models depend on that.

#[inline]
pub(crate) fn add_scaled(sums: &mut [f32], scale: f32, values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * value);
}

#[inline]
pub(crate) fn dot(left: &[f32], right: &[f32]) -> f32 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

/// The mean and the standard deviation.
pub(crate) fn moments(values: impl ExactSizeIterator<Item = f64> + Clone) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.clone().sum::<f64>() / count;
    (mean, (values.map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt())
}

pub(crate) fn sigmoid(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}

#[inline]
pub(crate) fn sigmoid_f32(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// The distinct values, rising.
pub(crate) fn levels(scores: impl Iterator<Item = f64>) -> Vec<f64> {
    // Adding zero turns −0 into 0.
    let mut levels: Vec<f64> = scores.map(|score| score + 0.0).collect();
    levels.sort_unstable_by(f64::total_cmp);
    levels.dedup();
    levels
}

/// The value that `share` of some values are below; 0 if there are none.
pub(crate) fn quantile(mut values: Vec<f32>, share: f32) -> f32 {
    let rank = (share * values.len() as f32) as usize;
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(rank, f32::total_cmp).1 }
}
