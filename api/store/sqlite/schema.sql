-- The store's tables, in steps. A step ends by setting user_version, and never changes once it is
-- released: a later one goes at the end. A store is given the steps that it lacks.

-- Uploads are kept by their SHA-256, for good. A name points to one at a time.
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
