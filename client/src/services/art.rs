//! Songs' covers and their charts' pictures, decoded as they come into view.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Cursor, Seek};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Context;
use image::io::{Limits, Reader};
use pulsegrid_shared::{audio, import};

use crate::platform::files;
use crate::platform::task::{self, Task};
use crate::platform::work::{self, JobInput};
use crate::ui::{IMAGE_SIZES, Image};

/// Three screens' worth of rows, at about a megabyte each.
const KEPT: usize = 32;
/// The longest side of a picture that is decoded. Backgrounds are up to 3840 pixels wide.
const MOST_PIXELS_ACROSS: u32 = 8192;

/// What an album's picture is called in its folder, the best first.
const COVER_NAMES: [&str; 4] = ["cover", "folder", "front", "album"];

/// The pictures that were asked for lately.
#[derive(Default)]
pub(crate) struct Art {
    /// The newest is last. One that cannot be read is `None`.
    decoded: VecDeque<(PathBuf, Option<Rc<Image>>)>,
    /// The first that was asked for in vain since the last update.
    wanted: RefCell<Option<PathBuf>>,
    decoding: Option<(PathBuf, Task<anyhow::Result<Vec<u8>>>)>,
}

impl Art {
    /// The picture, or a song file's cover, if it is ready. Asking for it in every frame makes it so.
    pub(crate) fn get(&self, path: Option<&Path>) -> Option<Rc<Image>> {
        let path = path?;
        let known = self.decoded.iter().find(|(known, _)| known == path);
        if known.is_none() {
            self.wanted.borrow_mut().get_or_insert_with(|| path.into());
        }
        known?.1.clone()
    }

    pub(crate) fn update(&mut self) {
        let wanted = self.wanted.take();
        let Some((path, task)) = &mut self.decoding else {
            self.decoding = wanted.map(|path| (path.clone(), Task::spawn(load(path))));
            return;
        };
        if let Some(pixels) = task.poll() {
            let path = std::mem::take(path);
            let pixels =
                pixels.inspect_err(|error| tracing::debug!("{}: {error:#}", path.display()));
            self.insert(path, pixels.ok().and_then(Image::new));
            self.decoding = None;
        }
    }

    pub(crate) fn insert(&mut self, path: PathBuf, image: Option<Image>) {
        self.decoded.push_back((path, image.map(Rc::new)));
        if self.decoded.len() > KEPT {
            self.decoded.pop_front();
        }
    }
}

/// A song with no cover of its own gets its folder's.
async fn load(path: PathBuf) -> anyhow::Result<Vec<u8>> {
    if import::is_picture(&path) {
        return picture(path).await;
    }
    let own = work::run_for_bytes(JobInput::File(path.clone()), (), |file, (), _| {
        decode(Cursor::new(audio::cover(file.open()?.0).context("it has no cover")?))
    });
    match own.await {
        Ok(pixels) => Ok(pixels),
        Err(error) => {
            picture(task::blocking(move || cover_beside(&path)).await.ok_or(error)?).await
        }
    }
}

async fn picture(path: PathBuf) -> anyhow::Result<Vec<u8>> {
    work::run_for_bytes(JobInput::File(path), (), |file, (), _| {
        decode(BufReader::new(file.open()?.0))
    })
    .await
}

fn cover_beside(song: &Path) -> Option<PathBuf> {
    let beside = files::list(song.parent()?).ok()?.into_iter().map(|entry| entry.path);
    let ranked = beside.filter(|path| import::is_picture(path)).filter_map(|path| {
        let stem = path.file_stem()?;
        Some((COVER_NAMES.iter().position(|name| stem.eq_ignore_ascii_case(name))?, path))
    });
    ranked.min().map(|(_, path)| path)
}

/// The middle of a JPEG or PNG file, as an [`Image`] has it.
fn decode(file: impl BufRead + Seek) -> anyhow::Result<Vec<u8>> {
    let mut reader = Reader::new(file).with_guessed_format()?;
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) =
        (Some(MOST_PIXELS_ACROSS), Some(MOST_PIXELS_ACROSS));
    reader.limits(limits);
    let (whole, shape) = (reader.decode()?.into_rgb8(), IMAGE_SIZES[0]);
    let width = whole.width().min(whole.height() * shape.x / shape.y).max(1);
    let height = whole.height().min(width * shape.y / shape.x).max(1);
    let (left, top) = ((whole.width() - width) / 2, (whole.height() - height) / 2);
    let middle = image::imageops::crop_imm(&whole, left, top, width, height);
    let sizes = IMAGE_SIZES.map(|size| image::imageops::thumbnail(&*middle, size.x, size.y));
    let pixels = sizes.iter().flat_map(|image| image.pixels());
    Ok(pixels.flat_map(|&image::Rgb([red, green, blue])| [red, green, blue, u8::MAX]).collect())
}
