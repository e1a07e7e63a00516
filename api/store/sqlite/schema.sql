-- The store's tables, in steps. A step ends by setting user_version, and never changes once it is
-- released: a later one goes at the end. A store is given the steps that it lacks.

-- Uploads are kept by their SHA-256. A name points to one at a time.
CREATE TABLE contents (hash TEXT PRIMARY KEY, kind TEXT NOT NULL, size INTEGER NOT NULL);
-- Their bytes. Parts with no row in contents are of an upload that has not finished.
CREATE TABLE parts (hash TEXT NOT NULL, number INTEGER NOT NULL, bytes BLOB NOT NULL, PRIMARY KEY (hash, number));
CREATE TABLE maps (name TEXT PRIMARY KEY, hash TEXT NOT NULL REFERENCES contents);

-- Pictures and buffer files, by their SHA-256. The columns color, buffers, reference,
-- reference_buffers and difference name them. They are not declared as keys, as each image pruned
-- would then scan those tables.
CREATE TABLE images (hash TEXT PRIMARY KEY, bytes BLOB NOT NULL);

CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project TEXT NOT NULL,
    branch TEXT NOT NULL,
    "commit" TEXT,
    started TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    finished TEXT
);
CREATE INDEX runs_by_branch ON runs (project, branch, id);

CREATE TABLE results (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    name TEXT NOT NULL,
    status TEXT NOT NULL,   -- passed, changed, new, orphaned or error
    detail TEXT NOT NULL,   -- JSON: the summary, causes and request
    compare TEXT,           -- JSON: the rules that the check brought, if any
    color TEXT,
    buffers TEXT,
    fingerprint TEXT,
    reference TEXT,
    reference_buffers TEXT,
    difference TEXT,
    met INTEGER,            -- the origin of the reference that it met; NULL if it takes none
    review TEXT,            -- approved or rejected
    origin INTEGER,         -- the revision that approving it made
    PRIMARY KEY (run, name)
);

-- Every change to a reference. Rows are only ever added.
CREATE TABLE revisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project TEXT NOT NULL,
    branch TEXT NOT NULL,
    name TEXT NOT NULL,
    action TEXT NOT NULL,   -- approve, remove, undo, promote or settings
    run INTEGER,            -- which may since have been pruned
    "commit" TEXT,
    made TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    color TEXT,   -- NULL if the reference is removed
    buffers TEXT,
    fingerprint TEXT,
    compare TEXT,
    -- The revision that first brought this picture, or its removal. 0 means that the branch has
    -- nothing of its own here, and falls back to main.
    origin INTEGER NOT NULL,
    fork INTEGER NOT NULL   -- main's origin when the branch parted from it
);
CREATE INDEX revisions_by_name ON revisions (project, name, branch, id);

-- What each branch has of its own.
CREATE VIEW heads AS
SELECT * FROM revisions AS r
WHERE origin != 0
  AND id = (SELECT max(id) FROM revisions
            WHERE project = r.project AND name = r.name AND branch = r.branch);

PRAGMA user_version = 1;

-- The trunk's commits. Each lies on a line, at a depth; its clock has the greatest depth on each line
-- of it and its ancestors, so that ancestry is one lookup.
CREATE TABLE commits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project TEXT NOT NULL,
    "commit" TEXT NOT NULL,
    line INTEGER NOT NULL,
    depth INTEGER NOT NULL,
    clock TEXT NOT NULL,    -- JSON: depths by line
    "time" INTEGER,         -- when it was committed; NULL unless it has been checked
    UNIQUE (project, "commit")
);
CREATE INDEX commits_by_line ON commits (project, line, depth);
CREATE INDEX commits_by_time ON commits (project, "time");

ALTER TABLE runs ADD COLUMN history TEXT;   -- JSON: where it stands in git; NULL outside a repository
ALTER TABLE runs ADD COLUMN build TEXT;
ALTER TABLE runs ADD COLUMN filter TEXT;
ALTER TABLE runs ADD COLUMN shard INTEGER;
ALTER TABLE runs ADD COLUMN shards INTEGER;
ALTER TABLE runs ADD COLUMN lead INTEGER;   -- its build's first run, which may be itself
ALTER TABLE runs ADD COLUMN retry INTEGER;  -- the later run that has taken its place in the build
ALTER TABLE runs ADD COLUMN told TEXT;      -- of a lead: the status that the webhook last had
UPDATE runs SET lead = id;
CREATE INDEX runs_by_lead ON runs (lead);
CREATE INDEX runs_by_build ON runs (project, build);
CREATE INDEX runs_by_commit ON runs (project, "commit");
CREATE INDEX runs_by_project ON runs (project, id);

ALTER TABLE results ADD COLUMN size TEXT;       -- of the picture, as 16 hex digits of a PNG's header
ALTER TABLE results ADD COLUMN base INTEGER;    -- the origin of the trunk's reference at its commit
ALTER TABLE results ADD COLUMN is_change INTEGER;
UPDATE results SET size = (SELECT hex(substr(bytes, 17, 8)) FROM images WHERE hash = color) WHERE color IS NOT NULL;
CREATE TEMP TABLE pictured AS
SELECT project, branch, name, run, fingerprint,
       coalesce(fingerprint != lag(fingerprint) OVER shot, status != 'passed') AS is_change,
       lead(run) OVER shot IS NULL AS is_latest
FROM runs JOIN results ON run = id WHERE fingerprint != ''
WINDOW shot AS (PARTITION BY project, branch, name ORDER BY run);
UPDATE results SET is_change = 1 WHERE (run, name) IN (SELECT run, name FROM pictured WHERE is_change);
-- Counts and the grid read only this.
CREATE INDEX results_in_brief ON results (run, name, status, review, met, is_change);

-- The picture that each shot last had on each branch. It outlasts pruned runs.
CREATE TABLE latest (
    project TEXT NOT NULL, branch TEXT NOT NULL, name TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    size TEXT,
    PRIMARY KEY (project, branch, name)
);
INSERT INTO latest SELECT project, branch, name, fingerprint, NULL FROM pictured WHERE is_latest;
DROP TABLE pictured;

ALTER TABLE revisions ADD COLUMN size TEXT;
ALTER TABLE revisions ADD COLUMN since TEXT;        -- on the trunk: the commit from which it holds
ALTER TABLE revisions ADD COLUMN is_after INTEGER;  -- it holds only after that one
ALTER TABLE revisions ADD COLUMN parent INTEGER;    -- the earlier approval that it goes on from
ALTER TABLE revisions ADD COLUMN change TEXT;       -- names its commit in a way that outlasts a rebase
ALTER TABLE revisions ADD COLUMN source TEXT;       -- the branch that it was promoted or landed from
ALTER TABLE revisions ADD COLUMN is_landed INTEGER;
ALTER TABLE revisions ADD COLUMN is_withdrawn INTEGER;
ALTER TABLE revisions ADD COLUMN follows_git INTEGER;
ALTER TABLE revisions ADD COLUMN who TEXT;
UPDATE revisions SET size = (SELECT hex(substr(bytes, 17, 8)) FROM images WHERE hash = color) WHERE color IS NOT NULL;
UPDATE revisions SET since = CASE action WHEN 'undo' THEN "commit"
    ELSE (SELECT "commit" FROM revisions AS first WHERE first.id = revisions.origin) END WHERE branch = 'main';
UPDATE revisions SET source = (SELECT branch FROM revisions AS first WHERE first.id = revisions.origin)
WHERE branch = 'main' AND action = 'promote';
UPDATE revisions SET is_withdrawn = 1 WHERE action IN ('approve', 'remove') AND EXISTS (
    SELECT 1 FROM revisions AS later WHERE later.project = revisions.project AND later.name = revisions.name
    AND later.branch = revisions.branch AND later.id > revisions.id AND later.action = 'undo' AND later.run = revisions.run);
CREATE INDEX revisions_by_branch ON revisions (project, branch, name, id);

-- Every approval, rejection and undoing. Rows are only ever added.
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project TEXT NOT NULL,
    branch TEXT NOT NULL,
    name TEXT NOT NULL,
    action TEXT NOT NULL,   -- approve, reject or undo
    run INTEGER NOT NULL,   -- which may since have been pruned
    "commit" TEXT,
    made TEXT NOT NULL,
    who TEXT,
    comment TEXT
);
CREATE INDEX decisions_by_branch ON decisions (project, branch, name, id);
CREATE INDEX decisions_by_name ON decisions (project, name, id);
INSERT INTO decisions (project, branch, name, action, run, "commit", made)
SELECT project, branch, name, CASE action WHEN 'undo' THEN 'undo' ELSE 'approve' END, run, "commit", made
FROM revisions WHERE action IN ('approve', 'remove', 'undo') ORDER BY id;
INSERT INTO decisions (project, branch, name, action, run, "commit", made)
SELECT project, branch, name, 'reject', run, "commit", coalesce(finished, started)
FROM runs JOIN results ON run = id WHERE review = 'rejected';

-- What the webhook has yet to be told.
CREATE TABLE notices (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    lead INTEGER NOT NULL,
    body TEXT NOT NULL,
    due INTEGER NOT NULL,   -- in seconds since 1970
    tries INTEGER NOT NULL
);

CREATE INDEX results_by_name ON results (name, run);

-- An upload is needed while a name, a revision or a kept run has it.
ALTER TABLE contents ADD COLUMN used INTEGER NOT NULL DEFAULT 0;    -- in milliseconds since 1970
ALTER TABLE results ADD COLUMN map TEXT;
ALTER TABLE revisions ADD COLUMN map TEXT;
CREATE TABLE needs (run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, hash TEXT NOT NULL, PRIMARY KEY (run, hash));
CREATE TEMP TABLE drawn_from AS
SELECT hash AS image, CAST(substr(head, instr(head, CAST('"map":"sha256:' AS BLOB)) + 14, 64) AS TEXT) AS map
FROM (SELECT hash, substr(bytes, 1, 1000000) AS head FROM images
      WHERE hash IN (SELECT buffers FROM results UNION SELECT reference_buffers FROM results UNION SELECT buffers FROM revisions))
WHERE instr(head, CAST('"map":"sha256:' AS BLOB));
CREATE INDEX temp.drawn_from_by_image ON drawn_from (image);
UPDATE results SET map = (SELECT map FROM drawn_from WHERE image = buffers) WHERE buffers IS NOT NULL;
UPDATE revisions SET map = (SELECT map FROM drawn_from WHERE image = buffers) WHERE buffers IS NOT NULL;
INSERT INTO needs SELECT run, hash FROM (
    SELECT run, map AS hash FROM results
    UNION SELECT run, map FROM (SELECT run, reference_buffers FROM results) JOIN drawn_from ON image = reference_buffers
    UNION SELECT run, lower(substr(detail ->> '$.request.map', 8)) FROM results
) JOIN contents USING (hash);
DROP TABLE drawn_from;
CREATE INDEX needs_by_hash ON needs (hash);
CREATE INDEX revisions_by_map ON revisions (map) WHERE map IS NOT NULL;
CREATE INDEX maps_by_hash ON maps (hash);

-- With a bucket, `bytes` is empty and `object` says where they are.
ALTER TABLE images ADD COLUMN object TEXT;
ALTER TABLE parts ADD COLUMN object TEXT;
CREATE INDEX images_by_object ON images (object) WHERE object IS NOT NULL;
CREATE INDEX parts_by_object ON parts (object) WHERE object IS NOT NULL;
-- One row. The id tells this store's objects from another's.
CREATE TABLE about (id TEXT NOT NULL);
INSERT INTO about VALUES (hex(randomblob(16)));

-- Replies to recent writes, for when one is sent again.
CREATE TABLE receipts (request TEXT PRIMARY KEY, made INTEGER NOT NULL, status INTEGER NOT NULL, body TEXT NOT NULL);
CREATE INDEX receipts_by_age ON receipts (made);

PRAGMA user_version = 2;
