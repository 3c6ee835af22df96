//! Choosing what to edit: one of the player's charts, a copy of any chart, or an empty one.

use std::sync::Arc;

use pulsegrid_shared::protocol::limits::CREDIT_CHARS;
use pulsegrid_shared::rhythm::draft::Draft;
use pulsegrid_shared::run::{Course, Credit};
use pulsegrid_shared::{LaneCount, words};

use super::EditorScreen;
use crate::modes::rhythm::chart_of;
use crate::modes::rhythm::drafts::OwnChart;
use crate::screens::{Context, Frame, Go, Handlers, Screen, form};
use crate::services::song::Song;
use crate::ui::prelude::*;

struct Start {
    song: Arc<Song>,
    /// The chart that is selected on the song's screen, with no modifiers.
    selected: Course,
    own: Vec<OwnChart>,
    /// Which of those is the selected one, if any is.
    selected_own: Option<usize>,
    /// Those of an empty chart.
    lanes: LaneCount,
}

pub(crate) fn choose(song: Arc<Song>, selected: Course, own: Vec<OwnChart>) -> Box<dyn Screen> {
    let selected_own =
        own.iter().position(|own| own.course().is_some_and(|it| it.id() == selected.id()));
    let lanes = chart_of(&selected).lanes();
    Box::new(Start { song, selected, own, selected_own, lanes })
}

impl Start {
    fn selected_name(&self) -> &str {
        let chart = chart_of(&self.selected);
        chart.credit().map_or(chart.window_set().difficulty().name(), Credit::name)
    }

    /// The player's name, after any earlier author's, and a name that none of their charts has.
    fn credit(&self, name: &str, earlier_author: &str, context: &Context) -> Credit {
        let cut = |text: &str, room: usize| text.chars().take(room).collect::<String>();
        let numbered = (1..).map(|number| match number {
            1 => cut(name, CREDIT_CHARS),
            _ => format!("{} {number}", cut(name, CREDIT_CHARS - 6)),
        });
        let mut free =
            numbered.filter(|name| self.own.iter().all(|own| own.draft.credit().name() != name));
        let player = context
            .connection
            .session()
            .map_or(&context.profile.name, |it| &it.player.name)
            .as_str();
        let author = match earlier_author {
            "" => player.to_owned(),
            earlier if earlier.ends_with(player) => earlier.to_owned(),
            earlier => {
                format!("{} & {player}", cut(earlier, CREDIT_CHARS - 3 - player.chars().count()))
            }
        };
        let name = free.next().expect("there are more numbers than charts");
        Credit::new(&name, &author)
            .or_else(|_| Credit::new(&name, ""))
            .expect("the name is a chart's")
    }

    fn open(&self, chart: OwnChart, is_stored: bool) -> Go {
        Go::Replace(Box::new(EditorScreen::new(Arc::clone(&self.song), chart, is_stored)))
    }

    fn open_copy(&mut self, context: &mut Context) -> Go {
        let chart = chart_of(&self.selected);
        let draft = match self.selected_own.map(|index| &self.own[index].draft) {
            Some(own) => own.clone().with_credit(self.credit(
                own.credit().name(),
                own.credit().author(),
                context,
            )),
            None => {
                let author = chart.credit().map_or("", Credit::author);
                let credit =
                    self.credit(&format!("{} edit", self.selected_name()), author, context);
                let imported =
                    self.song.imports.charts.iter().find(|it| it.course.id() == self.selected.id());
                let alignment = imported.and_then(|imported| imported.alignment);
                Draft::of_chart(chart, &self.song.analysis, credit).with_alignment(alignment)
            }
        };
        self.open(OwnChart::new(draft), false)
    }

    fn open_empty(&mut self, context: &mut Context) -> Go {
        let credit = self.credit("New chart", "", context);
        self.open(
            OwnChart::new(Draft::empty(self.song.id, &self.song.analysis, self.lanes, credit)),
            false,
        )
    }
}

fn facts(lanes: LaneCount, notes: usize) -> String {
    format!("{lanes} lanes · {}", words::count(notes as u32, "note"))
}

impl Screen for Start {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let own = self.own.iter().enumerate().map(|(index, OwnChart { name, draft })| {
            item(draft.credit().name(), facts(draft.lanes(), draft.notes().len()), GOLD)
                .min_height(56.0)
                .id(name)
                .hint("Edit")
                .preferred(Some(index) == self.selected_own)
                .on(move |this: &mut Self, _| this.open(this.own[index].clone(), true))
        });
        let chart = chart_of(&self.selected);
        let copy = item(
            format!("A copy of {}", self.selected_name()),
            facts(chart.lanes(), chart.notes().len()),
            CYAN,
        );
        let choice = (self.lanes.get() - 4, LaneCount::ALL.len());
        let lines = col![
            caption("A new chart"),
            copy.min_height(56.0).id("copy").hint("Edit").on(Self::open_copy),
            item("An empty chart", facts(self.lanes, 0), CYAN)
                .min_height(56.0)
                .hint("Edit")
                .on(Self::open_empty),
            form::choice(ui, "Lanes, if empty", self.lanes, choice, |index, this: &mut Self, _| {
                this.lanes = LaneCount::ALL[index]
            }),
            (!self.own.is_empty()).then(|| caption("Your charts").pad(0.0, 6.0)),
            own,
        ];
        Frame::new("Edit").aside(&self.song.title).around(
            lines.scrolls("charts").max_width(720.0),
            ui,
            context,
        )
    }
}
