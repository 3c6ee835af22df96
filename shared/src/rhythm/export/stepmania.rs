//! Writes a `.sm` file for StepMania and Etterna.
//!
//! Its notes can only be on rows, of which a beat has 48. A note that is off those lines takes the
//! nearest row, and the tempo around it is bent until that row comes at the note's time.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::{Export, one_line};
use crate::import::{ChartFormat, signed};
use crate::rhythm::draft::{BEAT, Draft};
use crate::{Difficulty, Millis};

const ROWS_PER_BEAT: i64 = 48;
const ROWS_PER_BAR: i64 = 4 * ROWS_PER_BEAT;
/// The numbers of lines that StepMania's own editor writes a bar with.
const BAR_LINES: [i64; 9] = [4, 8, 12, 16, 24, 32, 48, 64, 192];
/// How many milliseconds a row may be from its time: enough for the rounding of a note on the grid.
const TOLERANCE: f64 = 1.4;
/// The same beside another time that is so near that the two could change places.
const TIGHT_TOLERANCE: f64 = 0.4;
/// For four to eight lanes.
const GAMES: [&str; 5] =
    ["dance-single", "pump-single", "dance-solo", "kb7-single", "dance-double"];
const SLOTS: [&str; Difficulty::ALL.len()] = ["Beginner", "Easy", "Medium", "Hard", "Challenge"];

pub(super) fn write(export: &Export<'_>) -> String {
    let (draft, credit) = (export.draft, export.draft.credit());
    let rows = rows(draft);
    let [title, artist, audio, name, author] =
        [export.title, export.artist, export.audio, credit.name(), credit.author()].map(escaped);
    let (start, end) = (rows[0].time, rows[rows.len() - 1].time);
    let earlier = export.offset(ChartFormat::StepMania);
    let [offset, preview] =
        [(earlier - start).0, export.preview.0].map(|time| f64::from(time) / 1000.0);
    let (shown, tempos) = (draft.tempos().prevailing(end).milli_bpm(), tempos(draft, &rows));
    let shown = f64::from(shown) / 1000.0;
    // A chart that is named like one of our difficulties takes the slot of the same rank.
    let slot = Difficulty::ALL.into_iter().position(|it| it.name() == credit.name());
    let (slot, description) = slot.map_or(("Edit", &name), |index| (SLOTS[index], &author));
    let meter = draft.rating().map_or(1, |rating| ((rating.tenths() + 5) / 10).max(1));
    let (game, bars) = (GAMES[draft.lanes().get() - 4], bars(draft, &rows));
    let text = format!(
        "#TITLE:{title};\n#ARTIST:{artist};\n#CREDIT:{author};\n#MUSIC:{audio};\n\
         #OFFSET:{offset:.3};\n#SAMPLESTART:{preview:.3};\n#SAMPLELENGTH:15.000;\n#SELECTABLE:YES;\n\
         #DISPLAYBPM:{shown:.3};\n#BPMS:{tempos};\n#STOPS:;\n\n\
         #NOTES:\n     {game}:\n     {description}:\n     {slot}:\n     {meter}:\n     0,0,0,0,0:\n{bars};\n"
    );
    signed("", earlier, &text)
}

fn escaped(text: &str) -> String {
    let escape = |character: char| "\\:;#/".contains(character).then_some('\\');
    one_line(text).chars().flat_map(|it| escape(it).into_iter().chain([it])).collect()
}

/// A row on which something happens.
struct Row {
    number: i64,
    /// The time of what is on it, or the latest of several.
    time: Millis,
    /// When it may come, in milliseconds.
    allowed: RangeInclusive<f64>,
}

/// A row for each time at which something happens, in order. The first is row 0, a downbeat.
fn rows(draft: &Draft) -> Vec<Row> {
    let map = draft.tempos();
    let beat = map.position(Millis::ZERO).div_euclid(BEAT) * BEAT;
    let origin = beat - i64::from(map.in_bar(beat)) * BEAT;
    // Rounding may leave that a moment after a note at the very start.
    let start = map.time(origin).min(Millis::ZERO);
    // A bit for each lane in which a note starts or ends then.
    let mut lanes_at = BTreeMap::from([(start, 0_u8), (map.time(beat + 4 * BEAT), 0)]);
    for note in draft.notes() {
        for time in [note.time, note.end()] {
            *lanes_at.entry(time).or_default() |= 1 << note.lane.index();
        }
    }
    for tempo in map.tempos().iter().filter(|tempo| tempo.start > start) {
        lanes_at.entry(tempo.start).or_default();
    }
    let (row_length, mut rows) = (BEAT / ROWS_PER_BEAT, Vec::<Row>::new());
    let mut add = |first: Millis, time: Millis, tolerance: f64| {
        let nearest = (map.position(first) - origin + row_length / 2) / row_length;
        let number = rows.last().map_or(0, |before| nearest.max(before.number + 1));
        let allowed = f64::from(time.0) - tolerance..=f64::from(first.0) + tolerance;
        rows.push(Row { number, time, allowed });
    };
    for crowd in Vec::from_iter(lanes_at).chunk_by(|one, next| next.0 - one.0 <= Millis(3)) {
        let (first, last) = (crowd[0].0, crowd[crowd.len() - 1].0);
        let lanes = crowd.iter().map(|&(_, lanes)| lanes);
        let are_in_other_lanes = lanes.clone().map(u8::count_ones).sum::<u32>()
            == lanes.fold(0, |all, lanes| all | lanes).count_ones();
        // Times within two milliseconds were meant as one, and share a row unless they share a lane.
        if last - first <= Millis(2) && are_in_other_lanes {
            add(first, last, TOLERANCE);
        } else {
            crowd.iter().for_each(|&(time, _)| add(time, time, TIGHT_TOLERANCE));
        }
    }
    rows
}

/// `#BPMS`: the song's own tempos. Where those would bring a row early or late, another tempo leads up to it.
fn tempos(draft: &Draft, rows: &[Row]) -> String {
    // This turns a row's milliseconds into beats a minute, and back.
    let invert = |value: f64| 60_000.0 / ROWS_PER_BEAT as f64 / value;
    // `reached` is when the row `first` comes, by the tempos that are written so far.
    let (mut written, mut first, mut reached) = (Vec::new(), 0, f64::from(rows[0].time.0));
    while first + 1 < rows.len() {
        let own = draft.tempos().tempos()[draft.tempos().index_at(rows[first].time)];
        let own = own.beat_nanos as f64 / 1e6 / ROWS_PER_BEAT as f64;
        let after = |row: &Row| (row.number - rows[first].number) as f64;
        let later = rows[first + 1..].iter();
        let fitting =
            later.take_while(|row| row.allowed.contains(&(reached + after(row) * own))).count();
        let (next, last) = (&rows[first + 1], first + fitting.max(1));
        let bent = (next.allowed.start().midpoint(*next.allowed.end()) - reached) / after(next);
        let bpm = (invert(if fitting > 0 { own } else { bent }) * 1e6).round() / 1e6;
        written.push(format!("{:.6}={bpm:.6}", rows[first].number as f64 / ROWS_PER_BEAT as f64));
        reached += (rows[last].number - rows[first].number) as f64 * invert(bpm);
        first = last;
    }
    written.join(",\n")
}

/// The notes, with each bar in as few lines as hold them.
fn bars(draft: &Draft, rows: &[Row]) -> String {
    let row_of = |time| rows[rows.partition_point(|row| row.time < time)].number;
    let (mut lines, empty) = (BTreeMap::new(), vec!['0'; draft.lanes().get()]);
    for note in draft.notes() {
        let mut mark = |time, mark| {
            lines.entry(row_of(time)).or_insert_with(|| empty.clone())[note.lane.index()] = mark;
        };
        mark(note.end(), '3');
        mark(note.time, if note.is_hold() { '2' } else { '1' });
    }
    let bar = |bar: i64| {
        let span = bar * ROWS_PER_BAR..(bar + 1) * ROWS_PER_BAR;
        let mut steps = BAR_LINES.into_iter().map(|count| ROWS_PER_BAR / count);
        let step = steps.find(|step| lines.range(span.clone()).all(|(row, _)| row % step == 0));
        let rows = span.clone().step_by(step.unwrap_or(1) as usize);
        rows.flat_map(|row| lines.get(&row).unwrap_or(&empty).iter().chain(&['\n'])).collect()
    };
    let last = lines.last_key_value().map_or(0, |(row, _)| row / ROWS_PER_BAR);
    (0..=last).map(bar).collect::<Vec<String>>().join(",\n")
}
