//! Setting up practice on a song: its speed, a part of it, a loop, other lanes, or a demonstration.

use std::sync::Arc;

use pulsegrid_shared::rhythm::{Chart, ChartError};
use pulsegrid_shared::run::{Aid, Course, Play, Rate, Replay, Skill};
use pulsegrid_shared::{Difficulty, Millis, Seed, ShareCode, words};

use super::Charts;
use crate::platform::input::Nav::{Down, Left, Right};
use crate::platform::{self, clipboard, task};
use crate::screens::dialog::Dialog;
use crate::screens::play::PracticeOptions;
use crate::screens::waiting::{then, wait_for};
use crate::screens::{Context, Fixture, Frame, Go, Handlers, Screen, flow, form, settings, watch};
use crate::services::online::Destination;
use crate::services::settings::OFFSETS;
use crate::services::song::Song;
use crate::ui::prelude::*;

/// Rerolled seeds stay below this, which keeps their share codes short.
const SEEDS: u32 = 1 << 21;
/// A run starts once this much of the song's sound is ready.
const SOUND_AHEAD: Millis = Millis(3000);

pub(super) const FIXTURES: &[Fixture] = &[
    Fixture::new("practice", |_| open(Fixture::song(), Difficulty::ALL[2])),
    Fixture::new("practice-loop", |_| open(Fixture::song(), Difficulty::ALL[4]))
        .after(&[Down, Down, Left, Left, Left, Down, Right, Right, Down, Right]),
];

#[derive(Clone, Copy, PartialEq)]
enum Looping {
    Off,
    Section,
    ToTheEnd,
}

#[derive(Clone)]
struct Practice {
    song: Arc<Song>,
    difficulty: Difficulty,
    seed: Seed,
    rate: Rate,
    section: usize,
    looping: Looping,
}

impl Practice {
    fn sections(&self) -> usize {
        self.song.analysis.sections.len().max(1)
    }

    fn start_of(&self, section: usize) -> Millis {
        let analysis = &self.song.analysis;
        let start = analysis.sections.get(section).map_or(analysis.duration, |part| part.start);
        if section == 0 { Millis::ZERO } else { start }
    }

    /// The first section that is left out after those that are played.
    fn end(&self) -> usize {
        if self.looping == Looping::Section { self.section + 1 } else { self.sections() }
    }

    fn practice(&self) -> PracticeOptions {
        let is_part = self.section > 0 || self.end() < self.sections();
        let from = is_part.then(|| self.start_of(self.section));
        PracticeOptions { rate: self.rate, from, loops: self.looping != Looping::Off }
    }

    fn code(&self) -> ShareCode {
        let Self { difficulty, seed, .. } = *self;
        ShareCode { song: self.song.id.into(), difficulty, seed, beat: self.song.beat() }
    }

    fn chart(&self) -> Result<Chart, ChartError> {
        let whole = self.song.chart(self.difficulty, self.seed)?;
        let part = self.start_of(self.section)..self.start_of(self.end());
        let is_played = |time| self.practice().from.is_none() || part.contains(&time);
        let notes = whole.notes().iter().copied().filter(|note| is_played(note.time));
        whole.with_notes(notes.collect())
    }

    /// Makes the chart, and then goes where `next` says.
    fn with_chart(&self, next: fn(Self, Chart) -> Box<dyn Screen>) -> Go {
        let plan = self.clone();
        Go::Push(wait_for("Getting ready", move |_, _| async move {
            let (chart, plan) = task::blocking(move || (plan.chart(), plan)).await;
            while !plan.song.track.has(plan.start_of(plan.section) + SOUND_AHEAD) {
                task::sleep(Millis(20)).await;
            }
            then(move |_| {
                Go::Replace(match chart {
                    Ok(chart) => next(plan, chart),
                    Err(_) => {
                        Dialog::failure("Nothing to play", "this part of the song has no notes")
                    }
                })
            })
        }))
    }

    fn play(self, chart: Chart) -> Box<dyn Screen> {
        let mut request = self.song.request(chart);
        request.practice = self.practice();
        if request.practice != PracticeOptions::default() {
            request.pick = None;
            request.label = format!("{} · practice at {}%", request.label, self.rate.percent());
        }
        flow::play(request)
    }

    fn demonstrate(self, chart: Chart) -> Box<dyn Screen> {
        let course = Course::from(chart);
        let moves = course.autoplay(Skill::FLAWLESS, Seed(0));
        let play = Play { rate: self.rate, aids: [Aid::Autoplay].into(), moves };
        let title = format!("{} · autoplay", self.song.title);
        watch::open(Replay { course, play }, Some(self.song), title)
    }

    fn lines(&self, ui: &Ui, context: &Context) -> Node {
        let loops = [
            (Looping::Off, "Off"),
            (Looping::Section, "This section"),
            (
                Looping::ToTheEnd,
                if self.section == 0 { "The whole song" } else { "From here to the end" },
            ),
        ];
        let start = words::length(self.start_of(self.section));
        let start = format!("Section {} of {}, at {start}", self.section + 1, self.sections());
        let lanes =
            if self.seed == Seed(0) { "Standard".into() } else { format!("Seed {}", self.seed) };
        let offset = context.settings().timing.song(self.song.id).0;
        let difficulties = (self.difficulty.index(), Difficulty::ALL.len());
        let speed = (self.rate.percent().into(), "%");
        col![
            form::action("Play", "").on(|this: &mut Self, _| this.with_chart(Self::play))
                .help("Runs at another speed, of a part, or in a loop are unranked."),
            form::choice(ui, "Difficulty", self.difficulty.name(), difficulties, |index, this: &mut Self, _| this.difficulty = Difficulty::ALL[index]),
            form::slider(ui, "Speed", speed, (50..=200, 5), |percent, this: &mut Self, _| this.rate = Rate::try_from(percent as u8).unwrap_or_default())
                .help("The pitch follows the speed. The timing windows stay as long as they are."),
            form::choice(ui, "Start from", start, (self.section, self.sections()), |index, this: &mut Self, _| this.section = index),
            form::choice(ui, "Loop", loops[self.looping as usize].1, (self.looping as usize, loops.len()), move |index, this: &mut Self, _| this.looping = loops[index].0)
                .help("Each pass shows its accuracy. Pause to stop."),
            form::action("Reroll the lanes", lanes).on(|this: &mut Self, _| this.seed = Seed(1 + platform::random() % (SEEDS - 1)))
                .help("The same rhythm on other lanes, with a leaderboard of its own."),
            form::action("Standard lanes", "").on(|this: &mut Self, _| this.seed = Seed(0)),
            form::action("Copy share code", self.code()).on(Self::copy_code)
                .help("A friend enters it under Code in the main menu. For a file, they need the same file."),
            form::action("Copy a link", "").on(|this: &mut Self, context| flow::copy_link(Destination::Code(this.code()), context))
                .help("It opens this chart on this server, in a friend's browser or their game."),
            form::action("Watch autoplay", "").on(|this: &mut Self, _| this.with_chart(Self::demonstrate)),
            form::slider(ui, "Song offset", (offset, " ms"), (OFFSETS, 1), Self::set_offset)
                .help("Added to the audio offset whenever this song plays. Raise it if you hit late."),
            settings::field_lines::<Self>(ui, context),
        ]
    }

    fn set_offset(offset: i32, this: &mut Self, context: &mut Context) {
        context.settings_mut().timing.set_song(this.song.id, Millis(offset));
    }

    fn copy_code(&mut self, context: &mut Context) {
        clipboard::copy(&self.code().to_string());
        context.notify("the share code is copied");
    }

    /// The song's sections, as tall as they are intense, with those to be played lit.
    fn draw_sections(&self, canvas: &mut Canvas, area: Rect, _: &Context) {
        let duration = self.song.analysis.duration.0.max(1) as f32;
        let sections = &self.song.analysis.sections;
        let loudest = sections.iter().map(|part| part.intensity).max().unwrap_or(0).max(1);
        for (index, part) in sections.iter().enumerate() {
            let [from, to] =
                [index, index + 1].map(|at| area.w * self.start_of(at).0 as f32 / duration);
            let height = area.h * (0.2 + 0.8 * f32::from(part.intensity) / f32::from(loudest));
            let width = (to - from - 3.0).max(1.0);
            let block = Rect::new(area.x + from, area.bottom() - height, width, height);
            let color =
                if (self.section..self.end()).contains(&index) { CYAN } else { VIOLET.fade(0.4) };
            canvas.shade_down(block, color, color.fade(0.2));
        }
    }
}

pub(super) fn open(song: Arc<Song>, difficulty: Difficulty) -> Box<dyn Screen> {
    Box::new(Practice {
        song,
        difficulty,
        seed: Seed(0),
        rate: Rate::NORMAL,
        section: 0,
        looping: Looping::Off,
    })
}

impl Screen for Practice {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let (song, lines) = (&self.song, self.lines(ui, context).scrolls("lines"));
        let milli_bpm = song.analysis.milli_bpm * u32::from(self.rate.percent()) / 100;
        let length = self.rate.to_real_time(song.analysis.duration);
        let is_ranked = self.practice() == PracticeOptions::default() && song.unranked.is_none();
        let about = panel(col![
            text(&song.title, LARGE, WHITE).bold().one_line(),
            text(words::song_facts(&song.byline, milli_bpm, length), BODY, MUTED).one_line(),
            col![].height(if ui.is_phone() { 56.0 } else { 96.0 }).drawn_by(Self::draw_sections),
            if is_ranked { text("Ranked", BODY, GREEN) } else { text("Unranked", BODY, ORANGE) }
                .bold(),
            text(lines.focused_help(ui), BODY, TEXT).min_height(56.0),
        ]);
        let body =
            if ui.is_tall { ui.panes(0.5, about, lines) } else { ui.panes(0.55, lines, about) };
        Frame::new("Practice").around(body, ui, context)
    }

    fn shown(&mut self, context: &mut Context) {
        context.music.preview(&self.song);
    }
}
