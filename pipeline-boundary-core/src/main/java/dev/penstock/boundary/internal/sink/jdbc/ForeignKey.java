package dev.penstock.boundary.internal.sink.jdbc;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.sink.SinkException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * A foreign key that refers to one of a run's tables, or to a partition of it.
 *
 * @param childOutput the run's table that holds the referring rows, if it has that one
 * @param onDelete the action as SQL spells it, as is {@code onUpdate}
 * @param isReadable whether this role sees the key in every referring row
 */
record ForeignKey(
    String name,
    TargetTable parentOutput,
    KeySide parent,
    Optional<TargetTable> childOutput,
    KeySide child,
    String onDelete,
    String onUpdate,
    boolean isReadable) {
  static final String NO_ACTION = "NO ACTION";

  // PostgreSQL copies a key for each partition on either side. Only the topmost is listed, unless
  // the run has just one partition of the referring table.
  private static final String REFERRING =
      """
      WITH RECURSIVE tree (output, relid) AS (
        SELECT place - 1, CAST(to_regclass(name) AS oid)
        FROM unnest(CAST(? AS text[])) WITH ORDINALITY given (name, place)
        UNION SELECT output, inhrelid FROM tree JOIN pg_inherits ON inhparent = relid)
      SELECT k.conname, parent.output,
        CAST(CAST(k.confrelid AS regclass) AS text),
        ARRAY(SELECT CAST(attname AS text) FROM unnest(k.confkey) WITH ORDINALITY c (attnum, place)
          JOIN pg_attribute USING (attnum) WHERE attrelid = k.confrelid ORDER BY place),
        (SELECT min(output) FROM tree WHERE relid = k.conrelid),
        CAST(CAST(k.conrelid AS regclass) AS text),
        ARRAY(SELECT CAST(attname AS text) FROM unnest(k.conkey) WITH ORDINALITY c (attnum, place)
          JOIN pg_attribute USING (attnum) WHERE attrelid = k.conrelid ORDER BY place),
        k.confdeltype, k.confupdtype,
        has_schema_privilege(k.connamespace, 'USAGE') AND NOT row_security_active(k.conrelid)
          AND (SELECT bool_and(has_column_privilege(k.conrelid, n, 'SELECT')) FROM unnest(k.conkey) n)
      FROM pg_constraint k JOIN tree parent ON parent.relid = k.confrelid
      WHERE k.contype = 'f' AND NOT EXISTS (
        SELECT FROM pg_constraint above JOIN tree ON relid = above.confrelid
        WHERE above.oid = k.conparentid AND output = parent.output
          AND (above.conrelid IN (SELECT relid FROM tree) OR k.conrelid NOT IN (SELECT relid FROM tree)))
      ORDER BY k.conname, k.oid
      """;

  private static final String BEHIND_VIEW =
      """
      WITH RECURSIVE base (relid) AS (
        SELECT CAST(to_regclass(?) AS oid)
        UNION SELECT refobjid FROM base JOIN pg_rewrite r ON ev_class = relid AND ev_type = '1'
        JOIN pg_depend ON classid = to_regclass('pg_catalog.pg_rewrite') AND objid = r.oid
          AND refclassid = to_regclass('pg_catalog.pg_class')
        WHERE pg_relation_is_updatable(relid, FALSE) > 0)
      SELECT CAST(CAST(relid AS regclass) AS text), conname, confdeltype
      FROM base JOIN pg_constraint ON confrelid = relid
      WHERE confdeltype IN ('c', 'n', 'd') AND relid <> to_regclass(?) ORDER BY conname LIMIT 1
      """;

  /** A table, as SQL, and the key's columns in it. */
  record KeySide(String table, List<String> columns) {
    /** The columns of a row with this alias, with commas between them. */
    String key(String alias) {
      return String.join(
          ", ", columns.stream().map(it -> alias + "." + SinkTransaction.quote(it)).toList());
    }
  }

  static List<ForeignKey> referringTo(SinkTransaction sql, List<TargetTable> outputs)
      throws SQLException {
    return sql.list(
        REFERRING,
        row ->
            new ForeignKey(
                row.getString(1),
                outputs.get(row.getInt(2)),
                new KeySide(row.getString(3), List.of((String[]) row.getArray(4).getArray())),
                row.getObject(5) == null
                    ? Optional.empty()
                    : Optional.of(outputs.get(row.getInt(5))),
                new KeySide(row.getString(6), List.of((String[]) row.getArray(7).getArray())),
                action(row.getString(8)),
                action(row.getString(9)),
                row.getBoolean(10)),
        (Object) outputs.stream().map(TargetTable::name).toArray(String[]::new));
  }

  /**
   * Refuses a view over a table that a cascading key refers to. A view may rename columns and leave
   * out rows, so it is not known which rows the key would reach.
   */
  static void requireNoCascadeBehindView(SinkTransaction sql, TargetTable target)
      throws SQLException, SinkException {
    List<String> causes =
        sql.list(
            BEHIND_VIEW,
            row ->
                "it is a view of %s, to which the foreign key %s refers ON DELETE %s. Name that table in place of the view, or make the key NO ACTION"
                    .formatted(row.getString(1), row.getString(2), action(row.getString(3))),
            target.name(),
            target.name());
    if (!causes.isEmpty()) {
      throw new SinkException(FailureClass.CONFIG_OR_BUG, causes.get(0));
    }
  }

  /** Whether the action changes the referring rows, where the others only refuse. */
  static boolean changesChildren(String action) {
    return !action.equals(NO_ACTION) && !action.equals("RESTRICT");
  }

  boolean isFrom(List<TargetTable> outputs) {
    return childOutput.filter(outputs::contains).isPresent();
  }

  /**
   * Whether a child's row that meets one condition refers to a parent's row that meets the other.
   * In each of them the row is {@code t}.
   */
  boolean links(SinkTransaction sql, String children, String parents) throws SQLException {
    return sql.count(
            "SELECT count(*) FROM (SELECT FROM %s t WHERE %s AND (%s) IN (SELECT %s FROM %s t WHERE %s) LIMIT 1) found"
                .formatted(
                    child.table(),
                    children,
                    child.key("t"),
                    parent.key("t"),
                    parent.table(),
                    parents))
        > 0;
  }

  private static String action(String code) {
    return switch (code) {
      case "c" -> "CASCADE";
      case "n" -> "SET NULL";
      case "d" -> "SET DEFAULT";
      case "r" -> "RESTRICT";
      default -> NO_ACTION;
    };
  }
}
