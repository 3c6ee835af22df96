//! The questions that the editor asks on screens of their own, and exporting.

use std::rc::Rc;
use std::sync::Arc;

use anyhow::Context as _;
use pulsegrid_shared::protocol::limits::CREDIT_CHARS;
use pulsegrid_shared::rhythm::draft::{Draft, Edit};
use pulsegrid_shared::rhythm::export::file_stem;
use pulsegrid_shared::run::Credit;

use super::{Action, EditorScreen};
use crate::modes::rhythm::drafts::OwnChart;
use crate::modes::rhythm::export::{self, Audio, Format};
use crate::platform::{Storage, task};
use crate::screens::dialog::Dialog;
use crate::screens::text_entry::Question;
use crate::screens::waiting::{then, wait_for};
use crate::screens::{Context, Go, Screen, flow};
use crate::services::profile::ProgressEvent;
use crate::services::song::Song;

/// What the player said.
pub(super) enum Answer {
    Rename(Credit),
    /// Go on with a copy that has this name.
    Duplicate(Credit),
    /// In thousandths.
    Bpm(u32),
    Discard,
}

impl EditorScreen {
    pub(super) fn ask(&self, action: Action) -> Box<dyn Screen> {
        let credit = self.draft().credit().clone();
        let (name, author) = (credit.name().to_owned(), credit.author().to_owned());
        let credited = |name: &str, author: &str| {
            Credit::new(name.trim(), author.trim()).map_err(|it| it.to_string())
        };
        match action {
            Action::Author => {
                let question = Question::new("Author", "Who wrote this chart", CREDIT_CHARS)
                    .starting_with(author);
                self.asking(question, move |text| credited(&name, text).map(Answer::Rename))
            }
            Action::Duplicate => {
                let question =
                    Question::new("Make a copy", "What the copy is called", CREDIT_CHARS);
                self.asking(question, move |text| credited(text, &author).map(Answer::Duplicate))
            }
            Action::Discard => {
                let answer = Rc::clone(&self.answer);
                Dialog::new(
                    "Delete this chart?",
                    format!("“{name}” will be gone for good. Its scores stay."),
                )
                .choice("Keep it", |_| Go::Back)
                .choice("Delete it", move |_| {
                    answer.set(Some(Answer::Discard));
                    Go::Back
                })
                .open()
            }
            Action::Export => self.ask_for_format(),
            _ => {
                let question = Question::new("Name", "What this chart is called", CREDIT_CHARS)
                    .starting_with(name);
                self.asking(question, move |text| credited(text, &author).map(Answer::Rename))
            }
        }
    }

    pub(super) fn ask_for_bpm(&self) -> Box<dyn Screen> {
        let now = (f64::from(self.tempo().milli_bpm()) / 1000.0).to_string();
        let question = Question::new("BPM", "The tempo at the cursor, such as 128 or 174.5", 16);
        self.asking(question.starting_with(now), |text| {
            let number = text.to_lowercase().replace("bpm", "").replace(',', ".");
            let bpm = number.trim().parse().ok().filter(|bpm: &f64| (10.0..=1000.0).contains(bpm));
            let bpm = bpm.ok_or("a tempo is a number from 10 to 1000")?;
            Ok(Answer::Bpm((bpm * 1000.0).round() as u32))
        })
    }

    fn asking(
        &self,
        question: Question,
        read: impl Fn(&str) -> Result<Answer, String> + 'static,
    ) -> Box<dyn Screen> {
        let answer = Rc::clone(&self.answer);
        question.ask(move |text, _| {
            answer.set(Some(read(text)?));
            Ok(Go::Back)
        })
    }

    pub(super) fn follow(&mut self, answer: Answer, context: &mut Context) -> Go {
        match answer {
            Answer::Rename(credit) => self.edit(Edit::Rename(credit), context),
            Answer::Bpm(milli_bpm) => self.change_tempos(context, |tempos, index| {
                tempos[index] = tempos[index].with_milli_bpm(milli_bpm)
            }),
            Answer::Duplicate(credit) => {
                let copy = OwnChart::new(self.draft().clone().with_credit(credit));
                context.autosave.keep(&copy.name, copy.draft.clone());
                self.count_edits(context);
                return Go::Replace(Box::new(Self::new(Arc::clone(&self.song), copy, true)));
            }
            Answer::Discard => {
                context.autosave.remove(&self.name);
                return self.leave(context);
            }
        }
        Go::Stay
    }

    fn ask_for_format(&self) -> Box<dyn Screen> {
        let choose = |format| {
            let (draft, song) = (self.draft().clone(), Arc::clone(&self.song));
            move |_: &mut Context| Go::Replace(exporting(format, draft.clone(), Arc::clone(&song)))
        };
        let text = "An .osz opens in osu!mania and Quaver. A .sm is for StepMania and Etterna. Both come with the song's audio.";
        Dialog::new("Export", text.into())
            .choice("As .osz", choose(Format::Osz))
            .choice("As .sm", choose(Format::Sm))
            .choice("Back", |_| Go::Back)
            .open()
    }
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
    let hash = pulsegrid_shared::FileHash::of_bytes(&bytes);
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
