//! The study's items: a = 1.2 exp(N(0, 0.3)), b ~ N(0, 1), in five topics.

use anyhow::Result;
use serde_json::{Value, json};
use thetabox::Progress;
use thetabox::model::{Model, Parameters};
use thetabox::pack::{Exam, pack};
use thetabox::simulate::{Examinees, Summary, simulate};
use thetabox::synthetic::{self, generator, normal};
use thetabox::tables::{ItemSheet, SheetItem};
use thetabox_core::{Bank, ModelKind};

use crate::peers;

pub const ITEMS: usize = 500;
const TOPICS: usize = 5;

pub const THIRTY_ITEMS: &str = "stop = { max_items = 30, se = 0 }\n";
pub const UNCAPPED: &str = "exposure.max_rate = 1\n";
pub const CAPPED: &str = "exposure.max_rate = 0.2\n";
pub const BLUEPRINT: &str = "topics = { t0 = 0.2, t1 = 0.2, t2 = 0.2, t3 = 0.2, t4 = 0.2 }\n";

pub struct Pool {
    pub model: Model,
    sheet: ItemSheet,
    parameters: Vec<(f32, f32)>,
}

impl Pool {
    pub fn new() -> Self {
        let mut generator = generator(1, 0);
        let mut draw = |_| (1.2 * normal(&mut generator, 0.0, 0.3).exp(), normal(&mut generator, 0.0, 1.0));
        let parameters: Vec<_> = (0..ITEMS).map(&mut draw).collect();
        let model =
            synthetic::model(ModelKind::TwoPl, parameters.iter().map(|&(a, b)| Parameters::two_pl(a, b)));
        let rows = model.items.iter().enumerate().map(|(item, known)| SheetItem {
            name: known.item.name.clone(),
            topic: Some(format!("t{}", item % TOPICS)),
            ..SheetItem::default()
        });
        Self { sheet: ItemSheet { items: rows.collect() }, model, parameters }
    }

    pub fn pack(&self, rules: &[&str]) -> Result<Vec<u8>> {
        Ok(pack(Some(&self.model), Some(&self.sheet), &Exam::parse(&rules.concat())?, Progress::Hidden)?
            .bytes)
    }

    pub fn simulate(&self, rules: &[&str], examinees: usize) -> Result<Summary> {
        Ok(simulate(&Bank::open(&self.pack(rules)?)?, Examinees::Simulated(examinees), 0, Progress::Hidden)?)
    }

    /// Runs one of the peer script's tasks on these items.
    pub fn ask_peer(&self, task: &str, mut job: Value) -> Result<Value> {
        let (a, b): (Vec<f32>, Vec<f32>) = self.parameters.iter().copied().unzip();
        (job["a"], job["b"], job["topic"]) =
            (json!(a), json!(b), (0..ITEMS).map(|item| item % TOPICS).collect());
        let file = tempfile::NamedTempFile::new()?;
        serde_json::to_writer(&file, &job)?;
        let finished = peers::finish(peers::python("benches/peers/adaptive.py")?.arg(task).arg(file.path()))?;
        Ok(serde_json::from_str(&finished.stdout)?)
    }
}
