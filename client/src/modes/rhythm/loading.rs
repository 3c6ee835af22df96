//! From a chosen song to its charts, by way of consent or the fallback track where needed.

use std::sync::Arc;

use pulsegrid_shared::audio::BeatFix;
use pulsegrid_shared::protocol::{Daily, Date};
use pulsegrid_shared::run::Course;
use pulsegrid_shared::{ComposedId, CourseId, ShareCode, SongId};

use super::charts::modified;
use super::difficulty::{self, ChartRow, Setup};
use super::links::linked_chart;
use super::{Charts, Generated};
use crate::platform::{Moment, task};
use crate::screens::dialog::Dialog;
use crate::screens::flow::{self, PlayRequest, with_server};
use crate::screens::waiting::{Then, then, wait_for};
use crate::screens::{Context, Go, Screen};
use crate::services::library::{ChartFacts, Origin};
use crate::services::online::{Failure, Session};
use crate::services::song::{self, LoadError, Need, Sharing, Song, Source};

/// Why a song is being chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Purpose {
    Solo,
    /// To play this chart of it at once. With no `beat`, the player's own correction is used.
    Straight {
        chart: Generated,
        beat: Option<BeatFix>,
    },
    /// To play at once the chart that is most like the last one, and then go on to another song.
    PlayingOn,
    /// To show the chart that a share code names.
    Shared(ShareCode),
    /// To show a person's chart that the server has.
    Linked(CourseId),
    /// For a new room, or for the room that the player hosts.
    Race,
    /// For the event that the player is putting together.
    Event,
}

impl Purpose {
    /// Whether other players will play it, and so need its file from the server.
    pub(super) fn is_for_others(self) -> bool {
        matches!(self, Self::Race | Self::Event)
    }
}

pub(super) const FAILED: &str = "Cannot play this";
const NOT_SENT: &str = "the file was not sent";

/// What the player has said about sending a file to a remote server.
#[derive(Clone, Copy, PartialEq)]
enum Consent {
    NotAsked,
    /// Not asked, and not expecting to be: the server has come back while they were choosing.
    Unexpected,
    Given,
    Refused,
}

pub(crate) fn play_song(
    source: Source,
    chart: Generated,
    beat: Option<BeatFix>,
) -> Box<dyn Screen> {
    load_song(source, Purpose::Straight { chart, beat })
}

pub(crate) fn load_song(source: Source, purpose: Purpose) -> Box<dyn Screen> {
    load(source, purpose, Consent::NotAsked)
}

/// Opens a song of the list, wherever it comes from.
pub(super) fn load_listed(origin: &Origin, purpose: Purpose) -> Box<dyn Screen> {
    match origin {
        Origin::BuiltIn(id) => load_song(Source::Composed(*id), purpose),
        Origin::File(path) => load_song(Source::File(path.clone()), purpose),
        Origin::Server(id) => load_from_server(*id, purpose),
    }
}

/// The song of a past day, or with no `date` today's.
pub(super) fn daily(date: Option<Date>) -> Box<dyn Screen> {
    with_server("Fetching the daily", "No daily", move |session, context| {
        let setup = Setup { lanes: context.profile.lanes, ..Setup::default() };
        async move {
            let daily = session.api.day(date, setup.lanes).await?.known;
            // An earlier release's server has eight lanes only.
            let lanes = daily.courses.first().map_or(setup.lanes, |course| course.variant.lanes);
            let setup = Setup { lanes, ..setup };
            let ends = Moment::now() + daily.remaining;
            let song = match daily.courses.iter().find_map(|course| Some(course.song.as_ref()?.id))
            {
                Some(SongId::Composed(id)) => song::composed(id).await,
                _ => return Err(Failure::Newer),
            };
            Ok(match song {
                Ok(song) => {
                    offer_charts(song, setup, Purpose::Solo, Some((daily, ends)), None).await
                }
                Err(error) => {
                    then(move |_| Go::Replace(Dialog::failure("No daily", &error.to_string())))
                }
            })
        }
    })
}

/// Opens a song of the operator's library.
pub(super) fn load_from_server(id: SongId, purpose: Purpose) -> Box<dyn Screen> {
    with_server("Fetching the song", FAILED, move |session, context| {
        let setup = Setup::preferred(context, context.settings().timing.beat(id));
        let setup = Setup { seed: context.profile.songs.get(id).seed, ..setup };
        async move {
            let song = song::from_server(&session, id).await?;
            Ok(offer_linked(song, setup, purpose, Ok(&session)).await)
        }
    })
}

/// Loads a file again, now with the server, if it is unranked only for want of one.
pub(super) fn rank_again(
    song: &Song,
    purpose: Purpose,
    context: &Context,
) -> Option<Box<dyn Screen>> {
    song.unranked.as_ref().filter(|reason| *reason != NOT_SENT)?;
    Some(load(Source::File(context.library.locate(song.id)?), purpose, Consent::Unexpected))
}

fn load(source: Source, purpose: Purpose, consent: Consent) -> Box<dyn Screen> {
    wait_for("Loading", move |context, progress| {
        let sharing = match context.connection.session() {
            Err(reason) => Sharing::No(reason.into()),
            Ok(_) if consent == Consent::Refused => Sharing::No(NOT_SENT.into()),
            Ok(session) => Sharing::Yes {
                session: session.clone().into(),
                need: if purpose.is_for_others() { Need::Copy } else { Need::NewestAnalysis },
                consented: consent == Consent::Given,
            },
        };
        let known = context.library.known(source.path());
        let (has_charts, setup) =
            (known.pack.is_some(), Setup::preferred(context, BeatFix::AsHeard));
        let loading = song::load(source.clone(), known, sharing, context.storage.clone(), progress);
        let (timing, choices) = (context.settings().timing.clone(), context.profile.songs.clone());
        let session = context.connection.session().cloned().map_err(str::to_owned);
        async move {
            match loading.await {
                Ok(song) => {
                    let (id, charts) = (song.id, ChartFacts::of_courses(song.imports.courses()));
                    let (identity, duration) = (song.identity, song.analysis.duration);
                    let setup =
                        Setup { beat: timing.beat(id), seed: choices.get(id).seed, ..setup };
                    let session = session.as_ref().map_err(String::as_str);
                    let next = offer_linked(song, setup, purpose, session).await;
                    then(move |context| {
                        if let Some((path, identity)) = source.path().zip(identity) {
                            context.follow_song(identity.former, identity.song);
                            context.library.opened(path, identity, duration, charts);
                        }
                        next(context)
                    })
                }
                Err(LoadError::NeedsConsent) => {
                    then(move |_| Go::Replace(ask_consent(source, purpose, consent, has_charts)))
                }
                Err(LoadError::Unplayable { cause, fallback }) => then(move |_| {
                    Go::Replace(offer_fallback(&format!("{cause:#}"), fallback, purpose))
                }),
            }
        }
    })
}

/// Offers a song's charts, with any that a link names.
async fn offer_linked(
    song: Arc<Song>,
    setup: Setup,
    purpose: Purpose,
    session: Result<&Session, &str>,
) -> Then {
    match linked_chart(&song, purpose, session).await {
        Ok(linked) => offer_charts(song, setup, purpose, None, linked).await,
        Err(cause) => then(move |_| Go::Replace(Dialog::failure(FAILED, &cause))),
    }
}

/// `setup` is as the player has left it.
async fn offer_charts(
    song: Arc<Song>,
    setup: Setup,
    purpose: Purpose,
    daily: Option<(Daily, Moment)>,
    linked: Option<Course>,
) -> Then {
    let setup = match (purpose, &linked) {
        (Purpose::Shared(ShareCode { beat, lanes, seed, modifiers, .. }), _) => {
            Setup { beat, lanes, seed, modifiers }
        }
        (_, Some(linked)) => Setup { modifiers: linked.modifiers(), ..setup },
        // Others get the standard lanes, since the reroll was made for playing alone.
        _ if purpose.is_for_others() => Setup { seed: Default::default(), ..setup },
        _ => setup,
    };
    let others = Vec::from_iter(linked.map(|course| modified(&course, Default::default())));
    task::blocking(move || {
        let next = if let Purpose::Straight { chart, beat } = purpose {
            let song = song.with_beat(beat.unwrap_or(setup.beat));
            song.course(chart).map(|chart| {
                let request = song.request(chart);
                then(move |_| Go::Replace(flow::play(request)))
            })
        } else {
            let song = song.with_beat(setup.beat);
            ChartRow::all(&song, setup, daily.as_ref().map(|(daily, _)| daily), &others).map(
                |charts| {
                    then(move |context| {
                        if purpose == Purpose::PlayingOn {
                            let request = charts[difficulty::nearest(&charts, setup, context)]
                                .request
                                .clone();
                            return Go::Replace(flow::play(PlayRequest {
                                plays_on: true,
                                ..request
                            }));
                        }
                        Go::Replace(difficulty::open(
                            song,
                            (setup, charts),
                            purpose,
                            daily,
                            context,
                        ))
                    })
                },
            )
        };
        next.unwrap_or_else(|error| {
            let (cause, fallback) = (format!("{}: {error}", song.title), song::fallback(song.id));
            then(move |_| Go::Replace(offer_fallback(&cause, fallback, purpose)))
        })
    })
    .await
}

fn ask_consent(
    source: Source,
    purpose: Purpose,
    consent: Consent,
    has_charts: bool,
) -> Box<dyn Screen> {
    let answer = |consent| {
        let source = source.clone();
        move |_: &mut _| Go::Replace(load(source.clone(), purpose, consent))
    };
    let text = if purpose == Purpose::Race {
        "To race on this file, it must be sent to the server. The server keeps it, and the people \
         in your room download it."
    } else if purpose == Purpose::Event {
        "To use this file in an event, it must be sent to the server. The server keeps it, and \
         whoever has the event's link can download it."
    } else {
        "To rank your run, the server must chart this file itself. It keeps the chart and the \
         song's title, but not the file."
    };
    let charts = match has_charts {
        true => {
            "\n\nEach imported chart that you play is sent too. It is ranked among those who have the song."
        }
        false => "",
    };
    let (send, refuse) = (answer(Consent::Given), answer(Consent::Refused));
    let dialog = Dialog::new("Send this file?", format!("{text}{charts}"));
    let dialog = match consent {
        // A press that was meant for Play must not send the file.
        Consent::Unexpected => dialog.choice("Not now", refuse).choice("Send it", send),
        _ if purpose.is_for_others() || matches!(purpose, Purpose::Linked(_)) => {
            dialog.choice("Send it", send).choice("Back", |_| Go::Back)
        }
        _ => dialog.choice("Send it", send).choice("Play unranked", refuse),
    };
    dialog.open()
}

fn offer_fallback(cause: &str, fallback: ComposedId, purpose: Purpose) -> Box<dyn Screen> {
    if matches!(purpose, Purpose::Linked(_)) {
        return Dialog::failure(FAILED, cause);
    }
    let text = format!("{cause}.\n\nA track composed from this file can stand in for it.");
    Dialog::new(FAILED, text)
        .choice("Play that track", move |_| {
            Go::Replace(load_song(Source::Composed(fallback), purpose))
        })
        .choice("Back", |_| Go::Back)
        .open()
}
