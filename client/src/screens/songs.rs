//! Choosing a song: the built-in album, a new track, or the way to the player's own files.

use macroquad::prelude::Rect;
use pulsegrid_shared::compose::{ALBUM, compose};
use pulsegrid_shared::{ComposedId, Millis, Seed};

use super::flow::{self, Purpose};
use super::{Go, Screen, files};
use crate::game::Context;
use crate::platform::input::{Event, Nav};
use crate::platform::{self, Moment};
use crate::song::Source;
use crate::ui::theme::{CONTENT_BOTTOM, CONTENT_TOP, CYAN, GOLD, SCREEN};
use crate::ui::{Canvas, List, Row, format};

/// A track is previewed once the selection has rested on it for this long.
const REST: Millis = Millis(200);

enum Choice {
    Files,
    Fresh,
    Track(ComposedId),
}

struct Songs {
    purpose: Purpose,
    /// Each choice, with its label and detail.
    choices: Vec<(Choice, String, String)>,
    list: List,
    preview_at: Option<Moment>,
}

pub(super) fn open(purpose: Purpose) -> Box<dyn Screen> {
    let track = |seed: Seed| {
        let id = ComposedId::full(seed);
        let song = compose(id).ok()?;
        let facts = format::song_facts(song.style_name(), song.milli_bpm(), song.duration());
        Some((Choice::Track(id), song.title().into(), facts))
    };
    let mut choices = vec![
        (Choice::Files, "Your own music".into(), "MP3, Ogg, Opus, FLAC, WAV, AIFF, M4A".into()),
        (Choice::Fresh, "Something new".into(), "A track that nobody has heard".into()),
    ];
    let first_track = choices.len();
    choices.extend(ALBUM.into_iter().filter_map(track));
    let area = Rect::new(SCREEN.x / 2.0 - 400.0, CONTENT_TOP, 800.0, CONTENT_BOTTOM - CONTENT_TOP);
    let mut list = List::column(area, 50.0, choices.len());
    list.select(first_track);
    Box::new(Songs { purpose, choices, list, preview_at: None })
}

impl Screen for Songs {
    fn shown(&mut self, context: &mut Context) {
        self.preview_at = Some(context.now);
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        let before = self.list.selected();
        let chosen = self.list.handle(event, context.audio());
        if self.list.selected() != before {
            self.preview_at = Some(context.now + REST);
        }
        let id = match chosen.map(|index| &self.choices[index].0) {
            None => return Go::Stay,
            Some(Choice::Files) => return Go::Push(files::open(self.purpose, context)),
            Some(Choice::Fresh) => ComposedId::full(Seed(platform::random())),
            Some(Choice::Track(id)) => *id,
        };
        Go::Push(flow::load_song(Source::Composed(id), self.purpose))
    }

    fn update(&mut self, context: &mut Context) -> Go {
        if self.preview_at.take_if(|due| context.now >= *due).is_some()
            && let Choice::Track(id) = self.choices[self.list.selected()].0
        {
            context.music.preview_composed(id);
        }
        Go::Stay
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        canvas.heading("Songs", if self.purpose.is_race() { "Pick one to race on" } else { "" });
        self.list.draw(canvas, |index| {
            let (choice, label, detail) = &self.choices[index];
            Row {
                label,
                detail,
                color: if matches!(choice, Choice::Track(_)) { CYAN } else { GOLD },
            }
        });
        canvas.hints(context.controls.device, &[(Nav::Confirm, "Choose"), (Nav::Back, "Back")]);
    }
}
