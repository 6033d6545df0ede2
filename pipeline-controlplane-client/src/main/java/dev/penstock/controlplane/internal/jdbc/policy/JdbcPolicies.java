package dev.penstock.controlplane.internal.jdbc.policy;

import dev.penstock.controlplane.internal.calls.RowLimit;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.governance.StoredPolicy;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.store.Policies;
import dev.penstock.runtime.store.Policy;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@link Policies}. */
public record JdbcPolicies(StoreDatabase database) implements Policies {
  private static final String APPLY =
      """
      INSERT INTO pipeline_policy (version, source, body, reason, applied_by, applied_at)
      VALUES (:version, :source, :body, :reason, :actor, :now)
      """;

  private static final Policy DEFAULTS =
      new StoredPolicy(
          0, PolicyReader.DEFAULTS, Optional.empty(), Optional.empty(), Optional.empty());

  @Override
  public Policy current() {
    return history(1).get(0);
  }

  @Override
  public List<Policy> history(int limit) {
    return database.read(tx -> history(tx, RowLimit.checked(limit)));
  }

  @Override
  public Policy apply(String yaml, String reason) {
    NameRules.requireText("reason", reason);
    return database.change(
        "policy",
        "policy",
        tx -> {
          PolicyDocument rules = PolicyReader.read(yaml);
          tx.lock("store", List.of("policy"));
          Policy current = history(tx, 1).get(0);
          if (current.yaml().strip().equals(yaml.strip())) {
            return current;
          }
          int version = current.version() + 1;
          tx.update(APPLY)
              .bind("version", version)
              .bind("source", yaml)
              .bind("body", JsonCodec.write(rules))
              .bind("reason", reason)
              .bind("actor", tx.actor())
              .bind("now", tx.now())
              .execute();
          AuditTrail.change(tx, "policy.applied", "policy", "version " + version + ": " + reason);
          return history(tx, 1).get(0);
        });
  }

  private static List<Policy> history(StoreTx tx, int limit) {
    List<Policy> stored =
        tx.query("SELECT * FROM pipeline_policy ORDER BY version DESC LIMIT :limit")
            .bind("limit", limit)
            .<Policy>map(
                (row, context) ->
                    new StoredPolicy(
                        row.getInt("version"),
                        row.getString("source"),
                        ResultColumns.text(row, "reason"),
                        ResultColumns.text(row, "applied_by"),
                        ResultColumns.time(row, "applied_at")))
            .list();
    return Stream.concat(stored.stream(), Stream.of(DEFAULTS)).limit(limit).toList();
  }
}
