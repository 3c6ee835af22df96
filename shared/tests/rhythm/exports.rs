//! Exports, read again by the importer.

use std::io::Cursor;

use proptest::prelude::*;
use pulsegrid_shared::import::{self, Archive, ChartFormat, Heading, ImportedChart};
use pulsegrid_shared::rhythm::Chart;
use pulsegrid_shared::rhythm::draft::{Draft, Edit, Editor, Snap};
use pulsegrid_shared::rhythm::export::{Export, is_export, playable_extension};
use pulsegrid_shared::run::Credit;
use pulsegrid_shared::{LaneCount, Millis};

use super::drafts::{ANALYSIS, generated, session, take};
use super::properties::config;
use super::support::{SONG, four_lanes};

fn export(draft: &Draft) -> Export<'_> {
    Export {
        draft,
        title: "Night Bus",
        artist: "Zoë",
        audio: "audio.ogg",
        is_audio_original: true,
        preview: Millis(9000),
    }
}

fn osu_text(export: Export<'_>) -> String {
    let archive = Archive::open(Cursor::new(export.osz(b"sound").unwrap())).unwrap();
    assert_eq!(archive.read(export.audio.as_ref()).unwrap(), b"sound");
    let file = archive.chart_files().remove(0).unwrap();
    String::from_utf8(archive.read(&file.file).unwrap()).unwrap()
}

fn read(format: ChartFormat, text: &str) -> ImportedChart {
    let chart = format.read(text.as_bytes()).unwrap().charts.remove(0);
    assert_eq!(chart.mended, 0);
    chart
}

/// The most that a note's start or end has moved in a `.sm` file.
fn sm_error(draft: &Draft) -> i32 {
    let mut read = read(ChartFormat::StepMania, &export(draft).sm());
    assert_eq!((read.lanes, read.notes.len()), (draft.lanes(), draft.notes().len()));
    // Two notes that are a millisecond apart may come to be a chord.
    let mut own = draft.notes().to_vec();
    own.sort_by_key(|note| note.lane);
    read.notes.sort_by_key(|note| note.lane);
    let errors = own.iter().zip(&read.notes).flat_map(|(own, read)| {
        assert_eq!((u8::from(own.lane), own.is_hold()), (read.lane, read.hold.0 > 0));
        [own.time - read.time, own.end() - read.time - read.hold]
    });
    errors.map(|error| error.0.abs()).max().unwrap()
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_draft_comes_back_exactly_from_osz_and_within_a_millisecond_from_sm((first, steps) in session()) {
        let mut editor = Editor::new(first);
        steps.into_iter().for_each(|step| _ = take(step, &mut editor));
        let draft = editor.draft();
        prop_assume!(!draft.notes().is_empty());
        let again = read(ChartFormat::Osu, &osu_text(export(draft)));
        let again = Chart::imported(SONG, &ANALYSIS, &again).unwrap();
        prop_assert_eq!((again.lanes(), again.notes()), (draft.lanes(), draft.notes()));
        prop_assert!(sm_error(draft) <= 1);
    }
}

#[test]
fn notes_a_millisecond_apart_each_get_a_row() {
    let jacks = (0..300).map(|time| (time, 0, 0));
    let written: Vec<_> = jacks.chain([(1000, 1, 1), (1002, 1, 499), (1502, 1, 0)]).collect();
    let chart = four_lanes(&written);
    assert!(sm_error(&Draft::of_chart(&chart, &ANALYSIS, chart.credit().unwrap().clone())) <= 1);
}

#[test]
fn a_chart_on_a_steady_grid_has_one_tempo_and_its_own_beats() {
    let mut editor = Editor::new(generated(LaneCount::FOUR, 4));
    editor.select(|_, _| true);
    editor.apply(Edit::Snap(Snap::Beat(12)), &ANALYSIS).unwrap();
    let draft = editor.draft().clone();
    let (osu, sm) = (osu_text(export(&draft)), export(&draft).sm());
    assert_eq!(sm.matches('=').count(), 1, "{sm}");
    for chart in [read(ChartFormat::Osu, &osu), read(ChartFormat::StepMania, &sm)] {
        let beats = chart.beats(ANALYSIS.duration).filter(|beat| beat.time >= Millis::ZERO);
        let is_same = |(read, own): (_, &_)| {
            let [read, own]: [pulsegrid_shared::audio::Beat; 2] = [read, *own];
            (read.time - own.time).abs() <= Millis(1) && read.in_bar == own.in_bar
        };
        assert_eq!(
            beats.zip(&ANALYSIS.beats).filter(|&pair| is_same(pair)).count(),
            ANALYSIS.beats.len()
        );
    }
}

#[test]
fn an_export_is_aligned_again_only_once_another_editor_has_changed_it() {
    let mut editor = Editor::new(generated(LaneCount::FOUR, 3));
    editor.apply(Edit::Offset(Millis(30)), &ANALYSIS).unwrap();
    let export = export(editor.draft());
    let files = [(ChartFormat::Osu, osu_text(export)), (ChartFormat::StepMania, export.sm())];
    for (format, text) in files {
        let forms = [text.replace('\r', ""), text.replace("Night Bus", "Day Bus")];
        let offsets = forms.each_ref().map(|it| import::offset(&read(format, it), &ANALYSIS));
        assert!(offsets[0] == Millis::ZERO && offsets[1].0.abs_diff(-30) <= 1, "{offsets:?}");
        assert_eq!(forms.map(|it| is_export(it.as_bytes())), [true, false]);
    }
    assert!(is_export(&export.osz(b"sound").unwrap()));
}

#[test]
fn an_imported_chart_goes_back_to_its_game_with_the_times_that_it_had_there() {
    let mut editor = Editor::new(generated(LaneCount::FOUR, 3));
    editor.apply(Edit::Offset(Millis(30)), &ANALYSIS).unwrap();
    let theirs = read(ChartFormat::Osu, &osu_text(export(editor.draft())).replace("Night", "Day"));
    let aligned = Chart::imported(SONG, &ANALYSIS, &theirs).unwrap();
    let draft = Draft::of_chart(&aligned, &ANALYSIS, theirs.credit.clone());
    let draft = draft.with_alignment(Some(import::Alignment::of(&theirs, &ANALYSIS)));
    let back = read(ChartFormat::Osu, &osu_text(export(&draft)));
    assert_eq!(back.notes, theirs.notes);
    assert_eq!(Chart::imported(SONG, &ANALYSIS, &back).unwrap().notes(), draft.notes());
    let converted =
        read(ChartFormat::Osu, &osu_text(Export { is_audio_original: false, ..export(&draft) }));
    assert!(converted.notes[5].time == theirs.notes[5].time - Millis(30) && sm_error(&draft) <= 1);
}

#[test]
fn only_audio_that_other_games_play_is_copied() {
    let kind = |bytes: &[u8]| playable_extension(bytes.into());
    let (mp3, aac) =
        (include_bytes!("../audio/sounds/tone.mp3"), include_bytes!("../audio/sounds/tone.aac"));
    let (ogg, opus) =
        (include_bytes!("../audio/sounds/tone.ogg"), include_bytes!("../audio/sounds/tone.opus"));
    let tagged_aac = [&b"ID3\x03\0\0\0\0\0\x0a"[..], &[0; 10], aac].concat();
    let found = [&mp3[..], ogg, opus, aac, &tagged_aac].map(kind);
    assert_eq!(found, [Some("mp3"), Some("ogg"), None, None, None]);
}

#[test]
fn names_stay_text() {
    let (name, title) = ("a:b;#NOTES:\\ 曲", "AC//DC; #OFFSET:9 [HitObjects]");
    let draft = generated(LaneCount::SIX, 1).with_credit(Credit::new(name, "../Ann;").unwrap());
    let export = Export { title, artist: "one\n[General]", ..export(&draft) };
    for (format, text) in
        [(ChartFormat::Osu, osu_text(export)), (ChartFormat::StepMania, export.sm())]
    {
        let chart = read(format, &text);
        assert_eq!((&chart.credit, chart.notes.len()), (draft.credit(), draft.notes().len()));
        let Heading { title: read, artist, audio, .. } =
            format.read_heading(text.as_bytes()).unwrap();
        assert_eq!(
            [read, artist, audio].map(Option::unwrap),
            [title, "one [General]", "audio.ogg"]
        );
        assert!(is_export(text.as_bytes()));
    }
}
