//! Files that were joined, split, recorded from a stream, or are not songs at all.

use pulsegrid_shared::audio::AudioError;

use super::ffmpeg::{clicks_played, convert, encode, seconds_played, survey};
use super::recordings::{RATE, Recording, agreement, clicks, hear};

#[test]
#[ignore = "needs ffmpeg"]
fn joined_files_play_one_after_the_other_whatever_changes_at_the_join() {
    let (recording, times) = clicks(RATE);
    let bare = "-write_xing 0 -id3v2_version 0";
    let changes = ["", "-ac 1", "-ar 48000", "-ar 24000 -ac 1"];
    let alike = ["mp3", "ogg", "opus", "flac", "wav", "aac", "mp2", "m4a", "webm"]
        .into_iter()
        .map(|extension| (extension, ""))
        .chain([("mp3", bare), ("mp3", "-id3v2_version 0"), ("mp3", "-write_id3v1 1")]);
    let mut pairs: Vec<_> = alike
        .flat_map(|(extension, options)| {
            changes.map(|change| {
                [(extension, options.into()), (extension, format!("{options} {change}"))]
            })
        })
        .collect();
    for unlike in [["mp3", "ogg"], ["ogg", "opus"], ["flac", "mp3"], ["wav", "flac"]] {
        pairs.push(unlike.map(|extension| (extension, String::new())));
    }
    for pair in pairs {
        let [first, second] =
            pair.each_ref().map(|(kind, options)| encode(&recording, kind, options));
        let joined = [&first[..], &second].concat();
        let (length, apart) =
            (seconds_played(&joined), seconds_played(&first) + seconds_played(&second));
        assert!((length - apart).abs() < 0.1, "{pair:?}: {length} s, and not {apart}");
        let both: Vec<_> =
            times.iter().copied().chain(times.iter().map(|time| time + 10.0)).collect();
        assert_eq!(agreement(&both, &clicks_played(&joined), 0.2), 1.0, "{pair:?}");
        assert!(!survey(&joined).is_cut_short, "{pair:?}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_track_that_was_copied_out_of_a_longer_one_is_whole() {
    let (recording, _) = clicks(RATE);
    for extension in ["flac", "ogg", "opus", "mp3", "m4a", "webm"] {
        let album = encode(&recording, extension, "");
        for options in ["-t 6 -c copy", "-ss 4 -c copy"] {
            let track = convert(&album, extension, options);
            let length = seconds_played(&track);
            assert!((5.0..7.1).contains(&length), "{extension} {options}: {length}");
            assert!(!survey(&track).is_cut_short, "{extension} {options}");
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_recording_that_begins_hours_into_a_stream_starts_at_once() {
    let (recording, times) = clicks(RATE);
    for extension in ["ogg", "opus", "oga", "webm", "mka"] {
        let file = encode(&recording, extension, "-output_ts_offset 5000");
        assert_eq!(agreement(&times, &clicks_played(&file), 0.03), 1.0, "{extension}");
        assert!(!survey(&file).is_cut_short, "{extension}");
    }
    for extension in ["mp3", "aac"] {
        let stream = encode(&recording, extension, "");
        let length = seconds_played(&stream[stream.len() / 10 + 7..]);
        assert!((8.0..9.6).contains(&length), "{extension} from the middle of a frame: {length}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_video_gives_its_sound() {
    let (recording, times) = clicks(RATE);
    let picture = "-f lavfi -i color=s=32x32:d=12:r=5 -map 1";
    for extension in ["webm", "mkv", "mp4"] {
        let video = encode(&recording, extension, &format!("{picture} -map 0"));
        assert_eq!(agreement(&times, &clicks_played(&video), 0.03), 1.0, "{extension}");
        assert!(!survey(&video).is_cut_short, "{extension}");
        let mute = encode(&recording, extension, picture);
        assert_eq!(hear(mute).err(), Some(AudioError::NoAudioTrack), "{extension}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn audio_that_cannot_be_played_is_named() {
    for (extension, options, name) in [
        ("wma", "", "Windows Media"),
        ("avi", "-c:a libmp3lame", "AVI"),
        ("flv", "-c:a libmp3lame", "Flash"),
    ] {
        let file = encode(&Recording::new(RATE, 1.0), extension, options);
        let said = hear(file).unwrap_err().to_string();
        assert!(said.contains(name) && said.contains("convert it"), "{said}");
    }
}
