//! Notes on standard setting whose remedy is a setting, which a front end may name.

use thetabox_files::text::counted;

/// Something that a booklet or a cut tells its user, through [`Progress::word`](thetabox_files::Progress::word).
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant and fields are")]
pub enum CutsNote {
    #[error("the pages have only the items' names")]
    NoWording,
    #[error("a panel may not get through {}", counted(*.0, "page"))]
    LongBooklet(usize),
    #[error("scores are on the usual scale, with mean 500 and SD 100, and by the usual method")]
    UsualScale,
    #[error("each rated item is taken to be worth one mark")]
    OneMarkEach,
    #[error("the share who would pass is not known, as there is no model")]
    NoImpact,
    #[error("the shares and the accuracy are for examinees who answer all {}", counted(*.0, "item"))]
    WholeForm(usize),
}
