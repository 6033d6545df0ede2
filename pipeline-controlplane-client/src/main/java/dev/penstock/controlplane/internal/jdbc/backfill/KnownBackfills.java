package dev.penstock.controlplane.internal.jdbc.backfill;

import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.runtime.internal.model.governance.DefaultBackfillRequest;

/** Tells a request that would open a backfill from one that would find it. */
public final class KnownBackfills {
  private final StoreDatabase database;

  public KnownBackfills(JdbcStore store) {
    database = store.database();
  }

  public boolean has(DefaultBackfillRequest campaign) {
    return database.read(tx -> JdbcBackfills.same(tx, campaign).isPresent());
  }
}
