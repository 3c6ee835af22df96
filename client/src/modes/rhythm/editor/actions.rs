//! What a button, a key or a line of the menu does.

use std::cell::RefCell;

use pulsegrid_shared::rhythm::draft::{Clip, Edit, EditError, Regeneration, Snap};
use pulsegrid_shared::{Millis, Seed};

use super::dialogs::Topic;
use super::{EditorScreen, Panel, sheet};
use crate::modes::rhythm::Charts;
use crate::platform;
use crate::screens::flow::{self, PlayRequest};
use crate::screens::play::PracticeOptions;
use crate::screens::{Context, Go};

/// Sixteen beats at the slowest tempo.
const LONGEST_BAR: Millis = Millis::from_seconds(96);

// It outlasts an editor, so that notes can be copied from one chart to another.
thread_local!(static CLIPBOARD: RefCell<Clip> = RefCell::default());

/// Something that the editor can do. A number is a direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    Play,
    Test,
    Undo,
    Redo,
    Step(i32),
    Bar(i32),
    ToStart,
    ToEnd,
    Snap(i32),
    /// The next snap, and after the last the first.
    NextSnap,
    Speed(i32),
    Zoom(i32),
    HitSounds,
    Metronome,
    /// Switches what a drag does between placing notes and selecting them.
    Tool,
    /// Starts or stops selecting the passage that the cursor goes over.
    Mark,
    SelectAll,
    Notes(NoteAction),
    Tempo,
    Menu,
    Save,
    Ask(Topic),
}

/// Something that is done to the selection, or with the clipboard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum NoteAction {
    Cut,
    Copy,
    Paste,
    Delete,
    Mirror,
    Shift(i32),
    ShiftLanes(i32),
    Stretch(i32),
    SnapNotes,
    Denser,
    Sparser,
    OtherLanes,
}

impl EditorScreen {
    pub(super) fn act(&mut self, action: Action, context: &mut Context) -> Go {
        match action {
            Action::Play if self.playback.is_playing() => self.pause(context),
            Action::Play => self.playback.play(&self.song, self.cursor, context),
            Action::Test => return self.test(context),
            Action::Undo | Action::Redo => self.step_history(action == Action::Undo, context),
            Action::Step(direction) => self.step(direction, context),
            Action::ToStart | Action::ToEnd => self.go_to_end(action == Action::ToEnd, context),
            Action::NextSnap if self.snap == Snap::Sound => self.snap = Snap::ALL[0],
            Action::NextSnap => return self.act(Action::Snap(1), context),
            Action::Snap(by) => {
                let index = Snap::ALL.iter().position(|&snap| snap == self.snap).unwrap_or(0);
                self.snap =
                    *Snap::ALL.get(index.saturating_add_signed(by as isize)).unwrap_or(&self.snap);
            }
            Action::Bar(direction) => self.step_bar(direction, context),
            Action::Speed(by) => {
                self.playback.change_speed(by);
                self.seek(self.cursor, context);
            }
            Action::Zoom(by) => self.zoom = sheet::zoomed(self.zoom, by),
            Action::HitSounds => self.playback.has_hit_sounds ^= true,
            Action::Metronome => self.playback.has_metronome ^= true,
            Action::Tool => self.pointer.selects ^= true,
            Action::Mark => {
                self.select_marked();
                self.mark = self.mark.is_none().then_some(self.cursor);
                self.select_marked();
            }
            Action::SelectAll => {
                self.editor.select(|_, _| true);
                (self.mark, self.passage) =
                    (None, Some(Millis::ZERO..=self.song.analysis.duration));
            }
            Action::Tempo => self.toggle_panel(Panel::Tempo),
            Action::Menu => self.toggle_panel(Panel::Menu),
            Action::Save => {
                self.note_change(context);
                context.autosave.hurry();
            }
            Action::Ask(topic) => {
                self.pause(context);
                return self.ask(topic).into();
            }
            Action::Notes(action) => self.change_notes(action, context),
        }
        Go::Stay
    }

    fn change_notes(&mut self, action: NoteAction, context: &mut Context) {
        let (selection, cursor) = (self.editor.selection(), self.cursor);
        let first = selection.first().map_or(cursor, |note| note.time);
        let end = selection.first().map_or(cursor, |note| note.end());
        let next = |from, direction| self.next_place(from, direction).unwrap_or(from);
        if matches!(action, NoteAction::Copy | NoteAction::Cut) && !selection.is_empty() {
            CLIPBOARD.set(self.editor.copy());
        }
        let edit = match action {
            NoteAction::Copy if selection.is_empty() => {
                return context.notify(&EditError::NothingSelected.to_string());
            }
            NoteAction::Copy => {
                self.mark = None;
                return context.notify("copied; Paste puts them at the cursor");
            }
            NoteAction::Paste => match CLIPBOARD.with_borrow(Clip::clone) {
                clip if clip.is_empty() => return context.notify("copy some notes first"),
                clip if self.playback.is_playing() => {
                    Edit::Paste { clip, at: self.snapped(cursor) }
                }
                clip => Edit::Paste { clip, at: cursor },
            },
            NoteAction::Mirror => Edit::Mirror,
            NoteAction::Shift(by) => Edit::Move { from: first, to: next(first, by), lanes: 0 },
            NoteAction::ShiftLanes(lanes) => Edit::Move { from: first, to: first, lanes },
            NoteAction::Stretch(by) => Edit::Stretch { from: end, to: next(end, by) },
            NoteAction::SnapNotes => Edit::Snap(self.snap),
            NoteAction::Denser => return self.regenerate(Regeneration::Denser, context),
            NoteAction::Sparser => return self.regenerate(Regeneration::Sparser, context),
            NoteAction::OtherLanes => {
                return self
                    .regenerate(Regeneration::OtherLanes(Seed(platform::random())), context);
            }
            NoteAction::Cut | NoteAction::Delete => Edit::Delete,
        };
        self.mark = None;
        self.edit(edit, context);
    }

    /// Charts the selected passage again, or else the one from the first selected note to the last.
    fn regenerate(&mut self, how: Regeneration, context: &mut Context) {
        let ends = self.editor.selection().first().zip(self.editor.selection().last());
        self.passage = self.passage.take().or(ends.map(|(first, last)| first.time..=last.time));
        self.mark = None;
        match self.passage.clone() {
            Some(passage) => self.edit(Edit::Regenerate(how, passage), context),
            None => context.notify("select a passage first"),
        }
    }

    fn toggle_panel(&mut self, panel: Panel) {
        self.panel = if self.panel == panel { Panel::Tools } else { panel };
    }

    /// While the song plays a step is a second, since a finer one would be lost at once.
    fn step(&mut self, direction: i32, context: &mut Context) {
        let next = match self.playback.is_playing() {
            true => Some(self.cursor + Millis(1000 * direction)),
            false => self.next_place(self.cursor, direction),
        };
        if let Some(next) = next.filter(|&next| next >= Millis::ZERO || self.playback.is_playing())
        {
            self.seek(next, context);
        }
    }

    fn step_bar(&mut self, direction: i32, context: &mut Context) {
        let (tempos, cursor, end) =
            (self.draft().tempos(), self.cursor, self.song.analysis.duration);
        let bars = |span| tempos.beats(span).filter(|beat| beat.in_bar == 0).map(|beat| beat.time);
        // While the song plays, the bar that has only just begun is passed over.
        let back = Millis(if self.playback.is_playing() { 500 } else { 2 });
        let next = match direction > 0 {
            true => bars(cursor + Millis(2)..=end).next(),
            false => bars((cursor - LONGEST_BAR).max(Millis::ZERO)..=cursor - back).last(),
        };
        next.into_iter().for_each(|time| self.seek(time, context));
    }

    /// Goes to the first or the last note, and from there to the song's own start or end.
    fn go_to_end(&mut self, is_last: bool, context: &mut Context) {
        let notes = self.draft().notes();
        let (note, end) = match is_last {
            true => (notes.last(), self.song.analysis.duration),
            false => (notes.first(), Millis::ZERO),
        };
        let note = note.map(|note| note.time).filter(|&time| time != self.cursor);
        self.seek(note.unwrap_or(self.snapped(end)), context);
    }

    fn step_history(&mut self, is_undo: bool, context: &mut Context) {
        if !if is_undo { self.editor.undo() } else { self.editor.redo() } {
            return context.notify(if is_undo { "nothing to undo" } else { "nothing to redo" });
        }
        (self.mark, self.passage) = (None, None);
        self.note_change(context);
        // What has changed is brought into view, unless some of it is there already.
        let in_view = sheet::surely_in_view(self.cursor, self.zoom);
        let changed = self.editor.last_changed();
        if let Some(span) =
            changed.filter(|it| it.end() < in_view.start() || it.start() > in_view.end())
        {
            self.seek(*span.start(), context);
        }
    }

    /// Plays the notes from the cursor on, and comes back.
    fn test(&mut self, context: &mut Context) -> Go {
        self.pause(context);
        let from = self.cursor - Millis(1);
        let part = self.draft().chart().and_then(|chart| {
            chart.with_notes(chart.notes().iter().copied().filter(|it| it.time >= from).collect())
        });
        let Ok(part) = part else {
            context.notify("there are no notes after the cursor to test");
            return Go::Stay;
        };
        let (rate, from) = (self.playback.rate(), Some(self.cursor));
        let practice = PracticeOptions { rate, from, is_test: true, ..PracticeOptions::default() };
        Go::Push(flow::play(PlayRequest { pick: None, practice, ..self.song.request(part) }))
    }
}
