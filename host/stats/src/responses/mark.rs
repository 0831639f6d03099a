//! A mark that a person or a scorer gave to a written answer.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use thetabox_files::text;

/// A number of marks, such as 3 or 2.5, exact to a hundredth.
///
/// ```
/// use thetabox_stats::responses::Mark;
///
/// assert!("2,5".parse::<Mark>().unwrap() > Mark::whole(2));
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Mark {
    hundredths: u32,
}

impl Mark {
    /// A whole number of marks.
    pub const fn whole(marks: u16) -> Self {
        Self { hundredths: 100 * marks as u32 }
    }

    /// None below 0, or above the most that a mark can be.
    pub fn nearest(marks: f64) -> Option<Self> {
        (0.0..=u16::MAX.into()).contains(&marks).then(|| Self { hundredths: (100.0 * marks).round() as u32 })
    }
}

impl From<Mark> for f64 {
    fn from(mark: Mark) -> Self {
        Self::from(mark.hundredths) / 100.0
    }
}

impl FromStr for Mark {
    type Err = ();

    fn from_str(cell: &str) -> Result<Self, ()> {
        text::number(cell).and_then(Self::nearest).ok_or(())
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        f64::from(*self).fmt(formatter)
    }
}
