//! What is around the sheet: the heading, the hints, the tools and the menu.

use pulsegrid_shared::rhythm::draft::Snap;

use super::actions::NoteAction;
use super::dialogs::Topic;
use super::{Action, EditorScreen, Panel, figures};
use crate::platform::input::{Device, Glyph, Nav};
use crate::screens::frame::{hint, leaves};
use crate::screens::{Context, Handlers, form, notices};
use crate::ui::prelude::*;

/// The sheet's name as a control.
pub(super) const SHEET: &str = "sheet";

/// Each line of the menu: what it does, its label and its key.
const MENU: [(Action, &str, &str); 28] = [
    (Action::Test, "Test", "T"),
    (Action::Tempo, "Tempo and offset", "O"),
    (Action::Ask(Topic::Export), "Export", ""),
    (Action::Undo, "Undo", "Ctrl+Z"),
    (Action::Redo, "Redo", "Ctrl+Y"),
    (Action::Mark, "Select from here", "Enter"),
    (Action::SelectAll, "Select all", "Ctrl+A"),
    (Action::Notes(NoteAction::Copy), "Copy", "Ctrl+C"),
    (Action::Notes(NoteAction::Cut), "Cut", "Ctrl+X"),
    (Action::Notes(NoteAction::Paste), "Paste", "Ctrl+V"),
    (Action::Notes(NoteAction::Delete), "Delete", "Del"),
    (Action::Notes(NoteAction::Mirror), "Mirror", "M"),
    (Action::Notes(NoteAction::Denser), "Denser", "D"),
    (Action::Notes(NoteAction::Sparser), "Sparser", "S"),
    (Action::Notes(NoteAction::OtherLanes), "Other lanes", "R"),
    (Action::Notes(NoteAction::SnapNotes), "Snap notes", "Q"),
    (Action::Notes(NoteAction::Stretch(1)), "Longer hold", "H"),
    (Action::Notes(NoteAction::Stretch(-1)), "Shorter hold", "Shift+H"),
    (Action::Notes(NoteAction::Shift(1)), "Move later", "Shift+arrow"),
    (Action::Notes(NoteAction::Shift(-1)), "Move earlier", "Shift+arrow"),
    (Action::Bar(1), "Next bar", "N"),
    (Action::Bar(-1), "Previous bar", "P"),
    (Action::Zoom(1), "Zoom in", "Page Up"),
    (Action::Zoom(-1), "Zoom out", "Page Down"),
    (Action::Ask(Topic::Rename), "Name", ""),
    (Action::Ask(Topic::Author), "Author", ""),
    (Action::Ask(Topic::Duplicate), "Make a copy", ""),
    (Action::Ask(Topic::Discard), "Delete this chart", ""),
];

impl EditorScreen {
    pub(super) fn page(&self, ui: &Ui, context: &Context) -> Node {
        let sheet =
            col![].drawn_by(Self::draw_sheet).id(SHEET).takes_pointer().on_input(Self::point);
        let sheet = sheet.share(1.0).min_width(0.0);
        let side = match self.panel {
            Panel::Tools if ui.is_phone() || ui.is_tall => self.few_tools(ui),
            Panel::Tools => self.tools(ui),
            Panel::Menu => self.menu(ui),
            Panel::Tempo => self.tempo_panel(ui),
        };
        let body = if ui.is_tall {
            col![sheet, side.when(self.panel != Panel::Tools, |side| side.share(1.0))]
        } else {
            let width = match self.panel {
                Panel::Tools if ui.is_phone() => 260.0,
                Panel::Tools => 304.0,
                Panel::Menu | Panel::Tempo => 400.0,
            };
            let figures = (!ui.is_phone()).then(|| self.figures(context).width(236.0));
            row![figures, sheet, side.width(width)].stretch().gap(12.0)
        };
        let margin = if ui.is_phone() { GAP } else { 16.0 };
        let page = col![self.heading(ui), body.share(1.0).min_height(0.0)].grow();
        // Notices lie over the top of the sheet, so that it never moves under the pointer.
        let over = Rect::new(0.0, ui.target + 2.5 * GAP, ui.size.x, 80.0);
        let notices =
            notices::strip(context).map(|strip| row![strip.midway()].pad(2.0 * margin, 0.0));
        col![page.max_width(1400.0), notices.map(|strip| col![strip].at(over))].pad(margin, GAP)
    }

    fn heading(&self, ui: &Ui) -> Node {
        let name = text(self.draft().credit().name(), LARGE, WHITE).bold().one_line();
        let rating = self.figures.rating.filter(|_| ui.is_phone() || ui.is_tall);
        let menu = if self.panel == Panel::Tools { "Menu" } else { "Close" };
        let opens = if self.panel == Panel::Tempo { Action::Tempo } else { Action::Menu };
        row![
            leaves(chevron(Vec2::NEG_X, MUTED).width(ui.target).id("leave")),
            (!ui.is_phone()).then(|| lettering("Editor", 24.0, CYAN).rigid()),
            row![name, (!ui.is_tall).then(|| text(&self.song.title, BODY, MUTED).one_line())]
                .gap(14.0)
                .pad(if ui.is_phone() { 0.0 } else { 12.0 }, 0.0)
                .share(1.0)
                .min_width(0.0),
            rating.map(|rating| text(rating, LARGE, GOLD).bold().rigid()),
            col![].size(92.0, 24.0).drawn_by(Self::draw_saving),
            self.tool(menu, opens).width(96.0).rigid(),
        ]
    }

    fn figures(&self, context: &Context) -> Node {
        let figures = col![].height(figures::HEIGHT).drawn_by(Self::draw_figures);
        panel(col![figures, divider(), self.hints(context)].gap(10.0)).pad(16.0, 8.0)
    }

    fn hints(&self, context: &Context) -> Node {
        let nav = |nav, action| hint(context.controls.nav(nav), action);
        let key = |name, action| hint(Glyph::text(name), action);
        let mark = if self.mark.is_some() { "Stop selecting" } else { "Select from here" };
        let hints = match context.controls.device {
            _ if context.controls.is_touch => {
                return text(
                    "Tap to place a note, and drag for a hold. Drag a note to move it, and the waveform to scroll.",
                    SMALL,
                    MUTED,
                );
            }
            Device::Pad => col![
                nav(Nav::Up, "Step"),
                nav(Nav::Right, "Lane"),
                nav(Nav::Confirm, if self.mark.is_some() { mark } else { "Place or remove" }),
                nav(Nav::Erase, "Undo"),
                hint(context.controls.command(crate::platform::input::Command::Pause), "Play"),
                nav(Nav::Switch, "Menu"),
            ],
            Device::Keyboard => col![
                key("Space", "Play"),
                key("T", "Test"),
                key(
                    ["1–4", "1–5", "1–6", "1–7", "1–8"][self.draft().lanes().get() - 4],
                    "Place or remove"
                ),
                nav(Nav::Confirm, mark),
                nav(Nav::Switch, "Menu and keys"),
                text(
                    "Click to place, drag for a hold, right-click to remove. Shift and drag selects.",
                    TINY,
                    MUTED
                ),
            ],
        };
        hints.gap(6.0)
    }

    fn is_on(&self, action: Action) -> bool {
        match action {
            Action::Play => self.playback.is_playing(),
            Action::Tool => self.pointer.selects,
            _ => false,
        }
    }

    fn can(&self, action: Action) -> bool {
        match action {
            Action::Undo => self.editor.can_undo(),
            Action::Redo => self.editor.can_redo(),
            Action::Notes(NoteAction::Denser) if self.passage.is_some() => true,
            Action::Notes(action) => {
                action == NoteAction::Paste || !self.editor.selection().is_empty()
            }
            _ => true,
        }
    }

    /// A button for the pointer alone, since the keys work the lanes.
    fn tool(&self, label: &str, action: Action) -> Node {
        let color = match (self.can(action), self.is_on(action)) {
            (false, _) => DISABLED,
            (_, true) => GOLD,
            (_, false) => CYAN,
        };
        let press = move |this: &mut Self, context: &mut Context| this.act(action, context);
        button(label, color)
            .pad(4.0, 4.0)
            .lit(self.is_on(action))
            .on(press)
            .focus(Focus::Never)
            .silent()
    }

    fn play_button(&self) -> Node {
        self.tool(if self.playback.is_playing() { "Pause" } else { "Play" }, Action::Play)
    }

    fn snap_name(&self) -> String {
        match self.snap {
            Snap::Beat(parts) => format!("1/{parts}"),
            Snap::Sound => "Sound".into(),
        }
    }

    /// A value between two arrows, each of which takes a step.
    fn stepper(ui: &Ui, label: &str, value: String, action: fn(i32) -> Action) -> Node {
        let line = form::stepper(ui, label, text(value, BODY, TEXT).centered());
        line.on_input(move |this: &mut Self, input, context| match input {
            Input::Step(by) => _ = this.act(action(by.signum()), context),
            Input::Press => _ = this.act(action(1), context),
            _ => {}
        })
    }

    fn steppers(&self, ui: &Ui) -> [Node; 2] {
        let speed = format!("{}%", self.playback.rate().percent());
        [
            Self::stepper(ui, "Snap", self.snap_name(), Action::Snap),
            Self::stepper(ui, "Speed", speed, Action::Speed),
        ]
    }

    fn tools(&self, ui: &Ui) -> Node {
        let pair = |buttons: [Node; 2]| row![buttons.map(|it| it.share(1.0))].stretch().grow();
        let tools = |tools: [(&str, Action); 2]| {
            pair(tools.map(|(label, action)| self.tool(label, action)))
        };
        col![
            pair([self.play_button(), self.tool("Test", Action::Test)]),
            tools([("Undo", Action::Undo), ("Redo", Action::Redo)]),
            self.steppers(ui).map(|line| line.focus(Focus::Never).silent()),
            tools([("Tempo", Action::Tempo), ("Export", Action::Ask(Topic::Export))]),
            caption("Selection").pad(0.0, 4.0),
            tools([("Select", Action::Tool), ("Delete", Action::Notes(NoteAction::Delete))]),
            tools([
                ("Copy", Action::Notes(NoteAction::Copy)),
                ("Paste", Action::Notes(NoteAction::Paste))
            ]),
            tools([
                ("Mirror", Action::Notes(NoteAction::Mirror)),
                ("Snap notes", Action::Notes(NoteAction::SnapNotes))
            ]),
            caption("Generate again").pad(0.0, 4.0),
            tools([
                ("Denser", Action::Notes(NoteAction::Denser)),
                ("Sparser", Action::Notes(NoteAction::Sparser))
            ]),
            self.tool("Other lanes", Action::Notes(NoteAction::OtherLanes)),
        ]
        .gap(6.0)
    }

    /// For a phone, whose menu has the rest.
    fn few_tools(&self, ui: &Ui) -> Node {
        let tools = [
            self.play_button(),
            self.tool("Test", Action::Test),
            self.tool("Undo", Action::Undo),
            self.tool(&self.snap_name(), Action::NextSnap).id("snap"),
            self.tool("Select", Action::Tool),
            self.tool("Delete", Action::Notes(NoteAction::Delete)),
        ];
        grid(if ui.is_tall { 3 } else { 2 }, GAP, tools)
    }

    fn menu(&self, ui: &Ui) -> Node {
        let line = |(action, label, key): (Action, &str, &str)| {
            let remark = match action {
                Action::Ask(Topic::Rename) => self.draft().credit().name(),
                Action::Ask(Topic::Author) => self.draft().credit().author(),
                _ => key,
            };
            let remark = text(remark, SMALL, MUTED).right().one_line().share(1.0);
            let line =
                row![text(label, BODY, TEXT).bold().rigid(), remark].gap(PADDING).pad(PADDING, 4.0);
            line.plate(if self.can(action) { CYAN } else { DISABLED }).on(
                move |this: &mut Self, context| {
                    if action == Action::Mark {
                        this.panel = Panel::Tools;
                    }
                    this.act(action, context)
                },
            )
        };
        let switch = |label, is_on, action| {
            form::switch(ui, label, is_on, move |_, this: &mut Self, context| {
                _ = this.act(action, context)
            })
        };
        let (first, rest) = MENU.split_at(3);
        col![
            first.iter().copied().map(line),
            self.steppers(ui),
            switch("Hit sounds", self.playback.has_hit_sounds, Action::HitSounds),
            switch("Metronome", self.playback.has_metronome, Action::Metronome),
            rest.iter().copied().map(line),
        ]
        .gap(6.0)
        .scrolls("menu")
    }
}
