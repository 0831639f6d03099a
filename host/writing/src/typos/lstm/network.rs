//! The network's two layers, an LSTM and a softmax over the vocabulary, forward and backward.
//!
//! Every matrix is stored row after row. A bias is the weight of an input that is always 1.

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};
use serde::{Deserialize, Serialize};

use super::text::WordId;
use crate::math::{add_scaled, dot, sigmoid_f32};
use crate::typos::packed::Packed;

pub(super) const DIMENSIONS: usize = 200;
pub(super) const UNITS: usize = 128;
/// Input, forget, candidate and output, for each unit.
pub(super) const GATES: usize = 4 * UNITS;
/// What the first step reads: a word's vector and 1.
const WORD_INPUTS: usize = DIMENSIONS + 1;
/// The second step also reads the first one's output.
pub(super) const INPUTS: usize = WORD_INPUTS + UNITS;
/// What the output layer reads: the second step's output and 1.
pub(super) const FEATURES: usize = UNITS + 1;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Network {
    /// Words × [`DIMENSIONS`]. Training the network leaves them as they are.
    pub vectors: Packed<f32>,
    /// [`INPUTS`] × [`GATES`].
    pub gates: Packed<f32>,
    /// Words × [`FEATURES`].
    pub output: Packed<f32>,
}

/// The words that stand in for the whole vocabulary in the softmax's sum.
pub(super) struct Candidates {
    pub words: Vec<WordId>,
    /// For each, the log of the number of words that it stands for.
    pub log_weights: Vec<f32>,
}

/// The gradient of the summed cross-entropy of some trigrams.
pub(super) struct Gradient {
    pub gates: Vec<f32>,
    /// A row of the output layer for each candidate, then for each trigram's last word.
    pub output: Vec<f32>,
}

/// One step of the LSTM, with a row for each trigram.
struct Step {
    inputs: Vec<f32>,
    gates: Vec<f32>,
    cells: Vec<f32>,
    /// The tanh of each cell.
    squashed: Vec<f32>,
}

impl Step {
    fn outputs(&self, row: usize) -> impl Iterator<Item = f32> {
        let gates = &self.gates[row * GATES + 3 * UNITS..][..UNITS];
        gates.iter().zip(&self.squashed[row * UNITS..]).map(|(gate, cell)| gate * cell)
    }

    /// From the gradient at this step's outputs to that at its gates' inputs. `at_cells` is passed from the
    /// later step to the earlier.
    fn backward(&self, earlier: Option<&Self>, at_outputs: &[f32], at_cells: &mut [f32]) -> Vec<f32> {
        let mut at_gates = vec![0.0; self.gates.len()];
        for (row, (gates, at_gates)) in self.gates.chunks(GATES).zip(at_gates.chunks_mut(GATES)).enumerate() {
            for (unit, cell) in (row * UNITS..).take(UNITS).enumerate() {
                let [input, forget, candidate, output] = [0, 1, 2, 3].map(|gate| gates[gate * UNITS + unit]);
                let (squashed, before) = (self.squashed[cell], earlier.map_or(0.0, |step| step.cells[cell]));
                let at_cell = at_cells[cell] + at_outputs[cell] * output * (1.0 - squashed * squashed);
                at_gates[unit] = at_cell * candidate * input * (1.0 - input);
                at_gates[UNITS + unit] = at_cell * before * forget * (1.0 - forget);
                at_gates[2 * UNITS + unit] = at_cell * input * (1.0 - candidate * candidate);
                at_gates[3 * UNITS + unit] = at_outputs[cell] * squashed * output * (1.0 - output);
                at_cells[cell] = at_cell * forget;
            }
        }
        at_gates
    }
}

impl Network {
    pub fn has_words(&self, words: usize) -> bool {
        let sizes = [self.vectors.len(), self.gates.len(), self.output.len()];
        words > 0 && sizes == [words * DIMENSIONS, INPUTS * GATES, words * FEATURES]
    }

    /// The probability of each trigram's last word, by the softmax over all words.
    pub fn probabilities(&self, trigrams: &[[WordId; 3]]) -> Vec<f32> {
        let (_, features) = self.forward(trigrams);
        let logits = product(matrix(&features, FEATURES), matrix(&self.output, FEATURES).transpose());
        let probability = |(logits, [_, _, word]): (&[f32], &[WordId; 3])| {
            let own = logits[usize::from(*word)];
            (1.0 / logits.iter().map(|logit| f64::from((logit - own).exp())).sum::<f64>()) as f32
        };
        logits.chunks(self.output.len() / FEATURES).zip(trigrams).map(probability).collect()
    }

    pub fn gradient(&self, trigrams: &[[WordId; 3]], candidates: &Candidates) -> Gradient {
        let ([first, second], features) = self.forward(trigrams);
        let candidate_rows: Vec<f32> =
            candidates.words.iter().flat_map(|&word| self.output_row(word)).copied().collect();
        let (count, candidate_rows) = (candidates.words.len(), matrix(&candidate_rows, FEATURES));

        let mut shares = product(matrix(&features, FEATURES), candidate_rows.transpose());
        let mut own_errors = Vec::with_capacity(trigrams.len());
        for ((shares, features), &[_, _, word]) in
            shares.chunks_mut(count).zip(features.chunks(FEATURES)).zip(trigrams)
        {
            let own = dot(self.output_row(word), features);
            own_errors.push(candidates.softmax(shares, word, own) - 1.0);
        }
        let shares = matrix(&shares, count);
        let mut output = product(shares.transpose(), matrix(&features, FEATURES));
        let mut at_outputs = product(shares, candidate_rows.subcols(0, UNITS));
        for (row, (error, &[_, _, word])) in own_errors.into_iter().zip(trigrams).enumerate() {
            output.extend(features[row * FEATURES..][..FEATURES].iter().map(|feature| error * feature));
            add_scaled(&mut at_outputs[row * UNITS..][..UNITS], error, self.output_row(word));
        }

        let mut at_cells = vec![0.0; at_outputs.len()];
        let at_gates = second.backward(Some(&first), &at_outputs, &mut at_cells);
        let mut gates = product(matrix(&second.inputs, INPUTS).transpose(), matrix(&at_gates, GATES));
        let recurrent = matrix(&self.gates[WORD_INPUTS * GATES..], GATES);
        let at_gates =
            first.backward(None, &product(matrix(&at_gates, GATES), recurrent.transpose()), &mut at_cells);
        let from_first = product(matrix(&first.inputs, WORD_INPUTS).transpose(), matrix(&at_gates, GATES));
        gates.iter_mut().zip(from_first).for_each(|(sum, part)| *sum += part);
        Gradient { gates, output }
    }

    fn output_row(&self, word: WordId) -> &[f32] {
        &self.output[usize::from(word) * FEATURES..][..FEATURES]
    }

    /// Both steps, and the output layer's features.
    fn forward(&self, trigrams: &[[WordId; 3]]) -> ([Step; 2], Vec<f32>) {
        let first = self.step(trigrams, None);
        let second = self.step(trigrams, Some(&first));
        let features = (0..trigrams.len()).flat_map(|row| second.outputs(row).chain([1.0])).collect();
        ([first, second], features)
    }

    fn step(&self, trigrams: &[[WordId; 3]], earlier: Option<&Step>) -> Step {
        let (position, width) = if earlier.is_some() { (1, INPUTS) } else { (0, WORD_INPUTS) };
        let mut inputs = Vec::with_capacity(trigrams.len() * width);
        for (row, trigram) in trigrams.iter().enumerate() {
            inputs.extend_from_slice(
                &self.vectors[usize::from(trigram[position]) * DIMENSIONS..][..DIMENSIONS],
            );
            inputs.push(1.0);
            earlier.inspect(|step| inputs.extend(step.outputs(row)));
        }
        let mut gates = product(matrix(&inputs, width), matrix(&self.gates[..width * GATES], GATES));
        let mut cells = earlier.map_or_else(|| vec![0.0; trigrams.len() * UNITS], |step| step.cells.clone());
        for (gates, cells) in gates.chunks_mut(GATES).zip(cells.chunks_mut(UNITS)) {
            let [input, forget, candidate, output] = gates.as_chunks_mut::<UNITS>().0 else { unreachable!() };
            input.iter_mut().chain(&mut *forget).chain(output).for_each(|gate| *gate = sigmoid_f32(*gate));
            for (unit, cell) in cells.iter_mut().enumerate() {
                candidate[unit] = tanh(candidate[unit]);
                *cell = forget[unit] * *cell + input[unit] * candidate[unit];
            }
        }
        Step { inputs, gates, squashed: cells.iter().copied().map(tanh).collect(), cells }
    }
}

impl Candidates {
    /// Turns the candidates' `logits` into probabilities, and returns that of the true `word`, whose logit is `own`.
    fn softmax(&self, logits: &mut [f32], word: WordId, own: f32) -> f32 {
        for ((logit, &other), log_weight) in logits.iter_mut().zip(&self.words).zip(&self.log_weights) {
            *logit = if other == word { f32::NEG_INFINITY } else { *logit + log_weight };
        }
        let highest = logits.iter().copied().fold(own, f32::max);
        logits.iter_mut().for_each(|logit| *logit = (*logit - highest).exp());
        let own = (own - highest).exp();
        let total = own + logits.iter().sum::<f32>();
        logits.iter_mut().for_each(|share| *share /= total);
        own / total
    }
}

/// Several times as fast as the standard library's.
fn tanh(x: f32) -> f32 {
    2.0 * sigmoid_f32(2.0 * x) - 1.0
}

fn matrix(values: &[f32], columns: usize) -> MatRef<'_, f32> {
    MatRef::from_row_major_slice(values, values.len() / columns, columns)
}

fn product(left: MatRef<'_, f32>, right: MatRef<'_, f32>) -> Vec<f32> {
    let (rows, columns) = (left.nrows(), right.ncols());
    let mut values = vec![0.0; rows * columns];
    matmul(
        MatMut::from_row_major_slice_mut(&mut values, rows, columns),
        Accum::Replace,
        left,
        right,
        1.0,
        Par::Seq,
    );
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected values are PyTorch's: `nn.LSTM(200, 128)`, a linear layer and `cross_entropy`, with these weights.
    #[test]
    fn probabilities_and_gradients_match_pytorch() {
        let weights = |count: usize, scale: f32| {
            Packed((0..count).map(|at| scale * ((at * at % 101) as f32 / 50.0 - 1.0)).collect())
        };
        let network = Network {
            vectors: weights(4 * DIMENSIONS, 0.5),
            gates: weights(INPUTS * GATES, 0.2),
            output: weights(4 * FEATURES, 0.4),
        };
        let trigrams = [[0, 1, 2], [3, 2, 1]];
        let close = |found: &[f32], expected: &[f32]| {
            assert!(
                found.iter().zip(expected).all(|(found, expected)| (found / expected - 1.0).abs() < 1e-3),
                "{found:?}"
            );
        };
        close(&network.probabilities(&trigrams), &[0.077447, 0.49485]);

        let gradient =
            network.gradient(&trigrams, &Candidates { words: vec![0, 1, 2, 3], log_weights: vec![0.0; 4] });
        let places = [(3, 5), (7, UNITS + 9), (DIMENSIONS, 2 * UNITS + 1), (WORD_INPUTS + 4, 3 * UNITS + 2)];
        close(
            &places.map(|(input, gate)| gradient.gates[input * GATES + gate]),
            &[0.0045911, -0.0017587, -0.033892, -0.0042108],
        );
        // Word 2 is the third candidate, and the first trigram's own.
        let of_word_2 =
            |feature| gradient.output[2 * FEATURES + feature] + gradient.output[4 * FEATURES + feature];
        close(&[of_word_2(6), of_word_2(UNITS)], &[-0.1496, -0.7283]);
    }
}
