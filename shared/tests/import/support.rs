//! Small chart files and archives. The server's and the game's tests use these too.

use std::io::Write;

/// An osu!mania file for `audio`, with these lanes, that has these lines of notes.
pub(crate) fn osu(audio: &str, name: &str, lanes: u32, objects: &str) -> String {
    format!(
        "osu file format v14\n\n[General]\nAudioFilename: {audio}\nPreviewTime: 1500\nMode: 3\n\n\
         [Metadata]\nTitle:Night Bus\nArtist:Zoë\nCreator:Ann\nVersion:{name}\n\n\
         [Difficulty]\nCircleSize:{lanes}\nSliderMultiplier:1\n\n[Events]\n0,0,\"bg.png\",0,0\n\n\
         [TimingPoints]\n0,500,4,2,0,100,1,0\n\n[HitObjects]\n{objects}"
    )
}

/// Lines of notes that go across four lanes, one at each of `times`.
pub(crate) fn osu_taps(times: impl IntoIterator<Item = i32>) -> String {
    let line = |(index, time)| format!("{},192,{time},1,0,0:0:0:0:\n", 64 + 128 * (index % 4));
    (0..).zip(times).map(line).collect()
}

/// A zip archive of these files.
pub(crate) fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
    for (name, bytes) in files {
        let (mut entry, config) = archive.new_file(*name).start().unwrap();
        let mut writer = config.wrap(&mut entry);
        writer.write_all(bytes).unwrap();
        let (_, descriptor) = writer.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap()
}
