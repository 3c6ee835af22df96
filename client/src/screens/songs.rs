//! Choosing a song: the built-in album, a new track, or the way to the player's own files.

use pulsegrid_shared::compose::{ALBUM, compose};
use pulsegrid_shared::{ComposedId, Millis, Seed};

use super::flow::{self, Offer, Purpose};
use super::{Go, Screen, files};
use crate::game::Context;
use crate::platform::input::{Event, Nav};
use crate::platform::{self, Moment};
use crate::song::Source;
use crate::ui::theme::{COLUMN, CYAN, GOLD};
use crate::ui::{Canvas, List, Row, format};

/// A track is previewed once the selection has rested on it for this long.
const REST: Millis = Millis(200);

enum Choice {
    Files,
    Fresh,
    Puzzle,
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
    if purpose.is_race() {
        choices.push((Choice::Puzzle, "The puzzle".into(), "Three fresh boards each race".into()));
    }
    let first_track = choices.len();
    choices.extend(ALBUM.into_iter().filter_map(track));

    let mut list = List::column(COLUMN, 50.0, choices.len());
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
            Some(Choice::Puzzle) => {
                return Go::Push(flow::take(Offer::puzzle_race(), self.purpose));
            }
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
        let (name, aside) =
            if self.purpose.is_race() { ("Course", "Pick one to race on") } else { ("Songs", "") };
        canvas.heading(name, aside);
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
