//! The bank that the core's README opens.

use std::fmt::Write;

use thetabox::model::Parameters;
use thetabox::synthetic;
use thetabox_core::ModelKind;

use super::banks::{fixed_length, packed};
use crate::support::{Scratch, repository};

#[test]
fn the_cores_sample_bank_is_what_pack_writes_today() {
    let model = synthetic::model(
        ModelKind::TwoPl,
        (0..12_u8).map(|at| Parameters::two_pl(1.5, f32::from(at) / 2.0 - 2.75)),
    );
    let mut items = String::from("item,question,option_a,option_b,option_c,key\n");
    for number in 1..=12 {
        let (left, right) = (number * number + 3, 7 * number);
        let sum = left + right;
        writeln!(items, "q{number},What is {left} + {right}?,{sum},{},{},A", sum + 10, sum - 1).unwrap();
    }
    let scratch = Scratch::new();
    let fresh = packed(&scratch, &model, &items, &format!("title = 'Sums'\n{}", fixed_length(5)));
    let sample = repository().join("core/sample.bank");
    if std::env::var_os("THETABOX_UPDATE").is_some() {
        std::fs::copy(&fresh, &sample).unwrap();
    }
    assert!(
        std::fs::read(fresh).unwrap() == std::fs::read(sample).unwrap(),
        "core/sample.bank is stale; run: THETABOX_UPDATE=1 cargo test --workspace --lib sample_bank"
    );
}
