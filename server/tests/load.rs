//! The load generator, at a size that says nothing of speed: that it runs, and that it can fail.
#![cfg(target_os = "linux")]

#[path = "../benches/races/main.rs"]
#[expect(dead_code, reason = "the tests stand in for its `main`")]
mod generator;

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::thread;

use clap::Parser;
use generator::report::Report;
use generator::{Arguments, soak};

fn run(arguments: &[&str]) -> Report {
    generator::run(Arguments::parse_from(["races"].iter().chain(arguments))).unwrap()
}

fn value(report: &Report, name: &str) -> f64 {
    report.rows.iter().find(|row| row.name == name).unwrap().value
}

/// They race in real time, so they run side by side.
#[test]
#[ignore = "races on several server processes in real time"]
fn every_mode_races_on_the_real_server() {
    let folder = tempfile::tempdir().unwrap();
    let peer = folder.path().join("peer");
    let wasteful_of_cpu_alone = r#"#!/bin/sh
        echo '{"racers": '$1', "batches_per_s": 40, "server_cpu_us_per_batch": 1e9,' \
            '"server_kib_per_racer": 0.001, "server_rss_mib": 1, "relay_p50_ms": 1, "relay_p99_ms": 1}'
    "#;
    fs::write(&peer, wasteful_of_cpu_alone).unwrap();
    fs::set_permissions(&peer, Permissions::from_mode(0o755)).unwrap();

    let modes: [&[&str]; 4] = [
        &["relay", "--racers=4", "--seconds=3", "--peer", peer.to_str().unwrap()],
        &["final", "--watchers=20", "--racers=4", "--seconds=2"],
        &["crowd", "--players=8", "--racers=4", "--seconds=1"],
        &["soak", "--rooms=2", "--seconds=1"],
    ];
    let [relay, finals, crowd, soak] = thread::scope(|scope| {
        modes.map(|arguments| scope.spawn(|| run(arguments))).map(|mode| mode.join().unwrap())
    });
    assert!(value(&relay, "judgments per batch") >= 1.0, "{relay}");
    assert!(relay.missed().contains(&"share of the peer's memory"), "{relay}");
    assert!(!relay.missed().contains(&"share of the peer's CPU"), "{relay}");
    assert_eq!(value(&finals, "watchers who heard every batch"), 20.0);
    assert_eq!(value(&crowd, "players connected throughout"), 8.0);
    assert_eq!(value(&crowd, "results and runs confirmed"), 4.0);
    assert_eq!(value(&soak, "results and runs confirmed"), 4.0);
}

#[test]
fn a_soak_forgives_warming_up_and_a_spike_but_not_a_leak() {
    let is_flat = |kib_at: fn(u32) -> u32| {
        let samples: Vec<_> = (0..180).map(|sample| f64::from(kib_at(sample))).collect();
        let mut report = Report::default();
        soak::judge_growth(&samples, &mut report);
        report.missed().is_empty()
    };
    assert!(is_flat(|sample| 20_000 + 500 * sample.min(40)));
    assert!(is_flat(|sample| if sample == 170 { 90_000 } else { 20_000 }));
    assert!(!is_flat(|sample| 20_000 + 15 * sample));
}
