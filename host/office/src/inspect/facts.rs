//! Named facts about a file.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};

use crate::Result;

macro_rules! facts {
    ($($name:ident: $value:expr),* $(,)?) => { Facts([$((stringify!($name), json!($value))),*].into()) };
}

/// Named facts about a file, in reading order. It serialises as one object.
#[derive(Debug, Clone, PartialEq)]
pub struct Facts(pub IndexMap<&'static str, Value>);

impl Facts {
    /// What [`describe_each`](super::describe_each) gives, as one object.
    pub fn joined(each: Vec<Self>) -> Self {
        <[Self; 1]>::try_from(each)
            .map_or_else(|each| facts! { kind: "results", results: each }, |[only]| only)
    }
}

impl Serialize for Facts {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(&self.0)
    }
}

pub(super) fn hex(fingerprint: u64) -> String {
    format!("{fingerprint:016x}")
}
