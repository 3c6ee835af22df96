//! What is stored survives damage, kills and a second copy of the game.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::*;

#[test]
fn two_copies_of_the_game_lose_none_of_each_others_songs() {
    let names: Vec<_> = (0..16).map(|index| format!("{index}.wav")).collect();
    let home = &Home::with(&names.iter().map(String::as_str).collect::<Vec<_>>());
    std::thread::scope(|threads| {
        for half in names.chunks(8) {
            threads.spawn(move || {
                let mut copy = home.launch();
                for name in half {
                    task::block_on(copy.obey(Command::Add(vec![home.music.join(name)])));
                    task::block_on(copy.step(&[], &Interrupt::default()));
                    copy.save();
                }
            });
        }
    });
    let mut scanner = home.launch();
    finish(&mut scanner);
    assert_eq!(titles(&scanner).len(), 16);
}

#[test]
fn songs_that_an_earlier_analyser_heard_keep_their_facts_until_they_are_heard_again() {
    let home = Home::with(&["a.wav"]);
    let tempo = |scanner: &Scanner| entry(scanner, "a").facts().unwrap().milli_bpm;
    let true_tempo = tempo(&home.scanned());
    let index = home.storage.read(stored::INDEX).unwrap().unwrap();
    let mut index: serde_json::Value = serde_json::from_slice(&index).unwrap();
    index["analysis_version"] = 1.into();
    index["files"][0][1]["stage"]["heard"]["milli_bpm"] = 1.into();
    home.storage.write(stored::INDEX, index.to_string().as_bytes()).unwrap();

    let mut scanner = home.launch();
    assert_eq!(tempo(&scanner), 1);
    finish(&mut scanner);
    assert_eq!(tempo(&scanner), true_tempo);
    assert!(!entry(&home.launch(), "a").is_waiting());
}

#[test]
fn a_damaged_index_is_made_again_and_damaged_choices_are_named_and_kept() {
    let home = Home::with(&["a.wav"]);
    home.scanned();
    home.storage.write(stored::INDEX, b"{\"version\":1,\"fi").unwrap();
    assert_eq!(finish(&mut home.launch()), 1);

    home.storage.write(stored::CHOICES, b"{\"version\":9}").unwrap();
    let scanner = home.scanned();
    let is_named =
        |notice: &String| notice.contains("choices.json") && notice.contains("update needed");
    assert!(
        scanner.notices.len() == 2 && scanner.notices.iter().all(is_named),
        "{:?}",
        scanner.notices
    );
    assert_eq!(home.storage.read(stored::CHOICES).unwrap().unwrap(), b"{\"version\":9}");
    assert_eq!(titles(&scanner), ["a"]);
}

/// Tells the test's own program, started again, to be the game that gets killed, and in which home.
const VICTIM: &str = "PULSEGRID_TEST_LIBRARY_HOME";
const SONGS: usize = 120;

fn add_until_killed(home: &Path) {
    let mut scanner = Scanner::load(Storage::new(Some(home.join("data"))).unwrap());
    scanner.look_again();
    for index in scanner.choices.added.len()..SONGS {
        task::block_on(scanner.obey(Command::Add(vec![home.join(format!("music/{index}.wav"))])));
        println!("\nadded {index}");
        while scanner.is_walking() {
            task::block_on(scanner.step(&[], &Interrupt::default()));
        }
        scanner.save();
    }
}

#[test]
fn a_kill_while_saving_loses_no_song_and_damages_no_file() {
    if let Some(home) = std::env::var_os(VICTIM) {
        return add_until_killed(home.as_ref());
    }
    let home = Home::with(&[]);
    (0..SONGS).for_each(|index| fs::write(home.music.join(format!("{index}.wav")), "").unwrap());
    for round in 0..8 {
        let mut victim = std::process::Command::new(std::env::current_exe().unwrap())
            .args(["a_kill_while_saving_loses_no_song", "--nocapture"])
            .env(VICTIM, home.music.parent().unwrap())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let lines = BufReader::new(victim.stdout.take().unwrap()).lines();
        let mut added =
            lines.filter_map(|line| line.ok()?.strip_prefix("added ")?.parse::<usize>().ok());
        let seen = added.nth(1);
        std::thread::sleep(Duration::from_micros(round * 300));
        victim.kill().unwrap();
        victim.wait().unwrap();
        // On a machine so busy that the kills come late, the songs run out.
        let last = added.last().or(seen).unwrap_or(SONGS - 1);
        assert!(Choices::load(&home.storage).unwrap().added.len() > last);
        assert!(stored::load_index(&home.storage).len() >= last);
    }
}
