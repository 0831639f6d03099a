//! Getting encoders, and using them offline.

#[path = "../../host/writing/src/encoder/tiny.rs"]
mod tiny;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use thetabox_tests::support::Scratch;

/// Writes a BERT with three layers of random weights to `folder`, for `--encoder FOLDER`. Each seed gives another.
pub fn tiny_encoder(scratch: &Scratch, folder: &str, seed: u64) {
    tiny::write(&scratch.path(folder), "bert", &mut Xoshiro256PlusPlus::seed_from_u64(seed));
}

#[test]
fn setup_checks_an_encoder_in_a_folder() {
    let scratch = Scratch::writing();
    tiny_encoder(&scratch, "tiny", 1);
    scratch.succeeds("setup --encoder tiny");
}
