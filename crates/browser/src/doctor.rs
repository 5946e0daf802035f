//! Checks a set-up.
