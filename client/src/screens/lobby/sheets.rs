//! The forms that open inside a lobby, so that it goes on following its room meanwhile.

use pulsegrid_shared::protocol::limits::{FIRST_TO, QUEUED_COURSES};
use pulsegrid_shared::protocol::{
    BotStrength, ChartChoice, ClientMessage, MatchRules, Order, QueuedCourse, RoomView,
};
use pulsegrid_shared::{Difficulty, LaneCount, words};

use super::Lobby;
use super::actions::{Action, choose_course};
use crate::platform::input::Nav;
use crate::screens::{Context, Go, Handlers, form};
use crate::services::room::Room;
use crate::ui::prelude::*;

/// The id of the control that has the focus when a sheet opens, except in that of charts.
const FIRST: &str = "first of the sheet";

/// Which form is open.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sheet {
    Chart,
    /// With the rules as changed so far. A new goal clears the tally, so they apply only at the end.
    Rules(MatchRules),
    Bots,
    Queue,
}

impl Sheet {
    /// The button that opens it.
    pub(super) fn opener(self) -> Action {
        match self {
            Self::Chart => Action::Chart,
            Self::Rules(_) => Action::Rules,
            Self::Bots => Action::AddBot,
            Self::Queue => Action::Queue,
        }
    }

    /// The control that has the focus when it opens.
    pub(super) fn first(self, room: &Room) -> Id {
        match room.link.view().filter(|_| self == Self::Chart) {
            Some(view) => Id::of(chart_to_change(room, view).difficulty),
            None => Id::of(FIRST),
        }
    }

    pub(super) fn view(self, room: &Room, view: &RoomView, ui: &Ui) -> Node {
        let (title, content) = match self {
            Self::Chart => ("Your chart", chart(room, view, ui)),
            Self::Rules(rules) => ("Match rules", match_rules(rules, view, ui)),
            Self::Bots => ("Add a bot", bots(view)),
            Self::Queue => ("Queue", queue(room, view)),
        };
        let back = shortcut(Nav::Back, "Close").on(Lobby::close_sheet);
        col![panel(col![lettering(title, 20.0, PINK), content].gap(14.0)), back]
    }
}

fn note(words: &str) -> Node {
    text(words, SMALL, MUTED)
}

fn buttons(buttons: impl IntoIterator<Item = Node>) -> Node {
    row![buttons.into_iter().map(|button| button.share(1.0).min_height(52.0))].stretch()
}

fn done() -> Node {
    button("Done", GREEN).on(Lobby::close_sheet)
}

/// Makes `control` give an order, and close the sheet.
fn ordering(control: Node, order: Order) -> Node {
    control.on(move |lobby: &mut Lobby, context| {
        context.room.iter().for_each(|room| room.order(order));
        lobby.close_sheet(context)
    })
}

/// The player's chart. A person's chart is none of the choices, so they start from one near it.
fn chart_to_change(room: &Room, view: &RoomView) -> ChartChoice {
    room.chart().or(ChartChoice::of(&view.course)).unwrap_or(ChartChoice {
        difficulty: Difficulty::ALL[1],
        lanes: view.course.variant.lanes.nearest_generated(),
    })
}

fn chart(room: &Room, view: &RoomView, ui: &Ui) -> Node {
    let (shown, from) =
        (room.chart().or(ChartChoice::of(&view.course)), chart_to_change(room, view));
    let choosing = |control: Node, choice| {
        control.does(move |context| context.room.iter_mut().for_each(|it| it.choose_chart(choice)))
    };
    let tile = |label: &str, color, choice| {
        let is_on = shown == Some(choice);
        let label = text(label, BODY, if is_on { WHITE } else { MUTED }).bold();
        let tile =
            col![label].centered().min_height(62.0).painted_lit(move |canvas, area, is_lit| {
                canvas.plate(area, color, is_lit);
                let y = area.bottom() - 7.0;
                if is_on {
                    canvas.neon(
                        &[vec2(area.x + 22.0, y), vec2(area.right() - 22.0, y)],
                        3.0,
                        color,
                    );
                }
            });
        choosing(tile, Some(choice))
    };
    let difficulties = Difficulty::ALL.map(|difficulty| {
        let color = DIFFICULTIES[difficulty.index()];
        let tile = tile(difficulty.name(), color, ChartChoice { difficulty, ..from });
        tile.id(difficulty).preferred(difficulty == from.difficulty)
    });
    let lanes = LaneCount::GENERATED
        .map(|lanes| tile(&format!("{lanes} lanes"), PINK, ChartChoice { lanes, ..from }));
    let color = if room.chart().is_some() { CYAN } else { DISABLED };
    col![
        grid(if ui.is_tall { 3 } else { 5 }, GAP, difficulties),
        grid(3, GAP, lanes),
        note(
            "Every chart is worth 1,000,000, so whoever plays theirs best wins. Your run ranks on \
             your chart’s own leaderboard, and your choice holds for the next songs too."
        ),
        buttons([done(), choosing(button("Use the room’s chart", color), None)]),
    ]
    .gap(12.0)
}

fn match_rules(rules: MatchRules, view: &RoomView, ui: &Ui) -> Node {
    let edit = |lobby: &mut Lobby, rules| lobby.sheet = Some(Sheet::Rules(rules));
    let least = *FIRST_TO.start();
    let index = rules.first_to.map_or(0, |wins| usize::from(wins.saturating_sub(least)) + 1);
    let name = rules.first_to.map_or("No end".into(), |wins| format!("First to {wins}"));
    let length =
        form::choice(ui, "Match", name, (index, FIRST_TO.len() + 1), move |index, lobby, _| {
            let first_to = index.checked_sub(1).map(|more| least + more as u8);
            edit(lobby, MatchRules { first_to, ..rules })
        });
    let name = if rules.pick_passes { "All, in turn" } else { "The host" };
    let picks = form::choice(
        ui,
        "Who picks",
        name,
        (rules.pick_passes.into(), 2),
        move |index, lobby, _| edit(lobby, MatchRules { pick_passes: index == 1, ..rules }),
    );
    let name = if rules.same_chart { "One for all" } else { "Each their own" };
    let charts =
        form::choice(ui, "Charts", name, (rules.same_chart.into(), 2), move |index, lobby, _| {
            edit(lobby, MatchRules { same_chart: index == 1, ..rules })
        });
    let reset = ordering(button("Clear the tally", CYAN), Order::ResetTally);
    let pass = ordering(button("Pass the pick on", CYAN), Order::PassPick);
    let others = [(!view.tally.is_empty()).then_some(reset), view.turn.map(|_| pass)];
    col![
        col![length.id(FIRST), picks, charts],
        note("A tie is a win for each, and a tied match goes on. A new goal clears the tally, unless it only makes the match longer."),
        buttons([
            ordering(button("Apply", GREEN), Order::Rules(rules)),
            button("Never mind", CYAN).on(Lobby::close_sheet),
        ]),
        others.iter().any(Option::is_some).then(|| buttons(others.into_iter().flatten())),
    ]
    .gap(12.0)
}

fn bots(view: &RoomView) -> Node {
    let bots = BotStrength::ALL.map(|strength| {
        let item = item(strength.name(), words::bot_strength(strength, &view.course), CYAN);
        let item = ordering(item.hint("Add this bot"), Order::AddBot { strength });
        item.when(strength == BotStrength::ALL[0], |item| item.id(FIRST))
    });
    let about = ChartChoice::of(&view.course)
        .map(|_| note("Each has its usual accuracy on the room’s chart."));
    col![about, bots, button("Never mind", CYAN).on(Lobby::close_sheet)].gap(4.0)
}

fn queue(room: &Room, view: &RoomView) -> Node {
    let is_own = |queued: &QueuedCourse| Some(queued.player) == room.link.id();
    let rows = view.queue.iter().zip(1..).map(|(queued, place): (_, u32)| {
        let QueuedCourse { id, player, ref course, fresh } = *queued;
        let picker = view.member(player).map(|member| member.player.name.to_string());
        let about = col![
            text(words::race_title(course, fresh), BODY, TEXT).bold().one_line(),
            text(words::line([Some(words::race_label(course)), picker]), TINY, MUTED).one_line(),
        ];
        let may_remove = is_own(queued) || room.is_host();
        let remove = may_remove.then(|| text("Remove", SMALL, CYAN).bold().rigid());
        let row =
            row![lettering(place, 14.0, MUTED).width(26.0), about.gap(0.0).share(1.0), remove];
        // Another's course is a control too, so that the keys can scroll to it.
        let hint = if may_remove { "Remove" } else { "" };
        row.pad(14.0, 3.0).plate(CYAN).id(("queued", id)).hint(hint).does(move |context| {
            let room = context.room.iter().filter(|_| may_remove);
            room.for_each(|room| room.link.send(&ClientMessage::Unqueue { id }));
        })
    });
    let about = match view.rules.pick_passes {
        true => "When the pick comes round to you, your first course here is played.",
        false => "After each race, the room goes on to the next course here.",
    };
    let has_space = view.queue.iter().filter(|queued| is_own(queued)).count() < QUEUED_COURSES;
    let add = button("Add a course", if has_space { CYAN } else { DISABLED });
    let add = add.does(move |context: &mut Context| {
        if !has_space {
            context.notify(&format!("you already have {QUEUED_COURSES} courses in the queue"));
            return Go::Stay;
        }
        Go::Push(choose_course(true, context))
    });
    let may_add = view.rules.pick_passes || room.is_host();
    let controls = if may_add { vec![add.id(FIRST), done()] } else { vec![done().id(FIRST)] };
    col![note(about), buttons(controls), col![rows].gap(4.0)].gap(12.0)
}
