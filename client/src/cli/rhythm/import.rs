//! `pulsegrid import`

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::Args;
use pulsegrid_shared::audio::Analysis;
use pulsegrid_shared::import::{
    self, ImportedChart, ImportedNote, LeftOut, ListedChartFile, Skipped,
};
use pulsegrid_shared::rhythm::Chart;
use pulsegrid_shared::run::{Course, Rate};
use pulsegrid_shared::{CourseId, LaneCount, Millis, SongId, words};
use serde::Serialize;

use super::RatingReport;
use crate::cli::{Common, output, song};
use crate::platform::{files, task};
use crate::services::library;
use crate::services::song::Source;

#[derive(Args)]
pub(crate) struct ImportArgs {
    /// Chart files (.osu, .sm, .ssc, .qua), archives (.osz, .qp, .zip) and folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only say what they hold, and leave the library as it is
    #[arg(long)]
    dry_run: bool,
}

#[derive(Default, Serialize)]
struct Report {
    charts: Vec<ChartReport>,
    skipped: Vec<SkippedReport>,
}

#[derive(Serialize)]
struct ChartReport {
    file: String,
    title: String,
    artist: String,
    name: String,
    author: String,
    audio: Option<String>,
    lanes: LaneCount,
    /// What aligning adds to the notes' times.
    offset_ms: Millis,
    course_id: Option<CourseId>,
    #[serde(flatten)]
    rating: RatingReport,
    left_out: LeftOut,
    mended: u32,
    notes: Vec<ImportedNote>,
}

#[derive(Serialize)]
struct SkippedReport {
    file: String,
    name: String,
    reason: String,
}

/// A song's id and analysis, or why its audio cannot be played.
type Heard = Result<(SongId, Analysis), String>;

pub(crate) fn run(args: ImportArgs, common: &Common) -> anyhow::Result<()> {
    let find = |path: &PathBuf| files::resolve(path).with_context(|| path.display().to_string());
    let paths = args.paths.iter().map(find).collect::<anyhow::Result<Vec<_>>>()?;
    let (listed, gap) = task::block_on(library::chart_files(paths.clone()));
    gap.into_iter().for_each(|gap| tracing::warn!("{gap}"));
    ensure!(!listed.is_empty(), "there are no chart files there");

    let (mut report, mut heard) = (Report::default(), HashMap::<PathBuf, Heard>::new());
    for file in listed {
        match file {
            Ok(file) => {
                // A song's files come together, so only the analyses of one folder are kept.
                heard.retain(|audio, _| audio.parent() == file.file.parent());
                report.add(&file, &mut heard, common);
            }
            Err((file, reason)) => report.skip(&file, Skipped { name: String::new(), reason }),
        }
    }
    if !args.dry_run {
        task::block_on(library::add_places(&common.storage()?, paths))?;
    }
    output::print(common, &report, || report.table(args.dry_run))
}

impl Report {
    fn skip(&mut self, file: &Path, Skipped { name, reason }: Skipped) {
        self.skipped.push(SkippedReport { file: file.display().to_string(), name, reason });
    }

    fn add(
        &mut self,
        listed: &ListedChartFile,
        heard: &mut HashMap<PathBuf, Heard>,
        common: &Common,
    ) {
        let file = match task::block_on(library::read_charts(&listed.file)) {
            Ok(file) => file,
            Err(reason) => {
                return self.skip(&listed.file, Skipped { name: String::new(), reason });
            }
        };
        file.skipped.into_iter().for_each(|skipped| self.skip(&listed.file, skipped));
        for chart in file.charts {
            let song = listed.audio.as_ref().map(|audio| {
                &*heard.entry(audio.clone()).or_insert_with(|| {
                    let song = song::analyze(&Source::File(audio.clone()), common);
                    song.map_err(|error| format!("{error:#}"))
                        .inspect_err(|it| tracing::warn!("{it}"))
                })
            });
            let name = chart.credit.name().into();
            match ChartReport::new(listed, chart, song.and_then(|it| it.as_ref().ok())) {
                Ok(chart) => self.charts.push(chart),
                Err(error) => self.skip(&listed.file, Skipped { name, reason: error.to_string() }),
            }
        }
    }

    fn table(&self, is_dry_run: bool) -> String {
        let mut charts: Vec<_> = self.charts.iter().collect();
        charts.sort_by(|one, other| {
            let by_song = (&one.title, one.lanes).cmp(&(&other.title, other.lanes));
            by_song.then(one.rating.rating.total_cmp(&other.rating.rating))
        });
        let charts = charts.into_iter().map(|chart| {
            let credit = Some(format!("by {}", chart.author)).filter(|_| !chart.author.is_empty());
            let place = match chart.audio {
                Some(_) => format!("aligned by {:+} ms", chart.offset_ms.0),
                None => format!("{} names no audio that can be played", chart.file),
            };
            let (rating, lanes) = (chart.rating.rating, chart.lanes);
            let what = format!("{rating:5.1}  {lanes} lanes  {} · {}", chart.title, chart.name);
            let faults = words::import_remarks(chart.left_out, chart.mended);
            words::line([Some(what), credit, Some(place), faults])
        });
        let skipped = self.skipped.iter().map(|SkippedReport { file, name, reason }| {
            let name = if name.is_empty() { String::new() } else { format!(" ({name})") };
            format!("Skipped {file}{name}: {reason}")
        });
        let playable = self.charts.iter().filter(|chart| chart.audio.is_some()).count() as u32;
        let outcome = if is_dry_run { "would be in the library" } else { "now in the library" };
        let total = format!("{} {outcome}", words::count(playable, "chart"));
        let lines: Vec<_> =
            charts.chain(skipped).map(|line| output::plain(&line)).chain([total]).collect();
        lines.join("\n")
    }
}

impl ChartReport {
    fn new(
        listed: &ListedChartFile,
        chart: ImportedChart,
        song: Option<&(SongId, Analysis)>,
    ) -> anyhow::Result<Self> {
        let offset = song.map_or(Millis::ZERO, |(_, analysis)| import::offset(&chart, analysis));
        let aligned = match song {
            Some((id, analysis)) => Chart::imported(*id, analysis, &chart)?,
            None => Chart::unaligned(&chart)?,
        };
        let named = listed.audio.as_ref().unwrap_or(&listed.file);
        Ok(Self {
            file: listed.file.display().to_string(),
            title: library::title(listed.heading.title.as_deref(), named),
            artist: listed.heading.artist.clone().unwrap_or_default(),
            name: chart.credit.name().into(),
            author: chart.credit.author().into(),
            audio: song.and(listed.audio.as_ref()).map(|audio| audio.display().to_string()),
            lanes: chart.lanes,
            offset_ms: offset,
            rating: aligned.rating(Rate::NORMAL).into(),
            mended: chart.slips_with(aligned.notes().len()),
            course_id: song.map(|_| Course::from(aligned).id()),
            left_out: chart.left_out,
            notes: chart.notes,
        })
    }
}
