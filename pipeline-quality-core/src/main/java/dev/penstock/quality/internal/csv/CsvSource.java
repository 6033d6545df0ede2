package dev.penstock.quality.internal.csv;

import static java.util.stream.Collectors.toSet;

import dev.penstock.quality.internal.rows.DataFile;
import dev.penstock.quality.internal.rows.RowSink;
import dev.penstock.quality.internal.rows.RowSource;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.spi.SealedOutput;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The CSV files of an output. Each has its own encoding, separator and header. */
public final class CsvSource implements RowSource {
  private static final Set<String> CSV = Set.of("csv", "tsv");
  private static final Set<String> OTHER_FORMATS =
      Set.of("json", "jsonl", "ndjson", "parquet", "orc", "avro", "xls", "xlsx", "xml", "html");

  private final SealedOutput output;

  public CsvSource(SealedOutput output) {
    this.output = output;
  }

  @Override
  public void read(List<String> columns, RowSink sink)
      throws UnreadableDataException, InterruptedException {
    List<DataFile> files = DataFile.allOf(output);
    for (DataFile file : files) {
      requireCsv(file);
    }
    Set<String> nulls = output.nullValues().stream().map(String::strip).collect(toSet());
    for (DataFile file : files) {
      try (InputStream in = Files.newInputStream(file.path())) {
        new CsvFile(file.name(), columns, nulls)
            .read(Encodings.decode(in), files.size() == 1 ? "" : file.name(), sink);
      } catch (IOException e) {
        // An interrupt may show as a closed channel.
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        throw new UnreadableDataException(file.name() + " cannot be read: " + describe(e));
      }
    }
  }

  private void requireCsv(DataFile file) throws UnreadableDataException {
    Optional<String> format = output.format();
    if (format.isPresent() && !format.get().equalsIgnoreCase("csv")) {
      throw new UnreadableDataException(
          "the output's format is " + format.get() + ", and this engine reads only CSV");
    }
    if (OTHER_FORMATS.contains(file.extension())) {
      throw new UnreadableDataException(
          file.name() + " is not CSV, and this engine reads only CSV");
    }
    if (format.isEmpty() && !CSV.contains(file.extension())) {
      throw new UnreadableDataException(
          file.name() + " is not named as CSV; if it is CSV, name it .csv or declare the format");
    }
  }

  private static String describe(IOException e) {
    return e instanceof CharacterCodingException
        ? "it is not UTF-8 or UTF-16 text; save it as UTF-8"
        : IoErrors.describe(e);
  }
}
