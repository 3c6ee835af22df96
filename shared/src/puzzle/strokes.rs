//! The fewest strokes that can draw a set of edges, exactly.
//!
//! Once every edge has a direction, a stroke must start at a node for each way out that it has
//! beyond its ways in, and that many strokes are enough. So the task is to direct the edges that
//! have no arrow in the way that evens the nodes out best.

use super::arrows::Arrows;
use super::graph::{Graph, Nodes, members, reach};

/// The new strokes that `left` needs, when a stroke under way has reached `head`.
pub(super) fn fewest(left: &Graph, arrows: &Arrows, head: Option<usize>) -> u32 {
    let surplus = even_out(left, &arrows.on(left), head);
    let (mut unseen, mut strokes) = (left.touched(), 0);
    while let Some(first) = members(unseen).next() {
        let part = left.reach(first);
        unseen &= !part;
        let starts: u32 = members(part).map(|node| surplus[node].max(0).unsigned_abs()).sum();
        // A part that is one loop still takes a stroke, unless the one under way is on it.
        let has_head = head.is_some_and(|head| part & (1 << head) != 0);
        strokes += starts.max(u32::from(!has_head));
    }
    strokes
}

/// Each node's ways out less its ways in, as even as the arrows allow. The stroke under way is a way
/// into its head.
fn even_out(left: &Graph, arrows: &Arrows, head: Option<usize>) -> [i32; Nodes::BITS as usize] {
    let (mut free, mut surplus) = (Arrows::default(), [0; Nodes::BITS as usize]);
    head.into_iter().for_each(|head| surplus[head] = -1);
    let directed = left.steps().filter(|&[one, other]| {
        arrows.has([one, other]) || one < other && !arrows.has([other, one])
    });
    for [from, to] in directed {
        (surplus[from], surplus[to]) = (surplus[from] + 1, surplus[to] - 1);
        if !arrows.has([from, to]) {
            free.insert([from, to]);
        }
    }
    // Reversing a path moves two from its first node's surplus to its last node's.
    let uneven = |free: &Arrows, surplus: &[i32]| {
        members(left.touched()).find_map(|first| {
            let mut ahead = members(reach(1 << first, |node| free.outs(node)));
            Some([first, ahead.find(|&last| surplus[first] > surplus[last] + 2)?])
        })
    };
    while let Some([first, last]) = uneven(&free, &surplus) {
        turn_path(&mut free, first, last, &mut 0);
        (surplus[first], surplus[last]) = (surplus[first] - 2, surplus[last] + 2);
    }
    surplus
}

/// Reverses a path from `from` to `last` that avoids `seen`, and says whether there was one.
fn turn_path(free: &mut Arrows, from: usize, last: usize, seen: &mut Nodes) -> bool {
    *seen |= 1 << from;
    from == last
        || members(free.outs(from)).any(|next| {
            let is_on_path = *seen & (1 << next) == 0 && turn_path(free, next, last, seen);
            if is_on_path {
                free.remove([from, next]);
                free.insert([next, from]);
            }
            is_on_path
        })
}
