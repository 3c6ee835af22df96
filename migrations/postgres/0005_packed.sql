-- The server has packed this JSON into `runs.moves` and `courses.packed`.

ALTER TABLE runs DROP COLUMN play;
ALTER TABLE courses DROP COLUMN course;
