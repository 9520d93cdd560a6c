-- What stands in the chat's box, until it is asked.
CREATE TABLE unsent_questions (
    ticket_id TEXT PRIMARY KEY, -- Empty for a conversation about no ticket.
    text TEXT NOT NULL
);
