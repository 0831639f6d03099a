//! libm against micromath, on the arguments that the core gives them.

#![no_std]
#![no_main]

mod bench;
#[expect(dead_code, unused_imports, reason = "the rest is libm's or micromath's")]
#[path = "../../../core/src/math.rs"]
mod math;

use core::hint::black_box;
use core::ops::Range;

use bench::{Bench, counted};
use micromath::F32;
use thetabox_firmware::board::{Hardware, entry};

const POINTS: u16 = 1000;

struct Function {
    name: &'static str,
    arguments: Range<f32>,
    exact: fn(f64) -> f64,
    /// Whether the error is relative to the value.
    relative: bool,
    candidates: &'static [Candidate],
}

type Candidate = (&'static str, fn(f32) -> f32);

/// micromath has no tanh.
fn tanh_from(exp: impl Fn(f32) -> f32, x: f32) -> f32 {
    let odds = exp(-2.0 * x.abs());
    ((1.0 - odds) / (1.0 + odds)).copysign(x)
}

fn refined_sqrt(x: f32) -> f32 {
    let refine = |root: f32| 0.5 * (root + x / root);
    refine(refine(F32(x).sqrt().0))
}

const FUNCTIONS: [Function; 4] = [
    Function {
        name: "exp",
        arguments: -8.0..0.0,
        exact: libm::exp,
        relative: true,
        candidates: &[("libm", libm::expf), ("micromath", |x| F32(x).exp().0)],
    },
    Function {
        name: "tanh",
        arguments: -3.0..3.0,
        exact: libm::tanh,
        relative: false,
        candidates: &[
            ("libm", libm::tanhf),
            ("from libm's exp", |x| tanh_from(libm::expf, x)),
            ("from micromath's exp", |x| tanh_from(|x| F32(x).exp().0, x)),
            ("a continued fraction", math::tanh),
        ],
    },
    Function {
        name: "sqrt",
        arguments: 0.01..100.0,
        exact: libm::sqrt,
        relative: true,
        candidates: &[
            ("libm", libm::sqrtf),
            ("micromath", |x| F32(x).sqrt().0),
            ("micromath and two Newton steps", refined_sqrt),
        ],
    },
    Function {
        name: "log2",
        arguments: 0.01..0.99,
        exact: libm::log2,
        relative: false,
        candidates: &[("libm", libm::log2f), ("micromath", |x| F32(x).log2().0)],
    },
];

#[entry]
fn main() -> ! {
    let bench = &mut Bench::new(Hardware::start());
    for Function { name, arguments: Range { start, end }, exact, relative, candidates } in FUNCTIONS {
        let arguments =
            || (0..POINTS).map(|point| start + (end - start) * f32::from(point) / f32::from(POINTS));
        let cost = |bench: &mut Bench, function: fn(f32) -> f32| {
            counted(bench, || arguments().fold(0.0, |_, x| black_box(black_box(function)(x)))).1
        };
        let overhead = cost(bench, |x| x);
        for &(source, function) in candidates {
            let total = cost(bench, function);
            let errors = arguments().map(|x| {
                let exact = exact(x.into());
                (f64::from(function(x)) - exact).abs() / if relative { exact } else { 1.0 }
            });
            let billionths = (errors.fold(0.0, f64::max) * 1e9) as u32;
            writeln!(bench, "function {name} | {source}={}", (total - overhead) / u32::from(POINTS));
            writeln!(bench, "error {name} | {source}={billionths}e-9");
        }
    }
    semihosting::process::exit(0)
}
