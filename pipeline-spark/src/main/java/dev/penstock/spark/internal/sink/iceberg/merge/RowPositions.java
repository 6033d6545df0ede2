package dev.penstock.spark.internal.sink.iceberg.merge;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileScanTask;

/** The rows that a merge takes from main, grouped by data file. */
public final class RowPositions {
  public record InFile(FileScanTask task, List<Long> positions) {}

  private final Map<String, InFile> byLocation = new LinkedHashMap<>();

  void add(StoredRow row) {
    byLocation
        .computeIfAbsent(
            row.file().file().location(), unused -> new InFile(row.file(), new ArrayList<>()))
        .positions()
        .add(row.position());
  }

  public Collection<InFile> files() {
    return byLocation.values();
  }
}
