//! Rhythm's charts, rules and modifiers.

mod courses;
mod judge;
mod keyboard;
mod properties;
mod support;
