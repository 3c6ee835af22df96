-- The title and artist that a song's charts give it, which come before those of its tags.
ALTER TABLE uploads ADD COLUMN title TEXT COLLATE "C";
ALTER TABLE uploads ADD COLUMN artist TEXT COLLATE "C";
ALTER TABLE library ADD COLUMN title TEXT COLLATE "C";
ALTER TABLE library ADD COLUMN artist TEXT COLLATE "C";

-- People's charts of the library's songs.
CREATE TABLE library_charts (
    file_hash TEXT COLLATE "C" NOT NULL REFERENCES library (file_hash) ON DELETE CASCADE,
    course_id TEXT COLLATE "C" NOT NULL REFERENCES courses (id),
    PRIMARY KEY (file_hash, course_id)
);

CREATE INDEX library_charts_by_course ON library_charts (course_id);
