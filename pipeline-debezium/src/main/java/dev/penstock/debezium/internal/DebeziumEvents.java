package dev.penstock.debezium.internal;

import static java.util.Objects.requireNonNull;

import dev.penstock.kafka.RowChange;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Reads Debezium's records. */
record DebeziumEvents(SourceDatabase database, List<SourceTable> tables, CellEncoder cells) {
  /** Empty for a record that says nothing of use, such as the start of a transaction. */
  Optional<LogEvent> read(SourceRecord record) {
    if (!(record.value() instanceof Struct value)) {
      return Optional.empty();
    }
    if (value.schema().field("op") == null) {
      boolean ends =
          value.schema().field("status") != null && "END".equals(value.getString("status"));
      return ends
          ? Optional.of(
              new LogEvent.CommitEvent(
                  ((Number) requireNonNull(record.sourceOffset().get("lsn_commit"))).longValue()))
          : Optional.empty();
    }
    Struct source = value.getStruct("source");
    String operation = value.getString("op");
    if (operation.equals("m")) {
      return Optional.of(
          new LogEvent.HeartbeatEvent(Instant.ofEpochMilli(source.getInt64("ts_ms"))));
    }
    SourceTable table = table(source.getString("schema"), source.getString("table"));
    return Optional.of(
        switch (operation) {
          case "t" -> new LogEvent.TruncateEvent(table, source.getInt64("lsn"));
          case "c" -> row(table, RowChange.Operation.INSERT, source, value.getStruct("after"));
          case "u" -> row(table, RowChange.Operation.UPDATE, source, value.getStruct("after"));
          case "d" -> row(table, RowChange.Operation.DELETE, source, value.getStruct("before"));
          default ->
              throw new IllegalStateException("Debezium has sent the operation " + operation);
        });
  }

  private SourceTable table(String schema, String name) {
    for (SourceTable table : tables) {
      if (table.name().equals(name) && table.schema().equals(schema)) {
        return table;
      }
    }
    throw database.gap(
        "the log has a change of %s.%s, so a table was renamed or the publication was altered"
            .formatted(schema, name));
  }

  private LogEvent row(
      SourceTable table, RowChange.Operation operation, Struct source, @Nullable Struct row) {
    if (row == null) {
      throw database.gap(
          "the log has a change of %s that names no row, since the table had no replica identity"
              .formatted(table.qualified()));
    }
    List<CellEncoder.SourceColumn> columns = new ArrayList<>();
    List<@Nullable String> texts = new ArrayList<>();
    for (Field field : row.schema().fields()) {
      columns.add(
          new CellEncoder.SourceColumn(
              field.name(),
              Long.parseLong(
                  requireNonNull(field.schema().parameters().get(CellTextConverter.TYPE)))));
      texts.add((String) row.getWithoutDefault(field.name()));
    }
    return new LogEvent.RowEvent(
        table,
        source.getInt64("lsn"),
        cells.change(table, operation, source.getInt64("ts_ms"), columns, texts));
  }
}
