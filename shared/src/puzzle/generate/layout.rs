//! Symmetric arrangements of 9 to 12 nodes, with no edges yet.

use super::frame::{self, Balance, RADIUS};
use super::pick;
use crate::puzzle::geometry::{Point, TURN};
use crate::rng::Rng;

/// Thousandths by which a layout may be bent: a ring becomes an egg or a shield.
const BEND: i32 = 230;

/// How many nodes each row, ring or arc has, for 9, 10, 11 and 12 nodes.
type Plans = [&'static [&'static [i32]]; 4];

#[rustfmt::skip]
const ROWS: Plans = [
    &[&[3, 3, 3], &[1, 2, 3, 2, 1], &[2, 3, 4], &[1, 3, 3, 2], &[1, 2, 3, 3], &[1, 3, 2, 3], &[1, 4, 3, 1], &[2, 2, 3, 2], &[3, 4, 2], &[2, 1, 3, 3]],
    &[&[3, 4, 3], &[1, 2, 3, 4], &[2, 3, 3, 2], &[3, 2, 2, 3], &[1, 4, 4, 1], &[2, 3, 2, 3], &[1, 3, 3, 3], &[1, 3, 2, 3, 1]],
    &[&[4, 3, 4], &[3, 5, 3], &[1, 3, 3, 3, 1], &[2, 2, 3, 2, 2], &[1, 2, 3, 2, 3], &[2, 3, 4, 2], &[1, 3, 4, 3], &[3, 2, 1, 2, 3], &[2, 3, 3, 3], &[3, 2, 3, 3], &[4, 3, 3, 1], &[2, 4, 3, 2]],
    &[&[4, 4, 4], &[3, 3, 3, 3], &[2, 4, 4, 2], &[1, 3, 4, 3, 1], &[2, 3, 2, 3, 2], &[2, 3, 4, 3], &[4, 2, 2, 4], &[1, 4, 3, 4], &[1, 2, 3, 4, 2]],
];

#[rustfmt::skip]
const RINGS: Plans = [
    &[&[1, 8], &[1, 4, 4], &[3, 6], &[3, 3, 3], &[1, 2, 6]],
    &[&[5, 5], &[1, 3, 6], &[4, 6], &[2, 8], &[1, 9], &[2, 4, 4]],
    &[&[1, 5, 5], &[1, 10], &[1, 4, 6], &[1, 2, 8], &[1, 6, 4]],
    &[&[6, 6], &[4, 8], &[4, 4, 4], &[3, 9], &[3, 3, 6], &[3, 6, 3], &[2, 4, 6], &[2, 6, 4], &[6, 6], &[4, 8]],
];

#[rustfmt::skip]
const FANS: Plans = [
    &[&[1, 3, 5], &[1, 4, 4], &[1, 2, 3, 3], &[3, 3, 3]],
    &[&[1, 4, 5], &[1, 3, 3, 3], &[1, 2, 3, 4]],
    &[&[1, 5, 5], &[1, 3, 3, 4], &[1, 3, 4, 3]],
    &[&[1, 5, 6], &[1, 3, 4, 4], &[1, 3, 5, 3], &[3, 4, 5]],
];

/// Nodes about the origin, and the symmetry that fitting them to the board must keep.
pub(super) struct Layout {
    pub(super) points: Vec<Point>,
    pub(super) balance: Balance,
}

pub(super) fn draft(nodes: usize, rng: &mut Rng) -> Layout {
    type Builder = fn(&[i32], &mut Rng) -> Layout;
    let kinds: [(Builder, &Plans); 6] = [
        (rows, &ROWS),
        (rows, &ROWS),
        (rings, &RINGS),
        (rings, &RINGS),
        (rings, &RINGS),
        (fan, &FANS),
    ];
    let (build, plans) = pick(rng, &kinds);
    build(pick::<&[i32]>(rng, plans[nodes - 9]), rng)
}

/// `count` offsets, evenly spaced from `-reach` to `reach`.
fn spread(count: i32, reach: i32) -> impl Iterator<Item = i32> {
    (0..count).map(move |place| (2 * place + 1 - count) * reach / (count - 1).max(1))
}

/// Centred rows: a patch of a lattice, which may narrow or widen towards its ends.
fn rows(plan: &[i32], rng: &mut Rng) -> Layout {
    let widest = plan.iter().copied().fold(2, i32::max);
    let flare = if rng.chance(500) { 0 } else { rng.between(-350..=450) };
    let mut points = Vec::new();
    for (&count, y) in plan.iter().zip(spread(plan.len() as i32, RADIUS)) {
        let width = RADIUS + flare * (y * y / RADIUS) / RADIUS;
        points.extend(spread(count, width * (count - 1) / (widest - 1)).map(|x| Point::new(x, y)));
    }
    let is_reversible = plan.iter().eq(plan.iter().rev());
    let balance =
        if is_reversible && rng.chance(120) { Balance::HalfTurn } else { Balance::Mirror };
    frame::bend(&mut points, balance, 4, BEND, rng);
    Layout { points, balance }
}

/// Regular polygons about one centre, each in line with the last, between its corners, or twisted.
fn rings(plan: &[i32], rng: &mut Rng) -> Layout {
    let polygons = || plan.iter().copied().filter(|&count| count > 1);
    let radii: &[_] = match polygons().count() {
        1 => &[RADIUS..=RADIUS],
        2 => &[340..=620, RADIUS..=RADIUS],
        _ => &[280..=480, 640..=RADIUS, RADIUS..=RADIUS],
    };
    let fold = (1..=6).rfind(|fold| polygons().all(|count| count % fold == 0)).unwrap_or(1);
    let is_twisted = fold > 2 && rng.chance(200);
    let mut points = if plan[0] == 1 { vec![Point::new(0, 0)] } else { Vec::new() };
    for (count, radii) in polygons().zip(radii) {
        let top = Point::new(0, -rng.between(radii.clone()));
        let quarters = if is_twisted { rng.between(0..=3) } else { 2 * rng.between(0..=1) };
        let angle = |corner: i32| (4 * corner + quarters) * TURN / (4 * count);
        points.extend((0..count).map(|corner| top.rotated(angle(corner))));
    }
    let is_wheel = is_twisted || (fold > 2 && rng.chance(400));
    let balance = if is_wheel { Balance::Wheel } else { Balance::Mirror };
    if !is_wheel {
        frame::bend(&mut points, balance, 4, BEND, rng);
    }
    Layout { points, balance }
}

/// Arcs that open from one point, like a shell.
fn fan(plan: &[i32], rng: &mut Rng) -> Layout {
    let half_angle = rng.between(330..=750);
    let nearest = if plan[0] == 1 { 0 } else { 700 };
    let last = plan.len() as i32 - 1;
    let widest = plan.iter().copied().fold(2, i32::max);
    let is_radial = rng.chance(500);
    let mut points = Vec::new();
    for (arc, &count) in (0..).zip(plan) {
        let top = Point::new(0, -nearest - (2 * RADIUS - nearest) * arc / last);
        let reach = if is_radial { half_angle } else { half_angle * count / widest };
        points.extend(spread(count, reach).map(|angle| top.rotated(angle) + Point::new(0, RADIUS)));
    }
    frame::bend(&mut points, Balance::Mirror, 3, BEND, rng);
    Layout { points, balance: Balance::Mirror }
}
