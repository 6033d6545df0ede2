package dev.penstock.quality.internal.files;

import dev.penstock.quality.internal.csv.CsvFile;
import dev.penstock.quality.internal.rows.Batch;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.runtime.internal.text.IoErrors;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import java.util.zip.ZipException;

/** Reads CSV and JSON Lines. Each file has its own encoding and layout. */
public final class TextFiles {
  private interface Reading<T> {
    T from(Reader text) throws IOException, UnreadableDataException, InterruptedException;
  }

  private TextFiles() {}

  public static void read(DataFile file, Set<String> nulls, Batch batch)
      throws UnreadableDataException, InterruptedException {
    open(
        file,
        text -> {
          if (file.format() == DataFile.Format.CSV) {
            new CsvFile(text, batch.names()).read(file.name(), nulls, batch);
          } else {
            new JsonLines(text).read(file.name(), nulls, batch);
          }
          return batch;
        });
  }

  /** The names of the file's columns. */
  public static List<String> names(DataFile file)
      throws UnreadableDataException, InterruptedException {
    return open(
        file,
        text ->
            file.format() == DataFile.Format.CSV
                ? new CsvFile(text, List.of()).names()
                : new JsonLines(text).names());
  }

  private static <T> T open(DataFile file, Reading<T> reading)
      throws UnreadableDataException, InterruptedException {
    // A channel's stream would fail on a pipe when asked how much is available.
    try (InputStream in =
            Files.isRegularFile(file.path()) || Files.notExists(file.path())
                ? Files.newInputStream(file.path())
                : new FileInputStream(file.path().toFile());
        Reader text = Encodings.decode(in)) {
      return reading.from(text);
    } catch (IOException e) {
      // An interrupt may show as a closed channel.
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      String cause =
          e instanceof EOFException || e instanceof ZipException
              ? "its gzip data is damaged or cut off"
              : IoErrors.describe(e);
      throw new UnreadableDataException(file.name() + " cannot be read: " + cause);
    }
  }
}
