-- Times are microseconds since 1970, on the store's clock. Words in braces differ by database.
-- A partition_name is key=value, or empty for a whole asset. The namespace is always empty so far;
-- it is in the keys because migrations only add.

CREATE TABLE pipeline_store (
  singleton          INTEGER PRIMARY KEY CHECK (singleton = 1),
  store_id           TEXT NOT NULL,
  format_version     INTEGER NOT NULL,
  min_client_version INTEGER NOT NULL,
  environment        TEXT
);

CREATE TABLE pipeline_definition (
  digest      TEXT PRIMARY KEY,
  pipeline_id TEXT NOT NULL,
  body        TEXT NOT NULL
);

CREATE TABLE pipeline_run (
  id                {identity},
  run_id            TEXT NOT NULL UNIQUE,
  pipeline_id       TEXT NOT NULL,
  run_key           TEXT NOT NULL,
  key_sequence      INTEGER NOT NULL,
  interval_start    BIGINT,
  interval_end      BIGINT,
  parameters        TEXT NOT NULL,
  definition_digest TEXT NOT NULL REFERENCES pipeline_definition (digest),
  plan              TEXT NOT NULL,
  reason            TEXT NOT NULL,
  parent_run_id     TEXT,
  status            TEXT NOT NULL,
  publication       TEXT NOT NULL DEFAULT 'NONE',
  attempt           INTEGER NOT NULL DEFAULT 0,
  run_order         BIGINT,
  lease_until       BIGINT,
  progress          TEXT NOT NULL DEFAULT '{}',
  waiting_for       TEXT NOT NULL DEFAULT '[]',
  failure           TEXT,
  ledger_id         TEXT NOT NULL,
  state_version     BIGINT,
  state             TEXT NOT NULL DEFAULT '{}',
  dead_letters      TEXT,
  requested_by      TEXT NOT NULL,
  job_namespace     TEXT NOT NULL,
  opened_at         BIGINT NOT NULL,
  ended_at          BIGINT,
  UNIQUE (run_key, key_sequence)
);

CREATE UNIQUE INDEX pipeline_run_unfinished ON pipeline_run (run_key) WHERE ended_at IS NULL;

CREATE INDEX pipeline_run_by_pipeline ON pipeline_run (pipeline_id, id);

CREATE INDEX pipeline_run_active ON pipeline_run (pipeline_id)
WHERE status = 'RUNNING' OR publication = 'PUBLISHING';

-- What the latest published increment left for the next.
CREATE TABLE pipeline_state (
  pipeline_id TEXT PRIMARY KEY,
  version     BIGINT NOT NULL,
  body        TEXT NOT NULL
);

-- A ledger is named by the run that began it, and shared by those that retry it.
CREATE TABLE pipeline_effect (
  ledger_id  TEXT NOT NULL,
  name       TEXT NOT NULL,
  state      TEXT NOT NULL,
  token      TEXT NOT NULL,
  run_id     TEXT NOT NULL REFERENCES pipeline_run (run_id),
  attempt    INTEGER NOT NULL,
  held_until BIGINT NOT NULL,
  started_at BIGINT NOT NULL,
  PRIMARY KEY (ledger_id, name)
);

CREATE INDEX pipeline_effect_open ON pipeline_effect (started_at)
WHERE state IN ('RUNNING', 'UNKNOWN');

CREATE TABLE pipeline_attempt (
  run_id       TEXT NOT NULL REFERENCES pipeline_run (run_id),
  attempt      INTEGER NOT NULL,
  attempt_id   TEXT NOT NULL UNIQUE,
  worker       TEXT NOT NULL,
  git_sha      TEXT,
  git_url      TEXT,
  image_digest TEXT,
  namespace    TEXT NOT NULL,
  origin       TEXT NOT NULL,
  touched      TEXT NOT NULL DEFAULT '[]',
  outcome      TEXT NOT NULL,
  failure      TEXT,
  started_at   BIGINT NOT NULL,
  ended_at     BIGINT,
  PRIMARY KEY (run_id, attempt)
);

-- One row for each publication of an Iceberg table.
CREATE TABLE pipeline_snapshot (
  asset       TEXT NOT NULL,
  ordinal     BIGINT NOT NULL,
  version     TEXT NOT NULL,
  storage_ref TEXT NOT NULL,
  replaced_at BIGINT,
  PRIMARY KEY (asset, ordinal)
);

-- An external input has no version.
CREATE TABLE pipeline_pin (
  run_id         TEXT NOT NULL REFERENCES pipeline_run (run_id),
  asset          TEXT NOT NULL,
  partition_name {sortable} NOT NULL,
  namespace      TEXT NOT NULL DEFAULT '',
  version        TEXT,
  versioned      BOOLEAN NOT NULL,
  storage_ref    TEXT NOT NULL,
  PRIMARY KEY (run_id, asset, partition_name)
);

CREATE INDEX pipeline_pin_by_version ON pipeline_pin (version, partition_name);

-- Data recorded from outside has no producer.
CREATE TABLE pipeline_asset (
  asset              TEXT PRIMARY KEY,
  producer           TEXT,
  layout             TEXT NOT NULL,
  partitioning_fixed BOOLEAN NOT NULL DEFAULT FALSE,
  location_fixed     BOOLEAN NOT NULL DEFAULT FALSE,
  retain_versions    INTEGER NOT NULL DEFAULT 1,
  retain_micros      BIGINT NOT NULL DEFAULT 0
);

-- A version is versioned if its data outlives its replacement. The files_state of such a one goes
-- from KEPT through REPLACED and DEAD to DELETED.
CREATE TABLE pipeline_version (
  id             {identity},
  asset          TEXT NOT NULL REFERENCES pipeline_asset (asset),
  partition_name {sortable} NOT NULL,
  namespace      TEXT NOT NULL DEFAULT '',
  version        TEXT NOT NULL,
  run_id         TEXT REFERENCES pipeline_run (run_id),
  publication    TEXT NOT NULL,
  generation     BIGINT,
  supersedes     TEXT,
  fenced         BOOLEAN NOT NULL,
  versioned      BOOLEAN NOT NULL,
  storage_ref    TEXT NOT NULL,
  files          TEXT NOT NULL,
  files_state    TEXT NOT NULL,
  record_count   BIGINT,
  verdict        TEXT NOT NULL,
  created_at     BIGINT NOT NULL,
  replaced_at    BIGINT,
  UNIQUE (asset, partition_name, version, namespace)
);

CREATE INDEX pipeline_version_by_run ON pipeline_version (run_id);

CREATE INDEX pipeline_version_by_asset ON pipeline_version (asset, id);

CREATE INDEX pipeline_version_by_state ON pipeline_version (asset, files_state, replaced_at);

CREATE INDEX pipeline_version_by_generation ON pipeline_version (asset, partition_name, generation);

CREATE INDEX pipeline_version_pending ON pipeline_version (asset) WHERE publication = 'PUBLISHING';

-- The pointer: what readers get. It is dirty until the sink is known to show it.
CREATE TABLE pipeline_slot (
  asset          TEXT NOT NULL REFERENCES pipeline_asset (asset),
  partition_name {sortable} NOT NULL,
  namespace      TEXT NOT NULL DEFAULT '',
  generation     BIGINT NOT NULL,
  version        TEXT NOT NULL,
  run_order      BIGINT NOT NULL,
  interval_end   BIGINT,
  dirty          BOOLEAN NOT NULL,
  PRIMARY KEY (asset, partition_name, namespace)
);

CREATE INDEX pipeline_slot_dirty ON pipeline_slot (asset) WHERE dirty;

-- A run's events are the rows whose action starts with "run.".
CREATE TABLE pipeline_audit (
  id             {identity},
  recorded_at    BIGINT NOT NULL,
  actor          TEXT NOT NULL,
  actor_verified BOOLEAN NOT NULL DEFAULT FALSE,
  action         TEXT NOT NULL,
  subject        TEXT NOT NULL,
  attempt        INTEGER NOT NULL,
  detail         TEXT NOT NULL
);

CREATE INDEX pipeline_audit_by_subject ON pipeline_audit (subject, id);

-- The actions that a subscriber wants each stand between commas.
CREATE TABLE pipeline_subscriber (
  subscriber TEXT PRIMARY KEY,
  actions    TEXT NOT NULL
);

CREATE TABLE pipeline_outbox (
  subscriber TEXT NOT NULL,
  event_id   BIGINT NOT NULL,
  run_id     TEXT NOT NULL,
  held_until BIGINT NOT NULL DEFAULT 0,
  PRIMARY KEY (subscriber, event_id)
);

CREATE INDEX pipeline_outbox_by_run ON pipeline_outbox (subscriber, run_id, event_id);
