//! The chart editor's screen. The draft, and the edits that can be made to it, are in the shared crate.

mod actions;
mod dialogs;
mod exporting;
mod figures;
pub(crate) mod fixtures;
mod keys;
mod paint;
mod playback;
mod pointer;
mod sheet;
mod start;
mod tempo;
#[cfg(all(test, feature = "embedded-server"))]
mod tests;
mod view;
mod visits;
mod waveform;

use std::cell::Cell;
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::Arc;

use actions::Action;
use dialogs::Answer;
use figures::Figures;
use keys::Keys;
use playback::Playback;
use pointer::Pointer;
use pulsegrid_shared::rhythm::draft::{Draft, Edit, Editor, Snap};
use pulsegrid_shared::{LaneCount, Millis};
pub(super) use start::choose;
use waveform::Waveform;

use super::drafts::OwnChart;
use crate::platform::Moment;
use crate::platform::input::Event;
use crate::screens::{Context, Go, Screen};
use crate::services::profile::ProgressEvent;
use crate::services::song::Song;
use crate::ui::backdrop::Scene;
use crate::ui::{Node, Ui};

/// The view covers most of its way to the cursor in this long.
const GLIDE_SECONDS: f64 = 0.04;

/// What is beside the lanes.
#[derive(Clone, Copy, PartialEq)]
enum Panel {
    /// Buttons for the pointer, while the keys work the lanes.
    Tools,
    /// Every action, in a list that the keys and a pad can work.
    Menu,
    Tempo,
}

struct EditorScreen {
    song: Arc<Song>,
    /// Where the draft is stored.
    name: String,
    /// Whether it is stored at all. A copy that nobody changes is not.
    is_stored: bool,
    editor: Editor,
    figures: Figures,
    /// How many edits the profile has yet to be told of.
    edits: u32,
    cursor: Millis,
    /// The time that is drawn at the cursor's line, in milliseconds, and when that was worked out.
    shown: (f64, Moment),
    /// Where a passage that is being selected with the cursor starts.
    mark: Option<Millis>,
    /// The stretch of time that was selected, which may reach beyond its notes or have none.
    passage: Option<RangeInclusive<Millis>>,
    snap: Snap,
    /// The height of a millisecond.
    zoom: f32,
    panel: Panel,
    pointer: Pointer,
    keys: Keys,
    playback: Playback,
    waveform: Waveform,
    /// What a dialog over the editor has been told, to be acted on when it closes.
    answer: Rc<Cell<Option<Answer>>>,
}

impl EditorScreen {
    fn new(song: Arc<Song>, OwnChart { name, draft }: OwnChart, is_stored: bool) -> Self {
        let beats = draft.tempos().beats(Millis::ZERO..=song.analysis.duration).next();
        let first = draft.notes().first().map(|note| note.time).or(beats.map(|beat| beat.time));
        let cursor = first.unwrap_or_default();
        Self {
            name,
            is_stored,
            figures: Figures::of(&draft, song.analysis.duration),
            editor: Editor::new(draft),
            edits: 0,
            cursor,
            shown: (cursor.0.into(), Moment::default()),
            mark: None,
            passage: None,
            snap: Snap::Beat(4),
            zoom: sheet::DEFAULT_ZOOM,
            panel: Panel::Tools,
            pointer: Pointer::default(),
            keys: Keys::default(),
            playback: Playback::default(),
            waveform: Waveform::default(),
            answer: Rc::default(),
            song,
        }
        .with_last_visit()
    }

    fn draft(&self) -> &Draft {
        self.editor.draft()
    }

    /// Makes an edit, or tells the player why not.
    fn edit(&mut self, edit: Edit, context: &mut Context) {
        self.passage.take_if(|_| !matches!(edit, Edit::Regenerate(..)));
        match self.editor.apply(edit, &self.song.analysis) {
            Ok(true) => {
                self.edits += 1;
                self.note_change(context);
            }
            Ok(false) => {}
            Err(error) => context.notify(&error.to_string()),
        }
    }

    fn note_change(&mut self, context: &mut Context) {
        tracing::debug!("the draft has {} notes", self.draft().notes().len());
        (self.figures, self.is_stored) =
            (Figures::of(self.draft(), self.song.analysis.duration), true);
        context.autosave.keep(&self.name, self.draft().clone());
    }

    /// The place in the song that is nearest to a time and that notes snap to.
    fn snapped(&self, time: Millis) -> Millis {
        let nearest =
            |time| self.snap.nearest(time, self.draft().tempos(), &self.song.analysis.onsets);
        let place = nearest(time.clamp(Millis::ZERO, self.song.analysis.duration));
        if place < Millis::ZERO { self.next_place(place, 1).unwrap_or_default() } else { place }
    }

    /// The place after a time, or before it if `direction` is negative.
    fn next_place(&self, time: Millis, direction: i32) -> Option<Millis> {
        let (tempos, onsets) = (self.draft().tempos(), &self.song.analysis.onsets);
        // A note that rounding has left beside its line is on it.
        match direction > 0 {
            true => self.snap.after(time + Millis(1), tempos, onsets),
            false => self.snap.before(time - Millis(1), tempos, onsets),
        }
    }

    /// Moves the cursor, and with it the music and any passage that is being selected.
    fn seek(&mut self, time: Millis, context: &mut Context) {
        self.cursor = time.clamp(Millis::ZERO, self.song.analysis.duration);
        if self.playback.is_playing() {
            self.playback.play(&self.song, self.cursor, context);
        }
        self.select_marked();
    }

    fn select_marked(&mut self) {
        if let Some(mark) = self.mark {
            let span = mark.min(self.cursor) - Millis(1)..=mark.max(self.cursor) + Millis(1);
            self.editor.select(|note, _| span.contains(&note.time));
            self.passage = Some(span);
        }
    }

    /// Stops the music, and rests the cursor where a note can go.
    fn pause(&mut self, context: &mut Context) {
        if self.playback.stop(context) {
            self.seek(self.snapped(self.cursor), context);
        }
    }

    fn count_edits(&mut self, context: &mut Context) {
        context.profile.record(ProgressEvent::Edits(std::mem::take(&mut self.edits)));
    }
}

impl Screen for EditorScreen {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        self.page(ui, context)
    }

    fn shown(&mut self, context: &mut Context) {
        tracing::info!("editing {}", self.draft().credit().name());
        context.music.stop();
        self.playback.stop(context);
        self.keys.let_go();
        self.pointer.let_go();
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        self.respond(event, context)
    }

    fn takes_right_click(&self) -> bool {
        true
    }

    /// Closes one thing at a time: a panel, a drag, the selection, and then the editor.
    fn back(&mut self, context: &mut Context) -> Go {
        if self.panel != Panel::Tools {
            self.panel = Panel::Tools;
        } else if self.pointer.is_dragging() {
            self.pointer.let_go();
        } else if self.passage.take().is_some() || !self.editor.selection().is_empty() {
            self.mark = None;
            self.editor.select(|_, _| false);
        } else {
            return self.leave(context);
        }
        Go::Stay
    }

    fn leave(&mut self, context: &mut Context) -> Go {
        self.playback.stop(context);
        self.count_edits(context);
        self.keep_visit();
        Go::Back
    }

    fn closing(&mut self, context: &mut Context) {
        self.count_edits(context);
    }

    fn update(&mut self, context: &mut Context) -> Go {
        if let Some(answer) = self.answer.take() {
            return self.follow(answer, context);
        }
        let seconds = context.now.seconds_since(std::mem::replace(&mut self.shown.1, context.now));
        let target = f64::from(self.cursor.0);
        match self.playback.update(self.editor.draft(), context) {
            Some((time, shown)) => {
                (self.cursor, self.shown.0) = (time.max(Millis::ZERO), shown.0.into());
                if time >= self.song.analysis.duration {
                    self.pause(context);
                }
            }
            None if context.settings().display.reduced_motion => self.shown.0 = target,
            None => {
                self.shown.0 =
                    target + (self.shown.0 - target) * (-f64::from(seconds) / GLIDE_SECONDS).exp()
            }
        }
        self.scroll_at_edge(seconds, context);
        self.waveform.fill(&self.song.track, Millis(self.shown.0 as i32), sheet::reach(self.zoom));
        Go::Stay
    }

    fn scene(&self) -> Scene {
        Scene { brightness: 0.25, ..Scene::MENU }
    }

    fn lanes(&self, _: &Context) -> LaneCount {
        self.draft().lanes()
    }
}
