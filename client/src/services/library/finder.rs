//! Tells which files of a place are songs, and which of those have people's charts.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use pulsegrid_shared::import::{self, ChartFormat};

use super::packs::{self, Listed, Pack};
use super::walk::{Place, files_around};
use crate::platform::files::{self, Stamp};

/// In a chart's folder and those inside it, a smaller file is a hit sound: this is a minute at 128 kbit/s.
const SMALLEST_SONG_BYTES: u64 = 1 << 20;
/// A folder with more songs than this that no chart names is one of music, and they are not stems.
const MOST_STEMS: usize = 8;

/// The songs of one place.
#[derive(Default)]
pub(super) struct Found {
    pub(super) songs: Vec<(PathBuf, Stamp, Option<Pack>)>,
    /// Audio that only belongs to a chart, such as hit sounds and stems.
    pub(super) other_sounds: Vec<PathBuf>,
    /// Why a chart file or an archive gave no song.
    pub(super) problem: Option<String>,
}

/// What the chart files of a folder or an archive came to, when it last had this fingerprint.
#[derive(Default)]
struct Listing {
    fingerprint: u64,
    songs: BTreeMap<PathBuf, Pack>,
    problem: Option<String>,
    /// Whether it is an archive of music with no charts.
    is_only_music: bool,
}

/// Remembers what it has read, so that a walk which finds no change opens no file.
#[derive(Default)]
pub(super) struct Finder {
    listings: HashMap<PathBuf, Listing>,
    /// Those of the listings that this walk has found to be folders of music.
    music_folders: HashSet<PathBuf>,
    /// The folder of the last file that was added by itself, which is listed once for all of those.
    last_folder: Option<PathBuf>,
}

impl Finder {
    pub(super) fn start_walk(&mut self) {
        self.last_folder = None;
        self.music_folders.clear();
    }

    pub(super) async fn find(&mut self, place: Place) -> Found {
        match place {
            Place::Folder(folder, inside) => self.in_folder(&folder, inside).await,
            Place::File(file) if import::is_archive(&file) => self.in_archive(&file).await,
            Place::File(file) => {
                let folder = file.parent().unwrap_or(&file).to_owned();
                if let Some((archive, _)) = files::in_archive(&file) {
                    let mut found = self.in_archive(archive).await;
                    found.songs.retain(|(path, ..)| *path == file);
                    return found;
                } else if self.last_folder.replace(folder.clone()).as_ref() != Some(&folder) {
                    self.read_folder(&folder, &files_around(&file)).await;
                }
                let pack = self.listings.get(&folder).and_then(|it| it.songs.get(&file)).cloned();
                Found { songs: stamped(file, pack).into_iter().collect(), ..Found::default() }
            }
        }
    }

    async fn in_archive(&mut self, archive: &Path) -> Found {
        let fingerprint = fingerprint(&[archive.into()]);
        if self.listings.get(archive).is_none_or(|known| known.fingerprint != fingerprint) {
            let listed = packs::list_archive(archive).await;
            let is_only_music = listed.is_empty() && packs::is_only_music(archive).await;
            self.remember(archive, fingerprint, &listed).is_only_music = is_only_music;
        }
        let mut found = self.songs_of(archive);
        // It is listed like other audio that cannot be played, and then says to unpack it.
        if self.listings[archive].is_only_music {
            found.songs.extend(stamped(archive.into(), None));
        }
        found
    }

    async fn in_folder(&mut self, folder: &Path, mut inside: Vec<PathBuf>) -> Found {
        self.read_folder(folder, &inside).await;
        let mut found = self.songs_of(folder);
        let named = self.listings.get(folder).map(|listing| &listing.songs);
        inside.retain(|path| {
            (import::is_audio(path) || import::is_other_audio(path))
                && !named.is_some_and(|it| it.contains_key(path))
        });
        let others: Vec<_> = inside.into_iter().filter_map(|path| stamped(path, None)).collect();
        let is_large = |stamp: &Stamp| stamp.bytes >= SMALLEST_SONG_BYTES;
        // A folder of music is still one if a chart has been saved in it.
        let is_music = |folder: &Path| self.music_folders.contains(folder);
        let large = others.iter().filter(|(_, stamp, _)| is_large(stamp)).count();
        let is_chart_folder = named.is_some() && large <= MOST_STEMS;
        let is_under_charts = (folder.ancestors().skip(1))
            .any(|above| self.listings.contains_key(above) && !is_music(above));
        let has_stems = is_chart_folder && !found.songs.is_empty();
        for song in others {
            let is_hit_sound = (is_chart_folder || is_under_charts) && !is_large(&song.1);
            match has_stems || is_hit_sound {
                true => found.other_sounds.push(song.0),
                false => found.songs.push(song),
            }
        }
        if named.is_some() && !is_chart_folder {
            self.music_folders.insert(folder.into());
        }
        found
    }

    async fn read_folder(&mut self, folder: &Path, inside: &[PathBuf]) {
        if !inside.iter().any(|path| ChartFormat::of(path).is_some()) {
            self.listings.remove(folder);
            return;
        }
        let fingerprint = fingerprint(inside);
        if self.listings.get(folder).is_none_or(|known| known.fingerprint != fingerprint) {
            self.remember(folder, fingerprint, &list_folder(inside).await);
        }
    }

    fn remember(&mut self, place: &Path, fingerprint: u64, listed: &[Listed]) -> &mut Listing {
        let (songs, problem) =
            (packs::songs(listed, fingerprint), listed.iter().find_map(packs::problem));
        let listing = Listing { fingerprint, songs, problem, is_only_music: false };
        self.listings.entry(place.into()).insert_entry(listing).into_mut()
    }

    fn songs_of(&self, place: &Path) -> Found {
        let Some(Listing { songs, problem, .. }) = self.listings.get(place) else {
            return Found::default();
        };
        let songs =
            songs.iter().filter_map(|(path, pack)| stamped(path.clone(), Some(pack.clone())));
        Found { songs: songs.collect(), other_sounds: Vec::new(), problem: problem.clone() }
    }
}

fn stamped(path: PathBuf, pack: Option<Pack>) -> Option<(PathBuf, Stamp, Option<Pack>)> {
    files::stamp(&path).ok().map(|stamp| (path, stamp, pack))
}

/// Of the files' names, and of the stamps of those that hold charts.
fn fingerprint(paths: &[PathBuf]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for path in paths {
        let has_charts = ChartFormat::of(path).is_some() || import::is_archive(path);
        (path.file_name(), has_charts.then(|| files::stamp(path).ok())).hash(&mut hasher);
    }
    hasher.finish()
}

async fn list_folder(inside: &[PathBuf]) -> Vec<Listed> {
    let mut listed = Vec::new();
    for path in inside.iter().filter(|path| ChartFormat::of(path).is_some()) {
        listed.push(packs::list_file(path, inside).await);
    }
    listed
}

/// Every chart file that is one of these places, or is in one.
#[cfg(not(target_family = "wasm"))]
pub(crate) async fn chart_files(places: Vec<PathBuf>) -> (Vec<Listed>, Option<String>) {
    let (mut walk, mut listed) = (super::walk::Walk::new(places), Vec::new());
    while let Some(place) = walk.step() {
        listed.extend(match place {
            Place::Folder(_, inside) => packs::current(list_folder(&inside).await),
            Place::File(file) if import::is_archive(&file) => {
                packs::current(packs::list_archive(&file).await)
            }
            Place::File(file) => vec![packs::list_file(&file, &files_around(&file)).await],
        });
    }
    (listed, walk.gap)
}

/// What the library is to hold for something that the player adds: for a chart file, its audio.
pub(super) async fn place_to_add(path: PathBuf) -> Result<PathBuf, String> {
    if ChartFormat::of(&path).is_none() || files::stamp(&path).is_err() {
        return Ok(path);
    }
    let listed = packs::list_file(&path, &files_around(&path)).await;
    let problem = packs::problem(&listed).unwrap_or_default();
    listed.ok().and_then(|listed| listed.audio).ok_or(problem)
}
