//! Why data cannot support what was asked of them.

use thetabox_core::ModelKind;
use thetabox_files::text::grouped;

/// A result whose error is statistical.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a model could not be trained, used or linked.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant and fields are")]
pub enum Error {
    /// A model's file could not be read or written, or the work was cancelled.
    #[error(transparent)]
    File(#[from] thetabox_files::Error),
    #[error(transparent)]
    Core(#[from] thetabox_core::Error),

    #[error("the model has more than 65,535 items")]
    TooManyItems,
    #[error("the model's network is too wide, or does not match its items")]
    BadNetwork,
    #[error("item {item}: {cause}")]
    BadParameters { item: String, cause: thetabox_core::Error },
    #[error("item {item}: its parameters and its coding differ in their number of scores")]
    BadCoding { item: String },
    #[error("the testlet variance must be from 0 to 100")]
    BadTestletVariance,
    #[error("the model has no item named {item}")]
    UnknownItem { item: String },
    #[error("item {item} has more scores than the model knows")]
    UnknownScores { item: String },
    #[error("fold-in needs a DRM, and this model is {0}; use eap, map or wle")]
    FoldInWithoutDrm(ModelKind),
    #[error("nobody answered an item that the model can score")]
    NothingScored,
    #[error("the responses have no column named {column}")]
    NoGroupColumn { column: String },
    #[error("the responses have no column named {column} to check DIF by")]
    NoDifColumn { column: String },
    #[error("these columns make {} groups, and a summary takes at most {}", grouped(*.0), grouped(MOST_GROUPS))]
    TooManyGroups(usize),

    #[error("item {item} has partial credit, which needs the gpcm model")]
    NeedsGpcm { item: String },
    #[error("there is no item `{item}` to withdraw")]
    UnknownWithdrawal { item: String },
    #[error(
        "these data cannot identify the model: it needs at least {LEAST_EXAMINEES} examinees with two or more answers \
         and {LEAST_ITEMS} items whose scores differ, and there are {examinees} and {items}"
    )]
    Unidentified { examinees: usize, items: usize },
    #[error(
        "the responses fall into {count} parts that share no examinee and no item whose scores differ, so the data \
         cannot tell a harder form from a weaker group:{parts}"
    )]
    Unlinked { count: usize, parts: String },
    #[error("equivalent forms are linked through the items' prior, so they cannot go without priors")]
    EquivalentFormsWithoutPriors,
    #[error("only the 3pl model has a guessing prior")]
    GuessingPriorWithout3pl,
    #[error("the guessing prior needs a centre from 0.001 to 0.9 and an SD from 0.001 to 100")]
    BadGuessingPrior,

    #[error("the anchors are a {old} model, so the new one must be too, not {new}")]
    AnchorsOfAnotherKind { old: ModelKind, new: ModelKind },
    #[error("item {item} has another number of scores than in the anchors; give it a new name")]
    AnchorRescored { item: String },
    #[error(
        "the responses have answers to {0} of the anchors' usable items, and a link needs at least 2. Items are matched \
         by name"
    )]
    TooFewAnchors(usize),
    #[error(
        "{drifted} of the {anchors} anchors have drifted, too many to tell which still hold the old scale. Check that \
         the names and keys mean the same questions, and rename any that changed"
    )]
    AnchorsDrifted { drifted: usize, anchors: usize },

    #[error("a DRM always assumes equivalent forms; for equivalent groups use an IRT model such as 2pl")]
    DrmWithEquivalentGroups,
    #[error("a DRM has neither priors nor groups")]
    DrmWithGroups,
    #[error("the Deep Response Model's settings need a DRM")]
    DrmSettingsUnused,
    #[error("the Deep Response Model's settings need a DRM among the models")]
    DrmNotCompared,
    #[error("a DRM layer needs 1 to {most} units, not {units}")]
    DrmWidth { units: usize, most: usize },
    #[error("a DRM this wide takes at most {most} examinees (8 GiB); train on a sample")]
    DrmTooLarge { most: u64 },
    #[error(
        "the DRM found no differences in ability; check that examinees' totals differ, or train for more epochs"
    )]
    DrmIsFlat,

    #[error("a comparison needs at least one model and two folds")]
    EmptyComparison,
    #[error("{}", reasons.join(" "))]
    NothingCompared { reasons: Vec<String> },

    #[error("a DRM cannot be linked: its network fixes its scale, and fold-in scores would not follow")]
    DrmLinked,
    #[error(
        "a link needs at least 2 common items, and these models have {0}; a common item has the same name, scores and \
         key in both, and is usable in both"
    )]
    TooFewCommonItems(usize),
    #[error("mean-sigma needs common items that differ in difficulty")]
    EqualDifficulties,
    #[error(
        "item {item} does not fit on the old scale ({cause}); check that items of the same name are the same"
    )]
    OffScale { item: String, cause: thetabox_core::Error },
    #[error("the two models are not on one scale, so a difference between their scores is not growth")]
    ScalesNotLinked,
    #[error(
        "the two exams share no items, and the model only assumes how their scales compare, so a difference between \
         their scores is not growth"
    )]
    LinkOnlyAssumed,
}

/// Two items give three proportions for four parameters.
pub(crate) const LEAST_ITEMS: usize = 3;

pub(crate) const LEAST_EXAMINEES: usize = 10;

/// At the innermost level of a summary.
pub(crate) const MOST_GROUPS: usize = 200_000;
