package dev.penstock.boundary.internal.sink.jdbc;

import dev.penstock.runtime.PipelineRuntime;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the rows in the sink's tables from roles that a later {@code GRANT ... ON ALL TABLES}
 * reaches. Row security with no policy lets only the owner and roles with BYPASSRLS read or write.
 *
 * <p>PostgreSQL refuses {@code COPY FROM} and {@code pg_dump} to a role that row security applies
 * to, whatever the policies. So it stays off where it would stop a job's load or a backup.
 */
record RowSecurity(SinkTransaction sql, TargetTable target) {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);

  // Version 13 has no pg_read_all_data. A role that cannot dump the target has no backup to lose.
  private static final String BACKUP_ROLES =
      """
      SELECT rolname FROM pg_roles r
      WHERE rolcanlogin AND pg_has_role(r.oid, to_regrole('pg_read_all_data'), 'MEMBER')
        AND has_database_privilege(r.oid, current_database(), 'CONNECT')
        AND NOT rolbypassrls AND NOT pg_has_role(r.oid, current_user, 'USAGE')
        AND NOT EXISTS (
          SELECT FROM pg_class WHERE oid = to_regclass(?) AND relkind = 'r' AND relrowsecurity
            AND (relforcerowsecurity OR NOT pg_has_role(r.oid, relowner, 'USAGE')))
      ORDER BY rolname
      """;
  private static final String RESTRICTED_MEMBERS =
      """
      SELECT count(*) FROM pg_roles r WHERE pg_has_role(r.oid, to_regrole(?), 'MEMBER')
        AND NOT rolbypassrls AND NOT pg_has_role(r.oid, current_user, 'USAGE')
      """;
  private static final String ENABLE =
      """
      SELECT format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY', CAST(oid AS regclass)) FROM pg_class
      WHERE oid = to_regclass(?) AND NOT relrowsecurity AND pg_has_role(relowner, 'USAGE')
      """;
  private static final String IS_ENABLED =
      "SELECT count(*) FROM pg_class WHERE oid = to_regclass(?) AND relrowsecurity";

  /**
   * Protects a table that the job has yet to fill.
   *
   * @param role the staging role, as SQL spells it
   * @return the backup roles for whose sake row security stays off
   */
  List<String> protectStaging(String table, Optional<String> role) throws SQLException {
    List<String> backupRoles = sql.list(BACKUP_ROLES, row -> row.getString(1), target.name());
    if (backupRoles.isEmpty()
        && (role.isEmpty() || sql.count(RESTRICTED_MEMBERS, role.get()) == 0)) {
      sql.executeEach(ENABLE, table);
    }
    return backupRoles;
  }

  void protectSealed(String table) throws SQLException {
    protectStaging(table, Optional.empty());
  }

  /**
   * Hides deleted keys only where the target's own rows are hidden. They have passed the gate, and
   * their table lasts, so row security on it could stop any later backup.
   */
  void protectDeletedKeys(String table) throws SQLException {
    if (sql.count(IS_ENABLED, target.name()) > 0) {
      protectSealed(table);
    }
  }

  void warnOfBackupRoles(List<String> roles) {
    if (!roles.isEmpty()) {
      LOG.warn(
          "Cannot hide the staged rows of {} from a later GRANT ON ALL TABLES: row security would make pg_dump fail for these members of pg_read_all_data: {}. Give them BYPASSRLS.",
          target.destination().location(),
          String.join(", ", roles));
    }
  }
}
