//! For fixtures and the frame benchmark: a run that is played through the real screen by a script.

use std::collections::VecDeque;
use std::sync::Arc;

use pulsegrid_shared::Millis;
use pulsegrid_shared::run::Course;

use super::{Ghost, Play};
use crate::platform::input::Event;
use crate::platform::{Moment, task};
use crate::screens::flow::PlayRequest;
use crate::screens::{Context, Screen};
use crate::services::profile::fixtures;
use crate::services::song::Song;

const FRAME: Millis = Millis(10);

/// What a player does, each event with its time in the run.
pub(crate) type Script = VecDeque<(Millis, Event)>;

/// A play screen that has just opened, and what its player is going to do.
pub(crate) struct ScriptedRun {
    pub(crate) screen: Box<dyn Screen>,
    /// When run time is zero.
    pub(crate) zero: Moment,
    pub(crate) script: Script,
    song: Option<Arc<Song>>,
}

impl ScriptedRun {
    /// `script` is told when run time is zero.
    pub(crate) fn new(
        request: PlayRequest,
        course: &Course,
        context: &mut Context,
        script: impl FnOnce(Moment) -> Script,
    ) -> Self {
        // It is no ranked run that has lost its ticket, so there is nothing to warn of.
        let request = PlayRequest { pick: None, ..request };
        let mut play = Play::new(request, course.clone(), Err("a sample".into()), None, context);
        play.racing = context.room.is_some();
        play.field = Play::field_for(course, &play.request, play.racing, context);
        let (zero, song) = (play.clock.zero(), play.request.song.clone());
        Self { screen: Box::new(play), zero, script: script(zero), song }
    }

    /// `request`, against a middling run of its course.
    pub(crate) fn with_ghost(
        request: PlayRequest,
        course: &Course,
        context: &Context,
    ) -> PlayRequest {
        let replay = fixtures::replay(course, 750);
        let ghost = Ghost::new(&replay, "Pilot 2049".into(), context.mode(course.mode()));
        PlayRequest { ghost: Some(ghost.into()), ..request }
    }

    /// The next event, if it has happened by `now`.
    pub(crate) fn due(script: &mut Script, zero: Moment, now: Moment) -> Option<Event> {
        script.pop_front_if(|(at, _)| zero + *at <= now).map(|(_, event)| event)
    }

    /// Waits until the song's sound has been made as far as `time`.
    pub(crate) fn wait_for_sound(&self, time: Millis) {
        while self.song.as_ref().is_some_and(|song| !song.track.has(time)) {
            task::block_on(task::sleep(FRAME));
        }
    }

    /// With a player who does nothing.
    pub(crate) fn idle(self) -> Self {
        Self { script: Script::new(), ..self }
    }

    pub(crate) fn until(mut self, time: Millis, context: &mut Context) -> Box<dyn Screen> {
        while context.now < self.zero + time {
            context.now = context.now + FRAME;
            while let Some(event) = Self::due(&mut self.script, self.zero, context.now) {
                self.screen.handle(&event, context);
            }
            self.screen.update(context);
        }
        self.screen
    }

    /// Plays it all, and waits a little `longer`.
    pub(crate) fn finished(self, longer: Millis, context: &mut Context) -> Box<dyn Screen> {
        let end = self.script.back().map_or(Millis::ZERO, |&(at, _)| at);
        self.until(end + longer, context)
    }
}
