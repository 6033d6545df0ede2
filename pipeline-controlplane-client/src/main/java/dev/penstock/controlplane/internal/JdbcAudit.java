package dev.penstock.controlplane.internal;

import dev.penstock.controlplane.internal.db.Database;
import dev.penstock.controlplane.internal.db.Micros;
import dev.penstock.runtime.internal.model.StoredAuditEntry;
import dev.penstock.runtime.internal.text.Plain;
import dev.penstock.runtime.store.Audit;
import dev.penstock.runtime.store.AuditEntry;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** {@link Audit}. Each filter is a condition, with the value of its one parameter. */
record JdbcAudit(Database database, List<Filter> filters) implements Audit {
  /** The condition has {@code %1$s} for its parameter. */
  record Filter(String condition, Object value) {}

  @Override
  public Audit actor(String actor) {
    return where("lower(actor) = lower(%1$s)", Plain.shorten(actor, 2_000));
  }

  @Override
  public Audit subject(String subject) {
    return where("subject = %1$s", Plain.shorten(subject, 300));
  }

  @Override
  public Audit action(String action) {
    return where(
        "substr(action || '.', 1, length(%1$s)) = %1$s",
        Plain.shorten(action, 300).toLowerCase(Locale.ROOT) + ".");
  }

  @Override
  public Audit since(Instant time) {
    return where("recorded_at >= %1$s", Micros.of(time));
  }

  @Override
  public Audit until(Instant time) {
    return where("recorded_at < %1$s", Micros.of(time));
  }

  @Override
  public Audit before(long id) {
    return where("id < %1$s", id);
  }

  @Override
  public List<AuditEntry> list(int limit) {
    StringBuilder sql = new StringBuilder("SELECT * FROM pipeline_audit WHERE TRUE");
    Map<String, Object> values = new HashMap<>(Map.of("limit", Limit.checked(limit)));
    for (int i = 0; i < filters.size(); i++) {
      sql.append(" AND ").append(filters.get(i).condition().formatted(":p" + i));
      values.put("p" + i, filters.get(i).value());
    }
    return database.read(
        tx ->
            tx.query(sql + " ORDER BY id DESC LIMIT :limit")
                .bindMap(values)
                .map((row, context) -> read(row))
                .list());
  }

  private Audit where(String condition, Object value) {
    return new JdbcAudit(
        database,
        Stream.concat(filters.stream(), Stream.of(new Filter(condition, value))).toList());
  }

  private static AuditEntry read(ResultSet row) throws SQLException {
    return new StoredAuditEntry(
        row.getLong("id"),
        Micros.toInstant(row.getLong("recorded_at")),
        row.getString("actor"),
        row.getBoolean("actor_verified"),
        row.getString("action"),
        row.getString("subject"),
        row.getString("detail"));
  }
}
