-- Valid model answers. Each ticket that used one has its own row, so that it can be forgotten.
CREATE TABLE model_cache (
    key TEXT NOT NULL, -- A hash of the model, its parameters and the prompt.
    ticket_id TEXT NOT NULL, -- Empty when the call was about no ticket.
    created_at REAL NOT NULL,
    answer TEXT NOT NULL, -- store.model_cache.CachedAnswer
    UNIQUE (key, ticket_id)
);
CREATE INDEX model_cache_by_ticket ON model_cache (ticket_id);

CREATE TABLE model_spend (
    day TEXT NOT NULL, -- The local date.
    model TEXT NOT NULL,
    dollars REAL NOT NULL,
    PRIMARY KEY (day, model)
) WITHOUT ROWID;

-- Whether a waiting draft's searches find other passages in a later state of the knowledge.
CREATE TABLE rechecks (
    run_id INTEGER PRIMARY KEY REFERENCES runs,
    knowledge TEXT NOT NULL,
    differs INTEGER NOT NULL
);

-- One question and its answer. A conversation's id is that of its first turn.
CREATE TABLE chat_turns (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation_id INTEGER NOT NULL,
    agent TEXT NOT NULL,
    ticket_id TEXT REFERENCES tickets ON DELETE CASCADE, -- The ticket that the conversation is about.
    created_at REAL NOT NULL,
    question TEXT NOT NULL,
    answer TEXT NOT NULL DEFAULT '',
    state TEXT NOT NULL CHECK (state IN ('unfinished', 'done', 'cancelled', 'failed')),
    error TEXT NOT NULL DEFAULT '',
    citations TEXT NOT NULL DEFAULT '[]', -- domain.chat.Citation
    flags TEXT NOT NULL DEFAULT '[]', -- domain.flag.Flag
    actions TEXT NOT NULL DEFAULT '[]', -- domain.chat.ToolReport
    trace_id INTEGER REFERENCES traces,
    rating INTEGER CHECK (rating IN (1, -1)),
    note TEXT NOT NULL DEFAULT '' -- Given with the rating.
);
CREATE INDEX chat_turns_by_conversation ON chat_turns (conversation_id);
