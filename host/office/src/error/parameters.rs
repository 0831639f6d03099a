//! Why item parameters cannot be imported, exported or linked.

use std::path::PathBuf;

use thetabox_core::ModelKind;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum ParametersError {
    #[error("column d is an intercept in mirt and an upper asymptote in catR")]
    AmbiguousD,
    #[error("these look like mirt's columns")]
    LooksLikeMirt,
    #[error("these look like catR's columns")]
    LooksLikeCatr,
    #[error(
        "the columns must be item,a,b and optionally c, or item,discrimination,difficulty,guessing, with b1,b2,… for \
         partial credit; a Rasch item's a is 1"
    )]
    NotOwnColumns,
    #[error("mirt's columns are a1,d,g,u or a1,d0,d1,…, or with IRTpars a,b,g,u")]
    NotMirtColumns,
    #[error(
        "catR's columns are a,b,c,d, or alphaj,deltaj1,… for its GPCM and PCM; thetabox has none of its other models"
    )]
    NotCatrColumns,
    #[error(
        "this looks like a parameter, and would not be used. thetabox reads one slope a, a difficulty b or whole step \
         difficulties b1,b2,…, and guessing c; convert it to those"
    )]
    UnreadParameter { heading: String },
    #[error(
        "the items {items} are written alike by graded and gpcm models, and thetabox has only the second"
    )]
    GradedOrGpcm { items: String },
    #[error("the scaling must be a positive number, such as 1.7")]
    BadScaling,
    #[error("none of its items has a key in the questions; the names must match")]
    NoKeys,
    #[error("every slope is 1, so this is a Rasch model, whose ability SD mirt fits apart from the items")]
    NeedsAbilitySd,
    #[error("catR has no bank that mixes guessing with partial credit; export to mirt")]
    CatrCannotMix,
    #[error("only a DRM keeps abilities, and this model is {0}")]
    NoAbilities(ModelKind),
    #[error("{} has no item `{item}` to leave out", model.display())]
    UnknownIgnored { model: PathBuf, item: String },
}
