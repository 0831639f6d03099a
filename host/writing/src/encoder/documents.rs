//! One vector for a whole essay.

use rayon::prelude::*;
use thetabox_files::Progress;

use super::cache::Cache;
use super::ops::{column_sums, floats};
use super::tokens::{Sequence, tidied};
use super::{Encoder, batches};
use crate::Result;

/// Attention's cost grows with the square of this, and the quality of writing shows within a paragraph or so.
const WINDOW: usize = 256;

impl Encoder {
    /// A vector for each essay, however long: the mean over all its tokens of the encoder's middle layers, which
    /// say more about how a text is written than the top ones do.
    ///
    /// Vectors are kept in the user's cache folder, or the one that `THETABOX_CACHE` names, so each is made once.
    pub fn document_vectors(&self, texts: &[&str], progress: Progress<'_>) -> Result<Vec<Vec<f32>>> {
        let cache = Cache::of_user(&self.fingerprint);
        let task = progress.task("Reading essays", Some(texts.len() as u64));
        let vector = |text: &&str| {
            let text = tidied(text);
            let entry = cache.as_ref().map(|cache| cache.entry(&text));
            let means = match entry.as_ref().and_then(|entry| entry.read()) {
                Some(means) => means,
                None => {
                    let means = self.layer_means(&text)?;
                    entry.and_then(|entry| entry.write(&means).ok());
                    means
                }
            };
            task.advance(1)?;
            let lower_half = means.len() / self.width() / 2;
            Ok(self.mean_row(&means[lower_half * self.width()..]))
        };
        texts.par_iter().with_max_len(1).map(vector).collect()
    }

    /// For each layer of the lower two thirds, its mean over the text's tokens.
    fn layer_means(&self, text: &str) -> Result<Vec<f32>> {
        let depth = (2 * self.network.layers.len()).div_ceil(3);
        let windows = self.splitter.windows(text, WINDOW.min(self.network.longest()));
        let windows = windows.map_err(|cause| self.failure(cause))?;
        let mut sums = Vec::new();
        for batch in batches(&windows) {
            let read = self.network.read(batch, depth, |states| {
                sums.extend(column_sums(&floats(states), self.width()));
            });
            read.map_err(|cause| self.failure(cause))?;
        }
        let tokens = windows.iter().map(Sequence::len).sum::<usize>() as f32;
        let means: Vec<f32> =
            column_sums(&sums, depth * self.width()).iter().map(|sum| sum / tokens).collect();
        self.check_finite(&means)?;
        Ok(means)
    }
}
