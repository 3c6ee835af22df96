//! Exporting a draft from the editor.

use std::sync::Arc;

use anyhow::Context as _;
use pulsegrid_shared::rhythm::draft::Draft;
use pulsegrid_shared::rhythm::export::file_stem;
use pulsegrid_shared::{FileHash, words};

use crate::modes::rhythm::export::{self, Audio, Format};
use crate::platform::{Storage, task};
use crate::screens::dialog::Dialog;
use crate::screens::waiting::{then, wait_for};
use crate::screens::{Context, Go, Screen, flow};
use crate::services::profile::ProgressEvent;
use crate::services::song::Song;

pub(super) fn ask_for_format(draft: &Draft, song: &Arc<Song>) -> Box<dyn Screen> {
    let choose = |format| {
        let (draft, song) = (draft.clone(), Arc::clone(song));
        move |_: &mut Context| Go::Replace(exporting(format, draft.clone(), Arc::clone(&song)))
    };
    let text = "An .osz opens in osu!mania and Quaver. A .sm is for StepMania and Etterna. Both come with the song's audio.";
    let remark = export::sm_remark(draft).map_or(String::new(), |remark| {
        format!(
            "\n\n{} To avoid that, select all the notes and choose Snap notes.",
            words::sentence(&remark)
        )
    });
    Dialog::new("Export", format!("{text}{remark}"))
        .choice("As .osz", choose(Format::Osz))
        .choice("As .sm", choose(Format::Sm))
        .choice("Back", |_| Go::Back)
        .open()
}

fn exporting(format: Format, draft: Draft, song: Arc<Song>) -> Box<dyn Screen> {
    wait_for("Exporting", move |context, _| {
        let (file, storage) = (context.library.locate(song.id), context.storage.clone());
        async move {
            let written = match Audio::of(&song, file).await {
                Ok(audio) => {
                    task::blocking(move || write(format, &draft, &song, &audio, &storage)).await
                }
                Err(error) => Err(error),
            };
            then(move |context| {
                Go::Replace(match written {
                    Ok(name) => {
                        context.profile.record(ProgressEvent::ChartExported);
                        let advice = match format {
                            Format::Osz => "Open it with osu!, or drop it on Quaver.",
                            Format::Sm => {
                                "Put it and its audio in one folder, inside a pack in the game's Songs folder."
                            }
                        };
                        flow::exported(&context.storage.path(&name), advice)
                    }
                    Err(error) => Dialog::failure("Cannot export", &format!("{error:#}")),
                })
            })
        }
    })
}

/// Gives the name of the chart's file. No earlier export is replaced, since it may have been imported.
fn write(
    format: Format,
    draft: &Draft,
    song: &Song,
    audio: &Audio,
    storage: &Storage,
) -> anyhow::Result<String> {
    let (title, audio_name) =
        (file_stem(&song.title), format!("{}.{}", file_stem(&song.title), audio.extension));
    let bytes = export::chart_file(format, draft, song, (&audio_name, audio))?;
    let hash = FileHash::of_bytes(&bytes);
    let stem = format!("exports/{title} [{}] {hash:.4}", file_stem(draft.credit().name()));
    let save = |name: String, bytes: &[u8]| {
        let saved = storage.write(&name, bytes);
        saved
            .with_context(|| format!("cannot save {}", storage.path(&name).display()))
            .map(|()| name)
    };
    match format {
        Format::Osz => save(format!("{stem}.osz"), &bytes),
        Format::Sm => {
            let name = save(format!("{stem}/{title}.sm"), &bytes)?;
            save(format!("{stem}/{audio_name}"), &audio.bytes).map(|_| name)
        }
    }
}
