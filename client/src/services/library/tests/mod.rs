//! The scanner and the worker, on real files.

#[path = "../../../../../shared/tests/import/support.rs"]
pub(crate) mod chart_files;
mod packs;
mod scanning;
mod storing;

use std::f32::consts::TAU;
use std::fs;
use std::time::Duration;

use super::listen::Interrupt;
use super::scanner::{Scanner, Work};
use super::*;

/// Writes three seconds of drums. Each `variant` has other bytes.
pub(crate) fn write_song(path: &Path, variant: u16) {
    const RATE: u32 = 8000;
    let sample_format = hound::SampleFormat::Int;
    let spec =
        hound::WavSpec { channels: 1, sample_rate: RATE, bits_per_sample: 16, sample_format };
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut wav = hound::WavWriter::create(path, spec).unwrap();
    for frame in RATE / 4..RATE * 13 / 4 {
        let age = (frame % (RATE / 2)) as f32 / RATE as f32;
        let tone = (TAU * (900.0 + f32::from(variant)) * age).sin() * (-age * 40.0).exp();
        wav.write_sample((tone * 20_000.0) as i16).unwrap();
    }
    wav.finalize().unwrap();
}

struct Home {
    _folder: tempfile::TempDir,
    music: PathBuf,
    storage: Storage,
}

impl Home {
    fn with(songs: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = fs::canonicalize(folder.path()).unwrap().join("Zoë");
        let (music, storage) = (home.join("music"), Storage::new(Some(home.join("data"))).unwrap());
        fs::create_dir_all(&music).unwrap();
        (0..).zip(songs).for_each(|(variant, name)| write_song(&music.join(name), variant));
        Self { _folder: folder, music, storage }
    }

    /// A game that has just started, with its first walk still to do.
    fn launch(&self) -> Scanner {
        let mut scanner = Scanner::load(self.storage.clone());
        scanner.look_again();
        scanner
    }

    fn scanned(&self) -> Scanner {
        let mut scanner = self.launch();
        task::block_on(scanner.obey(Command::Add(vec![self.music.clone()])));
        finish(&mut scanner);
        scanner
    }
}

/// Scans to the end, and gives how many files had to be listened to.
fn finish(scanner: &mut Scanner) -> usize {
    let heard =
        |scanner: &Scanner| scanner.catalog.entries().filter(|e| e.facts().is_some()).count();
    let before = heard(scanner);
    while task::block_on(scanner.step(&[], &Interrupt::default())).is_some() {}
    scanner.save();
    heard(scanner).saturating_sub(before)
}

fn rescan(scanner: &mut Scanner) {
    scanner.look_again();
    finish(scanner);
}

fn titles(scanner: &Scanner) -> Vec<&str> {
    scanner.catalog.entries().map(|entry| entry.title.as_str()).collect()
}

fn entry(scanner: &Scanner, title: &str) -> Arc<LibraryEntry> {
    Arc::clone(scanner.catalog.entries().find(|entry| entry.title == title).unwrap())
}
