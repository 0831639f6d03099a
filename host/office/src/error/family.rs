//! Why the sheets for families cannot be written.

use std::path::PathBuf;

use thetabox_files::text::quoted;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum FamilyError {
    #[error("{} has no responses or results", .0.display())]
    NoResults(PathBuf),
    #[error("nobody has a result, so nothing was written")]
    Nobody,
    #[error("{} is a model, and a subject has either one model or some banks", .0.display())]
    SeveralModels(PathBuf),
    #[error("these rules and {} are both for {}", other.display(), quoted(title))]
    SecondRules { other: PathBuf, title: String },
    #[error("no bank has the title of these rules, {}", quoted(.0))]
    NoSuchTitle(String),
    #[error(
        "these rules have another [{0}] than the bank was packed with, and the bank's is what scores its results"
    )]
    NotAsPacked(&'static str),
    #[error("{} is a model, so its responses are scored as they are", .0.display())]
    CorrectionsWithModel(PathBuf),

    #[error("{} stands for two pupils, whose results would share a sheet; give each their own id", quoted(.0))]
    SharedId(String),
    #[error("{} is {} in one file and {} in another, so a sheet could mix two pupils", quoted(id), quoted(&names[0]), quoted(&names[1]))]
    TwoNames { id: String, names: [String; 2] },
    #[error("{} has no result", quoted(.0))]
    UnknownPupil(String),

    #[error("{} has no model, and so no population; set percentile to \"cohort\" or \"none\"", quoted(.0))]
    NoPopulation(String),
    #[error("{} is scored by its marks, and a difference in marks between two exams is not growth", quoted(.0))]
    GrowthWithoutScale(String),
    #[error(
        "the earlier exam was scored by {before} and this one by {now}, so their difference is not growth"
    )]
    OtherMethod { before: &'static str, now: &'static str },
    #[error("no pupil in {} has an earlier score under the same id", quoted(.0))]
    NobodyBefore(String),
}
