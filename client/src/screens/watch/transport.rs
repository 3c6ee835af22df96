//! The strip that works a replay: play or pause, the timeline, the speed, and export.

use pulsegrid_shared::words::Length;

use super::playback::SLOTS;
use super::{SPEEDS, Watch};
use crate::platform::input::Nav;
use crate::screens::frame::hint;
use crate::screens::{Context, Handlers};
use crate::ui::prelude::*;

impl Watch {
    /// The strip, with the hints above it.
    pub(super) fn transport(&self, ui: &Ui, context: &Context) -> Node {
        let (is_playing, has_misses) = (self.clock.is_some(), !self.misses.is_empty());
        let size = if ui.target > 60.0 { BODY + 2.0 } else { SMALL };
        let label = |words: String, color| {
            row![text(words, size, color).bold()]
                .centered()
                .pad(GAP, 0.0)
                .min_width(ui.target + 16.0)
        };
        let pause = picture(move |canvas, area| draw_pause(canvas, area.center(), is_playing))
            .width(ui.target + 8.0);
        let timeline =
            col![].share(1.0).drawn_by(Self::draw_timeline).id("timeline").sends(Input::Drag(0.0));
        let speed =
            label(format!("{}%", self.rate.percent()), TEXT).on(|watch: &mut Self, context| {
                watch.set_speed(watch.faster().or(Some(SPEEDS[0])), context);
            });
        let strip = row![
            pause.on(Self::toggle).focus(Focus::Never),
            label(Length(self.playback.time).to_string(), TEXT),
            timeline.on_input(Self::drag),
            label(Length(self.playback.end).to_string(), MUTED),
            speed.focus(Focus::Never),
            label("Export".into(), TEXT).on(Self::export).focus(Focus::Never),
        ];
        let hints = [
            (Nav::Confirm, if is_playing { "Pause" } else { "Play" }),
            (Nav::Right, "Seek"),
            (Nav::Up, "Speed"),
            (Nav::Switch, "Export"),
            (Nav::Erase, "Practise miss"),
            (Nav::Back, "Back"),
        ];
        let hints = hints.into_iter().filter(|&(nav, _)| nav != Nav::Erase || has_misses);
        let hints = (!context.controls.is_touch).then(|| {
            // On the wide page they go up the side, where they hide no lane.
            let list = if ui.is_tall { row![].gap(PADDING).wrap() } else { col![].gap(6.0) };
            row![
                list.with(hints.map(|(nav, action)| hint(context.controls.nav(nav), action)))
                    .pad(12.0, 10.0)
                    .card(PANEL.fade(0.9), PANEL)
            ]
        });
        let practise = has_misses.then(|| {
            let button = label("Practise miss".into(), TEXT).card(PANEL, VIOLET.fade(0.7));
            button.on(Self::practise_miss).focus(Focus::Never)
        });
        let above = if ui.is_tall {
            col![row![practise].right(), hints]
        } else {
            row![hints, spacer(), col![spacer(), practise]].stretch()
        };
        col![above, strip.gap(0.0).stretch().card(PANEL, VIOLET.fade(0.7))]
    }

    fn draw_timeline(&self, canvas: &mut Canvas, area: Rect, _: &Context) {
        let (track, share) =
            (Rect { y: area.center().y - 2.0, h: 4.0, ..area }, self.playback.share());
        canvas.bar(track, 0.0, share, CYAN);
        for slot in (0..SLOTS).filter(|&slot| self.playback.mistakes[slot]) {
            let mark =
                Rect::new(track.x + track.w * slot as f32 / SLOTS as f32, track.y - 12.0, 2.0, 8.0);
            canvas.rect(mark, RED);
        }
        let knob = vec2(track.x + track.w * share, track.center().y);
        canvas.halo(knob, Vec2::splat(18.0), CYAN.light(0.6));
        canvas.fill(&ring::<13>(knob, Vec2::splat(6.0), 0.0), WHITE);
    }
}

fn draw_pause(canvas: &mut Canvas, center: Vec2, is_playing: bool) {
    if !is_playing {
        return canvas.symbol(Symbol::Wedge(Vec2::X), center, Vec2::splat(10.0), CYAN);
    }
    for x in [-7.0, 3.0] {
        canvas.rect(Rect::new(center.x + x, center.y - 9.0, 4.0, 18.0), CYAN);
    }
}
