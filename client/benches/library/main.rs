//! Scrolls and searches the real song screen while it scans 5,000 audio files, or 3,000 songs with charts.
//!
//! `cargo bench -p pulsegrid --features bench --bench library [-- [charts] [SONGS [FOLDER]]]`. The files are
//! kept if a folder is named. It exits with 1 if a target is missed.

mod songs;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use pulsegrid::LibraryBench;

const FRAME: Duration = Duration::from_micros(16_667);
/// A quarter of the frame, which leaves the rest to the graphics driver.
const LONGEST_P99: Duration = Duration::from_millis(4);
/// Ten seconds for 3,000.
const LONGEST_LISTING_EACH: Duration = Duration::from_micros(3333);
const FRAMES_EACH: usize = 400;
/// What is done, and its keys, of which one is pressed in every frame.
const PHASES: [(&str, &str); 3] = [
    ("scrolling", "↓"),
    ("leaping", "↓↓↓↓↓↓↓↓↓↓↓↓↓↓↓↓↓↓↓→"),
    ("searching", "emeraude ra⌫⌫⌫⌫⌫⌫⌫⌫⌫⌫⌫strasse 1⌫⌫⌫⌫⌫⌫⌫⌫⌫"),
];

fn main() -> Result<()> {
    // Cargo adds `--bench` to the arguments.
    let mut arguments =
        std::env::args().skip(1).filter(|argument| argument != "--bench").peekable();
    let has_charts = arguments.next_if_eq("charts").is_some();
    let count =
        arguments.next().map_or(Ok(if has_charts { 3000 } else { 5000 }), |it| it.parse())?;
    let scratch = tempfile::tempdir()?;
    let music = arguments.next().map_or(scratch.path().join("music"), PathBuf::from);
    let write = if has_charts { songs::write_charted_song } else { songs::write_song };
    (0..count).try_for_each(|index| write(&music, index))?;
    let charts = if has_charts { count * songs::CHARTS_EACH } else { 0 };

    let began = Instant::now();
    let mut game = LibraryBench::open(scratch.path(), &music)?;
    let (mut listed_in, mut rated_in, mut is_met) = (None, None, true);
    for (round, (phase, keys)) in PHASES.into_iter().cycle().enumerate() {
        if round >= PHASES.len() && listed_in.and(rated_in).is_some() {
            break;
        }
        ensure!(began.elapsed() < Duration::from_secs(600), "some songs were never read");
        let (mut updates, mut frames) = (Vec::new(), Vec::new());
        for key in keys.chars().cycle().take(FRAMES_EACH) {
            let start = Instant::now();
            game.update(key.encode_utf8(&mut [0; 4]));
            updates.push(start.elapsed());
            game.draw();
            frames.push(start.elapsed());
            if listed_in.is_none() && game.songs() == count {
                println!("{count} songs listed after {:.2?}", listed_in.insert(began.elapsed()));
            }
            if listed_in.is_some() && rated_in.is_none() && game.charts() == charts {
                println!("{charts} charts rated after {:.2?}", rated_in.insert(began.elapsed()));
            }
            std::thread::sleep(FRAME.saturating_sub(start.elapsed()));
        }
        let ([_, update], [median, frame]) = (median_and_p99(updates), median_and_p99(frames));
        println!(
            "{phase}: update p99 {update:.2?}; with drawing, median {median:.2?} and p99 {frame:.2?}; \
             {} of {count} songs heard",
            game.heard()
        );
        ensure!(game.heard() < count, "the scan ended before the measuring did; use more songs");
        is_met &= frame < LONGEST_P99;
    }
    ensure!(game.heard() > 0, "the scan never got to listen");
    ensure!(listed_in <= Some(LONGEST_LISTING_EACH * count as u32), "listing was too slow");
    ensure!(is_met, "the target is a p99 under {LONGEST_P99:?}");
    Ok(())
}

fn median_and_p99(mut times: Vec<Duration>) -> [Duration; 2] {
    times.sort();
    [50, 99].map(|percent| times[times.len() * percent / 100])
}
