//! Part of pagehand.
