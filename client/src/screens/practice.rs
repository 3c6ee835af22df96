//! Setting up practice on a song: its speed, a part of it, a loop, other lanes, or a demonstration.

use std::sync::Arc;

use macroquad::prelude::{Rect, vec2};
use pulsegrid_shared::rhythm::{Chart, ChartError, Difficulty};
use pulsegrid_shared::run::{Aid, Course, Play, Rate, Replay, Skill};
use pulsegrid_shared::{Millis, Seed, ShareCode};

use super::dialog::Dialog;
use super::flow::{self, Offer, Purpose};
use super::form::{Form, Line};
use super::play::Drill;
use super::waiting::{then, wait_for};
use super::{Fixture, Go, Screen, settings, watch};
use crate::game::Context;
use crate::online::Destination;
use crate::platform::input::{Event, Nav};
use crate::platform::{self, clipboard, task};
use crate::settings::OFFSETS;
use crate::song::Song;
use crate::ui::chrome::inset;
use crate::ui::theme::{
    BODY, CYAN, GREEN, LARGE, MUTED, ORANGE, PADDING, TEXT, Tint, VIOLET, WHITE,
};
use crate::ui::{Canvas, Page, Style, format};

/// Rerolled seeds stay below this, which keeps their share codes short.
const SEEDS: u32 = 1 << 21;
/// A run starts once this much of the song's sound is ready.
const SOUND_AHEAD: Millis = Millis(3000);

pub(super) const FIXTURES: &[Fixture] = &[
    Fixture::new("practice", |context| open(Fixture::song(), Difficulty::ALL[2], context)),
    Fixture::new("practice-loop", |context| {
        use Nav::{Down, Left, Right};
        let presses = [Down, Down, Left, Left, Left, Down, Right, Right, Down, Right];
        Fixture::after(
            open(Fixture::song(), Difficulty::ALL[4], context),
            presses.map(Event::Nav),
            context,
        )
    }),
];

#[derive(Clone, Copy, PartialEq)]
enum Looping {
    Off,
    Section,
    ToTheEnd,
}

#[derive(Clone)]
struct Plan {
    song: Arc<Song>,
    difficulty: Difficulty,
    seed: Seed,
    rate: Rate,
    section: usize,
    looping: Looping,
}

impl Plan {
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

    fn drill(&self) -> Drill {
        let is_part = self.section > 0 || self.end() < self.sections();
        let from = is_part.then(|| self.start_of(self.section));
        Drill { rate: self.rate, from, loops: self.looping != Looping::Off }
    }

    fn code(&self) -> ShareCode {
        let Self { difficulty, seed, .. } = *self;
        ShareCode { song: self.song.id.into(), difficulty, seed, beat: self.song.beat() }
    }

    fn chart(&self) -> Result<Chart, ChartError> {
        let whole = self.song.chart(self.difficulty, self.seed)?;
        let part = self.start_of(self.section)..self.start_of(self.end());
        let is_played = |time| self.drill().from.is_none() || part.contains(&time);
        let notes = whole.notes().iter().copied().filter(|note| is_played(note.time));
        Chart::new(self.song.id, self.difficulty, self.seed, notes.collect())
    }

    /// Makes the chart, and then goes where `next` says.
    fn with_chart(&self, next: fn(Self, Chart, &mut Context) -> Box<dyn Screen>) -> Go {
        let plan = self.clone();
        Go::Push(wait_for("Getting ready", move |_, _| async move {
            let (chart, plan) = task::blocking(move || (plan.chart(), plan)).await;
            while !plan.song.track.has(plan.start_of(plan.section) + SOUND_AHEAD) {
                task::sleep(Millis(20)).await;
            }
            then(move |context| {
                Go::Replace(match chart {
                    Ok(chart) => next(plan, chart, context),
                    Err(_) => {
                        Dialog::failure("Nothing to play", "this part of the song has no notes")
                    }
                })
            })
        }))
    }

    fn play(self, chart: Chart, _: &mut Context) -> Box<dyn Screen> {
        let mut offer = Offer::of_chart(&self.song, chart);
        offer.drill = self.drill();
        if offer.drill != Drill::default() {
            offer.pick = None;
            offer.label = format!("{} · practice at {}%", offer.label, self.rate.percent());
        }
        flow::take(offer, Purpose::Solo)
    }

    fn demonstrate(self, chart: Chart, _: &mut Context) -> Box<dyn Screen> {
        let course = Course::from(chart);
        let moves = course.autoplay(Skill::FLAWLESS, Seed(0));
        let play = Play { rate: self.rate, aids: [Aid::Autoplay].into(), moves };
        let title = format!("{} · autoplay", self.song.title);
        watch::open(Replay { course, play }, Some(self.song), title)
    }

    fn lines(&self, context: &Context) -> Vec<Line<Self>> {
        let loops = [
            (Looping::Off, "Off"),
            (Looping::Section, "This section"),
            (
                Looping::ToTheEnd,
                if self.section == 0 { "The whole song" } else { "From here to the end" },
            ),
        ];
        let start = format::length(self.start_of(self.section));
        let start = format!("Section {} of {}, at {start}", self.section + 1, self.sections());
        let lanes =
            if self.seed == Seed(0) { "Standard".into() } else { format!("Seed {}", self.seed) };
        let offset = context.settings().timing.song(self.song.id).0;
        let mut lines = vec![
            Line::button("Play", "", |plan: &mut Self, _| plan.with_chart(Self::play))
                .help("Runs at another speed, of a part, or in a loop are unranked."),
            Line::choice("Difficulty", self.difficulty.name(), (self.difficulty.index(), Difficulty::ALL.len()), |index, plan: &mut Self, _| plan.difficulty = Difficulty::ALL[index]),
            Line::slider("Speed", (self.rate.percent().into(), "%"), (50..=200, 5), |percent, plan: &mut Self, _| {
                plan.rate = Rate::try_from(percent as u8).unwrap_or_default();
            })
            .help("The pitch follows the speed. The timing windows stay as long as they are."),
            Line::choice("Start from", start, (self.section, self.sections()), |index, plan: &mut Self, _| plan.section = index),
            Line::choice("Loop", loops[self.looping as usize].1, (self.looping as usize, loops.len()), move |index, plan: &mut Self, _| plan.looping = loops[index].0)
                .help("Each pass shows its accuracy. Pause to stop."),
            Line::button("Reroll the lanes", lanes, |plan: &mut Self, _| {
                plan.seed = Seed(1 + platform::random() % (SEEDS - 1));
                Go::Stay
            })
            .help("The same rhythm on other lanes, with a leaderboard of its own."),
            Line::button("Standard lanes", "", |plan: &mut Self, _| {
                plan.seed = Seed(0);
                Go::Stay
            }),
            Line::button("Copy share code", self.code().to_string(), |plan: &mut Self, context| {
                clipboard::copy(&plan.code().to_string());
                context.notify("the share code is copied");
                Go::Stay
            })
            .help("A friend enters it under Code in the main menu. For a file, they need the same file."),
            Line::button("Copy a link", "", |plan: &mut Self, context| {
                flow::copy_link(Destination::Code(plan.code()), context);
                Go::Stay
            })
            .help("It opens this chart on this server, in a friend's browser or their game."),
            Line::button("Watch autoplay", "", |plan: &mut Self, _| plan.with_chart(Self::demonstrate)),
            Line::slider("Song offset", (offset, " ms"), (OFFSETS, 1), |offset, plan: &mut Self, context| {
                context.settings_mut().timing.set_song(plan.song.id, Millis(offset));
            })
            .help("Added to the audio offset whenever this song plays. Raise it if you hit late."),
        ];
        lines.extend(settings::field_lines(context));
        lines
    }
}

struct Practice {
    plan: Plan,
    form: Form,
}

pub(super) fn open(song: Arc<Song>, difficulty: Difficulty, context: &Context) -> Box<dyn Screen> {
    let (seed, rate, looping) = (Seed(0), Rate::NORMAL, Looping::Off);
    let plan = Plan { song, difficulty, seed, rate, section: 0, looping };
    Box::new(Practice { form: Form::new(&plan.lines(context)), plan })
}

/// Where the form and the panel beside it go.
fn areas(page: &Page) -> (Rect, Rect) {
    match page.is_tall {
        true => (
            Rect { y: page.column.y + 376.0, h: 680.0, ..page.column },
            Rect { h: 360.0, ..page.column },
        ),
        false => (page.left, Rect { h: 512.0, ..page.right }),
    }
}

impl Practice {
    /// The song's sections, as tall as they are intense, with those to be played lit.
    fn draw_sections(&self, canvas: &mut Canvas, area: Rect) {
        let (plan, duration) = (&self.plan, self.plan.song.analysis.duration.0.max(1) as f32);
        let sections = &plan.song.analysis.sections;
        let loudest = sections.iter().map(|part| part.intensity).max().unwrap_or(0).max(1);
        for (index, part) in sections.iter().enumerate() {
            let [from, to] =
                [index, index + 1].map(|at| area.w * plan.start_of(at).0 as f32 / duration);
            let height = area.h * (0.2 + 0.8 * f32::from(part.intensity) / f32::from(loudest));
            let block = Rect::new(
                area.x + from,
                area.bottom() - height,
                (to - from - 3.0).max(1.0),
                height,
            );
            let color =
                if (plan.section..plan.end()).contains(&index) { CYAN } else { VIOLET.fade(0.4) };
            canvas.shade_down(block, color, color.fade(0.2));
        }
    }
}

impl Screen for Practice {
    fn arrange(&mut self, page: &Page) {
        self.form.place(areas(page).0, page);
    }

    fn shown(&mut self, context: &mut Context) {
        context.music.preview(&self.plan.song);
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        let lines = self.plan.lines(context);
        let change = self.form.handle(event, &lines, context);
        change.map_or(Go::Stay, |(line, number)| line.respond(number, &mut self.plan, context))
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        let (plan, lines, panel) = (&self.plan, self.plan.lines(context), areas(&context.page).1);
        let (inner, analysis) = (inset(panel, PADDING), &plan.song.analysis);
        let line = |down: f32| inner.point() + vec2(0.0, down);
        canvas.heading("Practice", "");
        self.form.draw(canvas, &lines);
        canvas.panel(panel);
        canvas.text(&plan.song.title, line(14.0), Style::new(LARGE, WHITE).bold().within(inner.w));
        let milli_bpm = analysis.milli_bpm * u32::from(plan.rate.percent()) / 100;
        let length = Millis(analysis.duration.0 * 100 / i32::from(plan.rate.percent()));
        let facts = format::song_facts(&plan.song.byline, milli_bpm, length);
        canvas.text(facts, line(46.0), Style::new(BODY, MUTED).within(inner.w));
        self.draw_sections(canvas, Rect { y: inner.y + 76.0, h: 96.0, ..inner });
        let is_ranked = plan.drill() == Drill::default() && plan.song.unranked.is_none();
        let (standing, color) = if is_ranked { ("Ranked", GREEN) } else { ("Unranked", ORANGE) };
        canvas.text(standing, line(204.0), Style::new(BODY, color).bold());
        let help = Rect { y: inner.y + 228.0, h: inner.h - 228.0, ..inner };
        canvas.paragraph(self.form.help(&lines), help, Style::new(BODY, TEXT));
        canvas.hints(&[self.form.hint(&lines), (Nav::Back, "Back")]);
    }
}
