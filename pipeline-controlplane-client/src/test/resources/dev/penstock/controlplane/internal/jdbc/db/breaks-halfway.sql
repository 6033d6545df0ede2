CREATE TABLE pipeline_half (id INTEGER);
ALTER TABLE nowhere ADD COLUMN note TEXT;
