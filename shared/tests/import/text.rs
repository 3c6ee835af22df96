//! A chart file gives the same charts however an editor has saved it.

use std::io::Read;

use pulsegrid_shared::import::{ChartFormat, ImportError};

use super::support::{osu, osu_taps};
use super::{quaver, stepmania};

fn files() -> [(ChartFormat, String); 3] {
    [
        (ChartFormat::Osu, osu("ä.mp3", "Äasy", 4, &osu_taps([100, 200]))),
        (ChartFormat::Quaver, quaver::FILE.into()),
        (ChartFormat::StepMania, stepmania::sm("#MUSIC:ä.ogg;", "1000 0100")),
    ]
}

#[test]
fn line_ends_byte_order_marks_and_utf_16_change_nothing() {
    for (format, text) in files() {
        let read =
            |bytes: &[u8]| (format.read(bytes).unwrap(), format.read_heading(bytes).unwrap());
        let marked = format!("\u{feff}{text}");
        for saved in [
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            format!("\u{feff}{marked}").into_bytes(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ] {
            assert_eq!(read(&saved), read(text.as_bytes()), "{format:?}");
        }
    }
}

#[test]
fn a_heading_is_found_however_late_and_costs_little_when_it_is_early() {
    let late = format!("{}#MUSIC:late.ogg;#TITLE:Late;", "#X:y;\n".repeat(9000));
    assert_eq!(
        ChartFormat::StepMania.read_heading(late.as_bytes()).unwrap().audio.unwrap(),
        "late.ogg"
    );
    for (format, text) in files() {
        let endless = text.as_bytes().chain(std::io::repeat(b'\n'));
        assert!(format.read_heading(endless).unwrap().title.unwrap().contains("Night Bus"));
    }
}

#[test]
fn an_empty_an_endless_and_another_kind_of_file_are_each_refused() {
    for (format, _) in files() {
        assert!(matches!(format.read(&b" \n"[..]), Err(ImportError::Empty)));
        assert!(matches!(format.read(std::io::repeat(b'x')), Err(ImportError::ChartTooLarge)));
        assert!(matches!(format.read(&b"<html>"[..]), Err(ImportError::Malformed { .. })));
    }
}
