-- The id of the file's song, which files that differ only in their tags share. It used to be the
-- file's own hash, and stays so until the file is read again.
ALTER TABLE files ADD COLUMN sound TEXT COLLATE "C" NOT NULL DEFAULT '';
UPDATE files SET sound = hash;
CREATE INDEX files_by_sound ON files (sound);

-- Courses from before then name their song by a file's hash. This says which song that turned out
-- to be, and outlives the file.
CREATE TABLE former_songs (hash TEXT COLLATE "C" PRIMARY KEY, sound TEXT COLLATE "C" NOT NULL);
