//! Scores essays on several traits, as a school's own markers did.
//!
//! ```
//! use thetabox_writing::Progress::Hidden;
//! use thetabox_files::tables::Table;
//! use thetabox_writing::essay::{Essays, Model, Options, Plan, Referral, Scoring, Tools, Traits, evaluate};
//!
//! # let bytes = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/demo/essays-en.csv"));
//! let essays = Essays::from_table(&Table::parse("essays.csv", bytes)?, &Traits::Found)?;
//! let (options, tools) = (Options::default(), Tools::default());
//! assert!(evaluate(&essays, &Plan::default(), &options, &tools, Hidden)?.mean_qwk > 0.5);
//!
//! let (model, _notes) = Model::train(&essays, &options, &tools, Hidden)?;
//! let scores = model.score(&essays, Scoring::default(), &tools, Hidden)?;
//! assert_eq!(scores.rows[0].scores, [Some(4.0); 3]);
//! assert_eq!(scores.rows[33].referral, Some(Referral::Padded));
//! # Ok::<(), thetabox_writing::Error>(())
//! ```

pub mod fine_tune;

mod agreement;
mod evaluate;
mod evaluation;
mod features;
mod feedback;
mod fit;
mod frequencies;
mod joint;
mod linear;
mod method;
mod model;
mod reading;
mod scale;
mod score;
mod screen;
mod table;
mod targets;
mod text;
mod train;
mod vocabulary;

pub use agreement::Agreement;
pub use evaluate::{Plan, evaluate};
pub use evaluation::{Evaluation, TraitResult};
pub use feedback::Remark;
pub use method::Method;
pub use model::{Model, Trait};
pub use reading::{Tools, paper_features};
pub use score::{Scored, Scores, Scoring};
pub use screen::Referral;
pub use table::{Essay, Essays, Note, Traits};
pub use text::Language;
pub use train::Options;
