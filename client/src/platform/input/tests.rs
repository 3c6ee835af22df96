//! From what devices report to what the game hears.

use super::*;

const PAD: Source = Source::Pad(0, Maker::Xbox);

fn key(millis: i64, name: &str, down: bool) -> (i64, Raw) {
    (millis, Raw::key(name.parse().unwrap(), down, Moment(millis * 1000)))
}

fn pad(millis: i64, source: Source, button: Button, value: f32) -> (i64, Raw) {
    let (control, at) = (Control::Pad(button), Moment(millis * 1000));
    (millis, Raw::Control { source, control, value, at })
}

fn gone(millis: i64, source: Source) -> (i64, Raw) {
    (millis, Raw::Gone(source, Moment(millis * 1000)))
}

/// Plays reports through frames of a length in milliseconds.
fn hear(bindings: &Bindings, frame: usize, reports: Vec<(i64, Raw)>) -> Vec<Event> {
    let (mut router, mut events) = (Router::default(), Vec::new());
    router.rebind(bindings);
    let mut reports = reports.into_iter().peekable();
    for now in (0..4000).step_by(frame) {
        while let Some((_, raw)) = reports.next_if(|report| report.0 <= now) {
            router.take(raw, &mut events);
        }
        router.settle(Moment(now * 1000), &mut events);
    }
    events
}

fn lanes(events: Vec<Event>) -> Vec<(i64, usize, bool)> {
    let plain = |event| match event {
        Event::Lane { lane, down, at } => Some((at.0 / 1000, lane, down)),
        _ => None,
    };
    events.into_iter().filter_map(plain).collect()
}

fn usual(reports: Vec<(i64, Raw)>) -> Vec<(i64, usize, bool)> {
    lanes(hear(&Bindings::default(), 16, reports))
}

#[test]
fn bounces_and_repeats_are_one_press_at_any_frame_rate() {
    for frame in [4, 16, 33, 200] {
        let reports = vec![
            key(100, "A", true),
            key(102, "A", false),
            key(108, "A", true),
            key(600, "A", true),
            key(633, "A", true),
            key(3100, "A", false),
            key(3103, "Down", true),
            key(3130, "A", true),
        ];
        let expected = [(100, 0, true), (3103, 5, true), (3108, 0, false), (3130, 0, true)];
        assert_eq!(lanes(hear(&Bindings::default(), frame, reports)), expected, "{frame} ms");
    }
}

#[test]
fn a_lane_is_down_while_any_device_holds_it() {
    let reports = vec![
        key(10, "W", true),
        pad(20, PAD, Button::DpadUp, 1.0),
        key(30, "W", false),
        pad(90, PAD, Button::DpadUp, 0.0),
    ];
    assert_eq!(usual(reports), [(10, 2, true), (98, 2, false)]);
}

#[test]
fn losing_the_focus_in_a_hold_lets_go_of_the_keys_and_not_of_the_pad() {
    let reports = vec![
        key(10, "A", true),
        pad(20, PAD, Button::East, 1.0),
        gone(500, Source::Keyboard),
        key(900, "A", true),
    ];
    assert_eq!(usual(reports), [(10, 0, true), (20, 7, true), (508, 0, false), (900, 0, true)]);
}

#[test]
fn a_pad_unplugged_in_a_hold_lets_go_and_has_its_bindings_under_a_new_id() {
    let mut bindings = Bindings::default();
    bindings.bind(Command::Lane4, Control::Pad(Button::LeftBumper), false);
    let again = Source::Pad(3, Maker::Xbox);
    let reports = vec![
        pad(10, PAD, Button::LeftBumper, 1.0),
        gone(200, PAD),
        pad(900, again, Button::LeftBumper, 1.0),
    ];
    let heard = lanes(hear(&bindings, 16, reports));
    assert_eq!(heard, [(10, 3, true), (208, 3, false), (900, 3, true)]);
}

#[test]
fn a_trigger_that_wavers_at_its_threshold_is_one_press() {
    let mut bindings = Bindings::default();
    bindings.bind(Command::Lane1, Control::Pad(Button::LeftTrigger), false);
    let travel = [0.3, 0.61, 0.55, 0.62, 0.45, 0.9, 0.39, 0.5, 0.0];
    let reports = (1..).zip(travel).map(|(step, to)| pad(step * 100, PAD, Button::LeftTrigger, to));
    assert_eq!(lanes(hear(&bindings, 16, reports.collect())), [(200, 0, true), (708, 0, false)]);
}

#[test]
fn a_held_stick_repeats_in_menus_until_its_pad_is_gone() {
    let reports = vec![pad(0, PAD, Button::LeftStickDown, 0.9), gone(600, PAD)];
    let events = hear(&Bindings::default(), 10, reports);
    assert_eq!(events.iter().filter(|event| **event == Event::Nav(Nav::Down)).count(), 5);
    assert!(events.contains(&Event::Stick(Vec2::Y * 0.9)));
    assert_eq!(events.last(), Some(&Event::Stick(Vec2::ZERO)));
}
