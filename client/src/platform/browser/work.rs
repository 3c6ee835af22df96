//! Heavy work, in Web Workers. Each runs another copy of this program, and has no window.

use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::anyhow;
use serde::{Deserialize, Serialize};

use super::bridge::{self, Channel, WorkerEntry};
use super::task;
use crate::platform::audio::Track;
use crate::platform::files;
use crate::platform::work::{Data, Job, JobInput, Opener, Sound};

/// A sound is sent in pieces of at least this many frames, and can be called off between them.
const PIECE_FRAMES: usize = 1 << 15;

/// What a worker sends. The bytes that go with it are the answer's JSON, or the frames.
#[derive(Serialize, Deserialize)]
enum News {
    Progress(u16),
    Frames,
    Done,
    Failed(String),
}

fn send_out(lane: &str, entry: WorkerEntry, file: &JobInput, input: impl Data) -> Channel {
    let (file, bytes) = match file {
        JobInput::None => (None, &[][..]),
        JobInput::File(path) => (Some(path.as_path()), &[][..]),
        JobInput::Bytes(bytes) => (None, &bytes[..]),
    };
    // As text, since a number that JavaScript has read may have lost digits.
    let input = serde_json::to_string(&(file, input)).expect("it is plain data");
    Channel::open((lane, entry, input, file.map(files::holder)), bytes)
}

pub(crate) async fn run_reporting<In: Data, Out: Data>(
    file: JobInput,
    input: In,
    job: Job<In, Out>,
    progress: impl FnMut(u16) + Send + 'static,
) -> anyhow::Result<Out> {
    let answer = ask(WorkerEntry::new(serve_job, job), file, input, progress).await?;
    Ok(serde_json::from_slice(&answer)?)
}

/// Its answer crosses as it is, since bytes are four times as long in JSON.
pub(crate) async fn run_for_bytes<In: Data>(
    file: JobInput,
    input: In,
    job: Job<In, Vec<u8>>,
) -> anyhow::Result<Vec<u8>> {
    ask(WorkerEntry::new(serve_bytes, job), file, input, |_| {}).await
}

async fn ask(
    entry: WorkerEntry,
    file: JobInput,
    input: impl Data,
    mut progress: impl FnMut(u16) + Send + 'static,
) -> anyhow::Result<Vec<u8>> {
    // With no file it is short, and must not wait behind an analysis.
    let lane = if matches!(file, JobInput::None) { "short" } else { "long" };
    let mut news = send_out(lane, entry, &file, input);
    loop {
        match news.next().await {
            Ok((News::Progress(done), _)) => progress(done),
            Ok((News::Failed(cause), _)) | Err(cause) => return Err(anyhow!(cause)),
            Ok((_, answer)) => return Ok(answer),
        }
    }
}

/// A track that fills with what `open` gives. If that fails, the track is empty.
pub(crate) fn sound<In: Data>(
    rate: u32,
    file: JobInput,
    input: In,
    open: Opener<In>,
) -> Arc<Track> {
    let mut news = send_out("short", WorkerEntry::new(serve_sound, open), &file, input);
    let (track, mut writer) = Track::new(rate);
    task::detach(async move {
        loop {
            match news.next().await {
                Ok((News::Frames, bytes)) => {
                    let samples: Vec<_> =
                        bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
                    if !writer.write(samples.as_chunks().0) {
                        return;
                    }
                }
                Ok((News::Failed(cause), _)) | Err(cause) => {
                    return tracing::warn!("a song is silent: {cause}");
                }
                Ok(_) => return,
            }
        }
    });
    track
}

thread_local!(static SOUND: RefCell<Option<Box<dyn Sound>>> = const { RefCell::new(None) });

fn post(news: News, bytes: &[u8]) {
    bridge::call::<()>(("post", news), bytes).ok();
}

/// A worker has one file, whatever name it is asked for by.
fn given<In: Data>() -> anyhow::Result<(JobInput, In)> {
    let input: String = bridge::ask(("input",)).map_err(|cause| anyhow!(cause))?;
    let (path, input): (Option<PathBuf>, In) = serde_json::from_str(&input)?;
    Ok((JobInput::File(path.unwrap_or_else(|| "file".into())), input))
}

fn serve_job<In: Data, Out: Data>(job: Job<In, Out>) {
    answer(work_on(job).and_then(|answer| Ok(serde_json::to_vec(&answer)?)));
}

fn serve_bytes<In: Data>(job: Job<In, Vec<u8>>) {
    answer(work_on(job));
}

fn work_on<In: Data, Out>(job: Job<In, Out>) -> anyhow::Result<Out> {
    let mut shown = 0;
    let mut progress = |done: u16| {
        if std::mem::replace(&mut shown, done / 10) != done / 10 {
            post(News::Progress(done), &[]);
        }
    };
    given().and_then(|(file, input)| job(file, input, &mut progress))
}

fn answer(bytes: anyhow::Result<Vec<u8>>) {
    match bytes {
        Ok(answer) => post(News::Done, &answer),
        Err(error) => post(News::Failed(format!("{error:#}")), &[]),
    }
}

fn serve_sound<In: Data>(open: Opener<In>) {
    match given().and_then(|(file, input)| open(file, input)) {
        Ok(sound) => SOUND.set(Some(sound)),
        Err(error) => post(News::Failed(format!("{error:#}")), &[]),
    }
}

pub(super) fn step() {
    let Some(mut sound) = SOUND.take() else { return };
    let mut piece = Vec::new();
    while piece.len() < PIECE_FRAMES * size_of::<[f32; 2]>() {
        let Some(frames) = sound.next_block() else {
            post(News::Frames, &piece);
            return post(News::Done, &[]);
        };
        piece.extend(frames.as_flattened().iter().flat_map(|sample| sample.to_le_bytes()));
    }
    post(News::Frames, &piece);
    SOUND.set(Some(sound));
}
