-- The answers that past replies suggest, as they were last worked out.
CREATE TABLE proposals (
    id TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    text TEXT NOT NULL,
    changes TEXT NOT NULL,
    doubt TEXT NOT NULL
);
CREATE TABLE proposals_made_from (stamp TEXT NOT NULL); -- A hash of the replies and the knowledge.

-- It also holds the groups that are not proposed, so that each keeps its id as it grows.
CREATE TABLE proposal_evidence (
    proposal TEXT NOT NULL,
    ticket_id TEXT NOT NULL REFERENCES tickets ON DELETE CASCADE,
    person TEXT NOT NULL,
    at REAL NOT NULL,
    question TEXT NOT NULL,
    said TEXT NOT NULL,
    is_example INTEGER NOT NULL
);
CREATE INDEX proposal_evidence_by_ticket ON proposal_evidence (ticket_id);

-- Dismissed proposals, and those merged into another proposal or into an answer.
CREATE TABLE settled_proposals (id TEXT PRIMARY KEY, merged_into TEXT NOT NULL) WITHOUT ROWID;

-- Only a reply that is newer than an answer's present text can propose a change to it.
CREATE TABLE answer_dates (answer TEXT PRIMARY KEY, text_hash TEXT NOT NULL, at REAL NOT NULL);

-- The search model's vectors for a ticket's questions and for the sentences of our replies.
CREATE TABLE reply_vectors (
    ticket_id TEXT PRIMARY KEY REFERENCES tickets ON DELETE CASCADE,
    hash TEXT NOT NULL, -- Of the model's name and the texts.
    vectors BLOB NOT NULL
);

-- A proposal may hold a forgotten customer's sentence, so all of them are worked out again.
CREATE TRIGGER proposals_go_with_a_ticket AFTER DELETE ON proposal_evidence BEGIN
    DELETE FROM proposals;
    DELETE FROM proposals_made_from;
END;
