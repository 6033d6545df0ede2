package dev.penstock.quality.internal.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.penstock.quality.internal.files.DataFile;
import dev.penstock.quality.internal.files.TextFiles;
import dev.penstock.quality.internal.measure.MeasurableData;
import dev.penstock.quality.internal.measure.MetricPlan;
import dev.penstock.quality.internal.measure.MetricValues;
import dev.penstock.quality.internal.rows.HeaderIndex;
import dev.penstock.quality.internal.rows.RowBatch;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Files in any of the formats. Parquet files that all have the same columns go to the SQL engine.
 *
 * @param text reads those that are text
 */
public record FileData(List<DataFile> files, TextFiles text) implements MeasurableData {
  @Override
  public MetricValues measure(MetricPlan plan)
      throws UnreadableDataException, InterruptedException {
    if (parquet().size() == files.size()) {
      try (ParquetFiles open = new ParquetFiles(parquet())) {
        if (open.haveOneSchema(files) && !needsPaths(open, plan)) {
          return SqlEngine.measure(
              open.relation(files, files.stream().map(this::part).toList(), plan),
              plan,
              batch -> read(open, batch));
        }
      } catch (SQLException e) {
        // Reading the files one by one finds which of them is at fault.
        return new StreamedData(this).measure(plan);
      }
    }
    return new StreamedData(this).measure(plan);
  }

  @Override
  public void read(RowBatch batch) throws UnreadableDataException, InterruptedException {
    try (ParquetFiles open = parquet().isEmpty() ? null : new ParquetFiles(parquet())) {
      read(open, batch);
    }
  }

  /** The names of the first file's columns. */
  public List<String> names() throws UnreadableDataException, InterruptedException {
    DataFile file = files.get(0);
    if (file.format() != DataFile.FileFormat.PARQUET) {
      return text.names(file);
    }
    try (ParquetFiles open = new ParquetFiles(List.of(file.path()))) {
      return open.names(file);
    }
  }

  private void read(@Nullable ParquetFiles open, RowBatch batch)
      throws UnreadableDataException, InterruptedException {
    for (DataFile file : files) {
      batch.beginPart(part(file), file.givenByPath());
      if (file.format() != DataFile.FileFormat.PARQUET) {
        text.read(file, batch);
        continue;
      }
      requireNonNull(open).read(file, batch);
    }
  }

  /**
   * Whether a wanted column is only in the files' paths. DuckDB cannot be left to read paths, since
   * it would let them hide a file's column, and would take the folders above ours too.
   */
  private boolean needsPaths(ParquetFiles open, MetricPlan plan)
      throws UnreadableDataException, InterruptedException {
    Set<String> given =
        files.stream().flatMap(file -> file.givenByPath().keySet().stream()).collect(toSet());
    List<String> wanted =
        plan.table().topColumns().stream()
            .map(column -> HeaderIndex.fold(column.name()))
            .filter(given::contains)
            .toList();
    return !wanted.isEmpty()
        && !open.names(files.get(0)).stream()
            .map(HeaderIndex::fold)
            .collect(toSet())
            .containsAll(wanted);
  }

  private String part(DataFile file) {
    return files.size() == 1 ? "" : file.name();
  }

  private List<Path> parquet() {
    return files.stream()
        .filter(file -> file.format() == DataFile.FileFormat.PARQUET)
        .map(DataFile::path)
        .toList();
  }
}
