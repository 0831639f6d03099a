//! How often the 95% intervals of classes of 25 hold the truth.

use anyhow::Result;
use thetabox::model::Model;
use thetabox::synthetic::{Generator, generator, normal};
use thetabox_core::ModelKind;

use super::super::{items, one_form, percent};
use super::{CUTS, runs_of, summarise};
use crate::markdown::print_header;
use crate::peers::mean;

const CLASS: usize = 25;
/// The classes behind each row.
const CLASSES: usize = 2400;
/// The correlation between a pupil's abilities on two occasions, within a class.
const STABILITY: f32 = 0.85;

#[derive(Clone, Copy)]
struct District {
    classes: usize,
    /// The SD of the classes' true means. That of all pupils is 1.
    between: f32,
    /// Whether every four classes make a school, which has half of that variance.
    has_schools: bool,
    is_weighted: bool,
}

pub fn run(short: &Model) -> Result<()> {
    print_header(
        "Coverage for 2,400 classes of 25",
        "exam | classes together | SD of classes | mean | mean of these pupils | top grade's share | growth | everyone's mean \
         | error of the mean | error of the SD | borrowed",
    );
    let long = &items(ModelKind::TwoPl, 40, 1.3, &mut generator(1, 0));
    let plain = |classes, between| District { classes, between, has_schools: false, is_weighted: false };
    let districts = [
        plain(1, 0.45),
        plain(2, 0.45),
        plain(6, 0.45),
        plain(6, 0.15),
        plain(40, 0.15),
        plain(40, 0.45),
        plain(400, 0.45),
        District { has_schools: true, ..plain(400, 0.45) },
        District { is_weighted: true, ..plain(400, 0.45) },
    ];
    for (exam, model) in [("20 ECPE items", short), ("40 items", long)] {
        for district in districts {
            let (mut classes, mut everyone) = (Vec::new(), Vec::new());
            for seed in 0..CLASSES / district.classes {
                everyone.push(district.replicate(model, &mut generator(seed as u64, 2), &mut classes)?);
            }
            let average = |kind: usize| mean(classes.iter().map(|class| class[kind]));
            let covered: Vec<String> = (0..4).map(|kind| percent(average(kind), 1.0)).collect();
            let kind = match (district.has_schools, district.is_weighted) {
                (true, _) => ", in schools",
                (_, true) => ", weighted",
                _ => "",
            };
            println!(
                "| {exam} | {}{kind} | {:.0} | {} | {} | {:.1} | {:+.1} | {} |",
                district.classes,
                100.0 * district.between,
                covered.join(" | "),
                if everyone.len() < 60 { "".into() } else { percent(mean(everyone), 1.0) },
                100.0 * average(4).sqrt(),
                100.0 * average(5),
                percent(average(6), 1.0),
            );
        }
    }
    Ok(())
}

impl District {
    /// Adds each class's outcomes, in the order of the table's columns. Returns whether everyone's interval holds.
    fn replicate(self, model: &Model, random: &mut Generator, outcomes: &mut Vec<[f64; 7]>) -> Result<f64> {
        let (pupils, within) = (self.classes * CLASS, (1.0 - self.between.powi(2)).sqrt());
        let of_schools = if self.has_schools { 0.5_f32 } else { 0.0 };
        let schools: Vec<f32> =
            (0..self.classes).map(|_| normal(random, 0.0, self.between * of_schools.sqrt())).collect();
        let class_mean =
            |class: usize| normal(random, schools[class / 4], self.between * (1.0 - of_schools).sqrt());
        let means: Vec<f32> = (0..self.classes).map(class_mean).collect();
        let gains: Vec<f32> = means.iter().map(|_| normal(random, 0.4, 0.15)).collect();
        let now: Vec<f32> = (0..pupils).map(|row| normal(random, means[row / CLASS], within)).collect();
        let earlier = |row: usize| {
            let expected =
                means[row / CLASS] - gains[row / CLASS] + STABILITY * (now[row] - means[row / CLASS]);
            normal(random, expected, within * (1.0 - STABILITY * STABILITY).sqrt())
        };
        let before: Vec<f32> = (0..pupils).map(earlier).collect();
        let weight = |_| if self.is_weighted { normal(random, 0.0, 0.5).exp().into() } else { 1.0 };
        let weights: Vec<f64> = (0..pupils).map(weight).collect();

        let by = [runs_of("school", 4 * CLASS, pupils), runs_of("class", CLASS, pupils)];
        let by = &by[usize::from(!self.has_schools)..];
        let mut summary = |abilities| {
            summarise(model, &one_form(model, 0..model.items.len(), abilities, random)?, by, Some(&weights))
        };
        let (summary, old) = (summary(&now)?, summary(&before)?);
        let growths = summary.growth_since(&old, &(0..pupils).map(Some).collect::<Vec<_>>(), 0.0);
        let holds = |estimate: f64, se: f64, truth: f64| f64::from((estimate - truth).abs() < 1.96 * se);
        let classes =
            summary.groups().iter().zip(growths).filter(|(group, _)| group.levels.len() == by.len());
        for (class, (group, growth)) in classes.enumerate() {
            let (truth, rows) = (f64::from(means[class]), class * CLASS..(class + 1) * CLASS);
            let own = rows.map(|row| weights[row] * f64::from(now[row])).sum::<f64>() / group.weight;
            let top = group.shares[CUTS.len()];
            let true_top =
                statrs::function::erf::erfc((CUTS[2] - truth) / f64::from(within) / 2_f64.sqrt()) / 2.0;
            outcomes.push([
                holds(group.mean.value, group.mean.se, truth),
                holds(group.mean.value, group.mean.se_measurement, own),
                holds(top.value, top.se, true_top),
                growth.map_or(0.0, |growth| holds(growth.change, growth.se, gains[class].into())),
                (group.mean.value - truth).powi(2),
                group.sd - f64::from(within),
                group.mean.borrowed,
            ]);
        }
        let everyone = summary.groups()[0].mean;
        Ok(holds(everyone.value, everyone.se, mean(means.iter().map(|&it| it.into()))))
    }
}
