//! Plays the densest chart and the densest boards through the real play screen, and measures frames.
//!
//! `cargo bench -p pulsegrid --features bench --bench frame` counts the allocations and times the work of our own
//! update and draw code. With `-- --window rhythm` or `-- --window puzzle` it measures frames a
//! second in a 1280×720 window with low effects instead, or with all of them if `--full` follows.
//! With `-- --editor` it times the editor on a draft of 20,000 notes. It exits with 1 if a target is missed.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use pulsegrid::{EditorBench, FrameBench};

const LONGEST_P99: Duration = Duration::from_millis(1);
const LONGEST_EDITOR_P99: Duration = Duration::from_millis(2);
const LEAST_FRAMES_A_SECOND: f64 = 60.0;
/// The window's frames before this one compile shaders and show an empty field.
const FIRST_TIMED: usize = 240;
const TIMED: usize = 600;

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => own_work(),
        ["--editor"] => editor(),
        ["--window", mode @ ("rhythm" | "puzzle")] => in_window(mode, true),
        ["--window", mode @ ("rhythm" | "puzzle"), "--full"] => in_window(mode, false),
        _ => bail!("usage: frame [--editor | --window rhythm|puzzle [--full]]"),
    }
}

fn own_work() -> Result<()> {
    let mut is_met = true;
    for mode in ["rhythm", "puzzle"] {
        let mut run = FrameBench::new(mode, false)?;
        let (mut times, mut allocations) = (Vec::new(), 0);
        loop {
            let mut time = None;
            let counted = allocation_counter::measure(|| {
                let start = Instant::now();
                time = run.frame().then(|| start.elapsed());
            });
            let Some(time) = time else { break };
            times.push(time);
            allocations += counted.count_total;
        }
        times.sort();
        let [median, p99] = [50, 99].map(|percent| times[times.len() * percent / 100]);
        println!(
            "{mode}: {} frames, {allocations} allocations, median {median:.2?}, p99 {p99:.2?}",
            times.len()
        );
        is_met &= allocations == 0 && p99 < LONGEST_P99;
    }
    ensure!(is_met, "the targets are no allocations and a p99 under {LONGEST_P99:?}");
    Ok(())
}

fn editor() -> Result<()> {
    let (mut editor, mut frames) = (EditorBench::new(20_000)?, Vec::new());
    for _ in 0..6000 {
        let start = Instant::now();
        let has_edited = editor.frame()?;
        frames.push((start.elapsed(), has_edited));
    }
    frames.sort();
    let report = |name: &str, times: Vec<Duration>| {
        let [median, p99, most] =
            [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
        println!(
            "{name}: {} frames, median {median:.2?}, p99 {p99:.2?}, most {most:.2?}",
            times.len()
        );
        p99
    };
    report("with an edit", frames.iter().filter(|frame| frame.1).map(|frame| frame.0).collect());
    let p99 = report("all", frames.iter().map(|frame| frame.0).collect());
    ensure!(p99 < LONGEST_EDITOR_P99, "the target is a p99 under {LONGEST_EDITOR_P99:?}");
    Ok(())
}

fn in_window(mode: &str, low_effects: bool) -> Result<()> {
    let marks = Rc::new(RefCell::new(Vec::new()));
    let (noted, mut frame) = (Rc::clone(&marks), 0);
    FrameBench::new(mode, low_effects)?.show(move || {
        frame += 1;
        if frame == FIRST_TIMED || frame == FIRST_TIMED + TIMED {
            noted.borrow_mut().push((Instant::now(), processor_seconds()));
        }
        frame < FIRST_TIMED + TIMED
    })?;
    let [(start, used_before), (end, used)] = marks.borrow()[..] else {
        bail!("the window closed early")
    };
    let rate = TIMED as f64 / (end - start).as_secs_f64();
    println!("{mode}: {rate:.0} frames a second");
    if let Some((used, before)) = used.zip(used_before) {
        println!(
            "{mode}: {:.1} ms of processor time a frame, on all threads",
            (used - before) * 1000.0 / TIMED as f64
        );
    }
    ensure!(
        !low_effects || rate >= LEAST_FRAMES_A_SECOND,
        "the target is {LEAST_FRAMES_A_SECOND} frames a second"
    );
    Ok(())
}

/// What this process has used, on Linux. Unlike the frame rate, it holds on a busy machine.
fn processor_seconds() -> Option<f64> {
    let stat = std::fs::read_to_string("/proc/self/stat").ok()?;
    let user_and_system = stat.rsplit_once(") ")?.1.split(' ').skip(11).take(2);
    user_and_system.map(|hundredths| Some(hundredths.parse::<f64>().ok()? / 100.0)).sum()
}
