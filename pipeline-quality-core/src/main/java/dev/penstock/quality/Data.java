package dev.penstock.quality;

import dev.penstock.quality.internal.ContractEvaluator;
import dev.penstock.quality.internal.files.DataFile;
import dev.penstock.quality.internal.files.TextFiles;
import dev.penstock.quality.internal.measure.MeasurableData;
import dev.penstock.quality.internal.rows.ObjectSource;
import dev.penstock.quality.internal.rows.RowSource;
import dev.penstock.quality.internal.sql.FileData;
import dev.penstock.quality.internal.sql.StreamedData;
import dev.penstock.quality.internal.sql.TableData;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.spi.quality.DataLocation;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.sql.DataSource;

/**
 * Rows to check. Nothing is read until the check. Immutable: each method returns a changed copy.
 */
public final class Data {
  private static final TextFiles PLAIN_TEXT = TextFiles.of(List.of(), Optional.empty());

  private final ContractEvaluator.DataOpener opener;

  private final RowSource source;
  private final Optional<Path> path;
  private final Optional<DataFile.FileFormat> format;
  private final TextFiles text;

  Data(MeasurableData dataset) {
    opener = () -> dataset;
    source = dataset;

    path = Optional.empty();
    format = Optional.empty();
    text = PLAIN_TEXT;
  }

  private Data(Path path, Optional<DataFile.FileFormat> format, TextFiles text) {
    opener = () -> new FileData(DataFile.at(path, format), text);

    source = batch -> opener().open().read(batch);
    this.path = Optional.of(path);
    this.format = format;
    this.text = text;
  }

  /** Records, beans or maps. The property {@code orderId} supplies the column {@code order_id}. */
  public static Data of(Iterable<?> rows) {
    return new Data(new StreamedData(new ObjectSource(rows)));
  }

  /** As {@link #of(Iterable)}. The check uses the stream up, and does not close it. */
  @SuppressWarnings("StreamToIterable") // A check reads its rows once.
  public static <T> Data of(Stream<T> rows) {
    Iterable<T> once = rows::iterator;
    return of(once);
  }

  /** The rows that are left in a result set of any database. The check does not close it. */
  public static Data of(ResultSet rows) {
    return new Data(StreamedData.of(rows));
  }

  /** A CSV, JSON Lines or Parquet file, or a folder of them. Text may be gzipped. */
  public static Data file(Path path) {
    return new Data(path, Optional.empty(), PLAIN_TEXT);
  }

  /**
   * A table or a view. PostgreSQL checks it in place, in one read-only transaction.
   *
   * @param name as SQL spells it, such as {@code gold."Orders"}
   */
  public static Data table(DataSource database, String name) {
    return new Data(new TableData(new DataLocation.JdbcTable(database, name, "TRUE")));
  }

  /**
   * Names the format, {@code csv}, {@code jsonl} or {@code parquet}, where file names do not.
   *
   * @throws PipelineException unless this is a {@link #file}
   */
  public Data format(String name) {
    return new Data(requirePath("a format"), Optional.of(DataFile.FileFormat.parse(name)), text);
  }

  /**
   * Reads these spellings, such as {@code NA}, as null in CSV and JSON Lines.
   *
   * @throws PipelineException unless this is a {@link #file}
   */
  public Data nullValues(String... spellings) {
    return new Data(
        requirePath("spellings of null"),
        format,
        TextFiles.of(List.of(spellings), text.encoding()));
  }

  /**
   * Reads CSV and JSON Lines in this encoding, such as {@code windows-1252}, unless a file has a
   * byte order mark. The default is UTF-8.
   *
   * @throws PipelineException unless this is a {@link #file}, and Java knows the encoding
   */
  public Data encoding(String name) {
    return new Data(
        requirePath("an encoding"), format, TextFiles.of(text.nulls().texts(), Optional.of(name)));
  }

  ContractEvaluator.DataOpener opener() {
    return opener;
  }

  RowSource source() {
    return source;
  }

  private Path requirePath(String what) {
    return path.orElseThrow(
        () -> PipelineException.invalid("Cannot give " + what + " to data that is not in files."));
  }
}
