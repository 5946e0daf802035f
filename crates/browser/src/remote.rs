//! Browsers that run elsewhere.
