//! `thetabox train --model drm`

use thetabox::model::Model;
use thetabox::tables::write_responses;
use thetabox::train::drm::Settings;
use thetabox_core::format::{CostWeights, Optimiser};

use super::{complete, trained};
use crate::support::Scratch;

fn scratch_with_responses(examinees: usize) -> Scratch {
    let scratch = Scratch::new();
    write_responses(&complete(examinees, 12, 1).1, Some(&scratch.path("r.csv"))).unwrap();
    scratch
}

#[test]
fn the_seed_decides_the_model_and_threads_do_not() {
    let scratch = scratch_with_responses(1500);
    let model = |threads: &str, seed: u64| {
        let mut command = scratch.command(&format!("train r.csv --model drm --epochs 25 --seed {seed} -o m"));
        assert!(command.env("RAYON_NUM_THREADS", threads).output().unwrap().status.success());
        scratch.read("m")
    };
    assert!(model("1", 7) == model("5", 7));
    assert!(model("1", 7) != model("1", 8));
}

#[test]
fn each_value_of_table_1_is_an_option() {
    let scratch = scratch_with_responses(100);
    scratch.succeeds(
        "train r.csv --model drm -o m --seed 3 --examinee-width-1 7 --examinee-width-2 9 --item-width-1 4 \
         --item-width-2 3 --epochs 60 --learning-rate 0.02 --epsilon 0.001 --alpha-1 0.8 --alpha-2 0.99 \
         --gamma-1 0.2 --gamma-2 0.3 --gamma-3 0.4 --gamma-4 0.5 --weak-examinee 0.3 --strong-examinee 0.7 \
         --hard-item 0.4 --easy-item 0.6",
    );
    let settings = Settings {
        examinee_widths: [7, 9],
        item_widths: [4, 3],
        optimiser: Optimiser { epochs: 60, rate: 0.02, epsilon: 0.001, mean_decay: 0.8, square_decay: 0.99 },
        examinee_costs: CostWeights { low_rate: 0.3, high_rate: 0.7, right_weight: 0.2, wrong_weight: 0.3 },
        item_costs: CostWeights { low_rate: 0.4, high_rate: 0.6, right_weight: 0.4, wrong_weight: 0.5 },
    };
    assert!(
        Model::load(&scratch.path("m")).unwrap().drm == trained(&complete(100, 12, 1).1, settings, 3).drm
    );
}

#[test]
fn settings_out_of_range_are_refused() {
    let scratch = scratch_with_responses(50);
    // Refused before the responses are even opened.
    scratch.refuses("train absent.csv --model drm -o m --examinee-width-1 100000", &["1 to 1024 units"]);
    scratch.refuses("train r.csv --model drm -o m --item-width-2 0", &["1 to 1024 units"]);
    scratch.refuses("train r.csv --model drm -o m --epochs 0", &["at least one epoch"]);
    scratch.refuses("train r.csv --model drm -o m --learning-rate NaN", &["rate"]);
    scratch.refuses("train r.csv --model drm -o m --easy-item 80", &["from 0 to 1"]);
    assert!(!scratch.path("m").exists());
}
