package dev.penstock.testkit;

/**
 * A PostgreSQL store that refuses to commit a change to any of its tables without an audit row. So
 * every case of the store's contract also tests that its operations are audited.
 */
public final class AuditedFixture extends ReusedStoreFixture {
  /**
   * Exempt are queues, heartbeats, texts kept by digest, and notes on what a sink holds or on which
   * runs of other producers were heard of.
   */
  private static final String GUARD =
      """
      CREATE FUNCTION {s}.note_audit() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN PERFORM set_config('test.audited', 'yes', TRUE); RETURN NULL; END $$;
      CREATE TRIGGER noted AFTER INSERT ON {s}.pipeline_audit EXECUTE FUNCTION {s}.note_audit();
      CREATE FUNCTION {s}.require_audit() RETURNS trigger LANGUAGE plpgsql AS $$
        DECLARE exempt text[] := '{lease_until, progress, dead_letters, touched, held_until, due_at,
          waiting_for, state_version, state_at_claim, dirty, files_state, heard_at, run_ranks, lowest_rank, run_rank}';
        BEGIN
          IF current_setting('test.audited', TRUE) IS DISTINCT FROM 'yes'
              AND to_jsonb(OLD) - exempt IS DISTINCT FROM to_jsonb(NEW) - exempt THEN
            RAISE EXCEPTION 'unaudited % of %', TG_OP, TG_TABLE_NAME;
          END IF;
          RETURN NULL;
        END $$;
      DO $$ DECLARE t text; BEGIN
        FOR t IN SELECT tablename FROM pg_tables WHERE schemaname = '{s}'
            AND tablename LIKE 'pipeline%' AND tablename NOT IN ('pipeline_outbox', 'pipeline_definition', 'pipeline_input', 'pipeline_inner_run') LOOP
          EXECUTE format('CREATE CONSTRAINT TRIGGER audited AFTER INSERT OR UPDATE OR DELETE ON {s}.%I
            INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION {s}.require_audit()', t);
        END LOOP;
      END $$
      """;

  public AuditedFixture() {
    super(AuditedFixture::setUp);
  }

  private static PostgresFixture setUp() {
    PostgresFixture store = new PostgresFixture();
    store.connect().close();
    store.execute(GUARD);
    return store;
  }

  public void execute(String sql) {
    store.execute(sql);
  }
}
