package dev.penstock.quality.internal.sql;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.penstock.quality.internal.files.DataFile;
import dev.penstock.quality.internal.jdbc.JdbcColumn;
import dev.penstock.quality.internal.jdbc.JdbcRows;
import dev.penstock.quality.internal.measure.MetricPlan;
import dev.penstock.quality.internal.rows.ColumnGap;
import dev.penstock.quality.internal.rows.HeaderIndex;
import dev.penstock.quality.internal.rows.RowBatch;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Parquet files, open in DuckDB. SQL names their columns by position, so no name can be mistaken.
 */
final class ParquetFiles implements AutoCloseable {
  private final DuckDbSession duck;
  private final Map<Path, List<ParquetField>> schemas = new HashMap<>();
  private final Map<List<ParquetField>, List<ParquetField>> distinct = new HashMap<>();
  private final Map<Path, LegacyCalendar> calendars = new HashMap<>();

  ParquetFiles(List<Path> files) throws UnreadableDataException {
    Optional<Path> lost = files.stream().filter(path -> !Files.isReadable(path)).findFirst();
    if (lost.isPresent()) {
      throw new UnreadableDataException(lost.get() + " does not exist, or may not be read");
    }
    try {
      duck = DuckDbSession.open("Parquet", files);
    } catch (SQLException e) {
      throw SqlErrors.unreadable(e);
    }
  }

  List<String> names(DataFile file) throws UnreadableDataException, InterruptedException {
    return columns(file).stream().map(ParquetField::name).toList();
  }

  /** Files must agree to be read together, or DuckDB casts them to the first file's types. */
  boolean haveOneSchema(List<DataFile> files) throws UnreadableDataException, InterruptedException {
    for (DataFile file : files) {
      if (!columns(file).equals(columns(files.get(0)))) {
        return false;
      }
    }
    return true;
  }

  /**
   * Makes one relation of files that {@link #haveOneSchema}, which messages call {@code parts}.
   * Only the columns that the {@code plan} reads are prepared.
   */
  SqlRelation relation(List<DataFile> files, List<String> parts, MetricPlan plan)
      throws SQLException, UnreadableDataException, InterruptedException {
    DataFile first = files.get(0);
    Set<String> wanted = plan.columnNames().stream().map(HeaderIndex::fold).collect(toSet());
    List<ParquetField> columns = columns(first);
    boolean queried = !plan.queries().isEmpty();
    List<Integer> used =
        IntStream.range(0, columns.size())
            .filter(i -> queried || wanted.contains(HeaderIndex.fold(columns.get(i).name())))
            .boxed()
            .toList();
    // Other rules leave a timestamp in nanoseconds to the row engine anyway, unless it is an INT96.
    List<Integer> fine =
        used.stream()
            .filter(i -> queried || columns.get(i).shape() == ParquetField.FieldKind.INT96)
            .toList();
    Set<Integer> cutShort = columnsWhere(files, fine, ParquetField::hasNanoseconds);
    Map<Integer, String> shifted = new HashMap<>();
    for (DataFile file : files) {
      columnsWhere(List.of(file), used, calendar(file)::isShifted)
          .forEach(i -> shifted.putIfAbsent(i, file.name()));
    }
    ParquetRelation found = new ParquetRelation(first.name(), columns, cutShort, shifted);
    List<SqlRelation.RelationField> fields =
        IntStream.range(0, columns.size())
            .mapToObj(i -> found.field(i, wanted.contains(HeaderIndex.fold(columns.get(i).name()))))
            .toList();
    return new SqlRelation(
        duck.database(), from(files, found.needsWholeInt96()), first.name(), parts, fields);
  }

  /** Streams the wanted columns of a file, and ends the part. */
  void read(DataFile file, RowBatch batch) throws UnreadableDataException, InterruptedException {
    List<ParquetField> columns = columns(file);
    HeaderIndex header = new HeaderIndex(file.name(), names(file), batch.names(), false);
    Map<String, ColumnGap> gaps = new HashMap<>(header.gaps());
    LegacyCalendar calendar = calendar(file);
    List<Integer> indexes = new ArrayList<>();
    List<SelectedColumn> selected = new ArrayList<>();
    for (int i = 0; i < batch.top().size(); i++) {
      if (header.position(i) < 0) {
        continue;
      }
      ParquetField column = columns.get(header.position(i));
      Optional<String> fault =
          isLost(file, header.position(i))
              ? Optional.of(
                  LegacyCalendar.fault(column, "and the file does not name the writer's time zone"))
              : column.fault();
      if (fault.isPresent()) {
        gaps.put(
            batch.top().get(i).column().name(),
            new ColumnGap(ColumnGap.Kind.UNREADABLE, column.about(file.name(), fault.get())));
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
                  JdbcColumn.CellReader reader =
                      () -> column.read(rows.getObject(number), calendar);
                  readers.put(indexes.get(i), new JdbcColumn(column.type(), false, reader));
                }
                JdbcRows.read(rows, file.name(), batch, readers, gaps);
                return batch;
              });
    } catch (SQLException e) {
      Function<SQLException, String> words = it -> ParquetErrors.describe(file.path(), it);
      String cause = SelectedColumn.explain(duck.database(), selected, from, e, words);
      throw new UnreadableDataException(file.name() + " cannot be read: " + cause);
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
        if (columns.stream().flatMap(ParquetField::all).anyMatch(ParquetField::hasDay)) {
          calendars.put(file.path(), LegacyCalendar.of(duck.database(), file.path()));
        }
      } catch (SQLException e) {
        throw unreadable(file, e);
      }
      // Files that are alike share one list, so many files take little memory.
      columns = distinct.computeIfAbsent(columns, same -> same);
      schemas.put(file.path(), columns);
    }
    return columns;
  }

  /** The calendar of a file whose {@link #columns} have been read. */
  private LegacyCalendar calendar(DataFile file) {
    return calendars.getOrDefault(file.path(), LegacyCalendar.NONE);
  }

  private boolean isLost(DataFile file, int position)
      throws UnreadableDataException, InterruptedException {
    try {
      return !columnsWhere(List.of(file), List.of(position), calendar(file)::isLost).isEmpty();
    } catch (SQLException e) {
      throw unreadable(file, e);
    }
  }

  /** Those of the column positions at which any value meets the {@code test}. */
  private Set<Integer> columnsWhere(
      List<DataFile> files,
      List<Integer> positions,
      BiFunction<ParquetField, String, Optional<String>> test)
      throws SQLException, UnreadableDataException, InterruptedException {
    List<ParquetField> columns = columns(files.get(0));
    Map<Integer, String> tests = new HashMap<>();
    for (int i : positions) {
      columns
          .get(i)
          .anyValue("c" + i, test)
          .ifPresent(it -> tests.put(i, "bool_or(" + it + ") AS t" + i));
    }
    if (tests.isEmpty()) {
      return Set.of();
    }
    String sql = "SELECT " + String.join(", ", tests.values()) + " FROM " + from(files, true);
    return duck.database()
        .query(
            sql,
            row -> {
              row.next();
              Set<Integer> found = new HashSet<>();
              for (int i : tests.keySet()) {
                if (row.getBoolean("t" + i)) {
                  found.add(i);
                }
              }
              return found;
            });
  }

  /** Without {@code can_have_nan}, DuckDB would answer from statistics that leave NaN out. */
  private String from(List<DataFile> files, boolean wholeInt96)
      throws UnreadableDataException, InterruptedException {
    List<ParquetField> columns = columns(files.get(0));
    boolean int96 = wholeInt96 && columns.stream().anyMatch(ParquetField::hasInt96);
    return "read_parquet(%s, hive_partitioning = false, can_have_nan = true%s) AS parquet (%s)"
        .formatted(
            DuckDbSession.patterns(files.stream().map(DataFile::path).toList()),
            int96 ? ", int96_as = 'struct'" : "",
            IntStream.range(0, columns.size()).mapToObj(i -> "c" + i).collect(joining(", ")));
  }

  private static UnreadableDataException unreadable(DataFile file, SQLException e) {
    return new UnreadableDataException(
        file.name() + " cannot be read: " + ParquetErrors.describe(file.path(), e));
  }
}
