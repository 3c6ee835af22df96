//! Getting a song ready to play: its sound, its analysis and its charts.

mod click;
mod excerpt;
mod file;
mod imports;
mod load;
mod progress;
mod sound;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use click::with_click;
pub(crate) use excerpt::excerpt;
pub(crate) use file::SongFile;
pub(crate) use imports::{Imported, Imports};
pub(crate) use load::{
    LoadError, Need, Sharing, composed, fallback, for_event, for_room, from_server, load,
};
pub(crate) use progress::Progress;
use pulsegrid_shared::audio::{Analysis, Beat, BeatFix};
use pulsegrid_shared::{ComposedId, Millis, SongId};

use crate::platform::audio::Track;
use crate::services::library::Identity;

/// Where a song comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Composed(ComposedId),
    File(PathBuf),
}

impl Source {
    pub(crate) fn path(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }
}

/// A song that is ready to play.
pub(crate) struct Song {
    pub(crate) id: SongId,
    /// Set for one of the player's own files.
    pub(crate) identity: Option<Identity>,
    pub(crate) title: String,
    /// The artist, or a composed track's style.
    pub(crate) byline: String,
    pub(crate) analysis: Analysis,
    pub(crate) track: Arc<Track>,
    pub(crate) imports: Arc<Imports>,
    /// Why the server cannot rank runs of it, if it cannot.
    pub(crate) unranked: Option<String>,
    /// If `analysis` has a corrected beat: the correction, and the song as it was heard.
    pub(crate) fixed: Option<(BeatFix, Arc<Song>)>,
}

impl Song {
    /// One that is no file of the player's, and has no people's charts.
    pub(crate) fn new(
        id: SongId,
        [title, byline]: [String; 2],
        analysis: Analysis,
        track: Arc<Track>,
    ) -> Self {
        let (identity, imports, unranked, fixed) = Default::default();
        Self { id, identity, title, byline, analysis, track, imports, unranked, fixed }
    }

    /// A piece of a song for the menus only, with just enough analysis for the scenery to keep time.
    fn passage(
        id: SongId,
        track: Arc<Track>,
        duration: Millis,
        milli_bpm: u32,
        beats: Vec<Beat>,
    ) -> Arc<Self> {
        let (onsets, sections, title, byline) = Default::default();
        let analysis =
            Analysis { duration, is_cut_short: false, milli_bpm, beats, onsets, sections };
        Arc::new(Self::new(id, [title, byline], analysis, track))
    }

    /// Where its charts' preview starts, or else its most intense section.
    pub(crate) fn liveliest(&self) -> Millis {
        let sections = self.analysis.sections.iter().rev();
        let liveliest = sections.max_by_key(|part| part.intensity).map(|part| part.start);
        let chosen = self.imports.preview.filter(|&start| start < self.analysis.duration);
        chosen.or(liveliest).unwrap_or_default()
    }

    pub(crate) fn beat(&self) -> BeatFix {
        self.fixed.as_ref().map_or(BeatFix::AsHeard, |fixed| fixed.0)
    }

    /// The same song with this correction, in place of any that it has.
    pub(crate) fn with_beat(self: &Arc<Self>, fix: BeatFix) -> Arc<Self> {
        let heard = self.fixed.as_ref().map_or(self, |fixed| &fixed.1);
        if fix.is_as_heard() {
            return Arc::clone(heard);
        }
        Arc::new(Self {
            id: heard.id,
            identity: heard.identity,
            title: heard.title.clone(),
            byline: heard.byline.clone(),
            analysis: fix.apply(&heard.analysis),
            track: Arc::clone(&heard.track),
            imports: Arc::clone(&heard.imports),
            unranked: heard.unranked.clone(),
            fixed: Some((fix, Arc::clone(heard))),
        })
    }
}
