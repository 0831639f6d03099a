//! Each kernel against its definition in f64. Gradients are tested through a whole model, in `essay::fine_tune`.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rand::{RngExt, SeedableRng};
use thetabox_numeric::random::Generator;

use super::product::{Matrix, add_product};
use super::*;

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn products_of_any_shape_match_plain_sums(
        (rows, columns) in (1..20_usize, 1..140_usize),
        depth in prop_oneof![1..40_usize, 760..800_usize],
        (turn_left, turn_right, seed) in any::<(bool, bool, u64)>(),
    ) {
        let mut random = Generator::seed_from_u64(seed);
        let mut draw = |count| (0..count).map(|_| random.random_range(-1.0..1.0)).collect::<Vec<f32>>();
        let stride = columns + 3;
        let (left, right, before) = (draw(rows * depth), draw(depth * columns), draw(rows * stride));
        let matrix = |values, height, width, turned| {
            if turned { Matrix::new(values, height).transposed() } else { Matrix::new(values, width) }
        };
        let mut sums = before.clone();
        add_product(matrix(&left, rows, depth, turn_left), matrix(&right, depth, columns, turn_right), &mut sums, stride);
        for (at, (sum, before)) in sums.iter().zip(before).enumerate() {
            let (row, column) = (at / stride, at % stride);
            let term = |k: usize| {
                f64::from(left[if turn_left { k * rows + row } else { row * depth + k }])
                    * f64::from(right[if turn_right { column * depth + k } else { k * columns + column }])
            };
            let expected = if column < columns { (0..depth).map(term).sum() } else { 0.0 };
            prop_assert!((f64::from(sum - before) - expected).abs() < 1e-4, "row {row}, column {column}");
        }
    }
}

#[test]
fn gelu_matches_candles_exact_one() {
    let inputs = Tensor::from_iter((-1500..1503).map(|step| step as f32 * 0.01), &Device::Cpu).unwrap();
    let (found, exact) = (inputs.apply_op1(Gelu).unwrap(), inputs.gelu_erf().unwrap());
    for (found, exact) in floats(&found).iter().zip(&*floats(&exact)) {
        assert!((found - exact).abs() < 1e-6, "{found} for {exact}");
    }
}

#[test]
fn attention_survives_scores_far_beyond_the_range_of_exp() {
    // One head of size 1. Both tokens attend wholly to the second, whose value is 7.
    let inputs = Tensor::new(&[[1e3_f32, -1e3, 5.0], [1e3, 1e3, 7.0]], &Device::Cpu).unwrap();
    let outputs = inputs.apply_op1(Attention { heads: 1, lengths: vec![2], dropout: None }).unwrap();
    assert_eq!(*floats(&outputs), [7.0, 7.0]);
}

#[test]
fn dropout_keeps_the_mean_and_masks_independently() {
    let masked = |seed| {
        let mut values = vec![1.0; 100_003];
        Dropout { share: 0.1, seed }.mask(&mut values, 0);
        values
    };
    let (first, second) = (masked(1), masked(2));
    assert_eq!(first, masked(1));
    assert!((first.iter().map(|&value| f64::from(value)).sum::<f64>() / 100_003.0 - 1.0).abs() < 0.004);
    for other in [&second[..], &first[1..], &first[16..]] {
        let both = first.iter().zip(other).filter(|&(&one, &other)| one == 0.0 && other == 0.0).count();
        assert!((880..1120).contains(&both), "{both} places dropped twice, where 1,000 are expected");
    }
}
