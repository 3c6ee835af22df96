//! Numbers and times as people read them.

use pulsegrid_shared::Millis;

/// `1,000,000`
pub(crate) fn number(value: u32) -> String {
    match value / 1000 {
        0 => value.to_string(),
        thousands => format!("{},{:03}", number(thousands), value % 1000),
    }
}

/// `98.75%`, from hundredths of a percent.
pub(crate) fn percent(hundredths: u16) -> String {
    format!("{}.{:02}%", hundredths / 100, hundredths % 100)
}

/// `3:07`, or `5:03:07` from an hour up.
pub(crate) fn length(time: Millis) -> String {
    let seconds = time.0.max(0) / 1000;
    match seconds / 3600 {
        0 => format!("{}:{:02}", seconds / 60, seconds % 60),
        hours => format!("{hours}:{:02}:{:02}", seconds / 60 % 60, seconds % 60),
    }
}

/// `Outrun · 118 BPM · 2:31`
pub(crate) fn song_facts(byline: &str, milli_bpm: u32, duration: Millis) -> String {
    let facts = format!("{} BPM · {}", (milli_bpm + 500) / 1000, length(duration));
    if byline.is_empty() { facts } else { format!("{byline} · {facts}") }
}

/// An error's message, made into a sentence.
pub(crate) fn sentence(message: &str) -> String {
    let mut rest = message.trim_end_matches('.').chars();
    let first: String = rest.next().into_iter().flat_map(char::to_uppercase).collect();
    format!("{first}{}.", rest.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_their_zeros() {
        assert_eq!([0, 999, 7_005, 1_000_000].map(number), ["0", "999", "7,005", "1,000,000"]);
        assert_eq!([5, 10_000].map(percent), ["0.05%", "100.00%"]);
        assert_eq!([-5, 67_900, 3_607_000].map(Millis).map(length), ["0:00", "1:07", "1:00:07"]);
    }
}
