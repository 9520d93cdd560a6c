-- What the search model makes of each passage: its heading's vector, and then the whole's.
CREATE TABLE passage_vectors (
    id INTEGER PRIMARY KEY AUTOINCREMENT, -- Never used twice, so that any change can be noticed.
    passage INTEGER NOT NULL UNIQUE REFERENCES passages ON DELETE CASCADE,
    model TEXT NOT NULL,
    vectors BLOB NOT NULL
);
CREATE INDEX passage_vectors_by_model ON passage_vectors (model, passage);

-- The documents that are answers.
CREATE TABLE answer_documents (
    document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    answer TEXT NOT NULL
);
