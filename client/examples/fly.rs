//! Flies over the grid engine's floor, with nothing else of the game.
//!
//! `cargo run -p pulsegrid --example fly`. Left and right steer, up and down tilt, and Escape quits.

#[path = "../src/grid/mod.rs"]
#[allow(dead_code, reason = "the game uses more of the engine than this does")]
mod grid;

use grid::{Floor, Projection, Scroll};
use macroquad::prelude::*;

const CELLS_A_SECOND: f32 = 2.5;
const GATES: u8 = 4;

#[macroquad::main("Pulsegrid: the grid")]
async fn main() {
    let (mut scroll, mut horizon, mut journey) = (Scroll::default(), 0.4, 0.0);
    let held = |less, more| f32::from(is_key_down(more)) - f32::from(is_key_down(less));
    while !is_key_pressed(KeyCode::Escape) {
        let (seconds, size) = (get_frame_time(), vec2(screen_width(), screen_height()));
        scroll.travel(vec2(held(KeyCode::Right, KeyCode::Left), 1.0) * CELLS_A_SECOND * seconds);
        horizon = (horizon + held(KeyCode::Down, KeyCode::Up) * seconds / 3.0).clamp(0.1, 0.8);
        journey = (journey + seconds / 4.0).fract();

        let view = Projection { vanishing: size * vec2(0.5, horizon), near_y: size.y };
        let floor = Floor {
            view,
            scroll,
            half_width: size.x / 2.0,
            cell: size.x / 8.0,
            rows: 16,
            columns: 24,
        };
        for ([from, to], strength) in floor.cross_lines().chain(floor.lane_lines()) {
            draw_line(from.x, from.y, to.x, to.y, 1.5, MAGENTA.with_alpha(strength.sqrt()));
        }
        // Gates come from the vanishing point, as notes do.
        for gate in 0..GATES {
            let depth = 1.0 - (journey + f32::from(gate) / f32::from(GATES)).fract();
            let scale = Projection::scale_for(depth, 4.0);
            let (foot, span) = (view.point(-size.x / 2.0, scale), size * scale);
            draw_rectangle_lines(
                foot.x,
                foot.y - span.y,
                span.x,
                span.y,
                2.0 + 8.0 * scale,
                SKYBLUE,
            );
        }
        next_frame().await;
    }
}
