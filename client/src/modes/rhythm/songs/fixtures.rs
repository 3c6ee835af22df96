//! The song screens with a made-up collection, for screenshots.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pulsegrid_shared::{Difficulty, LaneCount, Millis, SongId, SoundHash};

use super::{Purpose, Songs, groups, manage, options, picker, playing_on};
use crate::platform::files;
use crate::platform::input::{Device, Nav};
use crate::screens::{Context, Fixture, Screen};
use crate::services::library::fixtures::{library_of, set_lists};
use crate::services::library::{
    Absence, ChartFacts, Choices, LibraryEntry, ListsChange, Mark, Origin, Pack, Record,
    SongFilter, Stage, View,
};
use crate::services::profile::{Kind, fixtures};

const FOLDER: &str = "/home/zoë/Music";

pub(crate) const FIXTURES: &[Fixture] = &[
    Fixture::new("songs-touch", |context| {
        (context.controls.is_touch, context.library) = (true, library_of([], Choices::default()));
        songs(Purpose::Solo, 0, "", context)
    }),
    Fixture::new("songs", |context| {
        play_some(context);
        context.library = library_of([], Choices::default());
        songs(Purpose::Solo, 0, "", context)
    }),
    Fixture::new("songs-files", |context| with_files(13, "", context)),
    Fixture::new("songs-imported", |context| {
        let charts = ChartFacts::of_courses(
            crate::modes::rhythm::difficulty::imports(&Fixture::song()).courses(),
        );
        let mut pack = Pack::of(charts);
        (pack.title, pack.artist) = (Some("Night Bus".into()), Some("Zoë Ørsted".into()));
        let record = Record { pack: Some(pack), ..Record::default() };
        let entry = LibraryEntry::new(
            Origin::File(Path::new(FOLDER).join("Songs/1 Night Bus/audio.mp3")),
            record,
        );
        (context.library, context.profile.lanes) =
            (library_of([entry], Choices::default()), LaneCount::FOUR);
        songs(Purpose::Solo, 12, "", context)
    }),
    Fixture::new("songs-missing", |context| with_files(17, "", context)),
    Fixture::new("songs-scanning", |context| with_files(19, "", context)),
    Fixture::new("songs-search", |context| with_files(0, "bose", context)),
    Fixture::new("songs-no-match", |context| with_files(0, "polka", context)),
    Fixture::new("songs-race", |context| {
        collect(context);
        context.controls.device = Device::Pad;
        songs(Purpose::Race, 4, "", context)
    })
    .after(&[Nav::Switch, Nav::Right]),
    Fixture::new("songs-manage", |context| {
        collect(context);
        manage::open(context.library.contents().entries.get(13).cloned())
    }),
    Fixture::new("songs-groups", |context| {
        collect(context);
        let mut view = View::new(context.library.contents(), None);
        view.settle();
        groups::open(&view, Default::default())
    }),
    Fixture::new("songs-options", |context| {
        collect(context);
        options::screen(
            &context.library.contents().entries[13],
            &SongFilter::Playlist("Warm-up".into()),
        )
        .expect("it has been heard")
    }),
    Fixture::new("songs-up-next", |context| {
        collect(context);
        Box::new(playing_on::PlayingOn::new(
            context.library.contents().entries[12..16].into(),
            context,
        ))
    }),
    Fixture::new("songs-add", |_| {
        let entry = |name: &str| files::FolderEntry {
            name: name.into(),
            path: Path::new(FOLDER).join(name),
            is_folder: !files::is_addable(name.as_ref()),
            is_link: false,
        };
        let names =
            ["Live sets", "Night drive", "曲", "böse ’x’ 🎵.MP3", "Демо.flac", "Neon pack.osz"];
        let mut picker = picker::Picker::default();
        picker.folder = FOLDER.into();
        picker.show(picker::choices(FOLDER.as_ref(), Ok(names.map(entry).into())));
        Box::new(picker)
    }),
];

/// Gives the player some bests on the album.
pub(crate) fn play_some(context: &mut Context) {
    let runs = [(0, 0, 1000), (0, 1, 900), (0, 2, 700), (1, 1, 850), (3, 3, 550), (4, 0, 950)];
    for (id, (track, difficulty, skill)) in (1..).zip(runs) {
        let difficulty = Difficulty::ALL[difficulty];
        let (title, course) = fixtures::chart(track, difficulty);
        let replay = fixtures::replay(&course, skill);
        let run = fixtures::run(id, Kind::Solo, [&title, difficulty.name()], &replay);
        context.profile.record_run(run, Arc::new(replay));
    }
}

fn collect(context: &mut Context) {
    let album = library_of([], Choices::default());
    let moved = Mark::MovedFrom("/home/zoë/Downloads/04.flac".into());
    let songs = [
        ("Afterglow", "Test Pattern", None),
        ("böse ’x’ 🎵", "曲", Some(Mark::New)),
        ("Демо", "Тест", Some(Mark::Changed)),
        (
            "A title that is much too long for the room that it has here",
            "Sample and Hold",
            Some(moved),
        ),
        ("An old rip", "", None),
        ("On the other drive", "Test Pattern", None),
        ("Overpass", "Sample and Hold", None),
        ("Untagged take 3", "", None),
    ];
    let entries = songs.into_iter().enumerate().map(|(index, (title, artist, mark))| {
        let mut stage = match index {
            4 => Stage::Unplayable("WMA files cannot be played: convert it to FLAC or MP3".into()),
            7 => Stage::Tagged,
            _ => album.contents().entries[index].record.stage.clone(),
        };
        if let Stage::Heard(facts) = &mut stage {
            facts.is_cut_short = index == 6;
        }
        let record = Record {
            song: Some(SongId::File(SoundHash([index as u8; 32]))),
            title: Some(title.into()),
            artist: Some(artist.into()),
            absence: (index == 5).then_some(Absence::Missing),
            album: (index < 4).then(|| "Night drive".into()),
            stage,
            mark,
            ..Record::default()
        };
        let origin = Origin::File(format!("{FOLDER}/Night drive/0{index}.flac").into());
        LibraryEntry::new(origin, record)
    });
    let added = [FOLDER, "/media/stick/Old tapes"].map(PathBuf::from).into();
    let hidden = [Path::new(FOLDER).join("voice note.m4a")].into();
    context.library = library_of(entries, Choices { added, hidden, ..Choices::default() });
    let song = |index| SongId::File(SoundHash([index; 32]));
    let warm_up = [3, 1, 0].map(|index| ListsChange::AddTo("Warm-up".into(), song(index)));
    let others = [ListsChange::AddTo("Friday night".into(), song(2)), ListsChange::Played(song(2))];
    let favourites = [0, 1].map(|index| ListsChange::Favourite(song(index), true));
    set_lists(&mut context.library, warm_up.into_iter().chain(others).chain(favourites));
}

fn with_files(row: usize, query: &str, context: &mut Context) -> Box<dyn Screen> {
    collect(context);
    songs(Purpose::Solo, row, query, context)
}

fn songs(purpose: Purpose, row: usize, query: &str, context: &Context) -> Box<dyn Screen> {
    let mut screen = Songs::new(purpose);
    screen.view = View::new(context.library.contents(), None);
    screen.view.settle();
    screen.view.select(row);
    screen.view.search(query.into());
    screen.preview.since = context.now - Millis(1500);
    Box::new(screen)
}
