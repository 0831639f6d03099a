//! The model's file in version 1. A type that changes in a later version gets its old form here.

use serde::Deserialize;
use thetabox_core::ModelKind;

use super::{Drm, Fit, Group, ModelItem, Population};
use crate::tables::{self, Blank};

#[derive(Deserialize)]
pub(super) struct Model {
    kind: ModelKind,
    items: Vec<ModelItem>,
    population: Population,
    groups: Vec<Group>,
    fit: Option<Fit>,
    reading: Reading,
    notes: Vec<String>,
    drm: Option<Drm>,
}

#[derive(Deserialize)]
struct Reading {
    blank: Option<Blank>,
    missing: Vec<String>,
    forms: Vec<Vec<String>>,
    positions: Vec<String>,
}

impl From<Model> for super::Model {
    fn from(Model { kind, items, population, groups, fit, reading, notes, drm }: Model) -> Self {
        Self { kind, items, population, groups, fit, reading: reading.into(), notes, drm }
    }
}

impl From<Reading> for tables::Reading {
    fn from(Reading { blank, missing, forms, positions }: Reading) -> Self {
        Self { blank, missing, forms, positions }
    }
}
