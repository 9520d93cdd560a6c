-- The bytes of the files that go out with our mail. A customer's are in `messages.raw`.
CREATE TABLE attachments (sha256 TEXT PRIMARY KEY, content BLOB NOT NULL);
