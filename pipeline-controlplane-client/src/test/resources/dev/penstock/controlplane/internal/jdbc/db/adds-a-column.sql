ALTER TABLE pipeline_run ADD COLUMN note TEXT;
