-- Questions that an answer fits, or does not. Tickets are matched against them.
CREATE TABLE examples (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    answer TEXT NOT NULL, -- The id in the frontmatter of its file.
    ticket_id TEXT NOT NULL REFERENCES tickets ON DELETE CASCADE,
    question TEXT NOT NULL,
    fits INTEGER NOT NULL,
    review_id INTEGER REFERENCES reviews, -- The decision that taught it, if one did.
    model TEXT NOT NULL DEFAULT '', -- The search model that made the vector.
    vector BLOB,
    UNIQUE (ticket_id, answer, question)
);
CREATE INDEX examples_by_review ON examples (review_id) WHERE review_id IS NOT NULL;
