//! The programs as a player gets them, far from the checkout.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt};

use crate::desktop::Desktop;
use crate::process::Process;
use crate::support::{GAME, get};

const PACKAGING: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../packaging");

/// What a command that must succeed prints.
fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim_end().into()
}

/// Packs the programs that are under test, with a bundle of one page, and unpacks them elsewhere.
fn unpacked_archive(desktop: &Desktop) -> PathBuf {
    let [bundle, out, unpacked] = ["bundle", "out", "un packed"].map(|name| desktop.path(name));
    [&bundle, &unpacked].into_iter().for_each(|folder| fs::create_dir(folder).unwrap());
    for name in ["index.html", "pulsegrid.wasm"] {
        fs::write(bundle.join(name), "the game").unwrap();
    }
    let mut pack = Command::new(format!("{PACKAGING}/archive"));
    pack.arg("--programs").arg(Path::new(GAME).parent().unwrap());
    let archive = printed(pack.arg("--web").arg(bundle).arg("--out").arg(&out));
    printed(Command::new("tar").args(["-xf", &archive, "-C"]).arg(&unpacked));
    fs::remove_dir_all(out).unwrap();
    fs::read_dir(unpacked).unwrap().next().unwrap().unwrap().path()
}

fn assert_is_whole(folder: &Path) {
    let read = |name: &str| fs::read_to_string(folder.join(name)).expect(name);
    let entry = folder.join("share/applications/pulsegrid.desktop");
    assert_eq!(printed(Command::new("desktop-file-validate").arg(entry)), "");
    assert!(folder.join("share/icons/hicolor/256x256/apps/pulsegrid.png").is_file());
    assert_eq!(read("web/index.html"), "the game");
    assert!(
        read("README.md").contains("docs/player/README.md")
            && read("docs/player/README.md").len() > 100
    );
    let licences = read("THIRD-PARTY-LICENSES.txt");
    for part in ["SIL OPEN FONT", "Mozilla Public License", "SQLite", "BoringSSL", "\nquad-rand "] {
        assert!(licences.contains(part), "{part}");
    }
    for (program, typed, offered) in
        [("pulsegrid", "dem", "demo"), ("pulsegrid-server", "--lis", "--listen")]
    {
        let complete = format!(
            ". share/bash-completion/completions/{program}; COMP_WORDS=({program} {typed}); \
             COMP_CWORD=1; $(complete -p {program} | grep -o '_[^ ]*') {program} {typed} {program}; \
             echo ${{COMPREPLY[*]}}"
        );
        assert_eq!(
            printed(Command::new("bash").args(["-c", &complete]).current_dir(folder)),
            offered
        );
    }

    let app = printed(Command::new(format!("{PACKAGING}/steam")).arg(folder).args(["10", "11"]));
    let (script, scripts) = (fs::read_to_string(&app).unwrap(), Path::new(&app).parent().unwrap());
    let named = |key: &str| {
        let (_, rest) = script.split_once(&format!("\"{key}\" \"")).unwrap();
        scripts.join(rest.split('"').next().unwrap())
    };
    assert!(named("ContentRoot").join("pulsegrid").is_file());
    assert!(fs::read_to_string(named("11")).unwrap().contains(r#""DepotID" "11""#));
}

#[test]
#[ignore = "needs Python"]
fn an_app_bundle_has_what_its_property_list_names() {
    let folder = tempfile::tempdir().unwrap();
    let [given, out] = ["given", "out"].map(|name| folder.path().join(name));
    fs::create_dir(&given).unwrap();
    for name in ["pulsegrid", "pulsegrid-server", "index.html"] {
        fs::write(given.join(name), name).unwrap();
    }
    let mut pack = Command::new(format!("{PACKAGING}/archive"));
    pack.args(["--target", "aarch64-apple-darwin", "--programs"]).arg(&given);
    let archive = printed(pack.arg("--web").arg(&given).arg("--out").arg(out));
    printed(Command::new("tar").args(["-xf", &archive, "--strip-components=1", "-C"]).arg(&given));

    let read = |path: &str| fs::read(given.join("Pulsegrid.app/Contents").join(path)).expect(path);
    let properties = String::from_utf8(read("Info.plist")).unwrap();
    let named = |key: &str| {
        let value = properties.split_once(key).unwrap().1.split_once("<string>").unwrap().1;
        value.split_once('<').unwrap().0
    };
    assert_eq!(read(&format!("MacOS/{}", named("CFBundleExecutable"))), b"pulsegrid");
    assert!(read(&format!("Resources/{}", named("CFBundleIconFile"))).starts_with(b"icns"));
    assert_eq!(named("CFBundleVersion"), env!("CARGO_PKG_VERSION"));
    assert_eq!(read("MacOS/web/index.html"), b"index.html");
    let licences = fs::read_to_string(given.join("THIRD-PARTY-LICENSES.txt")).unwrap();
    assert!(licences.contains("\narboard ") && !licences.contains("\nalsa "));
}

/// `packaging/check-install` runs this on what `cargo install` made, in place of an archive.
#[test]
#[ignore = "needs Xvfb, Python and desktop-file-validate"]
fn the_programs_run_from_an_empty_folder_and_keep_their_data_in_the_usual_place() {
    let desktop = Desktop::new();
    let programs = std::env::var_os("INSTALLED_PROGRAMS").map(PathBuf::from).unwrap_or_else(|| {
        let folder = unpacked_archive(&desktop);
        assert_is_whole(&folder);
        folder
    });
    let [home, empty] = ["home", "empty"].map(|name| desktop.path(name));
    [&home, &empty].into_iter().for_each(|folder| fs::create_dir(folder).unwrap());
    let command = |program: &str| {
        let mut command = desktop.command(programs.join(program));
        command.env("HOME", &home).env_remove("XDG_DATA_HOME").current_dir(&empty);
        command
    };

    let race = printed(command("pulsegrid").args(["demo", "--seconds", "8", "--json"]));
    let race: Value = serde_json::from_str(&race).unwrap();
    for racer in [&race["racers"][0], &race["racers"][1]] {
        assert!(racer["server_score"].as_u64() > Some(0), "{race}");
        assert_eq!(racer["server_score"], racer["client_score"]);
    }

    let mut server = Process::start(command("pulsegrid-server").args(["--listen", "127.0.0.1:0"]));
    let url = server.wait_for("listening on").0;
    assert!(get(&format!("{url}/api/v1/daily"))["courses"][0].is_object());

    let mut game = Process::start(command("pulsegrid").arg("--verbose").env("SteamDeck", "1"));
    game.has_said("asking for a name and a layout");
    game.has_said("signed in to");
    desktop.tool("timeout", &["60", "xdotool", "search", "--sync", "--name", "^Pulsegrid$"]);
    let window = printed(desktop.command("xdotool").args(["search", "--name", "^Pulsegrid$"]));
    let atom =
        |name: &str| desktop.x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    let (window, state) = (window.parse().unwrap(), atom("_NET_WM_STATE"));
    let asks_for_full_screen = (0..600).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        let states = desktop.x.get_property(false, window, state, AtomEnum::ATOM, 0, 8).unwrap();
        let states = states.reply().unwrap();
        states.value32().into_iter().flatten().any(|it| it == atom("_NET_WM_STATE_FULLSCREEN"))
    });
    assert!(asks_for_full_screen, "on a Steam Deck it starts full screen");

    for file in ["profile.json", "embedded-server/pulsegrid.db", "server/pulsegrid.db"] {
        assert!(home.join(".local/share/pulsegrid").join(file).is_file(), "{file}");
    }
    assert_eq!(fs::read_dir(&empty).unwrap().count(), 0);
}
