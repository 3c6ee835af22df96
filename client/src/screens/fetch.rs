//! Something that a screen asks the server for, and asks for again when the game is back online.

use pulsegrid_shared::{PlayerId, words};

use crate::platform::task::Task;
use crate::screens::Context;
use crate::services::online::{Api, Failure};

type Answer<T> = Task<Result<T, Failure>>;

/// A request, and its answer once there is one.
pub(super) struct Fetch<T> {
    request: Option<Box<dyn Fn(Api) -> Answer<T>>>,
    answer: Option<Answer<T>>,
    /// Who was signed in when it was last asked for.
    asker: Option<PlayerId>,
    /// The thing, or a sentence that says why it is missing. `None` until either is known.
    result: Option<Result<T, String>>,
}

impl<T> Default for Fetch<T> {
    fn default() -> Self {
        Self { request: None, answer: None, asker: None, result: None }
    }
}

impl<T: Send + 'static> Fetch<T> {
    pub(super) fn new<Work: Future<Output = Result<T, Failure>> + Send + 'static>(
        context: &Context,
        request: impl Fn(Api) -> Work + 'static,
    ) -> Self {
        let mut fetch = Self::default();
        fetch.replace(context, request);
        fetch
    }

    /// Asks for something else. What is there stays in view meanwhile.
    pub(super) fn replace<Work: Future<Output = Result<T, Failure>> + Send + 'static>(
        &mut self,
        context: &Context,
        request: impl Fn(Api) -> Work + 'static,
    ) {
        self.request = Some(Box::new(move |api| Task::spawn(request(api))));
        self.refresh(context);
    }

    /// Shows a value that needed no request.
    pub(super) fn ready(value: T) -> Self {
        Self { result: Some(Ok(value)), ..Self::default() }
    }

    /// Asks again. What is there stays in view meanwhile.
    pub(super) fn refresh(&mut self, context: &Context) {
        let Some(request) = &self.request else { return };
        let session = context.connection.session();
        self.asker = session.ok().map(|session| session.player.id);
        self.answer = session.ok().map(|session| request(session.api.clone()));
        if let Err(reason) = session {
            self.fail(reason);
        }
    }

    /// True when the thing has just arrived.
    pub(super) fn update(&mut self, context: &mut Context) -> bool {
        let player = context.connection.session().ok().map(|session| session.player.id);
        if player != self.asker || player.is_none() {
            self.refresh(context);
        }
        let Some(answer) = self.answer.as_mut().and_then(Task::poll) else { return false };
        self.answer = None;
        match answer {
            Ok(value) => self.result = Some(Ok(value)),
            Err(failure) => {
                context.connection.report(&failure, context.now);
                self.fail(&failure.to_string());
                return false;
            }
        }
        true
    }

    pub(super) fn is_under_way(&self) -> bool {
        self.answer.is_some()
    }

    pub(super) fn get(&self) -> Option<&T> {
        self.result.as_ref()?.as_ref().ok()
    }

    pub(super) fn get_mut(&mut self) -> Option<&mut T> {
        self.result.as_mut()?.as_mut().ok()
    }

    /// Why there is nothing to show, once that is known.
    pub(super) fn problem(&self) -> Option<&str> {
        self.result.as_ref()?.as_ref().err().map(String::as_str)
    }

    fn fail(&mut self, reason: &str) {
        if self.get().is_none() {
            self.result = Some(Err(words::sentence(reason)));
        }
    }
}
