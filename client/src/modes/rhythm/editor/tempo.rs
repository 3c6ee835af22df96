//! The panel that corrects the offset, and the tempo at the cursor.

use pulsegrid_shared::Millis;
use pulsegrid_shared::rhythm::draft::{Edit, Tempo};

use super::paint::{bpm, exact_time};
use super::{Action, EditorScreen};
use crate::screens::{Context, Handlers, form};
use crate::ui::prelude::*;

/// A step of the tempo, in thousandths of a beat per minute.
const BPM_STEP: i32 = 100;

impl EditorScreen {
    fn tempo_index(&self) -> usize {
        self.draft().tempos().index_at(self.cursor)
    }

    pub(super) fn tempo(&self) -> Tempo {
        self.draft().tempos().tempos()[self.tempo_index()]
    }

    /// `change` gets all the tempos, and the index of the one at the cursor.
    pub(super) fn change_tempos(
        &mut self,
        context: &mut Context,
        change: impl FnOnce(&mut Vec<Tempo>, usize),
    ) {
        let mut tempos = self.draft().tempos().tempos().to_vec();
        change(&mut tempos, self.tempo_index());
        self.edit(Edit::Tempos(tempos), context);
    }

    /// A cursor that is at the start goes with it, and so stays on the same tempo.
    fn move_start(&mut self, to: Millis, context: &mut Context) {
        let (index, from) = (self.tempo_index(), self.tempo().start);
        self.change_tempos(context, |tempos, index| tempos[index].start = to);
        let start = self.draft().tempos().tempos()[index].start;
        if self.cursor == from || self.tempo_index() != index {
            self.seek(start, context);
        }
    }

    fn go_to_tempo(&mut self, by: i32, context: &mut Context) {
        let tempos = self.draft().tempos().tempos();
        let index = self.tempo_index().saturating_add_signed(by as isize).min(tempos.len() - 1);
        self.seek(tempos[index].start, context);
    }

    fn move_all(&mut self, by: i32, context: &mut Context) {
        let before = self.tempo().start;
        self.edit(Edit::Offset(Millis(by)), context);
        if self.cursor == before && !self.playback.is_playing() {
            self.seek(before + Millis(by), context);
        }
    }

    pub(super) fn tempo_panel(&self, ui: &Ui) -> Node {
        let (all, index, tempo) =
            (self.draft().tempos().tempos(), self.tempo_index(), self.tempo());
        let stepper = |label, value: String, step: fn(&mut Self, i32, &mut Context)| {
            let line = form::stepper(ui, label, text(value, SMALL + 1.0, TEXT).centered());
            line.on_input(move |this: &mut Self, input, context| {
                if let Input::Step(by) = input {
                    step(this, by, context);
                }
            })
        };
        let changing = |label, change: fn(&mut Vec<Tempo>, usize, Millis)| {
            form::action(label, "").on(move |this: &mut Self, context| {
                let cursor = this.cursor;
                this.change_tempos(context, |tempos, index| change(tempos, index, cursor));
            })
        };
        let lines = col![
            stepper("Offset", format!("{} ms", all[0].start.0), Self::move_all)
                .help("The time of the first beat. Changing it moves every note and beat."),
            stepper("Tempo", format!("{} of {}", index + 1, all.len()), Self::go_to_tempo).help(
                "The lines below change the tempo at the cursor. They move the grid, and no note."
            ),
            stepper("BPM", bpm(tempo.milli_bpm()).to_string(), |this, by, context| {
                this.change_tempos(context, |tempos, index| {
                    let steps = (tempos[index].milli_bpm() as i32 + BPM_STEP / 2) / BPM_STEP + by;
                    tempos[index] = tempos[index].with_milli_bpm((steps * BPM_STEP) as u32);
                })
            })
            .help("Afterwards, select notes and choose Snap notes to bring them to the new grid."),
            form::action("Type the BPM", "").on(|this: &mut Self, context| {
                this.pause(context);
                this.ask_for_bpm()
            }),
            stepper("Starts at", exact_time(tempo.start).to_string(), |this, by, context| {
                this.move_start(this.tempo().start + Millis(by), context)
            })
            .help("Moves this tempo's beats, and leaves the notes."),
            stepper("Beats a bar", tempo.beats_in_bar.to_string(), |this, by, context| {
                this.change_tempos(context, |tempos, index| {
                    let beats_in_bar =
                        tempos[index].beats_in_bar.saturating_add_signed(by.signum() as i8);
                    tempos[index] = Tempo { beats_in_bar, first_in_bar: 0, ..tempos[index] };
                })
            }),
            changing("Start a bar at the cursor", |tempos, index, start| {
                tempos[index] = Tempo { start, first_in_bar: 0, ..tempos[index] };
            })
            .help("Moves this tempo's start. Snap to Sound to put the cursor on a drum."),
            changing("Add a change at the cursor", |tempos, index, start| {
                let added = Tempo { start, first_in_bar: 0, ..tempos[index] };
                tempos.retain(|tempo| tempo.start != start);
                tempos.insert(tempos.partition_point(|tempo| tempo.start < start), added);
            }),
            (all.len() > 1).then(
                || changing("Remove this change", |tempos, index, _| _ = tempos.remove(index))
            ),
            (index + 1 < all.len()).then(|| {
                changing("Keep this tempo to the end", |tempos, index, _| {
                    tempos.truncate(index + 1)
                })
                .help("Removes every later change, for a song that was played to a click.")
            }),
            form::switch(
                ui,
                "Metronome",
                self.playback.has_metronome,
                |_, this: &mut Self, context| {
                    this.act(Action::Metronome, context);
                }
            )
            .help("A click on each beat while the song plays."),
            form::action(if self.playback.is_playing() { "Pause" } else { "Play" }, "")
                .id("play")
                .silent()
                .on(|this: &mut Self, context| this.act(Action::Play, context)),
        ];
        let help =
            (!ui.is_phone()).then(|| text(lines.focused_help(ui), SMALL, TEXT).min_height(42.0));
        col![lines.gap(6.0).scrolls("tempo").grow(), help]
    }
}
