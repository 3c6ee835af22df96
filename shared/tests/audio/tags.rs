//! Titles, albums and covers, and tags of several kinds in one file.

use std::io::Cursor;

use lofty::config::WriteOptions;
use lofty::picture::{MimeType, Picture, PictureType};
use lofty::tag::{Accessor, Tag, TagExt, TagType};
use pulsegrid_shared::audio::{Tags, cover};

use super::ffmpeg::encode;
use super::recordings::{RATE, Recording};

/// The file with a tag of this kind in place of any it had. `cover` is its front cover's bytes.
pub(super) fn tagged(file: &[u8], kind: TagType, title: &str, cover: &[u8]) -> Vec<u8> {
    let mut tag = Tag::new(kind);
    tag.set_title(title.into());
    tag.set_album("Night drive".into());
    tag.set_track(7);
    if !cover.is_empty() {
        let picture = Picture::unchecked(cover.into()).pic_type(PictureType::CoverFront);
        tag.push_picture(picture.mime_type(MimeType::Png).build());
    }
    let mut file = Cursor::new(file.to_vec());
    tag.save_to(&mut file, WriteOptions::default()).unwrap();
    file.into_inner()
}

fn tags(file: &[u8]) -> Tags {
    Tags::of(Cursor::new(file.to_vec())).unwrap()
}

#[test]
fn a_wavs_id3_chunk_gives_its_names_and_its_cover() {
    let plain = Recording::new(RATE, 0.1).wav();
    let file = tagged(&plain, TagType::Id3v2, "böse\n曲", b"a picture");
    let (title, album) = (Some("böse 曲".into()), Some("Night drive".into()));
    assert_eq!(tags(&file), Tags { title, artist: None, album, position: (0, 7) });
    assert_eq!(cover(Cursor::new(file)).unwrap(), b"a picture");
    assert_eq!((tags(&plain), cover(Cursor::new(plain))), (Tags::default(), None));
}

#[test]
#[ignore = "needs ffmpeg"]
fn id3v1_counts_only_when_there_is_no_other_tag() {
    let mut file = encode(&Recording::new(RATE, 1.0), "mp3", "-id3v2_version 0");
    for (kind, title) in
        [(TagType::Id3v1, "Old"), (TagType::Ape, "Ape 曲"), (TagType::Id3v2, "New")]
    {
        file = tagged(&file, kind, title, b"");
        assert_eq!(tags(&file).title.unwrap(), title);
    }
}
