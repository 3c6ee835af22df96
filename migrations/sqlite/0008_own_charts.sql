-- All three are set for a racer who played another chart of the song than the race's own.
ALTER TABLE race_places ADD COLUMN chart_difficulty BIGINT;
ALTER TABLE race_places ADD COLUMN chart_lanes BIGINT;
ALTER TABLE race_places ADD COLUMN chart_leaderboard TEXT;

ALTER TABLE race_bots ADD COLUMN chart_difficulty BIGINT;
ALTER TABLE race_bots ADD COLUMN chart_lanes BIGINT;
ALTER TABLE race_bots ADD COLUMN chart_leaderboard TEXT;
