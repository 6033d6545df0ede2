package dev.penstock.controlplane.internal.jdbc.policy;


import dev.penstock.controlplane.internal.jdbc.db.JsonColumnCache;
import java.sql.ResultSet;
import java.sql.SQLException;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
/** The policy that is in force, and its version. Version 0 is the built-in default. */
public record CurrentPolicy(int version, PolicyDocument rules) {
  private static final CurrentPolicy DEFAULT = new CurrentPolicy(0, PolicyDocument.DEFAULTS);
  private static final JsonColumnCache<PolicyDocument> DOCUMENTS =
      new JsonColumnCache<>(PolicyDocument.class);

  public static CurrentPolicy read(StoreTx tx) {
    return tx.query(
            "SELECT version AS current_version, body AS current_body FROM pipeline_policy ORDER BY version DESC LIMIT 1")
        .map((row, context) -> read(row))
        .findOne()
        .orElse(DEFAULT);
  }

  /** Reads the columns {@code current_version} and {@code current_body}, which may be null. */
  public static CurrentPolicy read(ResultSet row) throws SQLException {
    String body = row.getString("current_body");
    return body == null
        ? DEFAULT
        : new CurrentPolicy(row.getInt("current_version"), DOCUMENTS.read(body));
  }
}
