//! The charts that people have written for a song, ready to play.

use std::path::PathBuf;

use pulsegrid_shared::audio::Analysis;
use pulsegrid_shared::import::{Alignment, ChartFile, LeftOut, Skipped};
use pulsegrid_shared::run::Course;
use pulsegrid_shared::{Millis, SongId};

use crate::services::library::{self, Pack};

/// One of them.
pub(crate) struct Imported {
    /// With no modifiers.
    pub(crate) course: Course,
    pub(crate) left_out: LeftOut,
    /// How many of its mapper's slips were mended.
    pub(crate) mended: u32,
    /// Known for one that was read from its file.
    pub(crate) alignment: Option<Alignment>,
}

/// All that came with a song's charts. The default is a song that has none.
#[derive(Default)]
pub(crate) struct Imports {
    pub(crate) charts: Vec<Imported>,
    pub(crate) skipped: Vec<Skipped>,
    pub(crate) art: Option<PathBuf>,
    pub(crate) preview: Option<Millis>,
    /// Whether the player has agreed to the server's having them.
    pub(crate) may_be_sent: bool,
}

impl Imports {
    /// Aligns the charts of a pack's files with their song.
    pub(super) fn new(pack: &Pack, file: ChartFile, song: SongId, analysis: &Analysis) -> Self {
        let (art, preview) = (pack.art().map(Into::into), pack.preview);
        let mut imports = Self { skipped: file.skipped, art, preview, ..Self::default() };
        for chart in file.charts {
            match library::aligned(song, analysis, &chart) {
                Ok((course, mended)) => imports.add(Imported {
                    course,
                    left_out: chart.left_out,
                    mended,
                    alignment: Some(Alignment::of(&chart, analysis)),
                }),
                Err(error) => {
                    let (name, reason) = (chart.credit.name().into(), error.to_string());
                    imports.skipped.push(Skipped { name, reason });
                }
            }
        }
        imports
    }

    /// Adds those of the server's library, which say nothing of their files.
    pub(super) fn with_served(mut self, served: Vec<Course>) -> Self {
        for course in served {
            self.add(Imported { course, left_out: LeftOut::default(), mended: 0, alignment: None });
        }
        self
    }

    fn add(&mut self, chart: Imported) {
        if !self.has(&chart.course) {
            self.charts.push(chart);
        }
    }

    /// Whether the course is of one of them, with any modifiers.
    pub(crate) fn has(&self, course: &Course) -> bool {
        let like = self.courses().filter(|own| own.variant().credit == course.variant().credit);
        like.filter_map(|own| own.with_modifiers(course.modifiers()).ok())
            .any(|own| own.id() == course.id())
    }

    pub(crate) fn courses(&self) -> impl Iterator<Item = &Course> {
        self.charts.iter().map(|chart| &chart.course)
    }
}
