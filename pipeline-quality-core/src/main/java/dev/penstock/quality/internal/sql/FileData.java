package dev.penstock.quality.internal.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.penstock.quality.internal.files.DataFile;
import dev.penstock.quality.internal.files.TextFiles;
import dev.penstock.quality.internal.measure.Dataset;
import dev.penstock.quality.internal.measure.Measurement;
import dev.penstock.quality.internal.measure.Plan;
import dev.penstock.quality.internal.rows.Batch;
import dev.penstock.quality.internal.rows.Header;
import dev.penstock.quality.internal.rows.JdbcRows;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Files in any of the formats. Parquet files that all have the same columns go to the SQL engine.
 *
 * @param nulls how text files spell null
 */
public record FileData(List<DataFile> files, Set<String> nulls) implements Dataset {
  public FileData {
    nulls = nulls.stream().map(String::strip).collect(toSet());
  }

  @Override
  public Measurement measure(Plan plan) throws UnreadableDataException, InterruptedException {
    if (parquet().size() == files.size()) {
      try (Duck duck = open()) {
        if (haveOneSchema(duck) && !needsPaths(duck, plan)) {
          return SqlEngine.measure(relation(duck, files), plan, batch -> read(duck, batch));
        }
      } catch (SQLException e) {
        throw damaged(files.size() == 1 ? files.get(0).name() : "one of the files", e);
      }
    }
    return new StreamedData(this).measure(plan);
  }

  @Override
  public void read(Batch batch) throws UnreadableDataException, InterruptedException {
    try (Duck duck = parquet().isEmpty() ? null : open()) {
      read(duck, batch);
    }
  }

  /** The names of the first file's columns. */
  public List<String> names() throws UnreadableDataException, InterruptedException {
    DataFile file = files.get(0);
    if (file.format() != DataFile.Format.PARQUET) {
      return TextFiles.names(file);
    }
    try (Duck duck = open()) {
      return relation(duck, List.of(file)).names();
    } catch (SQLException e) {
      throw damaged(file.name(), e);
    }
  }

  private void read(@Nullable Duck duck, Batch batch)
      throws UnreadableDataException, InterruptedException {
    for (DataFile file : files) {
      batch.beginPart(part(file), file.givenByPath());
      if (file.format() != DataFile.Format.PARQUET) {
        TextFiles.read(file, nulls, batch);
        continue;
      }
      try {
        relation(requireNonNull(duck), List.of(file)).read(batch);
      } catch (SQLException e) {
        throw damaged(file.name(), e);
      }
    }
  }

  /** DuckDB's own reading of paths would hide a file's column, and take folders above ours too. */
  private boolean needsPaths(Duck duck, Plan plan)
      throws SQLException, UnreadableDataException, InterruptedException {
    Set<String> given =
        files.stream().flatMap(file -> file.givenByPath().keySet().stream()).collect(toSet());
    List<String> wanted =
        plan.table().topColumns().stream()
            .map(column -> Header.fold(column.name()))
            .filter(given::contains)
            .toList();
    return !wanted.isEmpty()
        && !relation(duck, files.subList(0, 1)).names().stream()
            .map(Header::fold)
            .collect(toSet())
            .containsAll(wanted);
  }

  /** DuckDB would cast later files to the first one's types, and so hide what differs. */
  private boolean haveOneSchema(Duck duck) throws UnreadableDataException, InterruptedException {
    Set<List<String>> schemas = new HashSet<>();
    for (DataFile file : files) {
      try {
        schemas.add(
            relation(duck, List.of(file))
                .describe(
                    empty -> {
                      List<String> schema = JdbcRows.names(empty.getMetaData());
                      for (int i = schema.size(); i > 0; i--) {
                        schema.add(empty.getMetaData().getColumnTypeName(i));
                      }
                      return schema;
                    }));
      } catch (SQLException e) {
        throw damaged(file.name(), e);
      }
    }
    return schemas.size() == 1;
  }

  private Relation relation(Duck duck, List<DataFile> some) {
    String from =
        "read_parquet("
            + Duck.patterns(some.stream().map(DataFile::path).toList())
            + ", hive_partitioning = false)";
    return new Relation(
        duck.database(), from, some.get(0).name(), some.stream().map(this::part).toList());
  }

  private String part(DataFile file) {
    return files.size() == 1 ? "" : file.name();
  }

  private List<Path> parquet() {
    return files.stream()
        .filter(file -> file.format() == DataFile.Format.PARQUET)
        .map(DataFile::path)
        .toList();
  }

  private Duck open() throws UnreadableDataException {
    Optional<Path> lost = parquet().stream().filter(path -> !Files.isReadable(path)).findFirst();
    if (lost.isPresent()) {
      throw new UnreadableDataException(lost.get() + " does not exist, or may not be read");
    }
    try {
      return Duck.open("Parquet", parquet());
    } catch (SQLException e) {
      throw SqlErrors.unreadable(e);
    }
  }

  private static UnreadableDataException damaged(String name, SQLException e) {
    String message = String.valueOf(e.getMessage());
    return new UnreadableDataException(
        name
            + " cannot be read: "
            + (message.contains("magic bytes") || message.contains("too small to be a Parquet")
                ? "it is not Parquet, or was cut off"
                : SqlErrors.describe(e)));
  }
}
