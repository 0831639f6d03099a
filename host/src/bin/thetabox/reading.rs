//! The options that say how to read a table of responses.
