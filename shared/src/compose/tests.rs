use std::collections::BTreeSet;

use super::form::Role;
use super::pattern::hits;
use super::*;
use crate::Difficulty;
use crate::Millis;
use crate::rhythm::generate;

fn song(seed: u32, seconds: u16) -> Composition {
    compose(ComposedId { seconds, ..ComposedId::full(Seed(seed)) }).unwrap()
}

fn fifty_songs() -> impl Iterator<Item = Composition> {
    (0..50).map(|seed| song(seed, 0))
}

/// The notes of the first passage with a role, and its length.
fn passage(song: &Composition, role: Role) -> (Vec<Note>, Millis) {
    let at = song.passages.iter().position(|passage| passage.role == role).unwrap();
    let (start, end) = (song.passages[at].start, song.passages[at + 1].start);
    let notes = song.notes.iter().filter(|note| (start..end).contains(&note.start));
    (notes.copied().collect(), end - start)
}

fn tune(song: &Composition, role: Role) -> Vec<i32> {
    let lead = passage(song, role).0.into_iter().filter(|note| note.instrument == Instrument::Lead);
    lead.map(|note| note.pitch.into()).collect()
}

fn is_pitched(note: &Note) -> bool {
    note.pitch > 0 && note.instrument != Instrument::Tom
}

#[test]
fn an_unknown_version_asks_for_an_update() {
    let error = compose(ComposedId { version: VERSION + 1, ..ComposedId::full(Seed(1)) });
    assert_eq!(error, Err(UpdateNeeded { what: "composer", version: VERSION + 1 }.into()));
}

#[test]
fn a_length_out_of_range_is_refused_with_the_range() {
    for seconds in [1, 7, 601, u16::MAX] {
        let error = compose(ComposedId { seconds, ..ComposedId::full(Seed(1)) }).unwrap_err();
        let expected = format!("a composed track lasts 8 to 600 seconds, not {seconds}");
        assert_eq!(error.to_string(), expected);
    }
}

#[test]
fn every_length_is_exact_and_filled_with_music() {
    for seconds in SECONDS {
        let song = song(seconds.into(), seconds);
        let analysis = song.analysis();
        assert_eq!(song.duration, Millis::from_seconds(seconds.into()));
        assert!(song.notes.iter().all(|note| note.start + note.length <= song.duration));
        assert!(song.notes.iter().all(|note| note.length > Millis::ZERO));
        assert_eq!(analysis.onsets[0].time, Millis::ZERO);
        assert!(analysis.onsets.windows(2).all(|pair| (pair[1].time - pair[0].time).0 < 800));
        assert!(song.duration - analysis.onsets.last().unwrap().time < Millis(3800));
    }
}

#[test]
fn short_tracks_open_with_a_beat_and_reach_the_hook() {
    for (seed, seconds) in (0..50).flat_map(|seed| [(seed, 8), (seed, 30)]) {
        let song = song(seed, seconds);
        assert_eq!((song.notes[0].instrument, song.notes[0].start), (Instrument::Kick, Millis(0)));
        assert!(song.passages.iter().any(|passage| passage.role == Role::Drop));
    }
}

#[test]
fn the_full_form_lasts_90_to_180_seconds_at_every_tempo() {
    for (bpm, seed) in (85..=175).flat_map(|bpm| (0..100).map(move |seed| (bpm, seed))) {
        let form = Form::full(&mut Rng::new(Seed(seed), "test"), Tempo { bpm });
        assert!((90_000..=180_000).contains(&form.duration.0), "{bpm} BPM: {:?}", form.duration);
    }
}

#[test]
fn a_full_song_has_every_passage_and_every_part() {
    use Instrument::{Arpeggio, Bass, Bell, ClosedHat, Crash, Kick, Lead, Pad, Riser, Snare};
    for song in fifty_songs() {
        let roles: Vec<_> = song.passages.iter().map(|passage| passage.role).collect();
        assert_eq!((roles[0], roles[roles.len() - 1]), (Role::Intro, Role::Outro));
        assert!(roles.windows(2).any(|pair| pair == [Role::Build, Role::Drop]));
        assert!(roles.contains(&Role::Break) && roles.contains(&Role::Peak));
        for part in [Kick, Snare, ClosedHat, Crash, Riser, Bass, Arpeggio, Pad, Lead, Bell] {
            assert!(song.notes.iter().any(|note| note.instrument == part), "no {part:?}");
        }
    }
}

#[test]
fn pitched_notes_are_in_one_key() {
    for song in fifty_songs() {
        // Every mode is a major scale begun on another note.
        let fits = |tonic: u8| {
            let mut pitched = song.notes.iter().filter(|note| is_pitched(note));
            pitched.all(|note| [0, 2, 4, 5, 7, 9, 11].contains(&((note.pitch - tonic) % 12)))
        };
        assert!((0..12).any(fits), "{}", song.title);
    }
}

#[test]
fn a_held_note_of_the_tune_is_never_a_semitone_from_the_pad() {
    for song in fifty_songs() {
        let beat = song.tempo.time(sheet::BEAT);
        let of = |instrument| song.notes.iter().filter(move |note| note.instrument == instrument);
        for held in of(Instrument::Lead).filter(|note| note.length > beat) {
            let under = of(Instrument::Pad)
                .filter(|pad| (pad.start..pad.start + pad.length).contains(&held.start));
            for pad in under {
                assert!(!matches!(held.pitch.abs_diff(pad.pitch) % 12, 1 | 11), "{held:?} {pad:?}");
            }
        }
    }
}

#[test]
fn drops_are_denser_than_breaks() {
    for song in fifty_songs() {
        let [drop, rest] = [Role::Drop, Role::Break].map(|role| {
            let (notes, length) = passage(&song, role);
            let onsets = notes.chunk_by(|a, b| a.start == b.start).count();
            [notes.len(), onsets].map(|count| count as i32 * 1_000_000 / length.0)
        });
        assert!(drop[0] > 2 * rest[0] && drop[1] > rest[1], "{}: {drop:?} {rest:?}", song.title);
    }
}

#[test]
fn the_hook_repeats_its_opening_and_ends_differently() {
    for song in fifty_songs() {
        let hook = tune(&song, Role::Drop);
        let returns = (4..hook.len() - 6).find(|&at| hook[at..at + 6] == hook[..6]);
        assert!(returns.is_some(), "{hook:?}");
        assert_ne!(hook[..hook.len() / 2], hook[hook.len() / 2..]);
        assert_ne!(hook, tune(&song, Role::Verse));
    }
}

#[test]
fn the_hook_comes_back_varied() {
    for song in fifty_songs() {
        let (plain, varied) = (tune(&song, Role::Drop), tune(&song, Role::Peak));
        let mut rest = varied.iter();
        assert!(plain.iter().all(|pitch| rest.any(|later| later == pitch)), "the hook is lost");
        assert!(varied.len() > plain.len(), "{} is not varied", song.title);
    }
}

#[test]
fn no_two_songs_share_a_melody_even_in_another_key() {
    let shape = |seed| -> Vec<i32> {
        tune(&song(seed, 0), Role::Drop).windows(2).map(|pair| pair[1] - pair[0]).collect()
    };
    assert_eq!((0..365).map(shape).collect::<BTreeSet<_>>().len(), 365);
}

#[test]
fn every_pattern_is_one_bar_long() {
    for idiom in Style::ALL.map(Style::idiom) {
        let verses = [idiom.verse_kick, idiom.verse_snare];
        let drums = [idiom.kicks, idiom.snares, idiom.hats, &verses];
        let pitched = [idiom.basses, idiom.verse_basses, idiom.arpeggios, idiom.calls];
        for pattern in [drums.concat(), pitched.concat()].concat() {
            assert_eq!(pattern.len() as i32, sheet::BAR, "{pattern}");
        }
    }
    let read: Vec<_> = hits("X--.x.o-").map(|hit| (hit.step, hit.steps, hit.mark)).collect();
    assert_eq!(read, [(0, 3, b'X'), (4, 1, b'x'), (6, 2, b'o')]);
}

#[test]
fn onsets_are_exactly_the_moments_at_which_something_is_struck() {
    for song in fifty_songs() {
        let struck = song.notes.iter().filter(|note| note.instrument != Instrument::Riser);
        let times: BTreeSet<_> = struck.map(|note| note.start).collect();
        assert!(song.analysis().onsets.iter().map(|onset| onset.time).eq(times));
    }
}

#[test]
fn the_tune_and_the_beat_outrank_the_accompaniment() {
    for song in fifty_songs() {
        let (notes, onsets) = (passage(&song, Role::Drop).0, song.analysis().onsets);
        let (mut weakest_main, mut strongest_other) = (1000, 0);
        for together in notes.chunk_by(|a, b| a.start == b.start) {
            let onset = onsets.iter().find(|onset| onset.time == together[0].start).unwrap();
            let has = |instrument| together.iter().find(|note| note.instrument == instrument);
            if let Some(lead) = has(Instrument::Lead) {
                assert_eq!(onset.pitch, Some(lead.pitch));
                assert!(lead.length < Millis(250) || onset.sustain == lead.length);
            }
            if has(Instrument::Lead).or(has(Instrument::Kick)).is_some() {
                weakest_main = weakest_main.min(onset.strength);
            } else if has(Instrument::Snare).or(has(Instrument::Tom)).is_none() {
                strongest_other = strongest_other.max(onset.strength);
            }
        }
        assert!(weakest_main > strongest_other, "{weakest_main} {strongest_other}");
    }
}

#[test]
fn sections_share_a_label_when_the_music_returns() {
    let song = song(ALBUM[0].0, 600);
    let labelled: Vec<_> = song.passages.iter().zip(song.analysis().sections).collect();
    for (passage, section) in &labelled {
        assert_eq!(passage.start, section.start);
        for (other, its) in &labelled {
            let same_music = (passage.role, passage.bars) == (other.role, other.bars);
            assert_eq!(section.label == its.label, same_music);
        }
    }
}

#[test]
fn the_shortest_track_charts_at_every_difficulty() {
    for seed in 0..50 {
        let id = ComposedId { seconds: 8, ..ComposedId::full(Seed(seed)) };
        let analysis = compose(id).unwrap().analysis();
        for difficulty in Difficulty::ALL {
            let chart = generate(
                crate::SongId::Composed(id),
                &analysis,
                crate::LaneCount::EIGHT,
                difficulty,
                Seed(0),
            );
            assert!(chart.unwrap().notes().len() >= 4, "seed {seed}, {difficulty:?}");
        }
    }
}

#[test]
fn the_album_has_every_style_twice_and_twelve_titles() {
    let album = ALBUM.map(|seed| song(seed.0, 0));
    for style in Style::ALL {
        assert!(album.iter().filter(|song| song.style == style).count() >= 2, "{style:?}");
    }
    assert_eq!(album.iter().map(Composition::title).collect::<BTreeSet<_>>().len(), 12);
}
