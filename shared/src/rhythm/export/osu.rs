//! Writes a `.osu` file for osu!mania.

use super::{Export, one_line};
use crate::Millis;
use crate::import::{ChartFormat, OSU_FIELD_WIDTH, signed};
use crate::rhythm::Note;
use crate::rhythm::draft::{BEAT, TempoMap};

/// The effect with which a timing point has no bar line of its own.
const NO_BAR_LINE: u8 = 8;

pub(super) fn write(export: &Export<'_>) -> String {
    let (draft, preview) = (export.draft, export.preview.0);
    let offset = export.offset(ChartFormat::Osu);
    let artist = if export.artist.is_empty() { "Unknown" } else { export.artist };
    let [title, artist, audio, name, author] =
        [export.title, artist, export.audio, draft.credit().name(), draft.credit().author()]
            .map(one_line);
    let (lanes, points) = (draft.lanes().get(), timing_points(draft.tempos(), offset));
    let objects: String = draft
        .notes()
        .iter()
        .map(|note| hit_object(&Note { time: note.time - offset, ..*note }, lanes))
        .collect();
    let text = format!(
        "\n[General]\nAudioFilename: {audio}\nAudioLeadIn: 0\nPreviewTime: {preview}\nCountdown: 0\n\
         SampleSet: Soft\nMode: 3\n\n\
         [Metadata]\nTitle:{title}\nTitleUnicode:{title}\nArtist:{artist}\nArtistUnicode:{artist}\n\
         Creator:{author}\nVersion:{name}\nTags:pulsegrid\nBeatmapID:0\nBeatmapSetID:-1\n\n\
         [Difficulty]\nHPDrainRate:7\nCircleSize:{lanes}\nOverallDifficulty:8\nApproachRate:5\n\
         SliderMultiplier:1.4\nSliderTickRate:1\n\n\
         [TimingPoints]\n{points}\n[HitObjects]\n{objects}"
    );
    signed("osu file format v14\n", offset, &text).replace('\n', "\r\n")
}

/// A timing point starts a bar. So a tempo that starts inside one gets another at its first downbeat.
fn timing_points(map: &TempoMap, offset: Millis) -> String {
    let mut text = String::new();
    for (index, tempo) in map.tempos().iter().enumerate() {
        let (length, bar) = (tempo.beat_nanos as f64 / 1e6, tempo.beats_in_bar);
        let mut add = |start: Millis, effects: u8| {
            let start = (start - offset).0;
            text += &format!("{start},{length},{bar},2,0,30,1,{effects}\n");
        };
        add(tempo.start, if tempo.first_in_bar == 0 { 0 } else { NO_BAR_LINE });
        let to_downbeat = i64::from(bar - tempo.first_in_bar) * BEAT;
        let downbeat = map.time(map.position(tempo.start) + to_downbeat);
        if tempo.first_in_bar > 0 && map.index_at(downbeat) == index {
            add(downbeat, 0);
        }
    }
    text
}

fn hit_object(note: &Note, lanes: usize) -> String {
    let (x, time) =
        ((2 * note.lane.index() + 1) * OSU_FIELD_WIDTH as usize / (2 * lanes), note.time.0);
    match note.is_hold() {
        true => format!("{x},192,{time},128,0,{}:0:0:0:0:\n", note.end().0),
        false => format!("{x},192,{time},1,0,0:0:0:0:\n"),
    }
}
