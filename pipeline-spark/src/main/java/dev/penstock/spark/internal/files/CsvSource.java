package dev.penstock.spark.internal.files;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.penstock.quality.internal.csv.CsvFile;
import dev.penstock.quality.internal.files.TextBytes;
import dev.penstock.quality.internal.value.NullSpellings;
import dev.penstock.runtime.internal.model.quality.CsvLayout;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.spark.TaskContext;
import org.apache.spark.executor.InputMetrics;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * One CSV file, as a Spark task reads it with the gate's reader.
 *
 * @param size in bytes
 * @param layout null if no gate has recorded one, so that it is found anew
 * @param byFolder the values that the file's folders give to columns which it lacks
 */
record CsvSource(
    URI path,
    long size,
    @Nullable CsvLayout layout,
    @Nullable String encoding,
    NullSpellings nulls,
    Map<String, @Nullable String> byFolder)
    implements Serializable {

  List<String> names(Configuration hadoop) throws IOException, InterruptedException {
    try (InputStream bytes = open(hadoop)) {
      return distinct(start(bytes).names());
    }
  }

  /** Renames empty and repeated columns as Spark's own reader does. */
  private static List<String> distinct(List<String> names) {
    Map<String, Long> counts = names.stream().collect(groupingBy(CsvInput::fold, counting()));
    List<String> distinct = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      boolean repeated = counts.getOrDefault(CsvInput.fold(name), 0L) > 1;
      distinct.add(name.isEmpty() ? "_c" + i : repeated ? name + i : name);
    }
    return distinct;
  }

  /**
   * Reads the rows. The file is closed when the task ends.
   *
   * @param positions gives the frame's column for each of the {@link #names}
   * @param constants a row that holds only what the folders give
   */
  Iterator<Row> rows(
      Configuration hadoop, ToIntFunction<String> positions, @Nullable Object[] constants)
      throws IOException, InterruptedException {
    InputStream bytes = open(hadoop);
    TaskContext task = TaskContext.get();
    task.addTaskCompletionListener((TaskCompletionListener) ended -> close(bytes));
    InputMetrics metrics = task.taskMetrics().inputMetrics();
    metrics.incBytesRead(size);
    CsvFile file = start(bytes);
    int[] targets = distinct(file.names()).stream().mapToInt(positions).toArray();
    return Stream.iterate(next(file), Objects::nonNull, previous -> next(file))
        .map(
            cells -> {
              @Nullable Object[] values = constants.clone();
              for (int i = 0; i < targets.length; i++) {
                values[targets[i]] = cells.get(i);
              }
              metrics.incRecordsRead(1);
              return RowFactory.create(values);
            })
        .iterator();
  }

  private InputStream open(Configuration hadoop) throws IOException {
    Path file = new Path(path);
    CompressionCodec codec = new CompressionCodecFactory(hadoop).getCodec(file);
    InputStream bytes = file.getFileSystem(hadoop).open(file);
    return codec == null ? bytes : codec.createInputStream(bytes);
  }

  private CsvFile start(InputStream bytes) throws InterruptedException {
    try {
      Reader text = TextBytes.decode(bytes, Optional.ofNullable(encoding));
      return layout == null
          ? CsvFile.detect(text, path.getPath(), List.of(), nulls)
          : new CsvFile(text, layout, nulls);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private @Nullable List<@Nullable String> next(CsvFile file) {
    try {
      return file.next();
    } catch (IOException e) {
      throw unreadable(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("The task was stopped while it read " + path + ".");
    }
  }

  /** Keeps the cause, since a failure of the storage tells whether a retry can help. */
  private UncheckedIOException unreadable(IOException e) {
    return new UncheckedIOException(
        "Cannot read %s: %s.".formatted(path, TextBytes.describe(e, Optional.ofNullable(encoding))),
        e);
  }

  private static void close(InputStream bytes) {
    try {
      bytes.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
