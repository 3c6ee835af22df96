//! Files that were joined, split, recorded from a stream, or are not songs at all.

use pulsegrid_shared::audio::AudioError;

use super::ffmpeg::{clicks_played, convert, encode, is_cut_short, seconds_played};
use super::recordings::{RATE, Recording, agreement, beats, clicks, hear};

#[test]
#[ignore = "needs ffmpeg"]
fn joined_files_play_one_after_the_other_whatever_changes_at_the_join() {
    let (recording, times) = clicks(RATE);
    let bare = "-write_xing 0 -id3v2_version 0";
    let changes = ["", "-ac 1", "-ar 48000", "-ar 24000 -ac 1"];
    let alike = ["mp3", "ogg", "opus", "flac", "wav", "aac", "m4a", "webm"]
        .into_iter()
        .map(|extension| (extension, ""))
        .chain([
            ("mp2", "-b:a 128k"),
            ("mp3", bare),
            ("mp3", "-id3v2_version 0"),
            ("mp3", "-write_id3v1 1"),
        ]);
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
        assert!(!is_cut_short(&joined), "{pair:?}");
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
            assert!(!is_cut_short(&track), "{extension} {options}");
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
        assert!(!is_cut_short(&file), "{extension}");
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
        assert!(!is_cut_short(&video), "{extension}");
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
        ("spx", "", "codec"),
        ("mp2", "-ac 1", "codec"),
        ("flv", "-c:a libmp3lame", "Flash"),
    ] {
        let file = encode(&Recording::new(RATE, 1.0), extension, options);
        let said = hear(file).unwrap_err().to_string();
        assert!(said.contains(name) && said.contains("convert it"), "{said}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_download_with_a_blank_stretch_is_marked() {
    let recording = Recording::band(&beats(40.0, |_| 124.0), 4, 0.5, 0.05);
    for (extension, options) in [
        ("flac", ""),
        ("ogg", ""),
        ("opus", ""),
        ("mp3", ""),
        ("webm", ""),
        ("m4a", "-movflags faststart"),
    ] {
        let whole = encode(&recording, extension, options);
        for percents in [40..50, 30..65, 70..100] {
            let mut file = whole.clone();
            file[whole.len() * percents.start / 100..whole.len() * percents.end / 100].fill(0);
            assert!(is_cut_short(&file), "{extension} {percents:?}");
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn an_unplayable_part_of_a_joined_file_is_passed_over_and_marked() {
    let (recording, _) = clicks(RATE);
    let (mp4, gsm) =
        (encode(&recording, "m4a", ""), encode(&recording, "wav", "-c:a gsm_ms -ar 8000 -ac 1"));
    let mp2 = ["", "-ac 1"].map(|options| encode(&recording, "mp2", options));
    assert!(is_cut_short(&mp2.concat()));
    for extension in ["ogg", "wav", "flac"] {
        let good = encode(&recording, extension, "");
        for bad in [&mp4[..mp4.len() / 2], &gsm] {
            for (parts, seconds) in [(&[&good, bad][..], 10.0), (&[&good, bad, &good], 20.0)] {
                let joined = parts.concat();
                assert!((seconds_played(&joined) - seconds).abs() < 0.1, "{extension} {seconds}");
                assert!(is_cut_short(&joined), "{extension} {seconds}");
            }
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn bare_frames_after_a_container_mark_it() {
    let (recording, _) = clicks(RATE);
    let bare = ["mp3", "aac"].map(|it| encode(&recording, it, "-write_xing 0 -id3v2_version 0"));
    let usual = ["ogg", "opus", "flac", "wav", "aiff", "m4a", "webm"].map(|it| (it, ""));
    let of_mp3 = ["mp4", "mka"].map(|it| (it, "-c:a libmp3lame -b:a 192k"));
    for (extension, options) in usual.into_iter().chain(of_mp3) {
        let first = encode(&recording, extension, options);
        assert!(!is_cut_short(&first), "{extension}");
        for second in &bare {
            assert!(is_cut_short(&[&first[..], second].concat()), "{extension}");
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_recording_that_begins_inside_a_frame_still_follows_a_change() {
    let (recording, _) = clicks(RATE);
    for extension in ["aac", "mp3"] {
        let bare = |change| encode(&recording, extension, &format!("-write_xing 0 {change}"));
        let first = &bare("")[3001..];
        for change in ["-ac 1", "-ar 24000"] {
            let (second, joined) = (bare(change), [first, &bare(change)].concat());
            let apart = seconds_played(first) + seconds_played(&second);
            assert!((seconds_played(&joined) - apart).abs() < 0.1, "{extension} {change}");
            assert!(!is_cut_short(&joined), "{extension} {change}");
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_download_with_more_blank_than_is_searched_plays_its_start() {
    let mut file = encode(&clicks(RATE).0, "mp3", "-write_xing 0");
    file.resize(50 << 20, 0);
    assert!(is_cut_short(&file) && (seconds_played(&file) - 10.0).abs() < 0.1);
}

#[test]
#[ignore = "needs ffmpeg"]
fn bare_frames_that_end_inside_one_are_cut_short() {
    for extension in ["aac", "mp2", "mp3"] {
        let whole = encode(&clicks(RATE).0, extension, "-write_xing 0");
        assert!(!is_cut_short(&whole), "{extension}");
        assert!(is_cut_short(&whole[..whole.len() - 3]), "{extension}");
    }
}
