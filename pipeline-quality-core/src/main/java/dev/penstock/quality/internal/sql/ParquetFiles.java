package dev.penstock.quality.internal.sql;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.penstock.quality.internal.files.DataFile;
import dev.penstock.quality.internal.jdbc.JdbcColumn;
import dev.penstock.quality.internal.jdbc.JdbcRows;
import dev.penstock.quality.internal.measure.Plan;
import dev.penstock.quality.internal.rows.Batch;
import dev.penstock.quality.internal.rows.Gap;
import dev.penstock.quality.internal.rows.Header;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Parquet files, open in DuckDB. SQL names their columns by position, so no name can be mistaken.
 */
final class ParquetFiles implements AutoCloseable {
  private final Duck duck;
  private final Map<Path, List<ParquetField>> schemas = new HashMap<>();
  private final Map<List<ParquetField>, List<ParquetField>> distinct = new HashMap<>();

  ParquetFiles(List<Path> files) throws UnreadableDataException {
    Optional<Path> lost = files.stream().filter(path -> !Files.isReadable(path)).findFirst();
    if (lost.isPresent()) {
      throw new UnreadableDataException(lost.get() + " does not exist, or may not be read");
    }
    try {
      duck = Duck.open("Parquet", files);
    } catch (SQLException e) {
      throw SqlErrors.unreadable(e);
    }
  }

  List<String> names(DataFile file) throws UnreadableDataException, InterruptedException {
    return columns(file).stream().map(ParquetField::name).toList();
  }

  /** DuckDB would cast later files to the first one's types, and so hide what differs. */
  boolean haveOneSchema(List<DataFile> files) throws UnreadableDataException, InterruptedException {
    for (DataFile file : files) {
      if (!columns(file).equals(columns(files.get(0)))) {
        return false;
      }
    }
    return true;
  }

  /**
   * Files that {@link #haveOneSchema}, which messages call {@code parts}. Only the columns of the
   * {@code plan} are made ready for its rules.
   */
  Relation relation(List<DataFile> files, List<String> parts, Plan plan)
      throws SQLException, UnreadableDataException, InterruptedException {
    DataFile first = files.get(0);
    Set<String> wanted =
        plan.metrics().stream()
            .flatMap(metric -> metric.columns().stream())
            .map(column -> Header.fold(column.root().name()))
            .collect(toSet());
    List<Relation.Field> fields = new ArrayList<>();
    for (ParquetField column : columns(first)) {
      String sql = "c" + fields.size();
      boolean comparable =
          wanted.contains(Header.fold(column.name()))
              && column.fault().isEmpty()
              && !(column.shape() == ParquetField.Shape.INT96 && hasNanoseconds(files, sql));
      String compared = column.isUnmarkedInstant() ? "CAST(" + sql + " AS TIMESTAMPTZ)" : sql;
      fields.add(
          new Relation.Field(
              column.name(),
              sql,
              comparable ? Optional.of(compared) : Optional.empty(),
              column.queryFault().map(fault -> about(first, column, fault))));
    }
    return new Relation(duck.database(), from(files, false), first.name(), parts, fields);
  }

  /** Streams the wanted columns of a file, and ends the part. */
  void read(DataFile file, Batch batch) throws UnreadableDataException, InterruptedException {
    List<ParquetField> columns = columns(file);
    Header header = new Header(file.name(), names(file), batch.names(), false);
    Map<String, Gap> gaps = new HashMap<>(header.gaps());
    List<Integer> indexes = new ArrayList<>();
    List<SelectedColumn> selected = new ArrayList<>();
    for (int i = 0; i < batch.top().size(); i++) {
      if (header.position(i) < 0) {
        continue;
      }
      ParquetField column = columns.get(header.position(i));
      Optional<String> fault = column.fault();
      if (fault.isPresent()) {
        gaps.put(
            batch.top().get(i).column().name(), Gap.unreadable(about(file, column, fault.get())));
      } else {
        indexes.add(i);
        selected.add(
            new SelectedColumn(
                column.name(), column.type(), column.select("c" + header.position(i))));
      }
    }
    String from = from(List.of(file), true);
    try {
      duck.database()
          .query(
              SelectedColumn.query(selected, from),
              rows -> {
                Map<Integer, JdbcColumn> readers = new HashMap<>();
                for (int i = 0; i < indexes.size(); i++) {
                  int number = i + 1;
                  ParquetField column = columns.get(header.position(indexes.get(i)));
                  readers.put(
                      indexes.get(i),
                      new JdbcColumn(
                          column.type(), false, () -> column.read(rows.getObject(number))));
                }
                JdbcRows.read(rows, file.name(), batch, readers, gaps);
                return batch;
              });
    } catch (SQLException e) {
      throw new UnreadableDataException(
          file.name()
              + " cannot be read: "
              + SelectedColumn.blame(
                  duck.database(),
                  selected,
                  from,
                  e,
                  failure -> ParquetErrors.describe(file.path(), failure)));
    }
  }

  @Override
  public void close() {
    duck.close();
  }

  private List<ParquetField> columns(DataFile file)
      throws UnreadableDataException, InterruptedException {
    List<ParquetField> columns = schemas.get(file.path());
    if (columns == null) {
      try {
        columns = ParquetSchema.columns(duck.database(), file.path());
      } catch (SQLException e) {
        throw new UnreadableDataException(
            file.name() + " cannot be read: " + ParquetErrors.describe(file.path(), e));
      }
      // Files that are alike share one list, so many files take little memory.
      columns = distinct.computeIfAbsent(columns, same -> same);
      schemas.put(file.path(), columns);
    }
    return columns;
  }

  private boolean hasNanoseconds(List<DataFile> files, String int96)
      throws SQLException, UnreadableDataException, InterruptedException {
    return duck.database()
        .query(
            "SELECT 1 FROM %s WHERE nanosecond(struct_extract_at(%s, 2)) %% 1000 <> 0 LIMIT 1"
                .formatted(from(files, true), int96),
            ResultSet::next);
  }

  /** Without {@code can_have_nan}, DuckDB would answer from statistics that leave NaN out. */
  private String from(List<DataFile> files, boolean wholeInt96)
      throws UnreadableDataException, InterruptedException {
    List<ParquetField> columns = columns(files.get(0));
    boolean int96 =
        wholeInt96
            && columns.stream()
                .flatMap(ParquetField::all)
                .anyMatch(field -> field.shape() == ParquetField.Shape.INT96);
    return "read_parquet(%s, hive_partitioning = false, can_have_nan = true%s) AS parquet (%s)"
        .formatted(
            Duck.patterns(files.stream().map(DataFile::path).toList()),
            int96 ? ", int96_as = 'struct'" : "",
            IntStream.range(0, columns.size()).mapToObj(i -> "c" + i).collect(joining(", ")));
  }

  private static String about(DataFile file, ParquetField column, String fault) {
    return "the column " + column.name() + " of " + file.name() + " " + fault;
  }
}
