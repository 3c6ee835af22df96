//! `pulsegrid export`

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use clap::Args;
use pulsegrid_shared::audio::BeatFix;
use pulsegrid_shared::rhythm::draft::{Draft, Edit, Editor, Snap};
use pulsegrid_shared::rhythm::export::{file_stem, is_export};
use pulsegrid_shared::run::Credit;
use pulsegrid_shared::{Difficulty, LaneCount, Seed, rhythm, words};
use serde_json::json;

use crate::cli::course::generated_lanes;
use crate::cli::song::{self, SongArgs};
use crate::cli::{Common, output, usage_error};
use crate::modes::rhythm::drafts::OwnChart;
use crate::modes::rhythm::export::{self, Audio, Format};
use crate::platform::task;
use crate::services::autosave::Autosave;
use crate::services::song::Song;

#[derive(Args)]
pub(crate) struct ExportArgs {
    #[command(flatten)]
    song: SongArgs,
    /// An .osz for osu!mania and Quaver, or a .sm for StepMania and Etterna, whose audio is put beside it
    #[arg(long, value_name = "FILE.osz|FILE.sm")]
    out: PathBuf,
    /// From 0, the easiest, to 4, or a name such as hard
    #[arg(long, value_name = "D", default_value = "2")]
    difficulty: Difficulty,
    /// 4, 6 or 8
    #[arg(long, value_name = "N", default_value_t, value_parser = generated_lanes)]
    lanes: LaneCount,
    /// Picks the lanes; 0 is the song's standard chart
    #[arg(long, value_name = "S", default_value = "0")]
    seed: Seed,
    /// Corrects the beat, as for `chart`
    #[arg(long, value_name = "FIX", default_value_t)]
    beat: BeatFix,
    /// One of your own charts of the song, by its name in the editor
    #[arg(long, value_name = "NAME", conflicts_with_all = ["difficulty", "lanes", "seed", "beat"])]
    chart: Option<String>,
    /// Move each note to the nearest 48th of a beat, so that a .sm need not bend its tempo
    #[arg(long)]
    snap: bool,
}

pub(crate) fn run(args: ExportArgs, common: &Common) -> anyhow::Result<()> {
    let extension = args.out.extension().unwrap_or_default();
    let Some(format) =
        Format::ALL.into_iter().find(|it| extension.eq_ignore_ascii_case(it.extension()))
    else {
        usage_error("give --out a name that ends in .osz or .sm");
    };
    let (source, out) = (args.song.required(), &args.out);
    ensure_replaceable(out)?;
    let song = song::load(&source, common)?.with_beat(args.beat);
    let draft = match &args.chart {
        Some(name) => own_chart(name, &song, common)?,
        None => {
            let chart =
                rhythm::generate(song.id, &song.analysis, args.lanes, args.difficulty, args.seed)?;
            Draft::of_chart(
                &chart,
                &song.analysis,
                Credit::new(args.difficulty.name(), "Pulsegrid")?,
            )
        }
    };
    ensure!(!draft.notes().is_empty(), "the chart has no notes");
    let mut editor = Editor::new(draft);
    if args.snap {
        editor.select(|_, _| true);
        editor.apply(Edit::Snap(Snap::FINEST), &song.analysis)?;
    }
    let draft = editor.draft();
    if let Some(remark) = export::sm_remark(draft).filter(|_| format == Format::Sm) {
        eprintln!("note: {remark}; --snap moves them onto it");
    }
    let audio = task::block_on(Audio::of(&song, source.path().map(Into::into)))?;
    let audio_name = match format {
        Format::Osz => format!("audio.{}", audio.extension),
        Format::Sm => put_beside(out, source.path(), &audio)?,
    };
    write(out, &export::chart_file(format, draft, &song, (&audio_name, &audio))?)?;
    let file = out.to_string_lossy();
    output::print(common, &json!({ "file": file }), || {
        format!("{}: {}", output::plain(&file), words::count(draft.notes().len() as u32, "note"))
    })
}

fn own_chart(name: &str, song: &Song, common: &Common) -> anyhow::Result<Draft> {
    let (own, troubles) = OwnChart::list(song.id, &Autosave::new(common.storage()?))();
    troubles.iter().for_each(|trouble| eprintln!("warning: {trouble}"));
    let names: Vec<&str> = own.iter().map(|own| own.draft.credit().name()).collect();
    let mut named = own
        .iter()
        .filter(|own| own.draft.credit().name().to_lowercase() == name.trim().to_lowercase());
    match (named.next(), named.next()) {
        (Some(own), None) => Ok(own.draft.clone()),
        (Some(_), Some(_)) => {
            bail!("several of your charts are called {name:?}; rename one in the editor")
        }
        _ if names.is_empty() => bail!("you have no charts of this song"),
        _ => bail!("you have no chart called {name:?} of this song, only {names:?}"),
    }
}

/// Only an export that nobody has changed is written over, since any other chart there is somebody's work.
fn ensure_replaceable(path: &Path) -> anyhow::Result<()> {
    let Ok(file) = std::fs::read(path) else { return Ok(()) };
    match file.is_empty() || is_export(&file) {
        true => Ok(()),
        false => Err(anyhow!(
            "{} is there already and is not an unchanged export; give --out another name",
            path.display()
        )),
    }
}

/// Gives the name of a file beside `chart` that holds the audio. It writes one unless there is one,
/// and replaces none.
fn put_beside(chart: &Path, source: Option<&Path>, audio: &Audio) -> anyhow::Result<String> {
    let holds_it =
        |name: &str| std::fs::read(chart.with_file_name(name)).is_ok_and(|it| *it == *audio.bytes);
    let own_name = source.and_then(|source| source.file_name()?.to_str());
    if let Some(name) = own_name.filter(|name| holds_it(name)) {
        return Ok(name.into());
    }
    let stem = file_stem(&chart.file_stem().unwrap_or_default().to_string_lossy());
    let names = (1..).map(|copy| match copy {
        1 => format!("{stem}.{}", audio.extension),
        _ => format!("{stem} ({copy}).{}", audio.extension),
    });
    let mut usable = names.filter(|name| !chart.with_file_name(name).exists() || holds_it(name));
    let name = usable.next().expect("there are more numbers than files");
    if !chart.with_file_name(&name).exists() {
        write(&chart.with_file_name(&name), &audio.bytes)?;
    }
    Ok(name)
}

fn write(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    std::fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}
