-- The title and artist that a song's charts give it, which come before those of its tags.
ALTER TABLE uploads ADD COLUMN title TEXT;
ALTER TABLE uploads ADD COLUMN artist TEXT;
ALTER TABLE library ADD COLUMN title TEXT;
ALTER TABLE library ADD COLUMN artist TEXT;

-- People's charts of the library's songs.
CREATE TABLE library_charts (
    file_hash TEXT NOT NULL REFERENCES library (file_hash) ON DELETE CASCADE,
    course_id TEXT NOT NULL REFERENCES courses (id),
    PRIMARY KEY (file_hash, course_id)
);

CREATE INDEX library_charts_by_course ON library_charts (course_id);
