-- The tables of ../sqlite/schema.sql, which says what they hold, in steps of their own. A step ends by
-- setting the version, and never changes once it is released. Text sorts by its bytes, as there.

CREATE DOMAIN word AS text COLLATE "C";

CREATE TABLE about (id word NOT NULL, version bigint NOT NULL);
INSERT INTO about VALUES (gen_random_uuid()::text, 0);

CREATE TABLE contents (hash word PRIMARY KEY, kind word NOT NULL, size bigint NOT NULL, used bigint NOT NULL DEFAULT 0);
CREATE TABLE parts (hash word, number bigint, bytes bytea NOT NULL, object word, PRIMARY KEY (hash, number));
CREATE TABLE maps (name word PRIMARY KEY, hash word NOT NULL REFERENCES contents);
CREATE TABLE images (hash word PRIMARY KEY, bytes bytea NOT NULL, object word);
-- These are mostly compressed already.
ALTER TABLE parts ALTER bytes SET STORAGE EXTERNAL;
ALTER TABLE images ALTER bytes SET STORAGE EXTERNAL;
CREATE INDEX images_by_object ON images (object) WHERE object IS NOT NULL;
CREATE INDEX parts_by_object ON parts (object) WHERE object IS NOT NULL;

CREATE TABLE runs (
    id bigserial PRIMARY KEY, project word NOT NULL, branch word NOT NULL, "commit" word, started word NOT NULL, finished word,
    history json, build word, filter word, shard bigint, shards bigint, lead bigint, retry bigint, told word
);
CREATE INDEX runs_by_branch ON runs (project, branch, id);
CREATE INDEX runs_by_lead ON runs (lead);
CREATE INDEX runs_by_build ON runs (project, build);
CREATE INDEX runs_by_commit ON runs (project, "commit");
CREATE INDEX runs_by_project ON runs (project, id);

CREATE TABLE results (
    run bigint REFERENCES runs ON DELETE CASCADE, name word, status word NOT NULL, detail json NOT NULL, compare json,
    color word, buffers word, fingerprint word, reference word, reference_buffers word, difference word,
    met bigint, review word, origin bigint, size word, base bigint, is_change bigint, map word,
    PRIMARY KEY (run, name) INCLUDE (status, review, met, is_change)
);
CREATE INDEX results_by_name ON results (name, run);
CREATE TABLE needs (run bigint REFERENCES runs ON DELETE CASCADE, hash word, PRIMARY KEY (run, hash));
CREATE TABLE latest (project word, branch word, name word, fingerprint word NOT NULL, size word, PRIMARY KEY (project, branch, name));

CREATE TABLE revisions (
    id bigserial PRIMARY KEY, project word NOT NULL, branch word NOT NULL, name word NOT NULL, action word NOT NULL,
    run bigint, "commit" word, made word NOT NULL, color word, buffers word, fingerprint word, compare json,
    origin bigint NOT NULL, fork bigint NOT NULL, size word, since word, is_after bigint, parent bigint, change word,
    source word, is_landed bigint, is_withdrawn bigint, follows_git bigint, who word, map word
);
CREATE INDEX revisions_by_name ON revisions (project, name, branch, id);
CREATE INDEX revisions_by_branch ON revisions (project, branch, name, id);
CREATE INDEX needs_by_hash ON needs (hash);
CREATE INDEX revisions_by_map ON revisions (map) WHERE map IS NOT NULL;
CREATE INDEX maps_by_hash ON maps (hash);
CREATE VIEW heads AS
SELECT project, branch, name FROM revisions AS r
WHERE origin != 0 AND id = (SELECT max(id) FROM revisions WHERE project = r.project AND name = r.name AND branch = r.branch);

CREATE TABLE commits (
    id bigserial PRIMARY KEY, project word NOT NULL, "commit" word NOT NULL, line bigint NOT NULL, depth bigint NOT NULL,
    clock json NOT NULL, "time" bigint, UNIQUE (project, "commit")
);
CREATE INDEX commits_by_line ON commits (project, line, depth);
CREATE INDEX commits_by_time ON commits (project, "time", id);

CREATE TABLE decisions (
    id bigserial PRIMARY KEY, project word NOT NULL, branch word NOT NULL, name word NOT NULL, action word NOT NULL,
    run bigint NOT NULL, "commit" word, made word NOT NULL, who word, comment word
);
CREATE INDEX decisions_by_branch ON decisions (project, branch, name, id);
CREATE INDEX decisions_by_name ON decisions (project, name, id);

CREATE TABLE notices (id bigserial PRIMARY KEY, lead bigint NOT NULL, body json NOT NULL, due bigint NOT NULL, tries bigint NOT NULL);
CREATE TABLE receipts (request word PRIMARY KEY, made bigint NOT NULL, status bigint NOT NULL, body json NOT NULL);
CREATE INDEX receipts_by_age ON receipts (made);

UPDATE about SET version = 1;
