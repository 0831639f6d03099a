//! The model's file in version 1. A type that changes in a later version gets its old form here.

use foldhash::HashSet;
use serde::Deserialize;
use thetabox_core::ModelKind;

use super::{Drm, Fit, Flag, Group, Parameters, Population, StandardErrors};
use crate::tables::{self, Blank, Form};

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
struct ModelItem {
    item: tables::Item,
    parameters: Option<Parameters>,
    standard_errors: Option<StandardErrors>,
    answered: u64,
    flags: Vec<Flag>,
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
        let Reading { blank, missing, mut forms, positions } = reading;
        // Version 1 left out a form that had every item.
        let seen = items.iter().filter(|known| known.answered > 0).map(|known| known.item.name.clone());
        let listed: HashSet<&String> = forms.iter().flatten().collect();
        if !listed.is_empty() && seen.clone().any(|name| !listed.contains(&name)) {
            forms.push(seen.collect());
        }
        let forms = forms.into_iter().map(|items| Form { name: None, items }).collect();
        let reading =
            tables::Reading { blank, missing, wrong: Vec::new(), forms, positions, is_sparse: false };
        let items = items.into_iter().map(Into::into).collect();
        Self { kind, items, population, groups, fit, reading, notes, drm }
    }
}

impl From<ModelItem> for super::ModelItem {
    fn from(ModelItem { item, parameters, standard_errors, answered, flags }: ModelItem) -> Self {
        Self { item, parameters, standard_errors, answered, flags, calibration_error: Default::default() }
    }
}
