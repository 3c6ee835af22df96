//! Any bytes as a share code: as typed, and as the content of one whose check bytes are right.

use data_encoding::Specification;
use pulsegrid_shared::{ShareCode, ShareCodeError};

/// Returns whether the input was a code in either way.
pub(crate) fn check(input: &[u8]) -> bool {
    let typed = String::from_utf8_lossy(input).parse::<ShareCode>();
    let sealed = seal(input);
    let read = sealed.parse::<ShareCode>();
    if (1..=ShareCode::LONGEST).contains(&sealed.len()) && !input.is_empty() {
        assert!(matches!(read, Ok(_) | Err(ShareCodeError::Newer)), "{sealed} is not mistyped");
    }
    [typed, read].into_iter().flatten().map(round_trip).count() > 0
}

fn round_trip(code: ShareCode) {
    let text = code.to_string();
    assert!(text.len() <= ShareCode::LONGEST);
    let by_hand = text.to_lowercase().replace('-', " ").replace('0', "o").replace('1', "l");
    assert_eq!((text.parse(), by_hand.parse()), (Ok(code), Ok(code)), "{text}");
}

/// Without this, one input in 65,536 would get past the check bytes.
fn seal(content: &[u8]) -> String {
    static BASE32: std::sync::LazyLock<data_encoding::Encoding> = std::sync::LazyLock::new(|| {
        let symbols = ShareCode::ALPHABET.into();
        Specification { symbols, ..Specification::new() }.encoding().unwrap()
    });
    BASE32.encode(&[content, &blake3::hash(content).as_bytes()[..2]].concat())
}
