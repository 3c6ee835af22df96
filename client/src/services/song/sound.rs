//! The ways in which a song's sound is made, each beside the frame loop.

use std::sync::Arc;

use pulsegrid_shared::audio::{Decoder, Tags};
use pulsegrid_shared::compose::{Composition, compose};
use pulsegrid_shared::{ComposedId, SongId};
use serde::{Deserialize, Serialize};

use crate::platform::audio::Track;
use crate::platform::work::{self, JobInput, Sound};
use crate::synth::{self, Renderer};

/// What a file says of itself before it is decoded.
#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub(super) rate: u32,
    pub(super) title: Option<String>,
    pub(super) artist: Option<String>,
}

pub(super) fn decoder(file: &JobInput) -> anyhow::Result<Decoder> {
    Ok(Decoder::open(file.open()?.0)?)
}

pub(super) async fn header(file: JobInput) -> anyhow::Result<Header> {
    work::run(file, (), |file, (), _| {
        let tags = Tags::of(file.open()?.0)?;
        Ok(Header { rate: decoder(&file)?.sample_rate(), title: tags.title, artist: tags.artist })
    })
    .await
}

pub(super) fn decoded(file: JobInput, header: &Header) -> Arc<Track> {
    work::sound(header.rate, file, (), |file, ()| Ok(Box::new(decoder(&file)?)))
}

/// A worker is told of a composed song by the id that any song has.
pub(super) fn composition(id: SongId) -> anyhow::Result<Composition> {
    let SongId::Composed(id) = id else { anyhow::bail!("{id} is not a composed song") };
    Ok(compose(id)?)
}

pub(super) fn rendered(id: ComposedId) -> Arc<Track> {
    work::sound(synth::SAMPLE_RATE, JobInput::None, SongId::Composed(id), |_, id| {
        Ok(Box::new(Renderer::new(&composition(id)?)))
    })
}

/// Analysis has read the whole file already, so an error here can only end the sound early.
impl Sound for Decoder {
    fn next_block(&mut self) -> Option<&[[f32; 2]]> {
        self.next_frames().ok()?
    }
}

impl Sound for Renderer {
    fn next_block(&mut self) -> Option<&[[f32; 2]]> {
        self.next_frames()
    }
}
