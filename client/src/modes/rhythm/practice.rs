//! Setting up practice on a song: its speed, a part of it, a loop, other lanes, or a demonstration.

use std::sync::Arc;

use pulsegrid_shared::rhythm::ChartError;
use pulsegrid_shared::run::{Aid, Course, Play, Rate, Replay, Skill};
use pulsegrid_shared::{Difficulty, Millis, Seed, ShareCode, words};

use super::charts::modified;
use super::{Charts, Generated, chart_of};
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
    Fixture::new("practice", |_| fixture(2)),
    Fixture::new("practice-loop", |_| fixture(4))
        .after(&[Down, Down, Left, Left, Left, Down, Right, Right, Down, Right]),
];

fn fixture(difficulty: usize) -> Box<dyn Screen> {
    let course = Fixture::song().course(Difficulty::ALL[difficulty]).expect("the album has notes");
    open(Fixture::song(), &course)
}

#[derive(Clone, Copy, PartialEq)]
enum Looping {
    Off,
    Section,
    ToTheEnd,
}

#[derive(Clone)]
struct Practice {
    song: Arc<Song>,
    /// The course that practice was opened on.
    opened_on: Course,
    /// If that is generated, the one that is chosen in its place.
    generated: Option<Generated>,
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

    fn chart(&self) -> Result<Course, ChartError> {
        let course =
            self.generated.map_or(Ok(self.opened_on.clone()), |it| self.song.course(it))?;
        let plain = modified(&course, Default::default());
        let whole = chart_of(&plain);
        let part = self.start_of(self.section)..self.start_of(self.end());
        let is_played = |time| self.practice().from.is_none() || part.contains(&time);
        let notes = whole.notes().iter().copied().filter(|note| is_played(note.time));
        Ok(modified(&whole.with_notes(notes.collect())?.into(), course.modifiers()))
    }

    /// Makes the chart, and then goes where `next` says.
    fn with_chart(&self, next: fn(Self, Course) -> Box<dyn Screen>) -> Go {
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

    fn play(self, chart: Course) -> Box<dyn Screen> {
        let mut request = self.song.request(chart);
        request.practice = self.practice();
        if request.practice != PracticeOptions::default() {
            request.pick = None;
            request.label = format!("{} · practice at {}%", request.label, self.rate.percent());
        }
        flow::play(request)
    }

    fn demonstrate(self, course: Course) -> Box<dyn Screen> {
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
        let offset = context.settings().timing.song(self.song.id).0;
        let difficulty = self.generated.map(|chart @ Generated { difficulty, .. }| {
            let choose = move |index, this: &mut Self, _: &mut Context| {
                this.generated = Some(Generated { difficulty: Difficulty::ALL[index], ..chart })
            };
            form::choice(
                ui,
                "Difficulty",
                difficulty.name(),
                (difficulty.index(), Difficulty::ALL.len()),
                choose,
            )
        });
        let speed = (self.rate.percent().into(), "%");
        col![
            form::action("Play", "")
                .on(|this: &mut Self, _| this.with_chart(Self::play))
                .help("Runs at another speed, of a part, or in a loop are unranked."),
            difficulty,
            form::slider(ui, "Speed", speed, (50..=200, 5), |percent, this: &mut Self, _| this
                .rate =
                Rate::try_from(percent as u8).unwrap_or_default())
            .help("The timing windows stay as long as they are."),
            form::choice(
                ui,
                "Start from",
                start,
                (self.section, self.sections()),
                |index, this: &mut Self, _| this.section = index
            ),
            form::choice(
                ui,
                "Loop",
                loops[self.looping as usize].1,
                (self.looping as usize, loops.len()),
                move |index, this: &mut Self, _| this.looping = loops[index].0
            )
            .help("Each pass shows its accuracy. Pause to stop."),
            self.generated.into_iter().flat_map(|chart| self.generated_lines(chart)),
            form::action("Watch autoplay", "")
                .on(|this: &mut Self, _| this.with_chart(Self::demonstrate)),
            form::slider(ui, "Song offset", (offset, " ms"), (OFFSETS, 1), Self::set_offset).help(
                "Added to the audio offset whenever this song plays. Raise it if you hit late."
            ),
            settings::field_lines::<Self>(ui, context),
        ]
    }

    /// Only a generated chart has other lanes, and a code that makes it again.
    fn generated_lines(&self, chart: Generated) -> Vec<Node> {
        let Generated { lanes, difficulty, seed, modifiers } = chart;
        let code = ShareCode {
            song: self.song.id.into(),
            difficulty,
            seed,
            beat: self.song.beat(),
            lanes,
            modifiers,
        };
        let name = if seed == Seed(0) { "Standard".into() } else { format!("Seed {seed}") };
        let reseed = move |this: &mut Self, seed| {
            this.generated = Some(Generated { seed: Seed(seed), ..chart })
        };
        let copy = move |context: &mut Context| {
            clipboard::copy(&code.to_string());
            context.notify("the share code is copied");
        };
        vec![
            form::action("Reroll the lanes", name)
                .on(move |this: &mut Self, _| reseed(this, 1 + platform::random() % (SEEDS - 1)))
                .help("The same rhythm on other lanes, with a leaderboard of its own."),
            form::action("Standard lanes", "").on(move |this: &mut Self, _| reseed(this, 0)),
            form::action("Copy share code", code)
                .does(copy)
                .help("A friend enters it under Code in the main menu. For a file, they need the same file."),
            form::action("Copy a link", "")
                .does(move |context| flow::copy_link(Destination::Code(code), context))
                .help("It opens this chart on this server, in a friend's browser or their game."),
        ]
    }

    fn set_offset(offset: i32, this: &mut Self, context: &mut Context) {
        context.settings_mut().timing.set_song(this.song.id, Millis(offset));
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

pub(super) fn open(song: Arc<Song>, course: &Course) -> Box<dyn Screen> {
    Box::new(Practice {
        song,
        opened_on: course.clone(),
        generated: Generated::of(course),
        rate: Rate::NORMAL,
        section: 0,
        looping: Looping::Off,
    })
}

impl Screen for Practice {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let (song, lines) = (&self.song, self.lines(ui, context).scrolls("lines"));
        let rate = self.opened_on.modifiers().rate().times(self.rate);
        let milli_bpm = song.analysis.milli_bpm * u32::from(rate.percent()) / 100;
        let length = rate.to_real_time(song.analysis.duration);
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
