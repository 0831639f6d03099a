//! Why a bank cannot be packed, sealed or simulated.

use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum BankError {
    /// `rest` is the number of questions that can be asked.
    #[error("{cause}")]
    Unsupported { cause: thetabox_files::Error, rest: usize },
    #[error("it is not sealed, so anyone on the network could read its questions and keys")]
    UnsealedForHub,
    /// A line of `exam.toml`, counted from 1, is not TOML or has a value of the wrong type.
    #[error("line {line} (`{text}`): {message}")]
    Syntax { line: usize, text: String, message: String },
    /// The rule under this key or section of `exam.toml` is unknown, is out of range or cannot be met.
    #[error("{message}")]
    Rule { key: String, message: String },
    #[error("the rules name `{0}`, but no usable item has that topic")]
    NoTopics(String),
    /// One question cannot be asked as it stands.
    #[error("item {item} {fault}")]
    Question { item: String, fault: String },
    /// These questions cannot be asked together.
    #[error("{message}")]
    Questions { items: Vec<String>, message: String },
    #[error(
        "no question has the name of one of the model's items: the questions are {questions}, and the items {items}"
    )]
    NoSharedNames { questions: String, items: String },
    #[error("every question is written, so a model has nothing to choose or score; leave it out")]
    OnlyWritten,
    #[error(
        "a bank needs 1 to 65,535 items that can be scored, and there are {scored}{}",
        notes.iter().map(|note| format!("\n  {note}")).collect::<String>()
    )]
    ItemCount { scored: usize, notes: Vec<String> },
    #[error("{} holds questions, not a model", .0.display())]
    QuestionsAsModel(PathBuf),
    #[error("{} already holds this bank under another passphrase", .0.display())]
    OtherPassphrase(PathBuf),
    #[error("{} already holds a different bank, and results can be scored only with the bank that was sat", .0.display())]
    WouldReplace(PathBuf),

    #[error("the bank is sealed already")]
    AlreadySealed,
    #[error("the passphrase is empty")]
    EmptyPassphrase,
    #[error("there is no random source: {0}")]
    NoRandomSource(getrandom::Error),
    #[error("the recovery key has no usable place")]
    NoPlaceForRecoveryKey { cause: Option<String> },
    #[error("the bank was sealed with another recovery key, or has been altered")]
    OtherRecoveryKey,

    #[error("the bank does not say how responses are coded; pack it again")]
    NoCodebook,
    #[error("this form has no model to simulate with; give it, then train on the answers")]
    NoModel,
    #[error("a simulation has 1 to 100 million examinees, not {0}")]
    SimulationSize(usize),
    #[error("nobody in the responses answered any of the bank's items")]
    NothingAnswered,
}

impl BankError {
    pub(crate) fn other_key(name: &str, key: u8, trained: u8) -> Self {
        let [key, trained] = [key, trained].map(thetabox_stats::responses::option_letter);
        let fault = format!(
            "has the key {key}, but was calibrated with the key {trained}; correct the key, or train again"
        );
        Self::question(name, fault)
    }

    pub(crate) fn rule(key: &str, message: impl Into<String>) -> Self {
        Self::Rule { key: key.into(), message: message.into() }
    }

    pub(crate) fn question(item: &str, fault: impl Into<String>) -> Self {
        Self::Question { item: item.into(), fault: fault.into() }
    }

    pub(crate) fn questions<'i>(items: impl IntoIterator<Item = &'i str>, message: String) -> Self {
        Self::Questions { items: items.into_iter().map(Into::into).collect(), message }
    }
}
