//! Rhythm's charts, rules and modifiers.

mod courses;
mod drafts;
mod exports;
mod judge;
mod keyboard;
mod properties;
mod support;
