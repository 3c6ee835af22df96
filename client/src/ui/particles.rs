//! Sparks, from a fixed pool.

use std::f32::consts::TAU;

use macroquad::prelude::{Color, Vec2, vec2};
use macroquad::rand::gen_range;

use super::theme::{Tint, WHITE};
use super::{Canvas, EffectLimits};
use crate::platform::Moment;

const POOL: usize = 256;
const LIFE_SECONDS: f32 = 0.45;
const GRAVITY: Vec2 = vec2(0.0, 500.0);

#[derive(Clone, Copy)]
struct Spark {
    origin: Vec2,
    velocity: Vec2,
    color: Color,
    born: Moment,
}

/// A spark's place follows from its age, so there is nothing to update. A new one replaces the oldest.
pub(crate) struct Particles {
    sparks: Vec<Option<Spark>>,
    next: usize,
}

impl Particles {
    pub(crate) fn new() -> Self {
        Self { sparks: vec![None; POOL], next: 0 }
    }

    /// Throws sparks from `origin` in all directions, carried along by `drift`.
    pub(crate) fn burst(
        &mut self,
        origin: Vec2,
        drift: Vec2,
        count: usize,
        color: Color,
        now: Moment,
    ) {
        for _ in 0..count {
            let velocity = drift + Vec2::from_angle(gen_range(0.0, TAU)) * gen_range(70.0, 260.0);
            self.sparks[self.next] = Some(Spark { origin, velocity, color, born: now });
            self.next = (self.next + 1) % POOL;
        }
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas, now: Moment) {
        let EffectLimits { low_effects, reduced_flash, reduced_motion } = canvas.limits;
        if low_effects || reduced_flash || reduced_motion {
            return;
        }
        for spark in self.sparks.iter().flatten() {
            let age = now.seconds_since(spark.born);
            let left = 1.0 - age / LIFE_SECONDS;
            if left > 0.0 && age >= 0.0 {
                let at = |age: f32| spark.origin + (spark.velocity + GRAVITY * age / 2.0) * age;
                let light = spark.color.mix(WHITE, left * 0.6).light(left * 1.5);
                canvas.stroke(&[at(age * 0.85 - 0.01), at(age)], 1.0 + 1.8 * left, light);
            }
        }
    }
}
