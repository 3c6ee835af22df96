//! Connects a view's controls to its screen.

use std::any::{Any, TypeId};
use std::rc::Rc;

use macroquad::math::Rect;

use super::{Context, Go, Screen};
use crate::ui::{Canvas, Input, Node};

type Respond = dyn Fn(&mut dyn Screen, Input, &mut Context) -> Go;
type Paint = Box<dyn Fn(&dyn Screen, &mut Canvas, Rect, &Context)>;

/// What a control does.
pub(crate) struct Handler {
    pub(crate) respond: Box<Respond>,
    /// The kind of screen that it needs, which the all-screens test checks.
    #[cfg_attr(not(test), expect(dead_code))]
    pub(crate) needs: Option<TypeId>,
}

/// Ways to say what a node does. Each closure gives a [`Go`], a screen to open, or nothing.
pub(crate) trait Handlers: Sized {
    fn handler(self, needs: Option<TypeId>, respond: Box<Respond>) -> Self;

    /// Draws it with the screen's own state, for what is too much to copy into a view.
    fn drawn_by<S: Screen>(self, paint: impl Fn(&S, &mut Canvas, Rect, &Context) + 'static)
    -> Self;

    /// For any input.
    fn on_input<S: Screen, R: Into<Go>>(
        self,
        respond: impl Fn(&mut S, Input, &mut Context) -> R + 'static,
    ) -> Self {
        let respond = move |screen: &mut dyn Screen, input, context: &mut Context| {
            let screen = (screen as &mut dyn Any)
                .downcast_mut()
                .expect("a view's handlers are for its screen");
            respond(screen, input, context).into()
        };
        self.handler(Some(TypeId::of::<S>()), Box::new(respond))
    }

    /// For a press.
    fn on<S: Screen, R: Into<Go>>(
        self,
        press: impl Fn(&mut S, &mut Context) -> R + 'static,
    ) -> Self {
        self.on_input(move |screen: &mut S, input, context| match input {
            Input::Press => press(screen, context).into(),
            _ => Go::Stay,
        })
    }

    /// For a press that needs nothing of the screen.
    fn does<R: Into<Go>>(self, press: impl Fn(&mut Context) -> R + 'static) -> Self {
        let respond = move |_: &mut dyn Screen, input, context: &mut Context| match input {
            Input::Press => press(context).into(),
            _ => Go::Stay,
        };
        self.handler(None, Box::new(respond))
    }
}

impl Handlers for Node {
    fn handler(self, needs: Option<TypeId>, respond: Box<Respond>) -> Self {
        self.handled_by(Rc::new(Handler { respond, needs }))
    }

    fn drawn_by<S: Screen>(
        self,
        paint: impl Fn(&S, &mut Canvas, Rect, &Context) + 'static,
    ) -> Self {
        let paint: Paint = Box::new(move |screen, canvas, area, context| {
            let screen =
                (screen as &dyn Any).downcast_ref().expect("a view's painters are for its screen");
            paint(screen, canvas, area, context);
        });
        self.deferred(Box::new(paint))
    }
}

/// Calls a painter that was given to [`Handlers::drawn_by`].
pub(crate) fn paint_deferred(
    painter: &dyn Any,
    screen: &dyn Screen,
    canvas: &mut Canvas,
    area: Rect,
    context: &Context,
) {
    if let Some(paint) = painter.downcast_ref::<Paint>() {
        paint(screen, canvas, area, context);
    }
}
