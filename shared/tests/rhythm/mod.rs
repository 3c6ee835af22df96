//! Rhythm's charts, rules and modifiers.

mod courses;
mod judge;
mod properties;
mod support;
