//! The host side of thetabox: from tables of responses to calibrated models, packed exams and scores.
//!
//! Each of the [jobs] does what one command does. The other modules are their steps. Scoring and item selection themselves are [`thetabox_core`]'s, so the
//! host and every device agree to the bit.
//!
//! | to | use |
//! | --- | --- |
//! | read responses and questions | [`tables`] |
//! | get a [model] | [`train`], or [`exchange`] for parameters from elsewhere |
//! | check it | [`compare`], [`diagnose`], [`report`] |
//! | score a table | [`score`] |
//! | estimate groups | [`summary`] |
//! | set its grades | [`cuts`] |
//! | make an exam | [`pack`], [`simulate`], [`seal`] |
//! | give it | [`take`], [`kiosk`], [`hub`], [`paper`] |
//! | get its results | [`collect`], [`inspect`] |
//!
//! ```
//! use thetabox::tables::{ReadOptions, Responses};
//! use thetabox::{Progress, score::score, train};
//! use thetabox_core::Method;
//! # let folder = tempfile::tempdir().unwrap();
//! # let file = folder.path().join("responses.csv");
//! # thetabox::tables::write_responses(&thetabox::synthetic::sample().1, Some(&file))?;
//!
//! let responses = Responses::read(&[file], &ReadOptions::default())?;
//! let model = train::train(&responses, &train::Options::default(), Progress::Hidden)?;
//! let scores = score(&model, &responses, Method::Eap, Progress::Hidden)?;
//! assert_eq!(scores.len(), responses.examinees());
//! # Ok::<(), thetabox::Error>(())
//! ```

#![deny(missing_docs)]

pub mod remedies;
pub mod take;

pub use thetabox_files::disk::{create_file, read_file, write_file};
pub use thetabox_files::{Message, Observer, Progress};
pub use thetabox_office::{
    Error, Note, Result, collect, content, error, example, hub, inspect, jobs, kiosk, languages, paper,
    report, seal, simulate,
};
pub use thetabox_stats::{compare, diagnose, model, synthetic, topics, train};

/// Standard setting: a booklet for a panel, its cut scores, and how well they decide.
pub mod cuts {
    pub use thetabox_office::cuts::*;
    pub use thetabox_stats::cuts::*;
}

/// Item parameters out to other tools and in from them, and from one model's scale to another's.
pub mod exchange {
    pub use thetabox_office::exchange::*;
    pub use thetabox_stats::link::*;
}

/// From a model, questions and rules to the bank that devices read.
pub mod pack {
    pub use thetabox_office::exam::*;
    pub use thetabox_office::pack::*;
}

/// Each examinee's ability, scale score and grade.
pub mod score {
    pub use thetabox_office::scores::*;
    pub use thetabox_stats::score::*;
}

/// What groups can do, and how they and their examinees have grown.
pub mod summary {
    pub use thetabox_office::growth::*;
    pub use thetabox_office::summary::*;
    pub use thetabox_stats::groups::*;
}

/// Responses and questions, and the tables that they come in.
pub mod tables {
    pub use thetabox_files::tables::{Table, TableRow};
    pub use thetabox_office::questions::*;
    pub use thetabox_office::responses::*;
    pub use thetabox_stats::responses::*;
}
