//! The model's file in version 1. A type that changes in a later version gets its old form here.

use foldhash::HashSet;
use serde::Deserialize;
use thetabox_core::ModelKind;

use super::{Drm, Fit, Flag, Group, Parameters, Population, StandardErrors};
use crate::responses::{self, Blank, Form};

#[derive(Deserialize)]
pub(super) struct Model {
    pub kind: ModelKind,
    pub items: Vec<ModelItem>,
    pub population: Population,
    pub groups: Vec<Group>,
    pub fit: Option<Fit>,
    pub reading: Reading,
    pub notes: Vec<String>,
    pub drm: Option<Drm>,
}

#[derive(Deserialize)]
pub(super) struct ModelItem {
    item: responses::Item,
    parameters: Option<Parameters>,
    standard_errors: Option<StandardErrors>,
    answered: u64,
    flags: Vec<Flag>,
}

#[derive(Deserialize)]
pub(super) struct Reading {
    blank: Option<Blank>,
    missing: Vec<String>,
    forms: Vec<Vec<String>>,
    positions: Vec<String>,
}

impl Reading {
    pub fn upgraded(self, items: &[ModelItem]) -> responses::Reading {
        let Self { blank, missing, mut forms, positions } = self;
        // Version 1 left out a form that had every item.
        let seen = items.iter().filter(|known| known.answered > 0).map(|known| known.item.name.clone());
        let listed: HashSet<&String> = forms.iter().flatten().collect();
        if !listed.is_empty() && seen.clone().any(|name| !listed.contains(&name)) {
            forms.push(seen.collect());
        }
        let forms = forms.into_iter().map(|items| Form { name: None, items }).collect();
        responses::Reading { blank, missing, wrong: Vec::new(), forms, positions, is_sparse: false }
    }
}

impl From<ModelItem> for super::ModelItem {
    fn from(ModelItem { item, parameters, standard_errors, answered, flags }: ModelItem) -> Self {
        Self { item, parameters, standard_errors, answered, flags, calibration_error: Default::default() }
    }
}
