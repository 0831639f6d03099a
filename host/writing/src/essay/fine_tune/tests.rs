use std::fs;

use rand::RngExt;

use super::trainer::DROPOUT;
use super::*;
use crate::encoder::ops::change_floats;

/// Essays of twelve letters. The first trait counts the a's; the second, scored for half of them, falls with it.
struct Sample {
    texts: Vec<String>,
    scores: Vec<Vec<Option<f32>>>,
}

impl Sample {
    fn new(essays: usize, seed: u64) -> Self {
        let mut random = Generator::seed_from_u64(seed);
        let essay = |index: usize| {
            let share = random.random();
            let text: String = (0..12).map(|_| if random.random_bool(share) { 'a' } else { 'b' }).collect();
            let count = text.matches('a').count() as f32;
            (text, vec![Some(count), index.is_multiple_of(2).then_some(500.0 - 10.0 * count)])
        };
        let (texts, scores) = (0..essays).map(essay).unzip();
        Self { texts, scores }
    }

    fn essays(&self) -> Vec<(&str, &str)> {
        self.texts.iter().map(|text| ("Why?", text.as_str())).collect()
    }

    fn train(&self, encoder: &Encoder, settings: &Settings) -> Result<FineTuned> {
        FineTuned::train(encoder, &self.essays(), &self.scores, settings, Progress::Hidden)
    }

    /// Hands over a trainer that has taken no step.
    fn begin(&self, encoder: &Encoder, settings: &Settings, then: impl FnOnce(Trainer<'_>, &[Example])) {
        let norms = MeanAndSd::of_each_trait(&self.scores).unwrap();
        let examples = examples(sequences(encoder, &self.essays()).unwrap(), &self.scores, &norms);
        let vocabulary = vocabulary(settings.top_layers, examples.iter().map(|example| &example.sequence));
        then(Trainer::new(encoder.network(), &examples, &vocabulary, settings).unwrap(), &examples);
    }
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, phrase: &str) {
    let message = result.err().expect("a refusal").to_string();
    assert!(message.contains(phrase), "{message}");
}

/// With dropout on and a trait unscored, from the word embeddings to the output.
#[test]
fn every_gradient_matches_finite_differences() {
    Sample::new(4, 1).begin(&Encoder::for_tests(1), &Settings::default(), |trainer, examples| {
        let mut random = Generator::seed_from_u64(1);
        let loss = || {
            let scores = trainer.scores(1, &mut Pass::training(DROPOUT, 7)).unwrap();
            f64::from(floats(&scores)[0] - examples[1].targets[0].unwrap()).powi(2)
        };
        assert_eq!((trainer.parameters.len(), examples[1].targets[1]), (5 + 3 * 12 + 4, None));
        // The head starts so small that rounding would swamp its effect on the layers below.
        for parameter in &trainer.parameters[41..] {
            change_floats(parameter, |values| values.iter_mut().for_each(|value| *value *= 10.0)).unwrap();
        }
        let gradients = trainer.gradients(1, 7, 1.0).unwrap();
        for (index, (parameter, gradient)) in trainer.parameters.iter().zip(gradients).enumerate() {
            let (start, gradient) = (floats(parameter).to_vec(), floats(&gradient).to_vec());
            let length = gradient.iter().map(|slope| slope * slope).sum::<f32>().sqrt();
            assert!(length > 1e-3, "no gradient reaches parameter {index}");
            // Along the gradient, and along a direction that owes it nothing.
            let spread = (3.0 / start.len() as f32).sqrt();
            let unrelated = start.iter().map(|_| random.random_range(-spread..spread)).collect();
            for direction in [gradient.iter().map(|slope| slope / length).collect::<Vec<_>>(), unrelated] {
                let [above, below, _] = [0.01, -0.01, 0.0].map(|step| {
                    let moved: Vec<f32> =
                        start.iter().zip(&direction).map(|(at, along)| at + step * along).collect();
                    change_floats(parameter, |values| values.copy_from_slice(&moved)).unwrap();
                    loss()
                });
                let expected = ((above - below) / 0.02) as f32;
                let found: f32 = gradient.iter().zip(&direction).map(|(slope, along)| slope * along).sum();
                assert!((found - expected).abs() < 2e-3 * length + 1e-4, "{index}: {found} for {expected}");
            }
        }
    });
}

#[test]
fn it_learns_each_trait_on_its_own_scale_and_leaves_the_encoder_alone() {
    let (encoder, unseen) = (Encoder::for_tests(1), Sample::new(30, 2));
    let untouched = encoder.sentence_vectors(&["ab"], Progress::Hidden).unwrap();
    for top_layers in [None, Some(2)] {
        let settings = Settings { epochs: 8, rate: 5e-3, top_layers, ..Settings::default() };
        let model = Sample::new(80, 1).train(&encoder, &settings).unwrap();
        let predictions = model.predict(&encoder, &unseen.essays(), Progress::Hidden).unwrap();
        let mut errors = [0.0; 2];
        for (predicted, scores) in predictions.iter().zip(&unseen.scores) {
            errors[0] += (predicted[0] - scores[0].unwrap()).abs() / 30.0;
            errors[1] += ((500.0 - predicted[1]) / 10.0 - scores[0].unwrap()).abs() / 30.0;
        }
        // Guessing the mean is 3.2 letters out.
        assert!(errors.iter().all(|&error| error < 1.2), "{top_layers:?}: {errors:?}");
    }
    assert_eq!(encoder.sentence_vectors(&["ab"], Progress::Hidden).unwrap(), untouched);
}

#[test]
fn a_saved_model_reads_new_words_and_refuses_another_encoder() {
    let encoder = Encoder::for_tests(1);
    let model = Sample::new(6, 1).train(&encoder, &Settings::default()).unwrap();
    let saved: FineTuned = postcard::from_bytes(&postcard::to_allocvec(&model).unwrap()).unwrap();
    let essays = [("Why?", "ab"), ("", "xyz"), ("Why?", "")];
    let together = saved.predict(&encoder, &essays, Progress::Hidden).unwrap();
    for (essay, scores) in essays.into_iter().zip(together) {
        assert_eq!(model.predict(&encoder, &[essay], Progress::Hidden).unwrap(), [scores]);
    }
    assert!(model.predict(&encoder, &[], Progress::Hidden).unwrap().is_empty());
    assert_refused(model.predict(&Encoder::for_tests(2), &essays, Progress::Hidden), "another encoder");
}

#[test]
fn a_run_resumed_from_any_step_on_other_threads_gives_the_same_weights() {
    let (encoder, sample) = (Encoder::for_tests(1), Sample::new(10, 1));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    for top_layers in [None, Some(1)] {
        let plain = Settings { epochs: 2, rate: 1e-3, top_layers, ..Settings::default() };
        let expected = sample.train(&encoder, &plain).unwrap();
        assert_ne!(sample.train(&encoder, &Settings { seed: 2, ..plain.clone() }).unwrap(), expected);
        let folder = tempfile::tempdir().unwrap();
        let settings = Settings { checkpoints: Some(folder.path().into()), ..plain };
        sample.begin(&encoder, &settings, |mut trainer, examples| {
            let checkpoint = checkpoint(&encoder, examples, &settings).unwrap().unwrap();
            for _ in 0..trainer.total_steps() {
                trainer.step().unwrap();
                trainer.with_state(|state| checkpoint.save(state)).unwrap();
                assert!(pool.install(|| sample.train(&encoder, &settings)).unwrap() == expected);
            }
            // Starting again would give the same weights too, so plant others.
            change_floats(&trainer.parameters[0], |values| values[0] = 42.0).unwrap();
            trainer.with_state(|state| checkpoint.save(state)).unwrap();
            assert_eq!(sample.train(&encoder, &settings).unwrap().weights[0][0], 42.0);
        });
    }
}

#[test]
fn a_checkpoint_of_another_run_or_a_damaged_one_is_refused_and_kept() {
    let (encoder, mut sample, folder) =
        (Encoder::for_tests(1), Sample::new(6, 1), tempfile::tempdir().unwrap());
    let settings = Settings { epochs: 1, checkpoints: Some(folder.path().into()), ..Settings::default() };
    sample.train(&encoder, &settings).unwrap();
    let path = folder.path().join("fine-tuning.checkpoint");
    let mut saved = fs::read(&path).unwrap();

    assert_refused(Sample::new(6, 2).train(&encoder, &settings), "other essays");
    assert_refused(sample.train(&Encoder::for_tests(2), &settings), "other essays");
    assert_refused(sample.train(&encoder, &Settings { epochs: 2, ..settings.clone() }), "other essays");
    sample.scores[0][1] = None;
    assert_refused(sample.train(&encoder, &settings), "other essays");
    assert_eq!(fs::read(&path).unwrap(), saved);

    saved[1000] ^= 1;
    fs::write(&path, saved).unwrap();
    assert_refused(Sample::new(6, 1).train(&encoder, &settings), "damaged");
}

#[test]
fn impossible_settings_and_unscored_traits_are_refused() {
    let (encoder, mut sample, usual) = (Encoder::for_tests(1), Sample::new(2, 1), Settings::default);
    assert_refused(sample.train(&encoder, &Settings { top_layers: Some(4), ..usual() }), "give 1 to 3");
    assert_refused(sample.train(&encoder, &Settings { top_layers: Some(0), ..usual() }), "give 1 to 3");
    assert_refused(sample.train(&encoder, &Settings { epochs: 0, ..usual() }), "one epoch");
    assert_refused(sample.train(&encoder, &Settings { rate: f64::NAN, ..usual() }), "learning rate");
    sample.scores[0][1] = None;
    assert_refused(sample.train(&encoder, &usual()), "every trait");
    assert_refused(Sample::new(0, 1).train(&encoder, &usual()), "every trait");
}

#[test]
fn the_rate_rises_for_a_tenth_of_the_steps_and_never_reaches_zero() {
    let share = trainer::rate_share;
    assert_eq!([share(0, 100), share(9, 100), share(99, 100), share(0, 1)], [0.1, 1.0, 1.0 / 91.0, 1.0]);
}
