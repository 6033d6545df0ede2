package dev.penstock.boundary.internal.table;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.sink.Sink;
import dev.penstock.runtime.internal.sink.SinkException;
import dev.penstock.runtime.internal.spec.Mode;
import dev.penstock.runtime.internal.text.Plain;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** One attempt's table, from its making until it is applied or dropped. */
final class Staging {
  private final Sql sql;
  private final Target target;
  private final String version;

  Staging(Sql sql, Target target, String version) {
    this.sql = sql;
    this.target = target;
    this.version = version;
  }

  /** It has the target's columns, defaults and NOT NULLs, but no index or other constraint. */
  String create() throws SQLException, IOException {
    List<Target.Column> columns = target.requireColumns(sql);
    List<Target.Column> writable = columns.stream().filter(column -> !column.computed()).toList();
    for (String key : target.spec().keys()) {
      Target.Column unused = target.column(writable, key);
    }
    new BookSchema(sql, target).create();
    new Books(sql, target).enter(version);
    String name = target.staging(version);
    if (Target.columns(sql, name).isEmpty()) {
      sql.execute("CREATE TABLE " + name + " (LIKE " + target.name() + " INCLUDING DEFAULTS)");
      for (Target.Column column : columns) {
        if (column.computed()) {
          sql.execute("ALTER TABLE " + name + " DROP " + column.quoted());
        } else if (column.identity().isPresent()) {
          sql.execute(
              "ALTER TABLE "
                  + name
                  + " ALTER "
                  + column.quoted()
                  + " SET DEFAULT "
                  + column.identity().get());
        }
      }
    }
    return name;
  }

  /** The rename waits for writers that are in a transaction, and shuts out all that come later. */
  List<Sink.Sealed> seal(List<Slot> slots) throws SQLException, SinkException {
    sql.execute(
        "ALTER TABLE "
            + target.staging(version)
            + " RENAME TO "
            + Sql.quote(target.sealedName(version)));
    String sealed = target.sealed(version);
    List<Target.Column> columns = Target.columns(sql, sealed);
    List<Sink.Sealed> versions = new ArrayList<>();
    long outside = slots.get(0).partition().isEmpty() ? 0 : count(sql, sealed, "TRUE");
    for (Slot slot : slots) {
      String filter = PartitionFilter.of(target, columns, slot);
      long rows = count(sql, sealed, filter);
      outside -= rows;
      versions.add(new Sink.Sealed(slot, sealed, new TreeMap<>(), Optional.of(rows), filter));
    }
    if (outside > 0) {
      throw new SinkException(
          FailureClass.BAD_DATA,
          "it has %s outside %s. For late data, set partitions: {last: N}"
              .formatted(Plain.count(outside, "row"), Slot.range(slots)));
    }
    if (target.spec().mode() == Mode.MERGE) {
      requireKeys(columns);
    }
    return versions;
  }

  static long count(Sql sql, String table, String filter) throws SQLException {
    return sql.count("SELECT count(*) FROM " + table + " WHERE " + filter);
  }

  /** Changes the target, within the caller's transaction. */
  void applyTo(Collection<Slot> slots) throws SQLException, SinkException {
    String sealed = target.sealed(version);
    List<Target.Column> columns = Target.columns(sql, sealed);
    if (columns.isEmpty()) {
      throw new SinkException(FailureClass.CONFIG_OR_BUG, "its sealed table has been dropped");
    }
    String insert =
        "INSERT INTO %1$s (%2$s) SELECT %2$s FROM %3$s s WHERE "
            .formatted(target.name(), join(columns, "%s", ", "), sealed);
    switch (target.spec().mode()) {
      case APPEND -> sql.execute(insert + "TRUE");
      case MERGE -> merge(columns, insert);
      case REPLACE -> {
        // Not TRUNCATE, which shows an empty table to readers with an older snapshot. Every
        // delete comes first, since a row with a unique key may move between partitions.
        for (Slot slot : slots) {
          sql.execute(
              "DELETE FROM "
                  + target.name()
                  + " WHERE "
                  + PartitionFilter.of(target, columns, slot));
        }
        for (Slot slot : slots) {
          sql.execute(insert + PartitionFilter.of(target, columns, slot));
        }
      }
    }
  }

  void drop() throws SQLException {
    sql.execute("DROP TABLE IF EXISTS " + target.staging(version) + ", " + target.sealed(version));
    new Books(sql, target).strike(version);
  }

  private void merge(List<Target.Column> columns, String insert)
      throws SQLException, SinkException {
    List<Target.Column> keys = keys(columns);
    String same = join(keys, "t.%1$s = s.%1$s", " AND ");
    Set<String> identities =
        Target.columns(sql, target.name()).stream()
            .filter(column -> column.identity().isPresent())
            .map(Target.Column::name)
            .collect(toSet());
    List<Target.Column> changing =
        columns.stream()
            .filter(column -> !keys.contains(column) && !identities.contains(column.name()))
            .toList();
    String sealed = target.sealed(version);
    sql.execute("ANALYZE " + sealed);
    if (!changing.isEmpty()) {
      sql.execute(
          "UPDATE %s t SET %s FROM %s s WHERE %s"
              .formatted(target.name(), join(changing, "%1$s = s.%1$s", ", "), sealed, same));
    }
    sql.execute(insert + "NOT EXISTS (SELECT FROM " + target.name() + " t WHERE " + same + ")");
  }

  private void requireKeys(List<Target.Column> columns) throws SQLException, SinkException {
    List<Target.Column> keys = keys(columns);
    long unfit =
        sql.count(
            "SELECT count(*) - count(DISTINCT (%s)) FILTER (WHERE %s) FROM %s"
                .formatted(
                    join(keys, "%s", ", "),
                    join(keys, "%s IS NOT NULL", " AND "),
                    target.sealed(version)));
    if (unfit > 0) {
      throw new SinkException(
          FailureClass.BAD_DATA,
          "the key %s is null, or repeats another's, in %s. Stage one row for each key"
              .formatted(target.spec().keys(), Plain.count(unfit, "row")));
    }
  }

  private List<Target.Column> keys(List<Target.Column> columns) throws SinkException {
    List<Target.Column> keys = new ArrayList<>();
    for (String key : target.spec().keys()) {
      keys.add(target.column(columns, key));
    }
    return keys;
  }

  private static String join(List<Target.Column> columns, String form, String between) {
    return columns.stream()
        .map(column -> form.formatted(column.quoted()))
        .collect(joining(between));
  }
}
