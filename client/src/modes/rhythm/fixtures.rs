//! Rhythm runs, played through the real screen up to a chosen moment.

use std::sync::Arc;

use pulsegrid_shared::audio::Beat;
use pulsegrid_shared::rhythm::{self, Chart, Lane, Note};
use pulsegrid_shared::run::{Action, Course, Move, Skill};
use pulsegrid_shared::{Difficulty, LaneCount, Millis, Seed};

use super::Charts;
use crate::platform::input::{Device, Event};
use crate::screens::flow::PlayRequest;
use crate::screens::play::ScriptedRun;
use crate::screens::races::fixtures::{mid_match, mid_race};
use crate::screens::{Context, Fixture, Screen};
use crate::services::settings::{LookPreset, NoteColors, NoteStyle, Placement, Settings};
use crate::services::song::Song;
use crate::ui::{Palette, Theme};

/// A busy moment of the title track.
const MIDWAY: Millis = Millis(47_640);
const GOOD: Skill = Skill::per_mille(860);

pub(super) const FIXTURES: &[Fixture] = &[
    Fixture::new("rhythm", |context| song(3, GOOD, context).until(MIDWAY, context)),
    Fixture::new("rhythm-start", |context| song(0, GOOD, context).until(Millis(-300), context)),
    Fixture::new("rhythm-sloppy", |context| {
        song(4, Skill::per_mille(300), context).until(MIDWAY, context)
    }),
    Fixture::new("rhythm-densest", |context| densest_chart(context).until(Millis(12_200), context)),
    Fixture::new("rhythm-full-combo", |context| {
        song(1, Skill::FLAWLESS, context).finished(Millis(400), context)
    }),
    Fixture::new("rhythm-paused", |context| {
        let screen = song(3, GOOD, context).until(MIDWAY, context);
        send(screen, &[Event::Escape], context)
    }),
    Fixture::new("rhythm-count-in", |context| {
        let screen = song(3, GOOD, context).until(MIDWAY, context);
        send(screen, &[Event::Escape, Event::Escape], context)
    }),
    Fixture::new("rhythm-debug", |context| {
        context.debug.is_open = true;
        (0..200)
            .for_each(|frame| context.debug.add_frame(0.015 + 0.001 * (frame * frame % 5) as f32));
        with(context, |_| {})
    }),
    Fixture::new("race", |context| mid_race(context, 2, |context| with(context, |_| {}))),
    Fixture::new("race-of-eight", |context| mid_race(context, 8, |context| with(context, |_| {}))),
    Fixture::new("race-mixed", |context| mid_match(context, 3, |context| with(context, |_| {}))),
    Fixture::new("race-mixed-of-eight", |context| {
        mid_match(context, 8, |context| with(context, |_| {}))
    }),
    Fixture::new("rhythm-notice", |context| {
        let screen = with(context, |_| {});
        context.notify("a run is lost if you quit before it is sent: cannot save it, since there is no space left");
        context.notify("pass 3: 98.86%");
        screen
    }),
    Fixture::new("rhythm-pad", |context| {
        context.controls.device = Device::Pad;
        with(context, |_| {})
    }),
    Fixture::new("rhythm-touch", |context| {
        context.controls.is_touch = true;
        mid_race(context, 4, |context| with(context, |_| {}))
    }),
    Fixture::new("rhythm-low-effects", |context| {
        with(context, |set| set.display.low_effects = true)
    }),
    Fixture::new("rhythm-reduced-flash", |context| {
        with(context, |set| set.display.reduced_flash = true)
    }),
    Fixture::new("rhythm-reduced-motion", |context| {
        with(context, |set| set.display.reduced_motion = true)
    }),
    Fixture::new("rhythm-red-green", |context| {
        with(context, |set| set.display.palette = Palette::RedGreen)
    }),
    Fixture::new("rhythm-blue-yellow", |context| {
        with(context, |set| set.display.palette = Palette::BlueYellow)
    }),
    Fixture::new("rhythm-fast", |context| {
        with(context, |set| (set.play.scroll_speed, set.play.perspective) = (200, 200))
    }),
    Fixture::new("rhythm-flat", |context| {
        with(context, |set| (set.play.scroll_speed, set.play.perspective) = (50, 0))
    }),
    Fixture::new("theme-mainframe", |context| in_theme(context, Theme::Mainframe)),
    Fixture::new("theme-ember", |context| in_theme(context, Theme::Ember)),
    Fixture::new("theme-vapor", |context| in_theme(context, Theme::Vapor)),
    Fixture::new("theme-toxic", |context| in_theme(context, Theme::Toxic)),
    Fixture::new("theme-aurora", |context| in_theme(context, Theme::Aurora)),
    Fixture::new("theme-noir", |context| in_theme(context, Theme::Noir)),
    Fixture::new("theme-gilded", |context| in_theme(context, Theme::Gilded)),
    Fixture::new("notes-4-arrows", |context| styled(4, NoteStyle::Arrows, false, context)),
    Fixture::new("notes-4-arrows-flat", |context| styled(4, NoteStyle::Arrows, true, context)),
    Fixture::new("notes-4-bars", |context| styled(4, NoteStyle::Bars, false, context)),
    Fixture::new("notes-4-bars-flat", |context| styled(4, NoteStyle::Bars, true, context)),
    Fixture::new("notes-4-circles", |context| styled(4, NoteStyle::Circles, false, context)),
    Fixture::new("notes-4-circles-flat", |context| styled(4, NoteStyle::Circles, true, context)),
    Fixture::new("notes-7-arrows", |context| styled(7, NoteStyle::Arrows, false, context)),
    Fixture::new("notes-7-arrows-flat", |context| styled(7, NoteStyle::Arrows, true, context)),
    Fixture::new("notes-7-bars", |context| styled(7, NoteStyle::Bars, false, context)),
    Fixture::new("notes-7-bars-flat", |context| styled(7, NoteStyle::Bars, true, context)),
    Fixture::new("notes-7-circles", |context| styled(7, NoteStyle::Circles, false, context)),
    Fixture::new("notes-7-circles-flat", |context| styled(7, NoteStyle::Circles, true, context)),
    Fixture::new("notes-8-arrows", |context| styled(8, NoteStyle::Arrows, false, context)),
    Fixture::new("notes-8-arrows-flat", |context| styled(8, NoteStyle::Arrows, true, context)),
    Fixture::new("notes-8-bars", |context| styled(8, NoteStyle::Bars, false, context)),
    Fixture::new("notes-8-bars-flat", |context| styled(8, NoteStyle::Bars, true, context)),
    Fixture::new("notes-8-circles", |context| styled(8, NoteStyle::Circles, false, context)),
    Fixture::new("notes-8-circles-flat", |context| styled(8, NoteStyle::Circles, true, context)),
    Fixture::new("rhythm-upscroll", |context| {
        LookPreset::ALL[3].apply(context.settings_mut());
        on_lanes(4, context)
    }),
    Fixture::new("rhythm-covered", |context| {
        LookPreset::ALL[2].apply(context.settings_mut());
        let look = &mut context.settings_mut().field;
        (look.lane_cover, look.lane_width, look.background_dim) = (30, 80, 100);
        (look.note_colors, look.combo) = (NoteColors::Beat, Placement::Middle);
        on_lanes(6, context)
    }),
    Fixture::new("rhythm-four-lanes-touch", |context| {
        context.controls.is_touch = true;
        on_lanes(4, context)
    }),
];

fn with(context: &mut Context, change: fn(&mut Settings)) -> Box<dyn Screen> {
    change(context.settings_mut());
    song(3, GOOD, context).until(MIDWAY, context)
}

fn in_theme(context: &mut Context, theme: Theme) -> Box<dyn Screen> {
    context.profile.theme = theme;
    with(context, |_| {})
}

fn send(mut screen: Box<dyn Screen>, events: &[Event], context: &mut Context) -> Box<dyn Screen> {
    for event in events {
        screen.handle(event, context);
        screen.update(context);
    }
    screen
}

/// The autoplayer's run, as the keys that a person would have pressed.
fn take(request: PlayRequest, course: &Course, skill: Skill, context: &mut Context) -> ScriptedRun {
    ScriptedRun::new(request, course, context, |zero| {
        let key = |Move { at, action }| {
            let Action::Rhythm(key @ (rhythm::Action::Down(lane) | rhythm::Action::Up(lane))) =
                action
            else {
                return None;
            };
            let down = key == rhythm::Action::Down(lane);
            Some((at, Event::Lane { lane: lane.index(), down, at: zero + at }))
        };
        course.autoplay(skill, Seed(1)).into_iter().filter_map(key).collect()
    })
}

pub(crate) fn song(difficulty: usize, skill: Skill, context: &mut Context) -> ScriptedRun {
    let song = Fixture::song();
    let course = song.course(Difficulty::ALL[difficulty]).expect("the album has notes");
    let take = take(song.request(course.clone()), &course, skill, context);
    take.wait_for_sound(MIDWAY);
    take
}

fn styled(lanes: u8, style: NoteStyle, is_flat: bool, context: &mut Context) -> Box<dyn Screen> {
    LookPreset::ALL[usize::from(is_flat)].apply(context.settings_mut());
    context.settings_mut().field.notes = style;
    on_lanes(lanes, context)
}

fn on_lanes(count: u8, context: &mut Context) -> Box<dyn Screen> {
    let lanes = LaneCount::try_from(count).expect("a chart may have that many");
    let course = Course::from(super::sample::chart(lanes));
    take(Fixture::song().request(course.clone()), &course, GOOD, context)
        .until(Millis(5320), context)
}

/// A minute at 200 BPM with 32 notes a second, in jumps, and a hold a bar.
pub(crate) fn densest_chart(context: &mut Context) -> ScriptedRun {
    let (title, difficulty) = (Fixture::song(), Difficulty::ALL[4]);
    let mut analysis = title.analysis.clone();
    analysis.beats =
        (0..210).map(|beat| Beat { time: Millis(300 * beat), in_bar: (beat % 4) as u8 }).collect();
    let (id, track) = (title.id, Arc::clone(&title.track));
    let song = Song {
        id,
        identity: None,
        title: "Overclock".into(),
        byline: String::new(),
        analysis,
        track,
        imports: Arc::default(),
        unranked: None,
        fixed: None,
    };
    // The hands take turns, and a hold takes its hand's next turn too.
    let notes = (0..1000).filter(|step| step % 20 != 2).flat_map(|step: usize| {
        [[0, 1], [2, 3], [0, 2], [1, 3]][step / 2 % 4].map(|place| Note {
            time: Millis(1200 + 60 * step as i32),
            lane: Lane::ALL[step % 2 * 4 + place],
            hold: Millis(if step.is_multiple_of(20) { 120 } else { 0 }),
        })
    });
    let chart = Chart::generated(id, LaneCount::EIGHT, difficulty, Seed(0), notes.collect());
    let course = Course::from(chart.expect("the notes are in order"));
    let request = ScriptedRun::with_ghost(Arc::new(song).request(course.clone()), &course, context);
    take(request, &course, Skill::per_mille(940), context)
}
