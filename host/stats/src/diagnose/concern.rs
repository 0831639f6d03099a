//! The kinds of finding, each with its heading and advice.

use serde::Serialize;

/// A kind of finding. They are ordered as a report lists them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Concern {
    /// Calibration keeps the item out of exams.
    KeptOut,
    /// Another option behaves more like the key.
    Key,
    /// The item is harder for one group than for equally able others.
    Dif,
    /// The item's answers do not follow its curve.
    Misfit,
    /// Two items' answers are related beyond ability.
    Dependence,
    /// The test measures more than one thing.
    Dimensions,
    /// Calibration flagged the item, but still uses it.
    Calibration,
    /// More examinees have unusual answers than chance explains.
    UnusualAnswers,
    /// Scores are imprecise.
    Reliability,
    /// The model rests on few answers.
    Provisional,
}

impl Concern {
    /// A heading.
    pub fn title(self) -> &'static str {
        self.words().0
    }

    /// What to do about it.
    pub fn advice(self) -> &'static str {
        self.words().1
    }

    /// Whether it can make an individual's score unfair or wrong.
    pub fn is_serious(self) -> bool {
        self <= Self::Dif
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::KeptOut => (
                "Items kept out of exams",
                "Check each key and wording, correct what is wrong, and train again.",
            ),
            Self::Key => (
                "Keys to check",
                "Read each question. If the other option is right, correct the key and train again; if both can be \
                 defended, rewrite the item.",
            ),
            Self::Dif => (
                "Items that are harder for one group",
                "Look for wording or context that favours a group for reasons beside the subject, and drop the item \
                 if you find any.",
            ),
            Self::Misfit => (
                "Items that do not follow their curve",
                "Look at each curve. If the model came from other responses, the item may have leaked or changed: \
                 train again. Otherwise rewrite or drop it.",
            ),
            Self::Dependence => (
                "Items that lean on each other",
                "One may give the other away, or both may ask the same thing. List them as enemies in the items \
                 file, or mark them as one partial-credit item.",
            ),
            Self::Dimensions => (
                "The test may measure more than one thing",
                "If the two sets of items differ in subject, calibrate and report them apart, or fix their shares \
                 with topics.",
            ),
            Self::Calibration => {
                ("Items that calibration flagged", "They still count. Review them before reuse.")
            }
            Self::UnusualAnswers => (
                "Many unusual patterns of answers",
                "Look for shifted answer sheets, rushing or leaked items. An unusual pattern alone is no evidence of \
                 cheating.",
            ),
            Self::Reliability => (
                "Scores are imprecise",
                "Add items near the examinees' ability before deciding anything about an individual.",
            ),
            Self::Provisional => ("The model is provisional", "Train again when more answers have come in."),
        }
    }
}

/// One thing that needs attention.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Finding {
    /// Its kind.
    pub concern: Concern,
    /// The items that it is about; none if it is about the whole test.
    pub items: Vec<String>,
    /// What was seen, in plain words.
    pub detail: String,
}

/// A check that could not be made, or not for every item or group.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Unchecked {
    /// What was not checked.
    pub check: String,
    /// Why, and what would allow it.
    pub reason: String,
}
