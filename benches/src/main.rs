//! Studies of speed and accuracy. `benches/run NAME` sets up what one needs and runs it.

mod adaptive;
mod audit;
mod calibration;
mod collect;
mod designs;
mod device;
mod drm;
mod encoders;
mod essay;
mod growth;
mod hub;
mod linking;
mod markdown;
mod office;
mod paper;
mod peers;
mod questions;
mod reading;
mod speed;
mod tables;
mod typos;

use clap::Parser;

#[derive(Parser)]
#[command(name = "benches/run")]
enum Study {
    Adaptive(adaptive::Args),
    Anchors(calibration::anchors::Args),
    Audit(audit::Args),
    Collect,
    Coverage,
    Device,
    Drm,
    Encoders,
    Essay(essay::Args),
    Groups(calibration::groups::Args),
    Growth(growth::Args),
    Hub,
    Linking,
    Office,
    Paper,
    Passages,
    Questions,
    Reading,
    Speed(speed::Args),
    Tables(tables::Args),
    Topics,
    Typos(typos::Args),
    Uninformative,
}

fn main() -> anyhow::Result<()> {
    match Study::parse() {
        Study::Adaptive(args) => adaptive::run(args),
        Study::Anchors(args) => calibration::anchors::run(args),
        Study::Audit(args) => audit::run(args),
        Study::Collect => collect::run(),
        Study::Coverage => calibration::coverage::run(),
        Study::Device => device::run(),
        Study::Drm => drm::run(),
        Study::Encoders => encoders::run(),
        Study::Essay(args) => essay::run(args),
        Study::Groups(args) => calibration::groups::run(args),
        Study::Growth(args) => growth::run(args),
        Study::Hub => hub::run(),
        Study::Linking => linking::run(),
        Study::Office => office::run(),
        Study::Paper => paper::run(),
        Study::Passages => calibration::passages::run(),
        Study::Questions => questions::run(),
        Study::Reading => reading::run(),
        Study::Speed(args) => speed::run(args),
        Study::Tables(args) => tables::run(args),
        Study::Topics => calibration::topics::run(),
        Study::Typos(args) => typos::run(args),
        Study::Uninformative => calibration::uninformative::run(),
    }
}
