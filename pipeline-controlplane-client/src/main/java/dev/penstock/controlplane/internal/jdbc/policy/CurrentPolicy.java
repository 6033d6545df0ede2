package dev.penstock.controlplane.internal.jdbc.policy;

import dev.penstock.controlplane.internal.jdbc.db.JsonColumnCache;
import java.sql.ResultSet;
import java.sql.SQLException;

/** The policy that is in force, and its version. Version 0 is the built-in default. */
public record CurrentPolicy(int version, PolicyDocument rules) {
  static final CurrentPolicy DEFAULT = new CurrentPolicy(0, PolicyDocument.DEFAULTS);
  private static final JsonColumnCache<PolicyDocument> DOCUMENTS =
      new JsonColumnCache<>(PolicyDocument.class);

  /** Reads the columns {@code current_version} and {@code current_body}, which may be null. */
  public static CurrentPolicy read(ResultSet row) throws SQLException {
    String body = row.getString("current_body");
    return body == null
        ? DEFAULT
        : new CurrentPolicy(row.getInt("current_version"), DOCUMENTS.read(body));
  }
}
