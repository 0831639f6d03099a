//! Studies of speed and accuracy. `benches/run NAME` sets up what one needs and runs it.

mod adaptive;
mod collect;
mod designs;
mod device;
mod drm;
mod linking;
mod paper;
mod peers;
mod speed;
mod tables;

use clap::Parser;

#[derive(Parser)]
#[command(name = "benches/run")]
enum Study {
    Adaptive(adaptive::Args),
    Collect,
    Device,
    Drm,
    Linking,
    Paper,
    Speed(speed::Args),
    Tables(tables::Args),
}

fn main() -> anyhow::Result<()> {
    match Study::parse() {
        Study::Adaptive(args) => adaptive::run(args),
        Study::Collect => collect::run(),
        Study::Device => device::run(),
        Study::Drm => drm::run(),
        Study::Linking => linking::run(),
        Study::Paper => paper::run(),
        Study::Speed(args) => speed::run(args),
        Study::Tables(args) => tables::run(args),
    }
}
