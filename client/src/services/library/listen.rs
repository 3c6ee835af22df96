//! Reads a file for the library: its tags, which is quick, or all of it, which can be called off.

use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use pulsegrid_shared::audio::{self, AudioError, CONVERT_ADVICE, Decoder, Tags};
use pulsegrid_shared::import;
use serde::{Deserialize, Serialize};

use super::{Absence, Facts, Identity, Record, Stage};
use crate::platform::files;
use crate::platform::files::Content;
use crate::platform::work::{self, Data, Job, JobInput, NativeOnly};

/// Raised to stop the reading of a file within one buffer of it.
#[derive(Clone, Default)]
pub(super) struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub(super) fn set(&self, raised: bool) {
        self.0.store(raised, Ordering::Relaxed);
    }

    pub(super) fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

struct Interruptible(Box<dyn Content>, Interrupt);

impl Read for Interruptible {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1.is_raised() { Err(io::Error::other("called off")) } else { self.0.read(buffer) }
    }
}

impl Seek for Interruptible {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

#[derive(Serialize, Deserialize)]
pub(super) enum Failure {
    /// The file is out of reach, which may pass.
    Absent(Absence),
    /// Its content is in no known format.
    NotAudio,
    /// Its content is at fault in another way.
    Unplayable(String),
}

impl Failure {
    pub(super) fn note_in(self, record: &mut Record, path: &Path) {
        match self {
            Self::Absent(absence) => record.absence = Some(absence),
            Self::NotAudio => {
                record.stage = Stage::Unplayable(explain(&AudioError::NotAudio, path))
            }
            Self::Unplayable(reason) => record.stage = Stage::Unplayable(reason),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Absent(absence_for(&error))
    }
}

impl From<AudioError> for Failure {
    fn from(error: AudioError) -> Self {
        match error {
            AudioError::Unreadable(_) => Self::Absent(Absence::Unreadable(error.to_string())),
            AudioError::NotAudio => Self::NotAudio,
            _ => Self::Unplayable(error.to_string()),
        }
    }
}

/// Why a file cannot be played. Its name may tell a format that its bytes did not.
pub(crate) fn explain(error: &AudioError, path: &Path) -> String {
    match path
        .extension()
        .filter(|_| *error == AudioError::NotAudio && import::is_other_audio(path))
    {
        Some(kind) => format!(
            "{} files cannot be played: {CONVERT_ADVICE}",
            kind.to_ascii_uppercase().display()
        ),
        None => error.to_string(),
    }
}

fn absence_for(error: &io::Error) -> Absence {
    match error.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Absence::Missing,
        _ => Absence::Unreadable(format!("the file cannot be read: {error}")),
    }
}

/// Why the file cannot be opened now, if it cannot.
pub(super) fn absence(path: &Path) -> Option<Absence> {
    files::open_plain(files::holder(path)).err().map(|error| absence_for(&error))
}

/// The file that is being listened to.
struct ScannedFile(JobInput, Interrupt);

impl ScannedFile {
    fn new(file: JobInput, interrupt: NativeOnly<Interrupt>) -> Self {
        Self(file, interrupt.value.unwrap_or_default())
    }

    fn open(&self) -> Result<Interruptible, Failure> {
        Ok(Interruptible(self.0.open()?.0, self.1.clone()))
    }

    fn tags(&self) -> Result<Tags, Failure> {
        Ok(Tags::of(self.open()?)?)
    }

    fn identify(&self) -> Result<Identity, Failure> {
        Identity::of(|| self.open())
    }

    fn hear(&self) -> Result<(Identity, Facts), Failure> {
        let identity = self.identify()?;
        let facts =
            Facts::of(identity.song, &audio::analyze(Decoder::open(self.open()?)?, |_| {})?);
        Ok((identity, facts.map_err(|error| Failure::Unplayable(error.to_string()))?))
    }
}

async fn listen<T: Data>(
    path: &Path,
    interrupt: &Interrupt,
    job: Job<NativeOnly<Interrupt>, Result<T, Failure>>,
) -> Result<T, Failure> {
    let done = work::run(JobInput::File(path.into()), interrupt.clone().into(), job).await;
    done.map_err(|error| Failure::Unplayable(format!("{error:#}")))?
}

pub(super) async fn tags(path: &Path, interrupt: &Interrupt) -> Result<Tags, Failure> {
    listen(path, interrupt, |file, stop, _| Ok(ScannedFile::new(file, stop).tags())).await
}

pub(super) async fn identify(path: &Path, interrupt: &Interrupt) -> Result<Identity, Failure> {
    listen(path, interrupt, |file, stop, _| Ok(ScannedFile::new(file, stop).identify())).await
}

pub(super) async fn hear(path: &Path, interrupt: &Interrupt) -> Result<(Identity, Facts), Failure> {
    listen(path, interrupt, |file, stop, _| Ok(ScannedFile::new(file, stop).hear())).await
}
