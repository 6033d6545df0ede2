-- Times are microseconds since 1970, on the store's clock. Words in braces differ by database.
-- A partition_name is key=value, or empty for a whole asset. Text is compared byte by byte.
-- Definitions and assets are never deleted, so what every run writes has no foreign key to them:
-- its check would have all the runs of a pipeline lock one row.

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

-- What each definition reads. An external input has the name that other producers know it by.
CREATE TABLE pipeline_input (
  asset       TEXT NOT NULL,
  digest      TEXT NOT NULL REFERENCES pipeline_definition (digest),
  pipeline_id TEXT NOT NULL,
  name        TEXT,
  PRIMARY KEY (asset, digest)
);

CREATE INDEX pipeline_input_by_name ON pipeline_input (name) WHERE name IS NOT NULL;

-- Version 0, the defaults, has no row.
CREATE TABLE pipeline_policy (
  version    INTEGER PRIMARY KEY,
  source     TEXT NOT NULL,
  body       TEXT NOT NULL,
  reason     TEXT NOT NULL,
  applied_by TEXT NOT NULL,
  applied_at BIGINT NOT NULL
);

-- The subject is the id of a run, a backfill or a pipeline. A blocked run's names its version.
CREATE TABLE pipeline_approval (
  id             {identity},
  approval_id    TEXT NOT NULL UNIQUE,
  kind           TEXT NOT NULL,
  subject        TEXT NOT NULL,
  pipeline_id    TEXT NOT NULL,
  version        TEXT,
  waived_checks  TEXT NOT NULL,
  policy_version INTEGER NOT NULL,
  decisions      TEXT NOT NULL,
  state          TEXT NOT NULL,
  requested_by   TEXT NOT NULL,
  requested_at   BIGINT NOT NULL,
  decided_by     TEXT,
  decided_at     BIGINT,
  reason         TEXT
);

CREATE INDEX pipeline_approval_by_subject ON pipeline_approval (subject, id);

CREATE UNIQUE INDEX pipeline_approval_pending ON pipeline_approval (subject) WHERE state = 'PENDING';

-- What an approval has allowed: one change, whoever meets it next.
CREATE TABLE pipeline_grant (
  scope       TEXT PRIMARY KEY,
  approval_id TEXT NOT NULL REFERENCES pipeline_approval (approval_id)
);

-- A run with a due_at is for a scheduler or a backfill to launch, from that time on. A quiet one
-- triggers nothing. A waived one was blocked, and then approved. A dispatched one was opened as due.
-- A followed one is no longer the latest of its key.
CREATE TABLE pipeline_run (
  id                {identity},
  run_id            TEXT NOT NULL UNIQUE,
  pipeline_id       TEXT NOT NULL,
  run_key           TEXT NOT NULL,
  key_sequence      INTEGER NOT NULL,
  interval_start    BIGINT,
  interval_end      BIGINT,
  parameters        TEXT NOT NULL,
  definition_digest TEXT NOT NULL,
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
  folder            TEXT NOT NULL,
  why               TEXT NOT NULL,
  policy_version    INTEGER NOT NULL DEFAULT 0,
  decisions         TEXT NOT NULL DEFAULT '[]',
  approval_id       TEXT,
  waived            BOOLEAN NOT NULL DEFAULT FALSE,
  backfill_id       TEXT,
  quiet             BOOLEAN NOT NULL,
  dispatched        BOOLEAN NOT NULL,
  followed          BOOLEAN NOT NULL DEFAULT FALSE,
  due_at            BIGINT,
  opened_at         BIGINT NOT NULL,
  ended_at          BIGINT,
  UNIQUE (run_key, key_sequence)
);

CREATE UNIQUE INDEX pipeline_run_unfinished ON pipeline_run (pipeline_id, run_key) WHERE ended_at IS NULL;

CREATE INDEX pipeline_run_by_pipeline ON pipeline_run (pipeline_id, id);

CREATE INDEX pipeline_run_active ON pipeline_run (pipeline_id)
WHERE status = 'RUNNING' OR publication = 'PUBLISHING';

CREATE INDEX pipeline_run_troubled ON pipeline_run (id)
WHERE NOT followed AND (status = 'FAILED' OR publication IN ('VOID', 'BLOCKED'));

CREATE INDEX pipeline_run_unusual ON pipeline_run (id)
WHERE status IN ('FAILED', 'CANCELLED') OR publication NOT IN ('NONE', 'PUBLISHED');

CREATE INDEX pipeline_run_due ON pipeline_run (id) WHERE due_at IS NOT NULL AND status <> 'WAITING';

CREATE INDEX pipeline_run_by_backfill ON pipeline_run (backfill_id) WHERE backfill_id IS NOT NULL;

CREATE INDEX pipeline_run_unmended ON pipeline_run (pipeline_id, publication, ended_at)
WHERE NOT followed AND (status = 'FAILED' OR publication IN ('VOID', 'BLOCKED'));

CREATE INDEX pipeline_run_succeeded ON pipeline_run (pipeline_id, ended_at)
WHERE status = 'SUCCEEDED' AND publication IN ('NONE', 'PUBLISHED', 'SUPERSEDED');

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

CREATE INDEX pipeline_effect_by_run ON pipeline_effect (run_id);

CREATE INDEX pipeline_effect_open ON pipeline_effect (started_at)
WHERE state IN ('RUNNING', 'UNKNOWN');

-- The lineage_id is what OpenLineage knows it by.
CREATE TABLE pipeline_attempt (
  run_id       TEXT NOT NULL REFERENCES pipeline_run (run_id),
  attempt      INTEGER NOT NULL,
  attempt_id   TEXT NOT NULL UNIQUE,
  lineage_id   TEXT UNIQUE,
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
  partition_name TEXT NOT NULL,
  version        TEXT,
  versioned      BOOLEAN NOT NULL,
  storage_ref    TEXT NOT NULL,
  PRIMARY KEY (run_id, asset, partition_name)
);

CREATE INDEX pipeline_pin_by_version ON pipeline_pin (version, partition_name);

CREATE INDEX pipeline_pin_by_slot ON pipeline_pin (asset, partition_name);

-- An input that a run went on without. With no partition_name, nothing of the asset was published.
CREATE TABLE pipeline_gap (
  run_id         TEXT NOT NULL REFERENCES pipeline_run (run_id),
  asset          TEXT NOT NULL,
  partition_name TEXT NOT NULL,
  PRIMARY KEY (run_id, asset, partition_name)
);

CREATE INDEX pipeline_gap_by_slot ON pipeline_gap (asset, partition_name);

-- Data recorded from outside has no producer. The definition is that of the latest publication.
-- It has a place once its location is fixed.
CREATE TABLE pipeline_asset (
  asset              TEXT PRIMARY KEY,
  producer           TEXT,
  layout             TEXT NOT NULL,
  partitioning_fixed BOOLEAN NOT NULL DEFAULT FALSE,
  location_fixed     BOOLEAN NOT NULL DEFAULT FALSE,
  place              TEXT,
  reported_at        TEXT,
  retain_versions    INTEGER NOT NULL DEFAULT 1,
  retain_micros      BIGINT NOT NULL DEFAULT 0,
  definition_digest  TEXT REFERENCES pipeline_definition (digest),
  deprecated_at      BIGINT,
  deprecated_by      TEXT,
  deprecation_reason TEXT
);

CREATE INDEX pipeline_asset_by_place ON pipeline_asset (place) WHERE place IS NOT NULL;

CREATE INDEX pipeline_asset_by_definition ON pipeline_asset (definition_digest);

-- The names that other producers know an asset by.
CREATE TABLE pipeline_name (
  asset TEXT NOT NULL REFERENCES pipeline_asset (asset),
  name  TEXT NOT NULL,
  PRIMARY KEY (asset, name)
);

CREATE INDEX pipeline_name_by_name ON pipeline_name (name);

-- A reader that is no pipeline of this store.
CREATE TABLE pipeline_consumer (
  asset         TEXT NOT NULL REFERENCES pipeline_asset (asset),
  consumer      TEXT NOT NULL,
  contact       TEXT NOT NULL,
  registered_by TEXT NOT NULL,
  registered_at BIGINT NOT NULL,
  PRIMARY KEY (asset, consumer)
);

-- A version is versioned if its data outlives its replacement. The files_state of such a one goes
-- from KEPT through REPLACED and DEAD to DELETED. An adopted one names the store of its marker.
CREATE TABLE pipeline_version (
  id             {identity},
  asset          TEXT NOT NULL,
  partition_name TEXT NOT NULL,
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
  fingerprint    TEXT NOT NULL,
  adopted_from   TEXT,
  created_at     BIGINT NOT NULL,
  published_at   BIGINT,
  replaced_at    BIGINT,
  invalid_at     BIGINT,
  invalid_by     TEXT,
  invalid_reason TEXT,
  UNIQUE (asset, partition_name, version)
);

CREATE INDEX pipeline_version_by_run ON pipeline_version (run_id);

CREATE INDEX pipeline_version_by_asset ON pipeline_version (asset, id);

CREATE INDEX pipeline_version_by_state ON pipeline_version (asset, files_state, replaced_at)
WHERE files_state = 'REPLACED' OR files_state = 'DEAD';

CREATE INDEX pipeline_version_by_generation ON pipeline_version (asset, partition_name, generation);

CREATE INDEX pipeline_version_by_time ON pipeline_version (asset, published_at);

CREATE INDEX pipeline_version_invalid ON pipeline_version (id)
WHERE invalid_at IS NOT NULL AND replaced_at IS NULL;

CREATE INDEX pipeline_version_adopted ON pipeline_version (version) WHERE adopted_from IS NOT NULL;

CREATE INDEX pipeline_version_pending ON pipeline_version (asset) WHERE publication = 'PUBLISHING';

-- The pointer: what readers get. It is dirty until the sink is known to show it.
CREATE TABLE pipeline_slot (
  asset          TEXT NOT NULL,
  partition_name TEXT NOT NULL,
  generation     BIGINT NOT NULL,
  version        TEXT NOT NULL,
  run_order      BIGINT NOT NULL,
  interval_end   BIGINT,
  dirty          BOOLEAN NOT NULL,
  PRIMARY KEY (asset, partition_name)
);

CREATE INDEX pipeline_slot_dirty ON pipeline_slot (asset) WHERE dirty;

-- Every revision of a pipeline that was deployed.
CREATE TABLE pipeline_deployment (
  pipeline_id       TEXT NOT NULL,
  revision          INTEGER NOT NULL,
  definition_digest TEXT NOT NULL REFERENCES pipeline_definition (digest),
  folder            TEXT NOT NULL,
  policy_version    INTEGER NOT NULL,
  decisions         TEXT NOT NULL,
  deployed_by       TEXT NOT NULL,
  deployed_at       BIGINT NOT NULL,
  PRIMARY KEY (pipeline_id, revision)
);

-- The revision in force, and the first time that its cron has yet to fire for.
CREATE TABLE pipeline_deployed (
  pipeline_id  TEXT PRIMARY KEY,
  revision     INTEGER NOT NULL,
  next_fire_at BIGINT
);

-- The inputs of what is deployed.
CREATE TABLE pipeline_reader (
  asset       TEXT NOT NULL,
  pipeline_id TEXT NOT NULL,
  triggered   BOOLEAN NOT NULL,
  PRIMARY KEY (asset, pipeline_id)
);

-- A publication that a scheduler has yet to start a pipeline for.
CREATE TABLE pipeline_trigger (
  id             {identity},
  pipeline_id    TEXT NOT NULL,
  asset          TEXT NOT NULL,
  partition_name TEXT NOT NULL
);

CREATE TABLE pipeline_backfill (
  id                {identity},
  backfill_id       TEXT NOT NULL UNIQUE,
  pipeline_id       TEXT NOT NULL,
  request_digest    TEXT NOT NULL,
  request           TEXT NOT NULL,
  definition_digest TEXT NOT NULL REFERENCES pipeline_definition (digest),
  folder            TEXT NOT NULL,
  state             TEXT NOT NULL,
  policy_version    INTEGER NOT NULL,
  decisions         TEXT NOT NULL,
  approval_id       TEXT,
  requested_by      TEXT NOT NULL,
  opened_at         BIGINT NOT NULL
);

CREATE INDEX pipeline_backfill_by_request ON pipeline_backfill (request_digest, id);

CREATE INDEX pipeline_backfill_by_pipeline ON pipeline_backfill (pipeline_id);

-- One interval of a backfill. It has no run until its turn; a skipped one's was done before.
CREATE TABLE pipeline_backfill_item (
  backfill_id    TEXT NOT NULL REFERENCES pipeline_backfill (backfill_id),
  interval_start BIGINT NOT NULL,
  interval_end   BIGINT NOT NULL,
  run_id         TEXT REFERENCES pipeline_run (run_id),
  skipped        BOOLEAN NOT NULL DEFAULT FALSE,
  retried        BOOLEAN NOT NULL DEFAULT FALSE,
  PRIMARY KEY (backfill_id, interval_start)
);

CREATE INDEX pipeline_backfill_item_next ON pipeline_backfill_item (backfill_id, interval_start)
WHERE run_id IS NULL;

CREATE INDEX pipeline_backfill_item_by_run ON pipeline_backfill_item (run_id);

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

-- A job that another producer has reported. Its runs are ranked by the time of the first event
-- that was heard of each; run_ranks has the latest few. Those below lowest_rank have been replaced.
CREATE TABLE pipeline_foreign_job (
  job_id      TEXT PRIMARY KEY,
  job         TEXT NOT NULL,
  reported_by TEXT NOT NULL,
  run_ranks   TEXT NOT NULL,
  lowest_rank BIGINT NOT NULL,
  heard_at    BIGINT NOT NULL
);

CREATE INDEX pipeline_foreign_job_by_time ON pipeline_foreign_job (heard_at);

-- One row for each name of each dataset that such a job reads or writes.
CREATE TABLE pipeline_foreign_edge (
  job_id   TEXT NOT NULL REFERENCES pipeline_foreign_job (job_id),
  written  BOOLEAN NOT NULL,
  name     TEXT NOT NULL,
  dataset  TEXT NOT NULL,
  run_rank BIGINT NOT NULL,
  PRIMARY KEY (job_id, written, name)
);

CREATE INDEX pipeline_foreign_edge_by_name ON pipeline_foreign_edge (written, name, job_id);

-- Another producer's run inside one of our attempts, kept for a while so that its children are known.
CREATE TABLE pipeline_inner_run (
  lineage_id TEXT PRIMARY KEY,
  heard_at   BIGINT NOT NULL
);

CREATE INDEX pipeline_inner_run_by_time ON pipeline_inner_run (heard_at);

-- A token, and a browser's session, are known by the SHA-256 of their secret.
CREATE TABLE pipeline_token (
  digest     TEXT PRIMARY KEY,
  name       TEXT NOT NULL,
  role       TEXT NOT NULL,
  pipelines  TEXT NOT NULL,
  created_by TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  revoked_at BIGINT
);

CREATE TABLE pipeline_session (
  digest       TEXT PRIMARY KEY,
  token_digest TEXT NOT NULL REFERENCES pipeline_token (digest),
  expires_at   BIGINT NOT NULL
);
