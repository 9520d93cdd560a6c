-- A source of the workspace, and how its syncs have gone. A slug with a colon stands for files of
-- the workspace itself: `object:TYPE` for records, and `reference:FILE` for a skill's long files.
CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    slug TEXT NOT NULL UNIQUE,
    about TEXT NOT NULL, -- What its file says, for listings.
    settings TEXT NOT NULL DEFAULT '', -- A hash of those that the cursor was made under.
    cursor TEXT NOT NULL DEFAULT '{}',
    fingerprint TEXT NOT NULL DEFAULT '', -- Of local files, when they were last tried.
    pass INTEGER NOT NULL DEFAULT 0, -- Counts syncs. One that resumes keeps its number.
    unfinished INTEGER NOT NULL DEFAULT 0,
    restarted_at REAL, -- When it last began with no cursor.
    synced_at REAL, -- The end of the last sync that finished.
    tried_at REAL,
    retry_at REAL, -- Set after a failure that may pass by itself.
    error TEXT NOT NULL DEFAULT ''
);

CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    source TEXT NOT NULL REFERENCES sources (slug),
    name TEXT NOT NULL, -- Its id within the source.
    origin TEXT NOT NULL,
    pass INTEGER NOT NULL, -- The last sync that yielded it.
    hash TEXT NOT NULL,
    UNIQUE (source, name)
);
CREATE INDEX documents_by_origin ON documents (source, origin, pass);

-- Apart from `documents`, so that marking one as seen does not write its text again.
CREATE TABLE document_texts (
    id INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    title TEXT NOT NULL,
    link TEXT NOT NULL,
    updated_at REAL,
    metadata TEXT NOT NULL,
    text TEXT NOT NULL
);

-- Files and records, and the version at which each was last read whole.
CREATE TABLE origins (
    source TEXT NOT NULL REFERENCES sources (slug) ON DELETE CASCADE,
    origin TEXT NOT NULL,
    stamp TEXT,
    pass INTEGER NOT NULL, -- The last sync that read or kept it.
    PRIMARY KEY (source, origin)
) WITHOUT ROWID;

CREATE TABLE source_problems (
    source TEXT NOT NULL REFERENCES sources (slug) ON DELETE CASCADE,
    origin TEXT NOT NULL,
    text TEXT NOT NULL,
    pass INTEGER NOT NULL,
    PRIMARY KEY (source, origin, text)
) WITHOUT ROWID;

-- The bits of an id above 40 are its source's id, so a search picks sources without a join.
CREATE TABLE passages (
    id INTEGER PRIMARY KEY,
    document INTEGER NOT NULL REFERENCES documents, -- No cascade could remove its terms.
    title TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX passages_by_document ON passages (document);

-- Each passage under the same id, as `sources.index.indexed` writes it.
CREATE VIRTUAL TABLE passage_terms USING fts5 (
    heading,
    context,
    body,
    tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M* Co'"
);

-- The last message of each file that an inbox read lately, in case the file was half written.
-- A row goes by its age, and so may outlive its source.
CREATE TABLE file_tails (
    source TEXT NOT NULL,
    origin TEXT NOT NULL,
    at REAL NOT NULL,
    size INTEGER NOT NULL,
    ending TEXT NOT NULL, -- A hash of the bytes just before `size`.
    position INTEGER NOT NULL, -- Among the file's messages.
    message TEXT NOT NULL, -- A hash of all that was read,
    ticket TEXT NOT NULL, -- and one of the part that a ticket repeats.
    PRIMARY KEY (source, origin)
) WITHOUT ROWID;
CREATE INDEX file_tails_by_age ON file_tails (at);
