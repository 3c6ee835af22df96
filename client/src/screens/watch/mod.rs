//! Watching a replay on its mode's own field, with its music, at any speed and from any point.

pub(super) mod fixtures;
mod playback;
#[cfg(test)]
mod tests;
mod transport;

use std::path::PathBuf;
use std::sync::Arc;

use playback::Playback;
use pulsegrid_shared::Millis;
use pulsegrid_shared::run::{Aid, Judgment, Rate, Replay, Standing};

use super::{Context, Go, Handlers, Screen, flow, notices, play};
use crate::platform::Moment;
use crate::platform::audio::{Cue, SongClock, Timeline};
use crate::platform::input::{Event, Nav, Touch};
use crate::ruleset::{Field, FieldSetup};
use crate::services::profile::ProgressEvent;
use crate::services::song::Song;
use crate::ui::backdrop::Scene;
use crate::ui::prelude::*;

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
    /// How many of the moves the field has been shown.
    shown_moves: usize,
    /// Present while it plays.
    clock: Option<SongClock>,
    rate: Rate,
    /// While the pointer drags the timeline: whether to play on afterwards.
    dragging: Option<bool>,
    touched_at: Moment,
    judgments: Vec<Judgment>,
    has_ended: bool,
    /// Those that can be practised, which needs the song.
    misses: Vec<Millis>,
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
            rate: replay.course.modifiers().rate().times(replay.play.rate),
            playback: Playback::new(replay.into()),
            song,
            title,
            silence: None,
            field: None,
            shown_moves: 0,
            clock: None,
            dragging: None,
            touched_at: Moment::default(),
            judgments: Vec::new(),
            has_ended: false,
            misses: Vec::new(),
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
            self.jump(self.playback.start, context);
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

    fn jump(&mut self, time: Millis, context: &Context) {
        self.playback.seek(time);
        let (course, song) = (&self.playback.replay.course, self.song.clone());
        let setup = FieldSetup { song, is_watched: true, ..FieldSetup::default() };
        (self.field, self.shown_moves) =
            (Some(context.mode(course.mode()).field(course, setup)), 0);
    }

    /// Makes a change that the clock and the music must start again for.
    fn change(&mut self, context: &mut Context, change: impl FnOnce(&mut Self, &Context)) {
        let was_playing = self.clock.is_some();
        self.pause(context);
        self.touched_at = context.now;
        change(self, context);
        if was_playing && self.playback.time < self.playback.end {
            self.play(context);
        }
    }

    fn skip(&mut self, by: Millis, context: &mut Context) {
        self.change(context, |watch, context| watch.jump(watch.playback.time + by, context));
    }

    fn set_speed(&mut self, percent: Option<u8>, context: &mut Context) {
        if let Some(rate) = percent.and_then(|percent| Rate::try_from(percent).ok()) {
            self.change(context, |watch, _| watch.rate = rate);
        }
    }

    fn toggle(&mut self, context: &mut Context) {
        self.touched_at = context.now;
        if self.clock.is_some() { self.pause(context) } else { self.play(context) }
    }

    fn export(&mut self, context: &mut Context) -> Go {
        self.pause(context);
        Go::Push(flow::export_replay((*self.playback.replay).clone(), self.title.clone()))
    }

    /// Loops the passage around the miss that is nearest to where the replay is.
    fn practise_miss(&mut self, context: &mut Context) -> Go {
        let nearest = self.misses.iter().min_by_key(|&&miss| (miss - self.playback.time).abs());
        let (Some(&miss), Some(song)) = (nearest, self.song.clone()) else { return Go::Stay };
        self.pause(context);
        let course = &self.playback.replay.course;
        context.mode(course.mode()).practise_around(course, song, miss, context)
    }

    fn drag(&mut self, input: Input, context: &mut Context) {
        self.touched_at = context.now;
        if let Input::Drag(share) = input {
            self.dragging.get_or_insert(self.clock.is_some());
            self.pause(context);
            self.jump(self.playback.time_at(share), context);
        } else if self.dragging.take() == Some(true) && self.playback.time < self.playback.end {
            self.play(context);
        }
    }

    fn faster(&self) -> Option<u8> {
        SPEEDS.into_iter().find(|&speed| speed > self.rate.percent())
    }
}

impl Screen for Watch {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let left = CONTROLS_SECONDS - context.now.seconds_since(self.touched_at);
        let opacity = if self.clock.is_some() { (left * 4.0).clamp(0.0, 1.0) } else { 1.0 };
        let size = vec2(94.0, 100.0) - context.page.bounds().point();
        let leave = col![]
            .at(Rect::new(0.0, 0.0, size.x, size.y))
            .id("leave")
            .focus(Focus::Never)
            .on(Self::leave);
        col![leave, spacer(), self.transport(ui, context).faded(opacity)].pad(20.0, 6.0)
    }

    fn shown(&mut self, context: &mut Context) {
        self.touched_at = context.now;
        if self.field.is_some() && self.clock.is_none() && self.has_soundtrack() {
            context.music.stop();
        }
        if self.field.is_none() {
            tracing::info!("watching {}", self.title);
            let replay = &self.playback.replay;
            if self.song.is_some() {
                self.misses = context.mode(replay.course.mode()).misses(replay);
            }
            self.jump(self.playback.start, context);
            self.play(context);
        }
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        if matches!(event, Event::Nav(_) | Event::Pointer(..)) {
            self.touched_at = context.now;
        }
        match *event {
            Event::Escape | Event::Nav(Nav::Back) => return self.back(context),
            Event::Nav(Nav::Confirm)
            | Event::Pointer(Touch::Press, _)
            | Event::Text(' ')
            | Event::Pause => self.toggle(context),
            Event::Nav(Nav::Left) => self.skip(Millis::ZERO - SEEK_STEP, context),
            Event::Nav(Nav::Right) => self.skip(SEEK_STEP, context),
            Event::Nav(Nav::Up) | Event::Wheel(..0) => self.set_speed(self.faster(), context),
            Event::Nav(Nav::Down) | Event::Wheel(_) => {
                let slower = SPEEDS.into_iter().rfind(|&speed| speed < self.rate.percent());
                self.set_speed(slower, context);
            }
            Event::Nav(Nav::Switch) => return self.export(context),
            Event::Nav(Nav::Erase) => return self.practise_miss(context),
            _ => {}
        }
        Go::Stay
    }

    fn leave(&mut self, context: &mut Context) -> Go {
        context.audio().cue(Cue::Back);
        self.pause(context);
        context.music.ensure_background();
        Go::Back
    }

    fn update(&mut self, context: &mut Context) -> Go {
        let Some(field) = &mut self.field else { return Go::Stay };
        if let Some(clock) = &mut self.clock {
            clock.tick(context.now, context.audio().heard_zero().filter(|_| self.song.is_some()));
            self.playback.advance(clock.time(), |judgment| self.judgments.push(judgment));
        }
        let (Playback { judge, time, end, .. }, played) = (&self.playback, self.playback.played());
        played[std::mem::replace(&mut self.shown_moves, played.len())..]
            .iter()
            .for_each(|next| field.show_action(next.action));
        for judgment in self.judgments.drain(..) {
            field.react(judgment, judge, &context.for_field());
        }
        field.update(judge, *time, &context.for_field());
        if time == end && self.clock.is_some() {
            tracing::info!("the replay ends at {}", judge.standing().score);
            self.pause(context);
            if !std::mem::replace(&mut self.has_ended, true) && !self.is_autoplay() {
                context.profile.record(ProgressEvent::ReplayWatched);
            }
        }
        Go::Stay
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        let Some(field) = &self.field else { return };
        let delay = context.settings().timing.visual.get();
        let time = self.clock.as_ref().map_or(self.playback.time, |clock| clock.shown(delay));
        field.draw(canvas, &self.playback.judge, time, &context.for_field());
        let progress = (self.playback.share() * 1000.0) as u16;
        play::draw_score(canvas, Standing { progress, ..self.playback.judge.standing() });
        let label = if self.is_autoplay() { "AUTOPLAY" } else { "REPLAY" };
        play::draw_title(canvas, &self.title, label, GOLD, context);
        canvas.symbol(Symbol::Chevron(Vec2::NEG_X), vec2(34.0, 48.0), Vec2::splat(10.0), MUTED);
        if let Some(silence) = &self.silence {
            let style = Style::new(SMALL, ORANGE).bold();
            canvas.paragraph(silence, Rect::new(64.0, 74.0, 370.0, 0.0), style);
        }
        notices::draw_over_field(canvas, field.areas(&context.for_field()).notices, context);
    }

    fn dropped(&mut self, paths: Vec<PathBuf>, context: &mut Context) -> Go {
        self.pause(context);
        flow::take_drop(paths, false, context, |_| Go::Stay)
    }

    fn shows_field(&self) -> bool {
        true
    }

    fn is_unfinished(&self) -> bool {
        false
    }

    fn scene(&self) -> Scene {
        self.field.as_ref().map_or(Scene::MENU, |field| field.scene())
    }
}
