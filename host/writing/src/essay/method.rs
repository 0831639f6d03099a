//! The kinds of essay model. A model's file holds the position of its kind, so new ones go at the end.

use serde::{Deserialize, Serialize};

/// A kind of essay model.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// Features, n-grams and, if one is given, an encoder
    #[default]
    Joint,
    /// The paper's linear regression on 29 features
    Linear,
    /// The paper's linear support vector regression on them
    Svr,
    /// The paper's encoder, fine-tuned on the prompt and the essay
    Bert,
}
