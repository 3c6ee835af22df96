//! The row above the songs: the search field, and a button for everything else.

use std::rc::Rc;

use pulsegrid_shared::protocol::Pick;
use pulsegrid_shared::{ComposedId, LaneCount, Seed};

use super::{LIST, Purpose, Songs, groups, loading, manage, options, picker, playing_on};
use crate::platform::input::{Device, Nav};
use crate::platform::{self, IN_BROWSER};
use crate::screens::text_entry::end_that_fits;
use crate::screens::{Context, Go, Handlers, flow};
use crate::services::song::Source;
use crate::ui::prelude::*;

const SEARCH: &str = "search";

impl Songs {
    pub(super) fn toolbar(&self, ui: &Ui, context: &Context) -> Node {
        let tool = |content: Node, color, hint| {
            content.centered().pad(8.0, 0.0).grow().plate(color).hint(hint).focus(Focus::ByKeys)
        };
        let setting = |name, value: &str, hint| {
            // A playlist's long name must not push the last buttons onto a row of their own.
            let value = text(value, SMALL, TEXT).bold().one_line().max_width(90.0);
            let label = row![text(name, SMALL, MUTED), value].gap(5.0);
            tool(label, CYAN, hint).id(name)
        };
        let action = |name, hint| {
            tool(row![text(name, SMALL, GOLD).bold()], GOLD, hint).min_width(ui.target)
        };
        let search = col![row![].grow().drawn_by(Self::draw_search)]
            .min_width(if context.controls.is_touch { 110.0 } else { 150.0 })
            .lit(!self.view.query().is_empty());
        let search = search.share(3.0).plate(CYAN).id(SEARCH).hint("Search").focus(Focus::ByKeys);
        let search = search.when(context.controls.device == Device::Pad, |it| {
            it.shortcut(Nav::Erase, Input::Press, "Search")
        });
        let modes = context.modes.iter().filter(|_| self.purpose == Purpose::Race);
        let others = modes.map(|mode| mode.mode()).filter_map(|mode| {
            let (pick, tool) =
                (Pick::without_song(mode, true)?, action(mode.name(), "Race on a fresh course"));
            Some(tool.does(move |_| flow::propose(pick, None)))
        });
        let finding = [
            search.on(|this: &mut Self, _| this.ask_for_query()),
            setting("Sort", self.view.order().name(), "Next order").on(Self::next_order),
            setting(
                "Show",
                self.view.shown_filter().name(),
                "Favourites, playlists and other groups",
            )
            .on(|this: &mut Self, _| groups::open(&this.view, Rc::clone(&this.group))),
        ];
        let lanes = context.profile.lanes;
        let charts = [
            setting("Rating", self.view.band().name(), "Next range")
                .on(|this: &mut Self, _| this.view.next_band()),
            setting("Lanes", &lanes.to_string(), "Ratings for other lanes").does(move |context| {
                let more = LaneCount::ALL.into_iter().find(|&more| more > lanes);
                context.profile.lanes = more.unwrap_or(LaneCount::FOUR);
            }),
        ];
        let of_list = [
            Some(action("Song", "Favourite, playlists and names").on(Self::open_options)),
            Some(
                action("Random", "Select any listed song")
                    .on(|this: &mut Self, _| this.view.select_at_random(platform::random())),
            ),
            (self.purpose == Purpose::Solo).then(|| {
                action("Play on", "Play the list from the selected song")
                    .on(|this: &mut Self, context| playing_on::open(&this.view, context))
            }),
        ]
        .into_iter()
        .flatten();
        let actions = [
            action("Add music", if IN_BROWSER { "Add files" } else { "Add a file or folder" })
                .does(add_music),
            action("Manage", "Remove songs or folders")
                .on(|this: &mut Self, _| manage::open(this.view.current().cloned())),
            action("New track", "A track that nobody has heard").on(|this: &mut Self, _| {
                let source = Source::Composed(ComposedId::full(Seed(platform::random())));
                loading::load_song(source, this.purpose)
            }),
        ];
        let (keys, target) = match ui.is_focused(LIST) {
            true => (shortcut(Nav::Switch, "Tools"), SEARCH),
            false => (shortcut(Nav::Switch, "Songs").shortcut(Nav::Back, Input::Press, ""), LIST),
        };
        let keys = keys.does(move |_| Go::Focus(Id::of(target)));
        match ui.is_tall {
            true => {
                col![
                    row![finding].stretch(),
                    row![charts, actions, of_list, others].wrap().stretch(),
                    keys
                ]
            }
            false => row![finding, charts, actions, of_list, others, keys].wrap().stretch(),
        }
    }

    fn open_options(&mut self, context: &mut Context) -> Go {
        let Some(entry) = self.view.current() else { return Go::Stay };
        options::screen(entry, self.view.shown_filter()).map(Go::Push).unwrap_or_else(|| {
            context.notify("this song has not been listened to, so it cannot be listed or renamed");
            Go::Stay
        })
    }

    fn next_order(&mut self, context: &mut Context) {
        self.view.sort_by(self.view.order().next());
        context.library.remember_order(self.view.order());
    }

    fn draw_search(&self, canvas: &mut Canvas, area: Rect, context: &Context) {
        let lens = vec2(area.x + 22.0, area.center().y - 2.0);
        canvas.stroke(&ring::<15>(lens, Vec2::splat(6.0), 0.0), 1.6, CYAN);
        canvas.stroke(&[lens + 5.0, lens + 9.5], 1.8, CYAN);
        let (at, style) = (vec2(area.x + 42.0, area.center().y), Style::new(BODY, WHITE).bold());
        if self.view.query().is_empty() {
            let has_keys = context.controls.device != Device::Pad && !context.controls.is_touch;
            let invitation = if has_keys { "Type to search" } else { "Search" };
            canvas.text(invitation, at, Style::new(SMALL, MUTED));
        } else {
            let width =
                canvas.text(end_that_fits(self.view.query(), style, area.w - 60.0), at, style);
            canvas.rect(Rect::new(at.x + width + 3.0, at.y - 10.0, 2.0, 20.0), CYAN);
        }
    }
}

/// A browser has a picker of its own.
fn add_music(context: &mut Context) -> Go {
    if platform::files::pick() { Go::Focus(Id::of(LIST)) } else { Go::Push(picker::open(context)) }
}
