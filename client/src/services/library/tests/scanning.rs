//! What the scan finds, and in which order.

use super::*;

#[test]
fn a_folder_is_scanned_once_and_known_at_the_next_launch() {
    let home = Home::with(&["a.wav", "deep/er/b.WAV", ".hidden/c.wav", "d.txt"]);
    let first = home.scanned();
    assert_eq!(titles(&first), ["a", "b"]);
    let facts = entry(&first, "a").facts().cloned().unwrap();
    assert_eq!(facts.duration.0, 3000);
    assert!(facts.ratings.iter().all(|&rating| rating > 0) && facts.density.iter().any(|&n| n > 0));
    assert_eq!((entry(&first, "a").record.mark.clone(), first.catalog.arrivals), (None, 2));

    let mut second = home.launch();
    assert_eq!(entry(&second, "a").record, entry(&first, "a").record);
    assert_eq!((finish(&mut second), second.catalog.revision), (0, 0));
}

#[test]
fn every_file_is_listed_before_any_is_heard_except_for_what_is_in_view() {
    let home = Home::with(&["a.wav", "b.wav", "c.wav", "d.wav"]);
    let mut scanner = home.launch();
    task::block_on(scanner.obey(Command::Add(vec![home.music.clone()])));
    let in_view = ["c.wav", "b.wav"].map(|name| home.music.join(name));
    let (mut heard, mut kinds) = (Vec::new(), Vec::new());
    while let Some(work) = task::block_on(scanner.step(&in_view, &Interrupt::default())) {
        kinds.push(work);
        let known = scanner.catalog.entries().filter(|entry| entry.facts().is_some());
        let new: Vec<_> = known.map(|e| e.title.clone()).filter(|t| !heard.contains(t)).collect();
        if new == ["a"] {
            assert_eq!(entry(&scanner, "d").record.stage, Stage::Tagged);
        }
        heard.extend(new);
    }
    assert_eq!(heard, ["c", "b", "a", "d"]);
    assert_eq!(kinds.last(), Some(&Work::Listening));
}

#[test]
fn an_interrupted_reading_blames_no_file_and_is_done_again() {
    let home = Home::with(&["a.wav"]);
    let (mut scanner, raised) = (home.launch(), Interrupt::default());
    raised.set(true);
    task::block_on(scanner.obey(Command::Add(vec![home.music.clone()])));
    for _ in 0..8 {
        task::block_on(scanner.step(&[], &raised));
    }
    assert!(entry(&scanner, "a").is_waiting());
    assert_eq!(finish(&mut scanner), 1);
}

#[test]
fn new_changed_moved_and_missing_files_are_marked() {
    let home = Home::with(&["changed.wav", "gone.wav", "old.wav", "same.wav"]);
    let (mut scanner, at) = (home.scanned(), |name| home.music.join(name));
    let [changed, old] = ["changed", "old"].map(|title| entry(&scanner, title).record.song);
    write_song(&at("changed.wav"), 50);
    let file = fs::File::options().write(true).open(at("changed.wav")).unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    write_song(&at("sub/new.wav"), 51);
    fs::rename(at("gone.wav"), at("gone.txt")).unwrap();
    // As a move to another drive does, this gives the file a new time.
    fs::write(at("sub/renamed.wav"), fs::read(at("old.wav")).unwrap()).unwrap();
    fs::remove_file(at("old.wav")).unwrap();
    rescan(&mut scanner);

    assert_eq!(titles(&scanner), ["changed", "gone", "same", "new", "renamed"]);
    let marks: Vec<_> = scanner.catalog.entries().map(|entry| entry.record.mark.clone()).collect();
    let moved = Mark::MovedFrom(at("old.wav").display().to_string());
    assert_eq!(marks, [Some(Mark::Changed), None, None, Some(Mark::New), Some(moved)]);
    assert_ne!(entry(&scanner, "changed").record.song, changed);
    assert_eq!(entry(&scanner, "renamed").record.song, old);
    assert_eq!(entry(&scanner, "gone").trouble().unwrap().0, "Missing");

    let renamed = at("sub/renamed.wav");
    let identity = Identity::of(|| anyhow::Ok(fs::File::open(&renamed)?)).unwrap();
    task::block_on(scanner.obey(Command::Opened(renamed, identity, Millis(3000), Vec::new())));
    assert_eq!(entry(&scanner, "renamed").record.mark, None);
    task::block_on(scanner.obey(Command::ForgetMissing));
    assert_eq!(titles(&scanner), ["changed", "same", "new", "renamed"]);
}

#[test]
fn a_file_that_is_renamed_and_retagged_at_once_leaves_no_missing_twin() {
    let home = Home::with(&["old.wav"]);
    let (mut scanner, at) = (home.scanned(), |name| home.music.join(name));
    let before = entry(&scanner, "old");
    let tag = b"LIST\x14\0\0\0INFOINAM\x08\0\0\0Tagged!\0";
    let mut file = [&fs::read(at("old.wav")).unwrap(), &tag[..]].concat();
    let length = file.len() as u32 - 8;
    file[4..8].copy_from_slice(&length.to_le_bytes());
    fs::write(at("01 new.wav"), file).unwrap();
    fs::remove_file(at("old.wav")).unwrap();
    rescan(&mut scanner);

    assert_eq!(titles(&scanner), ["Tagged!"]);
    let record = &entry(&scanner, "Tagged!").record;
    assert_eq!((record.song, record.former), (before.record.song, before.record.former));
    assert_eq!(record.mark, Some(Mark::MovedFrom(at("old.wav").display().to_string())));
}

#[test]
fn a_whole_copy_of_a_file_that_was_cut_short_takes_its_place_in_the_lists() {
    let home = Home::with(&["a.wav", "b.wav"]);
    let file = home.music.join("a.wav");
    let whole = fs::read(&file).unwrap();
    fs::write(&file, &whole[..30_000]).unwrap();
    let mut scanner = home.scanned();
    let songs = |scanner: &Scanner| ["a", "b"].map(|it| entry(scanner, it).record.song.unwrap());
    let cut = songs(&scanner);
    let changes = cut.map(|song| ListsChange::AddTo("Mix".into(), song));
    for change in changes.into_iter().chain([ListsChange::Favourite(cut[0], true)]) {
        task::block_on(scanner.obey(Command::Lists(change)));
    }
    fs::write(file, whole).unwrap();
    rescan(&mut scanner);

    let (mended, lists) = (songs(&scanner), home.launch().lists);
    assert_ne!(mended, cut);
    assert_eq!(lists.playlists["Mix"], mended);
    assert_eq!(lists.favourites, [mended[0]].into());
}

#[test]
fn a_drive_that_comes_back_needs_no_new_scan() {
    let home = Home::with(&["a.wav"]);
    let (mut scanner, away) = (home.scanned(), home.music.with_file_name("away"));
    let before = entry(&scanner, "a");
    fs::rename(&home.music, &away).unwrap();
    rescan(&mut scanner);
    assert!(entry(&scanner, "a").is_missing());
    fs::rename(&away, &home.music).unwrap();
    scanner.look_again();
    assert_eq!(finish(&mut scanner), 0);
    assert_eq!(entry(&scanner, "a").record, before.record);
}

#[test]
fn a_file_that_cannot_be_played_says_why_until_it_is_mended() {
    let home = Home::with(&["cut.wav"]);
    let whole = fs::read(home.music.join("cut.wav")).unwrap();
    let files = [
        ("cut.wav", &whole[..30], "truncated"),
        ("empty.mp3", b"", "empty"),
        ("text.ogg", b"no song", "not audio"),
        ("packed.mp3", b"PK\x03\x04 and so on", "zip archive: unpack it"),
        ("lossless.wv", b"wvpk and so on", "WV files cannot be played: convert it"),
    ];
    for (name, bytes, _) in files {
        fs::write(home.music.join(name), bytes).unwrap();
    }
    let mut scanner = home.scanned();
    for (name, _, cause) in files {
        let entry = entry(&scanner, name.split('.').next().unwrap());
        assert!(entry.trouble().unwrap().1.contains(cause), "{:?}", entry.trouble());
    }
    fs::write(home.music.join("cut.wav"), &whole[..30_000]).unwrap();
    rescan(&mut scanner);
    assert!(entry(&scanner, "cut").is_cut_short());
    fs::write(home.music.join("cut.wav"), whole).unwrap();
    rescan(&mut scanner);
    let mended = entry(&scanner, "cut");
    assert_eq!((mended.trouble(), mended.is_cut_short()), (None, false));
}

#[test]
fn what_is_removed_stays_out_and_stays_on_the_disk() {
    let home = Home::with(&["a.wav", "b.wav"]);
    let (mut scanner, song) = (home.scanned(), home.music.join("a.wav"));
    task::block_on(scanner.obey(Command::Remove(song.clone())));
    let mut scanner = home.launch();
    finish(&mut scanner);
    assert_eq!(titles(&scanner), ["b"]);
    task::block_on(scanner.obey(Command::RestoreHidden));
    finish(&mut scanner);
    assert_eq!(titles(&scanner), ["a", "b"]);
    task::block_on(scanner.obey(Command::Remove(home.music.clone())));
    finish(&mut scanner);
    assert_eq!((titles(&scanner), &scanner.choices), (vec![], &Choices::default()));
    assert!(song.exists());
}

#[test]
fn adding_nothing_says_so() {
    let home = Home::with(&[]);
    let mut scanner = home.scanned();
    task::block_on(scanner.obey(Command::Add(vec![home.music.join("absent")])));
    assert!(scanner.notices[0].starts_with("there are no songs in"), "{:?}", scanner.notices);
    assert!(scanner.notices[1].contains("absent"), "{:?}", scanner.notices);
}

#[cfg(target_os = "linux")]
#[test]
fn links_are_followed_once_and_odd_names_survive_a_restart() {
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::symlink;
    let home = Home::with(&["real/a.wav", "../outside/b.wav", "line\nbreak\u{202e}.wav"]);
    let odd = home.music.join(std::ffi::OsStr::from_bytes(b"caf\xe9/caf\xe9.wav"));
    write_song(&odd, 9);
    for (target, link) in
        [("..", "real/loop"), ("real", "alias"), ("../outside", "out"), ("self.wav", "self.wav")]
    {
        symlink(target, home.music.join(link)).unwrap();
    }
    symlink("/dev/zero", home.music.join("endless.wav")).unwrap();
    task::block_on(home.scanned().obey(Command::Add(vec![odd.clone()])));
    let scanner = home.launch();
    assert_eq!(titles(&scanner), ["caf\u{fffd}", "line break", "b", "a"]);
    assert_eq!(entry(&scanner, "a").path(), Some(&*home.music.join("real/a.wav")));
    assert!(scanner.choices.added.contains(&odd) && scanner.catalog.get(&odd).is_some());
}

#[test]
fn the_limits_on_depth_and_size_are_named() {
    let deepest = "d/".repeat(walk::MAX_DEPTH);
    let home = Home::with(&[&format!("{deepest}in.wav"), &format!("{deepest}d/out.wav")]);
    let mut scanner = home.scanned();
    rescan(&mut scanner);
    assert_eq!(titles(&scanner), ["in"]);
    assert_eq!(scanner.notices, ["folders more than 32 deep are not searched"]);

    let fits = |index: &usize| scanner.catalog.sight(index.to_string().as_ref(), Record::default());
    assert_eq!((0..MAX_FILES + 5).filter(fits).count(), MAX_FILES - 1);
}

fn until(library: &mut Library, is_playing: bool, done: impl Fn(&Library) -> bool) {
    for _ in 0..6000 {
        library.update(is_playing);
        if done(library) {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("the library never got there");
}

#[test]
fn during_a_run_songs_can_be_added_but_none_is_scanned() {
    let home = Home::with(&["a.wav"]);
    let mut library = Library::start(home.storage.clone());
    library.update(true);
    for _ in 0..5 {
        library.add(vec![home.music.clone()]);
        until(&mut library, true, |library| !library.is_saving());
    }
    assert_eq!(Choices::load(&home.storage).unwrap().added.len(), 1);
    assert_eq!(library.link.news().contents.as_ref().unwrap().files, 0);

    let song = Identity::of(|| anyhow::Ok(fs::File::open(home.music.join("a.wav"))?)).unwrap().song;
    until(&mut library, false, |library| library.locate(song) == Some(home.music.join("a.wav")));
    assert_eq!((library.take_reveal(), library.take_arrivals()), (Some(home.music.clone()), 1));
}
