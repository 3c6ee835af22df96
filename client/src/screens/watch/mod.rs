//! Watching a replay on its mode's own field, with its music, at any speed and from any point.

pub(super) mod fixtures;
mod heading;
mod playback;
#[cfg(test)]
mod tests;
mod transport;

use std::path::PathBuf;
use std::sync::Arc;

use macroquad::prelude::Vec2;
use pulsegrid_shared::Millis;
use pulsegrid_shared::rhythm::Lane;
use pulsegrid_shared::run::{Aid, Judgment, Rate, Replay};

use super::play::{self, Field};
use super::{Go, Screen, flow};
use crate::game::Context;
use crate::platform::Moment;
use crate::platform::audio::{SongClock, Timeline};
use crate::platform::input::{Event, Nav, Touch};
use crate::profile::Deed;
use crate::song::Song;
use crate::synth::Cue;
use crate::ui::Canvas;
use crate::ui::backdrop::Scene;
use crate::ui::chrome::BACK_BUTTON;
use playback::Playback;
use transport::Transport;

/// In percent.
const SPEEDS: [u8; 6] = [50, 75, 100, 125, 150, 200];
const SEEK_STEP: Millis = Millis(5000);
/// The controls cover part of the field, so they fade once they are left alone for this long.
const CONTROLS_SECONDS: f32 = 2.5;

struct Watch {
    playback: Playback,
    song: Option<Arc<Song>>,
    title: String,
    /// Why there is no music, if there should be.
    silence: Option<String>,
    /// Made afresh at each jump, so that nothing of another moment lingers on it.
    field: Option<Box<dyn Field>>,
    /// The lanes that the field shows as down.
    held: [bool; Lane::COUNT],
    /// Present while it plays.
    clock: Option<SongClock>,
    rate: Rate,
    /// While the pointer drags the timeline: whether to play on afterwards.
    dragging: Option<bool>,
    touched_at: Moment,
    judgments: Vec<Judgment>,
    has_ended: bool,
}

/// The replay must be one that verifies.
pub(crate) fn open(replay: Replay, song: Option<Arc<Song>>, title: String) -> Box<dyn Screen> {
    Box::new(Watch::new(replay, song, title))
}

/// For a replay whose song cannot be had, for this reason.
pub(super) fn open_silent(replay: Replay, reason: &str, title: String) -> Box<dyn Screen> {
    tracing::info!("no music: {reason}");
    Box::new(Watch {
        silence: Some(format!("No music: {reason}")),
        ..Watch::new(replay, None, title)
    })
}

impl Watch {
    fn new(replay: Replay, song: Option<Arc<Song>>, title: String) -> Self {
        Self {
            rate: replay.play.rate,
            playback: Playback::new(replay.into()),
            song,
            title,
            silence: None,
            field: None,
            held: [false; Lane::COUNT],
            clock: None,
            dragging: None,
            touched_at: Moment::default(),
            judgments: Vec::with_capacity(2 * Lane::COUNT),
            has_ended: false,
        }
    }

    fn is_autoplay(&self) -> bool {
        self.playback.replay.play.aids.contains(&Aid::Autoplay)
    }

    fn has_soundtrack(&self) -> bool {
        self.playback.replay.course.content().song().is_some()
    }

    fn play(&mut self, context: &mut Context) {
        if self.playback.time == self.playback.end {
            self.jump(self.playback.start);
        }
        let zero = Timeline::through(self.playback.time, context.now, self.rate).zero;
        self.clock = Some(SongClock::new(zero, self.rate, context.now));
        match &self.song {
            Some(song) => context.music.perform(song, zero, self.rate),
            None if self.has_soundtrack() => context.music.stop(),
            None => context.music.ensure_background(),
        }
    }

    fn pause(&mut self, context: &mut Context) {
        if self.clock.take().is_some() && self.has_soundtrack() {
            context.music.stop();
        }
    }

    fn jump(&mut self, time: Millis) {
        self.playback.seek(time);
        let course = &self.playback.replay.course;
        self.field = Some(play::field_to_watch(course, self.song.clone()));
        self.held = [false; Lane::COUNT];
    }

    /// Makes a change that the clock and the music must start again for.
    fn change(&mut self, context: &mut Context, change: impl FnOnce(&mut Self)) {
        let was_playing = self.clock.is_some();
        self.pause(context);
        change(self);
        if was_playing && self.playback.time < self.playback.end {
            self.play(context);
        }
    }

    fn skip(&mut self, by: Millis, context: &mut Context) {
        self.change(context, |watch| watch.jump(watch.playback.time + by));
    }

    fn set_speed(&mut self, percent: Option<u8>, context: &mut Context) {
        if let Some(rate) = percent.and_then(|percent| Rate::try_from(percent).ok()) {
            self.change(context, |watch| watch.rate = rate);
        }
    }

    fn toggle(&mut self, context: &mut Context) {
        if self.clock.is_some() { self.pause(context) } else { self.play(context) }
    }

    fn export(&mut self, context: &mut Context) -> Go {
        self.pause(context);
        Go::Push(flow::export_replay((*self.playback.replay).clone(), self.title.clone()))
    }

    fn point(&mut self, touch: Touch, at: Vec2, context: &mut Context) -> Go {
        let transport = Transport::on(&context.page);
        match touch {
            Touch::Press if transport.timeline.contains(at) => {
                self.dragging = Some(self.clock.is_some());
                self.pause(context);
            }
            Touch::Press if transport.speed.contains(at) => {
                self.set_speed(self.faster().or(Some(SPEEDS[0])), context);
            }
            Touch::Press if transport.export.contains(at) => return self.export(context),
            Touch::Press => self.toggle(context),
            Touch::Release => {
                if self.dragging.take() == Some(true) && self.playback.time < self.playback.end {
                    self.play(context);
                }
            }
            Touch::Move => {}
        }
        if self.dragging.is_some() {
            self.jump(self.playback.time_at(transport.share_at(at)));
        }
        Go::Stay
    }

    fn faster(&self) -> Option<u8> {
        SPEEDS.into_iter().find(|&speed| speed > self.rate.percent())
    }
}

impl Screen for Watch {
    fn shown(&mut self, context: &mut Context) {
        self.touched_at = context.now;
        if self.field.is_none() {
            tracing::info!("watching {}", self.title);
            self.jump(self.playback.start);
            self.play(context);
        }
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        if matches!(event, Event::Nav(_) | Event::Pointer(..)) {
            self.touched_at = context.now;
        }
        match *event {
            Event::Escape | Event::Nav(Nav::Back) => return self.back(context),
            Event::Pointer(Touch::Press, at)
                if at.x < BACK_BUTTON.right() && at.y < BACK_BUTTON.bottom() =>
            {
                return self.back(context);
            }
            Event::Nav(Nav::Confirm) | Event::Text(' ') | Event::Pause => self.toggle(context),
            Event::Nav(Nav::Left) => self.skip(Millis::ZERO - SEEK_STEP, context),
            Event::Nav(Nav::Right) => self.skip(SEEK_STEP, context),
            Event::Nav(Nav::Up) => self.set_speed(self.faster(), context),
            Event::Nav(Nav::Down) => {
                self.set_speed(
                    SPEEDS.into_iter().rfind(|&speed| speed < self.rate.percent()),
                    context,
                );
            }
            Event::Nav(Nav::Switch) => return self.export(context),
            Event::Pointer(touch, at) => return self.point(touch, at, context),
            _ => {}
        }
        Go::Stay
    }

    fn back(&mut self, context: &mut Context) -> Go {
        self.pause(context);
        context.audio().cue(Cue::Back);
        context.music.ensure_background();
        Go::Back
    }

    fn update(&mut self, context: &mut Context) -> Go {
        let Some(field) = &mut self.field else { return Go::Stay };
        if let Some(clock) = &mut self.clock {
            clock.tick(context.now, context.audio().heard_zero().filter(|_| self.song.is_some()));
            self.playback.advance(clock.time(), |judgment| self.judgments.push(judgment));
        }
        let Playback { judge, time, end, held, .. } = &self.playback;
        for lane in
            Lane::ALL.into_iter().filter(|lane| held[lane.index()] != self.held[lane.index()])
        {
            field.handle(
                &Event::Lane { lane, down: held[lane.index()], at: context.now },
                judge,
                context,
            );
        }
        self.held = *held;
        for judgment in self.judgments.drain(..) {
            field.react(judgment, judge, context);
        }
        field.update(judge, *time, context);
        if time == end && self.clock.is_some() {
            tracing::info!("the replay ends at {}", judge.standing().score);
            self.pause(context);
            if !std::mem::replace(&mut self.has_ended, true) && !self.is_autoplay() {
                context.record(Deed::ReplayWatched);
            }
        }
        Go::Stay
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        let Some(field) = &self.field else { return };
        let delay = context.settings().timing.visual.get();
        let time = self.clock.as_ref().map_or(self.playback.time, |clock| clock.shown(delay));
        field.draw(canvas, &self.playback.judge, time, context);
        self.draw_heading(canvas, context.page.size);
        let is_playing = self.clock.is_some();
        let left = CONTROLS_SECONDS - context.now.seconds_since(self.touched_at);
        if !is_playing || left > 0.0 {
            canvas.faded(if is_playing { (left * 4.0).min(1.0) } else { 1.0 }, |canvas| {
                Transport::on(&context.page).draw(canvas, &self.playback, self.rate, is_playing);
                transport::draw_hints(canvas, is_playing, context);
            });
        }
    }

    fn dropped(&mut self, paths: Vec<PathBuf>, context: &mut Context) -> Go {
        self.pause(context);
        flow::take_drop(paths, false, context, || Go::Stay)
    }

    /// Nothing is to be shown over it, as in a run.
    fn is_playing(&self) -> bool {
        true
    }

    fn scene(&self) -> Scene {
        self.field.as_ref().map_or(Scene::MENU, |field| field.scene())
    }
}
