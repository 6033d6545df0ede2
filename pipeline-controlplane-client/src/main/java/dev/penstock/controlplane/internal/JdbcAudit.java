package dev.penstock.controlplane.internal;

import dev.penstock.controlplane.internal.db.Database;
import dev.penstock.controlplane.internal.db.Micros;
import dev.penstock.runtime.internal.model.StoredAuditEntry;
import dev.penstock.runtime.internal.text.Plain;
import dev.penstock.runtime.store.Audit;
import dev.penstock.runtime.store.AuditEntry;
import java.util.List;
import org.jdbi.v3.core.statement.Query;

/** {@link Audit}. */
record JdbcAudit(Database database) implements Audit {
  @Override
  public List<AuditEntry> list(int limit) {
    return database.read(
        tx ->
            entries(tx.query("SELECT * FROM pipeline_audit ORDER BY id DESC LIMIT :limit"), limit));
  }

  @Override
  public List<AuditEntry> list(String subject, int limit) {
    String sql =
        "SELECT * FROM pipeline_audit WHERE subject = :subject ORDER BY id DESC LIMIT :limit";
    return database.read(
        tx -> entries(tx.query(sql).bind("subject", Plain.shorten(subject, 300)), limit));
  }

  private static List<AuditEntry> entries(Query query, int limit) {
    return query
        .bind("limit", Limit.checked(limit))
        .<AuditEntry>map(
            (row, context) ->
                new StoredAuditEntry(
                    row.getLong("id"),
                    Micros.toInstant(row.getLong("recorded_at")),
                    row.getString("actor"),
                    row.getBoolean("actor_verified"),
                    row.getString("action"),
                    row.getString("subject"),
                    row.getString("detail")))
        .list();
  }
}
