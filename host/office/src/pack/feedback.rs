//! What a practice shows of each item once its answer is checked.
