//! The webhook, against a stand-in that refuses, limits and hangs.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use tokio::sync::Semaphore;

use super::*;

/// How long the stand-in asks to be left alone.
const LIMIT: Duration = Duration::from_millis(300);

/// What the stand-in does with one request.
#[derive(Clone, Copy)]
enum Answer {
    Take,
    /// Takes it, and says that the limit is now reached.
    TakeLast,
    Refuse(u16),
    Limit,
    Hang,
}

struct Receiver {
    /// Once these are used up, it takes everything.
    script: VecDeque<Answer>,
    taken: Vec<Value>,
    limited_until: Option<Instant>,
    came_too_soon: bool,
    /// Closing it ends every hang.
    hangs: Arc<Semaphore>,
}

type Shared = Arc<Mutex<Receiver>>;

async fn receive(State(shared): State<Shared>, Json(body): Json<Value>) -> Response {
    let (answer, hangs) = {
        let mut receiver = shared.lock().unwrap();
        let answer = receiver.script.pop_front().unwrap_or(Answer::Take);
        receiver.came_too_soon |= receiver.limited_until > Some(Instant::now());
        if matches!(answer, Answer::Take | Answer::TakeLast) {
            receiver.taken.push(body);
        }
        if matches!(answer, Answer::Limit | Answer::TakeLast) {
            // The database's clock counts whole milliseconds.
            receiver.limited_until = Some(Instant::now() + LIMIT - Duration::from_millis(2));
        }
        (answer, Arc::clone(&receiver.hangs))
    };
    match answer {
        Answer::Take => StatusCode::NO_CONTENT.into_response(),
        Answer::TakeLast => {
            [("x-ratelimit-remaining", "0"), ("x-ratelimit-reset-after", "0.3")].into_response()
        }
        Answer::Refuse(status) => StatusCode::from_u16(status).unwrap().into_response(),
        Answer::Limit => {
            (StatusCode::TOO_MANY_REQUESTS, Json(json!({"retry_after": 0.3}))).into_response()
        }
        Answer::Hang => {
            drop(hangs.acquire().await);
            StatusCode::GATEWAY_TIMEOUT.into_response()
        }
    }
}

/// Two nodes that announce to a new stand-in.
async fn start(script: &[Answer], patience: Duration) -> (TestServer, Shared) {
    let receiver = Arc::new(Mutex::new(Receiver {
        script: script.iter().copied().collect(),
        taken: Vec::new(),
        limited_until: None,
        came_too_soon: false,
        hangs: Arc::new(Semaphore::new(0)),
    }));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/hook", listener.local_addr().unwrap());
    let router = Router::new().fallback(receive).with_state(Arc::clone(&receiver));
    tokio::spawn(async { axum::serve(listener, router).await });
    let server = TestServer::start_changed(|config| {
        (config.webhook_url, config.public_url) = (Some(url), Some("https://grid.example/".into()));
        config.timers.announcement_check = Duration::from_millis(2);
        config.timers.webhook_answer = patience;
    })
    .await;
    server.twin().await;
    (server, receiver)
}

/// Waits for so many messages, and gives each one's first line.
async fn messages(receiver: &Shared, count: usize) -> Vec<String> {
    until(async || receiver.lock().unwrap().taken.len() >= count).await;
    let first_line =
        |body: &Value| body["content"].as_str().unwrap().lines().next().unwrap().into();
    receiver.lock().unwrap().taken.iter().map(first_line).collect()
}

#[tokio::test]
async fn each_announcement_arrives_once_from_two_nodes_through_refusals_limits_hangs_and_a_restart()
{
    use Answer::*;
    let script = [
        Refuse(500),
        Limit,
        Hang,
        TakeLast,
        Refuse(404),
        Take,
        Limit,
        Refuse(400),
        TakeLast,
        Refuse(502),
    ];
    let (server, receiver) = start(&script, Duration::from_secs(5)).await;
    messages(&receiver, 2).await;
    let (mut ann, mut bob) =
        (server.organiser("@everyone **x**").await, server.person("Bob").await);
    let event = NewEvent { ends_at: server.now() + HOUR, ..cup(&server) };
    let private =
        ann.make_event(&NewEvent { name: "Hush".into(), is_private: true, ..event.clone() }).await;
    server.play_pick(&ann, attempt(private, 0, 0), 700).await;
    let id = ann.make_event(&event).await;
    messages(&receiver, 3).await;
    let easy = server.play_pick(&bob, attempt(id, 0, 0), 800).await.score * 6 / 10;
    messages(&receiver, 4).await;

    let server = server.restart(&mut [&mut ann, &mut bob]).await;
    server.twin().await;
    let master = server.play_pick(&ann, attempt(id, 0, 4), 950).await.score;
    server.pass(Millis::from_seconds(60));
    messages(&receiver, 5).await;
    server.pass(HOUR + HOUR + HOUR);
    messages(&receiver, 6).await;
    // Anything that was still to be repeated would come before this.
    ann.make_event(&NewEvent { name: "Last".into(), ..cup(&server) }).await;

    let (name, number) = ("@\u{200b}everyone \\*\\*x\\*\\*", pulsegrid_shared::words::number);
    let said = messages(&receiver, 7).await;
    let expected = [
        "**January 2031 season** is open. Every daily and weekly counts, until <t:1927670400:f>."
            .into(),
        "**Week of 27 January 2031** is open. 4 courses, until <t:1927843200:f>.".into(),
        format!("**Friday cup** is open. 1 course, until <t:{}:f>.", event.ends_at.0 / 1000),
        format!("**Bob** takes the lead in **Friday cup** with {} points.", number(easy)),
        format!("**{name}** takes the lead in **Friday cup** with {} points.", number(master)),
        "Final standings of **Friday cup**, with 2 players:".into(),
    ];
    assert_eq!(said[..6], expected);
    assert!(said[6].starts_with("**Last** is open") && said.len() == 7, "{said:?}");
    let receiver = receiver.lock().unwrap();
    assert!(receiver.script.is_empty() && !receiver.came_too_soon);
    assert!(receiver.taken.iter().all(|body| body["allowed_mentions"] == json!({"parse": []})));
    let last_lines =
        format!("Best on Easy: Bob\nBest on Master: {name}\nhttps://grid.example/events/{id}");
    assert!(
        receiver.taken[5]["content"].as_str().unwrap().ends_with(&last_lines),
        "{:?}",
        receiver.taken[5]
    );
}

#[tokio::test]
async fn a_message_that_is_never_answered_is_given_up_and_the_next_goes_out() {
    use Answer::Hang;
    // Each of the two nodes counts its own tries.
    let (_server, receiver) = start(&[Hang; 5], Duration::from_millis(500)).await;
    assert!(messages(&receiver, 1).await[0].starts_with("**Week of"));
}

#[tokio::test]
async fn play_goes_on_while_the_webhook_hangs() {
    let (server, receiver) = start(&[Answer::Hang], 10 * GIVE_UP).await;
    until(async || receiver.lock().unwrap().script.is_empty()).await;
    let ann = server.organiser("Ann").await;
    let playing = async {
        let id = ann.make_event(&cup(&server)).await;
        server.play_pick(&ann, attempt(id, 0, 2), 900).await;
        server.stranger.standings(id, "").await
    };
    assert_eq!(places(&tokio::time::timeout(GIVE_UP, playing).await.unwrap()), [(1, "Ann")]);
    assert_eq!(receiver.lock().unwrap().taken.len(), 0);
    receiver.lock().unwrap().hangs.close();
    assert_eq!(messages(&receiver, 4).await.len(), 4);
}

#[tokio::test]
async fn a_webhook_that_is_no_url_stops_the_start_and_is_not_repeated() {
    let folder = tempfile::tempdir().unwrap();
    let mut config = crate::Config::new(([127, 0, 0, 1], 0).into(), folder.path().into());
    config.webhook_url = Some("hooks/secret-token".into());
    let said = crate::Server::bind(config).await.err().unwrap().to_string();
    assert_eq!(said, "--webhook-url must be an http or https URL");
}
