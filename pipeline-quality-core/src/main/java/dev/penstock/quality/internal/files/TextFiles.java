package dev.penstock.quality.internal.files;

import dev.penstock.quality.internal.csv.CsvFile;
import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.rows.CellVector;
import dev.penstock.quality.internal.rows.RowBatch;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.quality.internal.value.NullSpellings;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.quality.CsvLayout;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.TextFile;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.Files;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * Reads CSV and JSON Lines. Each file has its own layout.
 *
 * @param nulls how the files spell null
 * @param encoding of the files that have no byte order mark; empty for UTF-8
 * @param layouts is told the name and the layout of each CSV file whose rows are read
 */
public record TextFiles(
    NullSpellings nulls, Optional<String> encoding, BiConsumer<String, CsvLayout> layouts) {
  private interface TextParser<T> {
    T from(Reader text) throws IOException, UnreadableDataException, InterruptedException;
  }

  /**
   * A reader that does not report the layouts that it detects.
   *
   * @throws PipelineException if there is no such encoding
   */
  public static TextFiles of(Collection<String> nulls, Optional<String> encoding) {
    return new TextFiles(
        NullSpellings.of(nulls), encoding.map(TextFiles::known), (file, layout) -> {});
  }

  public void read(DataFile file, RowBatch batch)
      throws UnreadableDataException, InterruptedException {
    open(
        file,
        text -> {
          if (file.format() == DataFile.FileFormat.CSV) {
            List<DataColumn> wanted = batch.top().stream().map(CellVector::column).toList();
            CsvFile csv = CsvFile.detect(text, file.name(), wanted, nulls);
            layouts.accept(file.name(), csv.layout());
            csv.read(file.name(), batch);
          } else {
            new JsonLines(text).read(file.name(), nulls, batch);
          }
          return batch;
        });
  }

  /** The names of the file's columns, where no contract gives them. */
  public List<String> names(DataFile file) throws UnreadableDataException, InterruptedException {
    boolean csv = file.format() == DataFile.FileFormat.CSV;
    return open(
        file, text -> csv ? CsvFile.header(text, file.name()) : new JsonLines(text).names());
  }

  private <T> T open(DataFile file, TextParser<T> reading)
      throws UnreadableDataException, InterruptedException {
    // A channel's stream would fail on a pipe when asked how much is available.
    try (InputStream in =
            Files.isRegularFile(file.path()) || Files.notExists(file.path())
                ? Files.newInputStream(file.path())
                : new FileInputStream(file.path().toFile());
        Reader text = TextBytes.decode(in, encoding)) {
      return reading.from(text);
    } catch (IOException e) {
      // An interrupt may show as a closed channel.
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      throw new UnreadableDataException(
          file.name() + " cannot be read: " + TextBytes.describe(e, encoding));
    }
  }

  private static String known(String encoding) {
    try {
      return TextFile.encoding(encoding);
    } catch (IllegalArgumentException e) {
      throw PipelineException.invalid(
          "Cannot use the encoding " + SafeText.quote(encoding) + ": it " + e.getMessage() + ".");
    }
  }
}
