package dev.penstock.boundary.internal.sink.jdbc;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.runtime.spi.sink.WriteMode;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** What the sink's role needs on a target, and what other roles get on the tables beside it. */
record TablePrivileges(SinkTransaction sql, TargetTable target) {
  private static final String LACKING =
      """
      SELECT needed FROM unnest(CAST(? AS text[])) needed, to_regclass(?) target
      WHERE NOT CASE needed WHEN 'DELETE' THEN has_table_privilege(target, needed)
        ELSE has_any_column_privilege(target, needed) END
      """;
  private static final String REVOCATIONS =
      """
      SELECT format('REVOKE ALL ON %%s FROM %%s CASCADE', CAST(c.oid AS regclass),
        CASE grantee WHEN 0 THEN 'PUBLIC' ELSE CAST(CAST(grantee AS regrole) AS text) END)
      FROM pg_class c, aclexplode(relacl)
      WHERE c.oid = to_regclass(?) AND grantee <> relowner AND pg_has_role(relowner, 'USAGE')
      GROUP BY c.oid, grantee HAVING %s
      """;
  private static final String UNUSABLE_IDENTITIES =
      """
      SELECT attname FROM pg_attribute
      WHERE attrelid = to_regclass(?) AND CASE WHEN attidentity = 'd' AND NOT attisdropped THEN EXISTS (
        SELECT FROM unnest(ARRAY[current_user, coalesce(pg_get_userbyid(to_regrole(?)), current_user)]) writer
        WHERE NOT has_sequence_privilege(writer,
          pg_get_serial_sequence(CAST(CAST(attrelid AS regclass) AS text), attname), 'USAGE, UPDATE')) END
      """;

  /**
   * Fails unless the role may change all of the target's rows. The class is AUTH, which leaves a
   * decided publication waiting for the grant.
   */
  void requireAccess() throws SQLException, SinkException {
    if (sql.count("SELECT count(*) WHERE row_security_active(to_regclass(?))", target.name()) > 0) {
      throw new SinkException(
          FailureClass.AUTH,
          "row security on %s applies to the connection's role, and would hide rows that a publication must see. Give that role BYPASSRLS, or make it the owner and turn off FORCE ROW LEVEL SECURITY"
              .formatted(target.destination().location()));
    }
    List<String> lacking =
        sql.list(
            LACKING, row -> row.getString(1), needed(target.destination().mode()), target.name());
    if (!lacking.isEmpty()) {
      throw new SinkException(
          FailureClass.AUTH,
          "the connection's role lacks %s on %s. Grant that"
              .formatted(String.join(" and ", lacking), target.destination().location()));
    }
  }

  void requireStaging() throws SQLException, SinkException {
    if (sql.count("SELECT count(*) WHERE has_schema_privilege(?, 'CREATE')", target.schema())
        == 0) {
      throw new SinkException(
          FailureClass.AUTH,
          "the connection's role lacks CREATE on the schema %s, where its rows are staged. Grant that"
              .formatted(target.schema()));
    }
    Optional<String> unused = stagingRole();
  }

  /** The identity columns whose numbers a writer gets only by inserting into the target itself. */
  List<String> unusableIdentities() throws SQLException, SinkException {
    return sql.list(
        UNUSABLE_IDENTITIES, row -> row.getString(1), target.name(), stagingRole().orElse(null));
  }

  /**
   * Revokes what default privileges gave, and lets the definition's staging role write.
   *
   * @return see {@link RowSecurity#protectStaging}
   */
  List<String> openForStaging(String table) throws SQLException, SinkException {
    open(table, "SELECT, INSERT, UPDATE, DELETE, TRUNCATE");
    return new RowSecurity(sql, target).protectStaging(table, stagingRole());
  }

  /** Takes back every grant, the staging role's too, and guards the rows against later ones. */
  void closeSealed(String table) throws SQLException {
    makePrivate(table);
    new RowSecurity(sql, target).protectSealed(table);
  }

  /** As {@link #openForStaging}, for a sequence that a staging table's defaults call. */
  void openCounter(String sequence) throws SQLException, SinkException {
    open(sequence, "USAGE, UPDATE");
  }

  void makePrivate(String table) throws SQLException {
    sql.executeEach(REVOCATIONS.formatted("TRUE"), table);
  }

  /**
   * Revokes the grants of roles that cannot insert. It is for the tables that other roles'
   * pipelines in this schema share.
   */
  void hideFromReaders(String table) throws SQLException {
    sql.executeEach(REVOCATIONS.formatted("NOT bool_or(privilege_type = 'INSERT')"), table);
  }

  private void open(String relation, String privileges) throws SQLException, SinkException {
    makePrivate(relation);
    Optional<String> role = stagingRole();
    if (role.isPresent()) {
      sql.execute("GRANT " + privileges + " ON " + relation + " TO " + role.get());
    }
  }

  /** The definition's staging role, as SQL spells it. */
  private Optional<String> stagingRole() throws SQLException, SinkException {
    Optional<String> named = target.stagingRole();
    if (named.isEmpty()) {
      return named;
    }
    List<String> found =
        sql.list(
            "SELECT quote_ident(rolname) FROM pg_roles WHERE rolname IN (?, lower(?)) ORDER BY rolname <> ?",
            row -> row.getString(1),
            named.get(),
            named.get(),
            named.get());
    if (found.isEmpty()) {
      throw new SinkException(
          FailureClass.CONFIG_OR_BUG,
          "its staging_role '%s' is no role of this database. Create it, or fix the name"
              .formatted(named.get()));
    }
    return Optional.of(found.get(0));
  }

  private static String[] needed(WriteMode mode) {
    return switch (mode) {
      case APPEND -> new String[] {"SELECT", "INSERT"};
      case MERGE -> new String[] {"SELECT", "INSERT", "UPDATE"};
      case REPLACE -> new String[] {"SELECT", "INSERT", "DELETE"};
    };
  }
}
