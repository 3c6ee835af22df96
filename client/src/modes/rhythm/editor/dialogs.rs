//! The questions that the editor asks on screens of their own.

use std::rc::Rc;
use std::sync::Arc;

use pulsegrid_shared::protocol::limits::CREDIT_CHARS;
use pulsegrid_shared::rhythm::draft::Edit;
use pulsegrid_shared::run::Credit;

use super::{EditorScreen, exporting};
use crate::modes::rhythm::drafts::OwnChart;
use crate::screens::dialog::Dialog;
use crate::screens::text_entry::Question;
use crate::screens::{Context, Go, Screen};

/// Something that the editor asks about before it acts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Topic {
    Rename,
    Author,
    Duplicate,
    Export,
    Discard,
}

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
    pub(super) fn ask(&self, topic: Topic) -> Box<dyn Screen> {
        let credit = self.draft().credit().clone();
        let (name, author) = (credit.name().to_owned(), credit.author().to_owned());
        let credited = |name: &str, author: &str| {
            Credit::new(name.trim(), author.trim()).map_err(|it| it.to_string())
        };
        match topic {
            Topic::Author => {
                let question = Question::new("Author", "Who wrote this chart", CREDIT_CHARS)
                    .starting_with(author);
                self.asking(question, move |text| credited(&name, text).map(Answer::Rename))
            }
            Topic::Duplicate => {
                let question =
                    Question::new("Make a copy", "What the copy is called", CREDIT_CHARS);
                self.asking(question, move |text| credited(text, &author).map(Answer::Duplicate))
            }
            Topic::Discard => {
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
            Topic::Export => exporting::ask_for_format(self.draft(), &self.song),
            Topic::Rename => {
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
                self.leave(context);
                return Go::Replace(Box::new(Self::new(Arc::clone(&self.song), copy, true)));
            }
            Answer::Discard => {
                context.autosave.remove(&self.name);
                return self.leave(context);
            }
        }
        Go::Stay
    }
}
