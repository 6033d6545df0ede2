package dev.penstock.controlplane.internal.jdbc.db;

/** The PostgreSQL statements on durability, replication and grants that the store needs. */
final class PostgresSql {
  /** Makes this transaction's commit wait for the disk, unless a stricter setting is in force. */
  static final String DURABLE_COMMIT =
      """
      SELECT set_config('synchronous_commit', 'on', TRUE)
      WHERE current_setting('synchronous_commit') <> 'remote_apply'\
      """;

  /**
   * Finds the publications that would send a subscriber a new table of this schema, or that send it
   * one of some tables here. A subscriber stops at the first table or column that it lacks.
   *
   * <p>pg_publication_namespace came with version 15, so it is reached through pg_depend. From 16
   * on a subscriber may have its slot on a standby, of which only the standby's own slot shows
   * here.
   */
  static final String PUBLICATIONS =
      """
      SELECT pubname FROM pg_publication p, (SELECT CAST(current_schema() AS text), CAST(:tables AS text)) given (place, tables)
      WHERE EXISTS (
          SELECT FROM pg_replication_slots WHERE database = current_database()
            OR (database IS NULL AND CAST(current_setting('server_version_num') AS int) >= 160000))
        AND (puballtables
          OR EXISTS (
            SELECT FROM pg_depend a JOIN pg_depend b USING (classid, objid)
            JOIN pg_namespace n ON n.oid = b.refobjid
            WHERE classid = to_regclass('pg_catalog.pg_publication_namespace')
              AND a.refobjid = p.oid AND nspname = place)
          OR EXISTS (
            SELECT FROM pg_publication_rel JOIN pg_class c ON c.oid = prrelid
            JOIN pg_namespace n ON n.oid = relnamespace
            WHERE prpubid = p.oid AND nspname = place
              AND relname = ANY (string_to_array(tables, ','))))
      ORDER BY pubname
      """;

  /** Gives the statements that revoke a table from all but its owner and those who may insert. */
  static final String REVOCATIONS =
      """
      SELECT format('REVOKE ALL ON %s FROM %s CASCADE', CAST(c.oid AS regclass),
        CASE grantee WHEN 0 THEN 'PUBLIC' ELSE CAST(CAST(grantee AS regrole) AS text) END)
      FROM pg_class c, aclexplode(relacl)
      WHERE c.oid = to_regclass(:table) AND grantee <> relowner AND pg_has_role(relowner, 'USAGE')
      GROUP BY c.oid, grantee HAVING NOT bool_or(privilege_type = 'INSERT')
      """;

  private PostgresSql() {}
}
