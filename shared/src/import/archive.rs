//! Zip archives of songs: `.osz`, `.qp` and zipped packs. They are read where they lie, and never unpacked.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::read::DeflateDecoder;
use rawzip::{CompressionMethod, ReaderAt, ZipArchive, ZipArchiveEntryWayfinder, ZipLocator};

use super::references::{has_extension, inside};
use super::{ChartFormat, ImportError, ListedChartFile, is_audio};

/// A pack of a thousand songs has a tenth of this, and a song with a sound for each note a fiftieth.
pub(super) const MAX_MEMBERS: u64 = 100_000;
pub(super) const MAX_DEPTH: usize = 16;
/// A file is unpacked in memory. This is 25 minutes of uncompressed sound.
pub(super) const MAX_MEMBER_BYTES: u64 = 256 << 20;
/// osu!'s packs are archives of archives.
pub const MAX_NESTED_ARCHIVES: usize = 2;
/// An archive unpacks to at most so many times its own size, beyond a first allowance. Charts alone
/// shrink about twentyfold, and audio hardly at all.
const MOST_GROWTH: (u64, u64) = (100, 64 << 20);

/// Whether it is named like an archive of songs.
pub fn is_archive(path: &Path) -> bool {
    has_extension(path, &["osz", "qp", "smzip", "zip"])
}

struct Member {
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    is_encrypted: bool,
}

/// A file that the zip reader can read at any place.
struct Seeking<R>(RefCell<R>);

impl<R: Read + Seek> ReaderAt for Seeking<R> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let mut file = self.0.borrow_mut();
        file.seek(SeekFrom::Start(offset))?;
        file.read(buffer)
    }
}

/// Where an archive's files are. Keep it to read many of them, since a large one takes time to make.
#[derive(Clone)]
pub struct Directory {
    members: Arc<BTreeMap<PathBuf, Member>>,
    /// The size of them all, unpacked, and how much more the archive's own size would allow.
    bytes: u64,
    spare_bytes: u64,
}

/// An open archive.
pub struct Archive<R> {
    zip: ZipArchive<Seeking<R>>,
    directory: Directory,
}

fn locate<R: Read + Seek>(mut file: R) -> Result<(ZipArchive<Seeking<R>>, u64), ImportError> {
    let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
    let bytes = file.seek(SeekFrom::End(0))?;
    let found = ZipLocator::new().locate_in_reader(Seeking(file.into()), &mut buffer, bytes);
    Ok((found.map_err(|(_, error)| error)?, bytes))
}

impl<R: Read + Seek> Archive<R> {
    /// Files whose names lead out of the archive are passed over, and so are hidden ones.
    pub fn open(file: R) -> Result<Self, ImportError> {
        let ((zip, bytes), mut buffer) = (locate(file)?, vec![0; rawzip::RECOMMENDED_BUFFER_SIZE]);
        let (mut members, mut count, mut unpacked) = (BTreeMap::new(), 0, 0_u64);
        let mut entries = zip.entries(&mut buffer);
        while let Some(entry) = entries.next_entry()? {
            count += 1;
            if count > MAX_MEMBERS {
                return Err(ImportError::TooManyMembers);
            }
            let name = String::from_utf8_lossy(entry.file_path().as_bytes());
            let Some(path) = inside(&name).filter(|_| !entry.is_dir()) else { continue };
            if path.iter().count() > MAX_DEPTH + 1 {
                return Err(ImportError::TooDeep);
            }
            if !path.iter().any(|part| part.as_encoded_bytes().starts_with(b".")) {
                unpacked = unpacked.saturating_add(entry.uncompressed_size_hint());
                let (place, method) = (entry.wayfinder(), entry.compression_method());
                let is_encrypted = entry.flags().is_encrypted();
                members.insert(path, Member { place, method, is_encrypted });
            }
        }
        let most = bytes.saturating_mul(MOST_GROWTH.0).saturating_add(MOST_GROWTH.1);
        let spare_bytes = most.checked_sub(unpacked).ok_or(ImportError::TooCompressed)?;
        Ok(Self {
            zip,
            directory: Directory { members: members.into(), bytes: unpacked, spare_bytes },
        })
    }

    /// Opens the same file again, with the directory that it had.
    pub fn reopen(file: R, directory: Directory) -> Result<Self, ImportError> {
        Ok(Self { zip: locate(file)?.0, directory })
    }

    pub fn directory(&self) -> Directory {
        self.directory.clone()
    }

    fn reader(&self, path: &Path) -> Result<impl Read + '_, ImportError> {
        let member = self.directory.members.get(path).ok_or(ImportError::NoSuchMember)?;
        let bytes = member.place.uncompressed_size_hint();
        if bytes > MAX_MEMBER_BYTES {
            return Err(ImportError::MemberTooLarge);
        }
        let entry = self.zip.get_entry(member.place)?;
        let unpacked: Box<dyn Read> = match member.method {
            _ if member.is_encrypted => return Err(ImportError::UnknownCompression),
            CompressionMethod::STORE => Box::new(entry.reader()),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(entry.reader())),
            _ => return Err(ImportError::UnknownCompression),
        };
        // One byte past its stated size is enough for the check of its size and checksum to fail.
        Ok(entry.verifying_reader(unpacked.take(bytes + 1)))
    }

    /// A file's bytes. Its path may lead through archives inside this one.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>, ImportError> {
        self.read_within(path, MAX_NESTED_ARCHIVES)
    }

    fn read_within(&self, path: &Path, archives: usize) -> Result<Vec<u8>, ImportError> {
        let member = path.ancestors().find(|part| self.directory.members.contains_key(*part));
        let (member, mut bytes) = (member.ok_or(ImportError::NoSuchMember)?, Vec::new());
        self.reader(member)?.read_to_end(&mut bytes)?;
        match path.strip_prefix(member) {
            Ok(rest) if rest.file_name().is_none() => Ok(bytes),
            Ok(rest) if archives > 1 => {
                Archive::open(Cursor::new(bytes))?.read_within(rest, archives - 1)
            }
            _ => Err(ImportError::TooNested),
        }
    }

    /// Its chart files, with those of the archives in it. One that cannot be read comes with the cause.
    pub fn chart_files(&self) -> Vec<Result<ListedChartFile, (PathBuf, ImportError)>> {
        self.chart_files_within(Path::new(""), MAX_NESTED_ARCHIVES)
    }

    /// Whether it holds audio and no charts, as an album's download does.
    pub fn is_only_music(&self) -> bool {
        let paths = || self.directory.members.keys();
        paths().any(|path| is_audio(path))
            && !paths().any(|path| ChartFormat::of(path).is_some() || is_archive(path))
    }

    fn chart_files_within(
        &self,
        place: &Path,
        archives: usize,
    ) -> Vec<Result<ListedChartFile, (PathBuf, ImportError)>> {
        let mut folders: BTreeMap<&Path, Vec<PathBuf>> = BTreeMap::new();
        for path in self.directory.members.keys() {
            folders.entry(path.parent().unwrap_or(path)).or_default().push(place.join(path));
        }
        let exists = |path: &Path| {
            path.strip_prefix(place).is_ok_and(|own| self.directory.members.contains_key(own))
        };
        // The archives inside share this one's limit.
        let (mut found, mut spare_bytes) = (Vec::new(), self.directory.spare_bytes);
        for path in self.directory.members.keys() {
            let (file, around) = (place.join(path), &folders[path.parent().unwrap_or(path)]);
            if let Some(format) = ChartFormat::of(path) {
                found.push(match self.reader(path).and_then(|text| format.read_heading(text)) {
                    Ok(heading) => Ok(ListedChartFile::new(file, heading, around, exists)),
                    Err(error) => Err((file, error)),
                });
            } else if is_archive(path) {
                let bytes =
                    if archives > 1 { self.read(path) } else { Err(ImportError::TooNested) };
                let inner = bytes.and_then(|bytes| {
                    let inner = Archive::open(Cursor::new(bytes))?;
                    let left = spare_bytes.checked_sub(inner.directory.bytes);
                    spare_bytes = left.ok_or(ImportError::TooCompressed)?;
                    Ok(inner)
                });
                match inner {
                    Ok(inner) => found.extend(inner.chart_files_within(&file, archives - 1)),
                    Err(error) => found.push(Err((file, error))),
                }
            }
        }
        found
    }
}
