//! `pulsegrid import`

use crate::support::{json, run, write_pack};

#[test]
fn a_pack_is_aligned_and_joins_the_library_unless_it_is_a_dry_run() {
    let folder = tempfile::tempdir().unwrap();
    let [pack, data] = ["bus.osz", "data"].map(|name| folder.path().join(name));
    write_pack(&pack, 6);
    let command = ["import", pack.to_str().unwrap(), "--data-dir", data.to_str().unwrap()];

    let report = json(&[&command[..], &["--dry-run"]].concat());
    let chart = &report["charts"][0];
    assert_eq!((&chart["title"], &chart["lanes"]), (&"Night Bus".into(), &4.into()));
    assert_eq!(chart["notes"][0]["time_ms"], 480);
    assert!(chart["offset_ms"].as_i64().unwrap().abs_diff(20) <= 3, "{chart}");
    assert!(!data.join("library").exists());

    let printed = String::from_utf8(run(&command).stdout).unwrap();
    assert!(printed.ends_with("1 chart now in the library\n"), "{printed}");
    assert!(data.join("library").exists());
}
