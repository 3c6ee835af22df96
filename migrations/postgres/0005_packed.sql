-- The server has packed this JSON into `runs.moves` and `courses.packed`.

LOCK TABLE courses, runs;

-- This fails, and the next start packs them, if another process has added rows since.
CREATE TEMPORARY TABLE unpacked (found BIGINT CONSTRAINT stop_the_earlier_release CHECK (found = 0));
INSERT INTO unpacked SELECT COUNT(*) FROM runs WHERE moves IS NULL;
INSERT INTO unpacked SELECT COUNT(*) FROM courses WHERE packed IS NULL;
DROP TABLE unpacked;

ALTER TABLE runs DROP COLUMN play;
ALTER TABLE courses DROP COLUMN course;
