//! A private screen, keyboard, sound server and data folder for one test.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use pulsegrid_shared::rhythm;
use pulsegrid_shared::run::{Action, Replay};
use serde_json::Value;
use tempfile::TempDir;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{KEY_PRESS_EVENT, KEY_RELEASE_EVENT};
use x11rb::protocol::xtest::ConnectionExt;
use x11rb::rust_connection::RustConnection;

use crate::process::Process;
use crate::support::GAME;

/// The positions of A, S, W, D and the arrows.
pub(crate) const LANE_KEYCODES: [u8; 8] = [38, 39, 25, 40, 113, 116, 111, 114];
/// The positions of D, F, J and K.
pub(crate) const FOUR_KEYCODES: [u8; 4] = [40, 41, 44, 45];

pub(crate) struct Desktop {
    pub(crate) x: RustConnection,
    display: String,
    _screen: Process,
    folder: TempDir,
}

impl Desktop {
    pub(crate) fn new() -> Self {
        let options =
            ["-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"];
        let mut screen = Process::start(Command::new("Xvfb").args(options));
        let number = std::iter::repeat_with(|| screen.wait_for("").0)
            .find(|line| line.parse::<u16>().is_ok());
        let display = format!(":{}", number.unwrap());
        let (x, _) = x11rb::connect(Some(&display)).unwrap();
        let desktop = Self { x, display, _screen: screen, folder: tempfile::tempdir().unwrap() };
        desktop.set("[display]\nlow_effects = true\nframe_cap = 60");
        desktop
    }

    /// Writes the settings file, which also makes the next launch not the first.
    pub(crate) fn set(&self, settings: &str) {
        std::fs::create_dir_all(self.path("data")).unwrap();
        std::fs::write(self.path("data/settings.toml"), settings).unwrap();
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// A command that sees this desktop's screen and sound server, and no others.
    pub(crate) fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .env("DISPLAY", &self.display)
            .env("PULSE_SERVER", format!("unix:{}", self.path("sound.socket").display()));
        command.env("HOME", self.folder.path()).env("XDG_RUNTIME_DIR", self.folder.path());
        std::fs::write(self.path(".asoundrc"), "pcm.!default { type pulse }").unwrap();
        command
    }

    pub(crate) fn start_sound(&self) -> Process {
        self.start_sound_at(48_000)
    }

    pub(crate) fn start_sound_at(&self, rate: u32) -> Process {
        let socket = format!(
            "module-native-protocol-unix socket={} auth-anonymous=1",
            self.path("sound.socket").display()
        );
        let mut server = Process::start(
            self.command("pulseaudio")
                .args([
                    "-n",
                    "--daemonize=no",
                    "--exit-idle-time=-1",
                    "--log-level=info",
                    "-L",
                    &socket,
                ])
                .args([
                    "-L",
                    &format!("module-null-sink sink_name=silent rate={rate} norewinds=1"),
                ]),
        );
        server.wait_for("Daemon startup complete");
        // It starts even if it cannot listen.
        self.tool("pactl", &["set-default-sink", "silent"]);
        server
    }

    /// Starts `pulsegrid-server`, and gives its URL.
    pub(crate) fn start_server(&self, listen: &str) -> (Process, String) {
        // `cargo test --workspace` builds it beside the game.
        let mut command = self.command(Path::new(GAME).with_file_name("pulsegrid-server"));
        let mut server = Process::start(
            command.args(["--listen", listen, "--data-dir"]).arg(self.path("server")),
        );
        let url = server.wait_for("listening on").0;
        (server, url)
    }

    pub(crate) fn start_game(&self, args: &[&str]) -> Process {
        self.start_game_with(&mut self.command(GAME), args)
    }

    pub(crate) fn start_game_with(&self, command: &mut Command, args: &[&str]) -> Process {
        let game = Process::start(
            command.args(args).arg("--verbose").arg("--data-dir").arg(self.path("data")),
        );
        // There is no window manager to give it the focus.
        self.tool(
            "timeout",
            &["60", "xdotool", "search", "--sync", "--name", "^Pulsegrid$", "windowfocus"],
        );
        game
    }

    /// The game's window, once it is on the screen.
    pub(crate) fn window(&self) -> u32 {
        let search =
            ["60", "xdotool", "search", "--sync", "--onlyvisible", "--name", "^Pulsegrid$"];
        let found = self.command("timeout").args(search).output().unwrap();
        String::from_utf8(found.stdout).unwrap().trim().parse().expect("one window of the game")
    }

    pub(crate) fn tool(&self, program: &str, args: &[&str]) {
        assert!(self.command(program).args(args).status().unwrap().success(), "{program} {args:?}");
    }

    /// Taps keys, named as xdotool names them.
    pub(crate) fn keys(&self, names: &str) {
        for name in names.split(' ') {
            self.tool("xdotool", &["key", name]);
            sleep(Duration::from_millis(150));
        }
    }

    /// Presses every note of `chart` on time, for a song that starts at `zero`.
    pub(crate) fn play(&self, chart: &Value, zero: Instant) {
        let mut changes = Vec::new();
        for note in chart["notes"].as_array().unwrap() {
            let [time, lane, hold] =
                ["time_ms", "lane", "hold_ms"].map(|field| note[field].as_u64().unwrap());
            let keys = if chart["lanes"] == 4 { &FOUR_KEYCODES[..] } else { &LANE_KEYCODES };
            let key = keys[lane as usize];
            changes.extend([
                (time, KEY_PRESS_EVENT, key),
                (time + hold.max(50), KEY_RELEASE_EVENT, key),
            ]);
        }
        changes.sort_unstable();
        for (time, kind, key) in changes {
            sleep((zero + Duration::from_millis(time)).saturating_duration_since(Instant::now()));
            self.inject(kind, key, (0, 0));
        }
    }

    /// Presses and at once lets go of the key in this place.
    pub(crate) fn tap(&self, keycode: u8) {
        self.inject(KEY_PRESS_EVENT, keycode, (0, 0));
        self.inject(KEY_RELEASE_EVENT, keycode, (0, 0));
    }

    /// Sends one X event of this kind, for a key or button, or for the pointer at a place.
    pub(crate) fn inject(&self, kind: u8, detail: u8, (x, y): (i16, i16)) {
        self.x.xtest_fake_input(kind, detail, 0, 0, x, y, 0).unwrap();
        self.x.flush().unwrap();
    }

    /// The one replay that the game has saved, once it is there.
    pub(crate) fn replay(&self) -> Replay {
        for _ in 0..600 {
            let files = std::fs::read_dir(self.path("data/replays")).into_iter().flatten();
            let mut files = files.map(|entry| entry.unwrap().path());
            if let Some(path) =
                files.find(|path| path.extension().is_some_and(|kind| kind == "json"))
            {
                return Replay::from_bytes(&std::fs::read(path).unwrap()).unwrap();
            }
            sleep(Duration::from_millis(100));
        }
        panic!("the game saved no replay");
    }
}

/// Waits for a run to begin, and gives the moment at which its time is zero.
pub(crate) fn start_of_run(game: &mut Process) -> Instant {
    let (rest, at) = game.wait_for("starts in");
    let millis: i64 = rest.trim_end_matches(" ms").parse().unwrap();
    let length = Duration::from_millis(millis.unsigned_abs());
    if millis < 0 { at - length } else { at + length }
}

/// The lanes that a replay pressed, in order.
pub(crate) fn lanes_pressed(replay: &Replay) -> Vec<usize> {
    let lane = |action| match action {
        Action::Rhythm(rhythm::Action::Down(lane)) => Some(lane.index()),
        _ => None,
    };
    replay.play.moves.iter().filter_map(|next| lane(next.action)).collect()
}
