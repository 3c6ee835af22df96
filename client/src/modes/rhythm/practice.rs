//! Setting up practice on a song: its speed, a passage of it, a loop, or a demonstration.

use std::sync::Arc;

use pulsegrid_shared::rhythm::ChartError;
use pulsegrid_shared::run::{Aid, Course, Play, Rate, Replay, Skill};
use pulsegrid_shared::{Difficulty, Millis, Seed, words};

use super::charts::modified;
use super::{Charts, Generated, chart_of};
use crate::platform::input::Nav::{Down, Left, Right};
use crate::platform::task;
use crate::screens::dialog::Dialog;
use crate::screens::play::PracticeOptions;
use crate::screens::waiting::{then, wait_for};
use crate::screens::{Context, Fixture, Frame, Go, Handlers, Screen, flow, form, settings, watch};
use crate::services::profile::SongChoices;
use crate::services::settings::OFFSETS;
use crate::services::song::Song;
use crate::ui::prelude::*;

/// A run starts once this much of the song's sound is ready.
const SOUND_AHEAD: Millis = Millis(3000);
/// The passage around a miss starts this long before it, and ends this long after.
const AROUND_MISS: (Millis, Millis) = (Millis(3500), Millis(2500));
/// Where a song has no beats, a passage can start and end this often.
const WIDEST_GAP: Millis = Millis(1000);
/// A note this little before a beat is on it.
const ON_BEAT: Millis = Millis(30);
/// By how many percent a clean pass may raise the speed.
const SPEED_UPS: [u8; 4] = [0, 2, 5, 10];

pub(super) const FIXTURES: &[Fixture] = &[
    Fixture::new("practice", |context| fixture(2, context)),
    Fixture::new("practice-loop", |context| fixture(4, context)).after(&[
        Down, Down, Left, Left, Left, Down, Right, Right, Down, Right, Down, Down, Right, Down,
        Right, Right,
    ]),
];

fn fixture(difficulty: usize, context: &Context) -> Box<dyn Screen> {
    let course = Fixture::song().course(Difficulty::ALL[difficulty]).expect("the album has notes");
    open(Fixture::song(), &course, context)
}

#[derive(Clone)]
struct Practice {
    song: Arc<Song>,
    /// The course that practice was opened on.
    opened_on: Course,
    /// If that is generated, the one that is chosen in its place.
    generated: Option<Generated>,
    /// Where a passage can start or end: the song's start, its beats and its end.
    points: Arc<[Millis]>,
    /// The indices of the passage's two points.
    from: usize,
    to: usize,
    choices: SongChoices,
}

pub(super) fn open(song: Arc<Song>, course: &Course, context: &Context) -> Box<dyn Screen> {
    Box::new(Practice::new(song, course, context))
}

/// Loops the passage around a miss at once, at the speed that the song was last practised at.
pub(super) fn loop_around(
    song: Arc<Song>,
    course: &Course,
    miss: Millis,
    context: &mut Context,
) -> Go {
    Practice::around(song, course, miss, context).with_chart(Practice::play)
}

fn points(song: &Song, course: &Course) -> Arc<[Millis]> {
    let (own, duration) = (chart_of(course).beats(), song.analysis.duration.max(Millis(1)));
    let beats = if own.is_empty() { &song.analysis.beats } else { own };
    let mut points = vec![Millis::ZERO];
    for time in beats.iter().map(|beat| beat.time).filter(|&time| time < duration).chain([duration])
    {
        while let Some(&last) = points.last().filter(|&&last| last < time) {
            points.push(if time - last > WIDEST_GAP + WIDEST_GAP {
                last + WIDEST_GAP
            } else {
                time
            });
        }
    }
    points.into()
}

impl Practice {
    fn new(song: Arc<Song>, course: &Course, context: &Context) -> Self {
        let (choices, points) = (context.profile.songs.get(song.id), points(&song, course));
        let (opened_on, generated) = (course.clone(), Generated::of(course));
        let mut plan = Self { song, opened_on, generated, points, from: 0, to: 1, choices };
        let (from, to) = choices.passage.unwrap_or((Millis::ZERO, Millis::MAX));
        plan.choose_passage(from, to);
        plan
    }

    /// It is not remembered, so that the passage which the player chose stays.
    fn around(song: Arc<Song>, course: &Course, miss: Millis, context: &Context) -> Self {
        // The course is played as it is, even if this version would generate another.
        let mut plan = Self { generated: None, ..Self::new(song, course, context) };
        plan.choose_passage(miss - AROUND_MISS.0, miss + AROUND_MISS.1);
        plan.choices.loops = true;
        plan
    }

    fn last(&self) -> usize {
        self.points.len() - 1
    }

    /// Takes the nearest points.
    fn choose_passage(&mut self, from: Millis, to: Millis) {
        let nearest =
            |time: Millis| (0..=self.last()).min_by_key(|&at| (self.points[at] - time).abs());
        let (from, to) =
            (nearest(from).unwrap_or(0).min(self.last() - 1), nearest(to).unwrap_or(0));
        (self.from, self.to) = (from, to.max(from + 1));
    }

    /// `None` for the whole song.
    fn passage(&self) -> Option<(Millis, Millis)> {
        (self.from > 0 || self.to < self.last())
            .then(|| (self.points[self.from], self.points[self.to]))
    }

    fn remember(&self, context: &mut Context) {
        let choices = SongChoices { passage: self.passage(), ..self.choices };
        context
            .profile
            .songs
            .change(self.song.id, |kept| *kept = SongChoices { seed: kept.seed, ..choices });
    }

    fn practice(&self) -> PracticeOptions {
        let SongChoices { rate, loops, speed_up, .. } = self.choices;
        let (from, speed_up) =
            (self.passage().map(|(from, _)| from), if loops { speed_up } else { 0 });
        PracticeOptions { rate, from, loops, speed_up, is_test: false }
    }

    fn chart(&self) -> Result<Course, ChartError> {
        let course =
            self.generated.map_or(Ok(self.opened_on.clone()), |it| self.song.course(it))?;
        let plain = modified(&course, Default::default());
        let whole = chart_of(&plain);
        let end = if self.to == self.last() { Millis::MAX } else { self.points[self.to] };
        let part = self.points[self.from] - ON_BEAT..end - ON_BEAT;
        let notes = whole.notes().iter().copied().filter(|note| part.contains(&note.time));
        Ok(modified(&whole.with_notes(notes.collect())?.into(), course.modifiers()))
    }

    /// Makes the chart, and then goes where `next` says.
    fn with_chart(&self, next: fn(Self, Course) -> Box<dyn Screen>) -> Go {
        let plan = self.clone();
        Go::Push(wait_for("Getting ready", move |_, _| async move {
            let (chart, plan) = task::blocking(move || (plan.chart(), plan)).await;
            while !plan.song.track.has(plan.points[plan.from] + SOUND_AHEAD) {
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
        }
        flow::play(request)
    }

    fn demonstrate(self, course: Course) -> Box<dyn Screen> {
        let moves = course.autoplay(Skill::FLAWLESS, Seed(0));
        let play = Play { rate: self.choices.rate, aids: [Aid::Autoplay].into(), moves };
        let title = format!("{} · autoplay", self.song.title);
        watch::open(Replay { course, play }, Some(self.song), title)
    }

    /// A handler that makes a change, and remembers it for the song.
    fn changing<T>(
        change: impl Fn(T, &mut Self) + 'static,
    ) -> impl Fn(T, &mut Self, &mut Context) + 'static {
        move |value, this, context| {
            change(value, this);
            this.remember(context);
        }
    }

    /// The whole song, and then each of its sections.
    fn parts(&self) -> Vec<(Millis, Millis)> {
        let (analysis, whole) = (&self.song.analysis, (Millis::ZERO, self.song.analysis.duration));
        let starts = analysis.sections.iter().skip(1).map(|part| part.start);
        let sections = [whole.0].into_iter().chain(starts.clone()).zip(starts.chain([whole.1]));
        [whole].into_iter().chain(sections).collect()
    }

    fn passage_lines(&self, ui: &Ui) -> [Node; 3] {
        let (parts, from) = (self.parts(), self.points[self.from]);
        let is_chosen = |&(from, to): &(Millis, Millis)| {
            let mut other = self.clone();
            other.choose_passage(from, to);
            (other.from, other.to) == (self.from, self.to)
        };
        let (index, name) = match parts.iter().position(is_chosen) {
            Some(0) => (0, "The whole song".into()),
            Some(index) => (index, format!("Section {index} of {}", parts.len() - 1)),
            None => (parts.iter().rposition(|part| part.0 <= from).unwrap_or(0), "Your own".into()),
        };
        let place = (index, parts.len());
        let choose = Self::changing(move |index: usize, this| {
            this.choose_passage(parts[index].0, parts[index].1)
        });
        let point = |label, index: usize, set: fn(usize, &mut Self)| {
            let time = self.points[index];
            let readout = format!("{}.{}", words::length(time), time.0 % 1000 / 100);
            let set = Self::changing(move |index: i32, this| set(index as usize, this));
            form::labelled_slider(
                ui,
                label,
                (index as i32, readout),
                (0..=self.last() as i32, 1),
                set,
            )
            .help("A passage starts and ends on any beat.")
        };
        [
            form::choice(ui, "Passage", name, place, choose),
            point("From", self.from, |from, this| {
                this.from = from.min(this.last() - 1);
                this.to = this.to.max(this.from + 1);
            }),
            point("To", self.to, |to, this| {
                this.to = to.max(1);
                this.from = this.from.min(this.to - 1);
            }),
        ]
    }

    fn lines(&self, ui: &Ui, context: &Context) -> Node {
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
        let speed = (self.choices.rate.percent().into(), "%");
        let set_speed = Self::changing(|percent: i32, this| {
            this.choices.rate = Rate::try_from(percent as u8).unwrap_or_default()
        });
        let speed_up = self.choices.loops.then(|| {
            let index =
                SPEED_UPS.iter().position(|&step| step == self.choices.speed_up).unwrap_or(0);
            let name = if index == 0 { "Off".into() } else { format!("By {}%", SPEED_UPS[index]) };
            let set = Self::changing(|index: usize, this| this.choices.speed_up = SPEED_UPS[index]);
            form::choice(ui, "Speed up", name, (index, SPEED_UPS.len()), set)
                .help("Raises the speed after each pass that is a full combo.")
        });
        col![
            form::action("Play", "")
                .on(|this: &mut Self, _| this.with_chart(Self::play))
                .help("Runs at another speed, of a passage, or in a loop are unranked."),
            difficulty,
            form::slider(ui, "Speed", speed, (50..=200, 5), set_speed)
                .help("The timing windows stay as long as they are."),
            self.passage_lines(ui),
            form::switch(
                ui,
                "Loop",
                self.choices.loops,
                Self::changing(|is_on, this| this.choices.loops = is_on)
            )
            .help("Each pass shows its accuracy. Pause to stop."),
            speed_up,
            form::action("Watch autoplay", "")
                .on(|this: &mut Self, _| this.with_chart(Self::demonstrate)),
            form::slider(ui, "Song offset", (offset, " ms"), (OFFSETS, 1), Self::set_offset).help(
                "Added to the audio offset whenever this song plays. Raise it if you hit late."
            ),
            settings::field_lines::<Self>(ui, context),
        ]
    }

    fn set_offset(offset: i32, this: &mut Self, context: &mut Context) {
        context.settings_mut().timing.set_song(this.song.id, Millis(offset));
    }

    /// The song's sections, as tall as they are intense, with the passage lit.
    fn draw_sections(&self, canvas: &mut Canvas, area: Rect, _: &Context) {
        let x = |time: Millis| area.x + area.w * time.0 as f32 / self.points[self.last()].0 as f32;
        let (sections, lit) =
            (&self.song.analysis.sections, [self.from, self.to].map(|at| x(self.points[at])));
        let loudest = sections.iter().map(|part| part.intensity).max().unwrap_or(0).max(1);
        for (part, (from, to)) in sections.iter().zip(self.parts().into_iter().skip(1)) {
            let height = area.h * (0.2 + 0.8 * f32::from(part.intensity) / f32::from(loudest));
            let whole = [x(from), (x(to) - 3.0).max(x(from) + 1.0)];
            for ([left, right], color) in
                [(whole, VIOLET.fade(0.4)), (lit.map(|x| x.clamp(whole[0], whole[1])), CYAN)]
            {
                let block = Rect::new(left, area.bottom() - height, right - left, height);
                canvas.shade_down(block, color, color.fade(0.2));
            }
        }
    }
}

impl Screen for Practice {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let (song, lines) = (&self.song, self.lines(ui, context).scrolls("lines"));
        let rate = self.opened_on.modifiers().rate().times(self.choices.rate);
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
        Frame::new("Practice")
            .aside(words::line([self.opened_on.variant().credit.map(|it| it.name().into())]))
            .around(body, ui, context)
    }

    fn shown(&mut self, context: &mut Context) {
        context.music.preview(&self.song);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_passage_around_a_miss_has_the_notes_of_about_six_seconds() {
        let (context, _folder) = crate::app::offline();
        let course = Fixture::song().course(Difficulty::ALL[4]).unwrap();
        let miss = chart_of(&course).notes()[300];
        let plan = Practice::around(Fixture::song(), &course, miss.time, &context);
        let part = plan.chart().unwrap();
        let notes = chart_of(&part).notes();
        let [before, after] = [miss.time - notes[0].time, notes[notes.len() - 1].time - miss.time];
        assert!(notes.contains(&miss) && plan.practice().loops);
        assert!((2900..4000).contains(&before.0) && (1900..3000).contains(&after.0));
    }
}
