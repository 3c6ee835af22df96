//! For tests: what is wrong with a surface's layout, and where its controls are.

use std::any::Any;
use std::collections::HashSet;

use macroquad::prelude::Vec2;

use super::{Surface, TOUCH_TARGET};
use crate::ui::shapes::inset;
use crate::ui::symbols::DIRECTIONS;
use crate::ui::{Ends, Id};

impl Surface {
    /// The first text in an item.
    fn name(&self, index: usize) -> &str {
        let texts = self.items[index..self.items[index].end].iter();
        texts
            .filter_map(|item| item.node.text.as_ref())
            .next()
            .map_or("a picture", |text| &text.text)
    }

    /// The first text of the control that has the focus.
    pub(crate) fn focused_label(&self) -> &str {
        self.focused().map_or("", |index| self.name(index))
    }

    /// The middle of a control, on the page.
    pub(crate) fn place_of(&self, id: Id) -> Option<Vec2> {
        let (index, _) = self.controls().rfind(|(_, control)| control.id == id)?;
        Some(self.area(index).center() * self.page.1 + self.page.0)
    }

    pub(crate) fn handlers(&self) -> impl Iterator<Item = &dyn Any> {
        self.controls().filter_map(|(_, control)| control.handler.as_deref())
    }

    /// Says which controls are too small for a finger, share an id or are out of the keys' reach,
    /// and which nodes spill out of their parents.
    pub(crate) fn faults(&self) -> Vec<String> {
        let (mut faults, mut ids) = (Vec::new(), HashSet::new());
        for (index, item) in self.items.iter().enumerate() {
            let (name, pixels) = (self.name(index), item.area.size() * self.laid_out_for.1);
            if self.control(index).is_some_and(|it| it.press.is_some())
                && pixels.min_element() < TOUCH_TARGET - 0.01
            {
                faults.push(format!(
                    "the target of “{name}” is {:.0} by {:.0} pixels",
                    pixels.x, pixels.y
                ));
            }
            let Some(parent) = item.parent.map(|parent| &self.items[parent]) else { continue };
            let mut room = inset(parent.area, -1.0);
            room.h = if parent.node.scroll.is_some() { f32::MAX } else { room.h };
            if !room.contains(item.area.point())
                || !room.contains(item.area.point() + item.area.size())
            {
                faults.push(format!("“{name}” spills out of its box"));
            }
            if self.overflow(index) > 0.0 && pixels.y < 2.0 * TOUCH_TARGET {
                faults.push(format!("“{name}” scrolls in only {:.0} pixels", pixels.y));
            }
        }
        let mut reached = Vec::from_iter(self.focused());
        for step in 0.. {
            let Some(&from) = reached.get(step) else { break };
            let next = DIRECTIONS
                .into_iter()
                .filter_map(|toward| self.neighbour(from, toward, Ends::Wrap));
            reached.extend(Vec::from_iter(next.filter(|next| !reached.contains(next))));
        }
        for (index, control) in self.focusable() {
            faults.extend(
                (!ids.insert(control.id)).then(|| format!("“{}” shares its id", self.name(index))),
            );
            let fault = (!reached.contains(&index))
                .then(|| format!("no arrow leads to “{}”", self.name(index)));
            faults.extend(fault);
        }
        faults
    }
}
