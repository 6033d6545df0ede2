package dev.penstock.spark.internal.sink.iceberg.merge;

import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the ids of rows. From format version 3 a row has an id, which it keeps when it is changed
 * or copied.
 */
final class RowLineage {
  private final Table table;
  private final Schema columns;

  RowLineage(Table table) {
    this.table = table;
    columns = isKept() ? MetadataColumns.schemaWithRowLineage(table.schema()) : table.schema();
  }

  boolean isKept() {
    return TableUtil.supportsRowLineage(table);
  }

  /** The table's columns, followed by those of the lineage if it is kept. */
  Schema columns() {
    return columns;
  }

  /**
   * The row to write for a change. It leaves the time of the change and the id of a new row null,
   * since readers take those from the commit.
   */
  Record changed(@Nullable Record before, Record after) {
    if (!isKept()) {
      return after;
    }
    Record row = GenericRecord.create(columns);
    for (int i = 0; i < table.schema().columns().size(); i++) {
      row.set(i, after.get(i));
    }
    if (before != null) {
      String id = MetadataColumns.ROW_ID.name();
      row.setField(id, before.getField(id));
    }
    return row;
  }
}
