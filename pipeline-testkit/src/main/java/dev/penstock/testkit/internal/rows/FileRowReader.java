package dev.penstock.testkit.internal.rows;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.internal.shaded.jackson.core.JsonParser;
import dev.penstock.internal.shaded.jackson.databind.DeserializationFeature;
import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.internal.shaded.jackson.databind.ObjectMapper;
import dev.penstock.internal.shaded.jackson.databind.cfg.JsonNodeFeature;
import dev.penstock.quality.internal.csv.CsvFile;
import dev.penstock.quality.internal.files.DataFile;
import dev.penstock.quality.internal.files.TextBytes;
import dev.penstock.quality.internal.value.NullSpellings;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.quality.CsvLayout;
import dev.penstock.runtime.internal.model.quality.TextFileFormat;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.UniqueIds;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CancellationException;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The one reader of files, for assertions and proofs alike. A row maps columns to text, and leaves
 * out nulls. Text of no known format gives a row for each {@code line}, and other files one row
 * with their {@code sha256}.
 */
public final class FileRowReader {
  private FileRowReader() {}

  /** The rows of a file, or of the data files below a folder, whatever their names. */
  public static List<Map<String, String>> of(Path place) {
    return of(place, TextFileFormat.NONE);
  }

  /**
   * As {@link #of(Path)}, for files that are read in a known way. Values stay as they are written.
   */
  public static List<Map<String, String>> of(Path place, TextFileFormat reading) {
    List<Map<String, String>> rows = new ArrayList<>();
    for (Path file : FileTrees.files(place)) {
      String name = place.relativize(file).toString().replace(File.separatorChar, '/');
      // The gate skips markers, checksums and work folders, and so does this reader.
      if (name.matches("(.*/)?[_.]([^/]*|[^/=]*/.*)")) {
        continue;
      }
      Map<String, Optional<String>> byPath = DataFile.givenByPath(name);
      for (Map<String, String> row : read(file, reading, reading.layoutOf(name))) {
        Map<String, String> whole = new LinkedHashMap<>(row);
        byPath.forEach((key, value) -> value.ifPresent(text -> whole.putIfAbsent(key, text)));
        rows.add(whole);
      }
    }
    return rows;
  }

  /** The fields of each line of CSV that starts with its header. A null is an empty field. */
  public static List<List<String>> records(String csv) {
    try {
      return records(CsvFile.headerFirst(new StringReader(csv)));
    } catch (IOException e) {
      throw PipelineException.invalid("Cannot read the expected rows: " + e.getMessage() + ".");
    } catch (InterruptedException e) {
      throw cancelled();
    }
  }

  private static List<List<String>> records(CsvFile file) throws IOException, InterruptedException {
    List<List<String>> records = new ArrayList<>();
    if (!file.names().isEmpty()) {
      records.add(file.names());
    }
    for (List<@Nullable String> row = file.next(); row != null; row = file.next()) {
      records.add(row.stream().map(cell -> cell == null ? "" : cell).toList());
    }
    return records;
  }

  private static List<Map<String, String>> read(
      Path file, TextFileFormat reading, Optional<CsvLayout> layout) {
    String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
    String bare = name.replaceFirst("\\.gz(ip)?$", "");
    String format = reading.format().orElse(bare.substring(bare.lastIndexOf('.') + 1));
    if (format.matches("parquet|pq")) {
      return parquet(file);
    }
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = (bare.equals(name) ? in : new GZIPInputStream(in)).readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + file + ": " + IoErrors.describe(e) + ".", e);
    }
    StringWriter decoded = new StringWriter();
    try {
      TextBytes.decode(new ByteArrayInputStream(bytes), reading.encoding()).transferTo(decoded);
    } catch (IOException noText) {
      return unknown(bytes);
    }
    String text = decoded.toString();
    if (text.indexOf('\0') >= 0) {
      return unknown(bytes);
    }
    try {
      return switch (format) {
        case "csv", "tsv" -> csv(text, name, layout);
        case "jsonl", "ndjson", "json" -> json(text);
        default -> lines(text);
      };
    } catch (IOException e) {
      return lines(text);
    } catch (InterruptedException e) {
      throw cancelled();
    }
  }

  /** Reads bytes of no known encoding as one character each, so that no difference is lost. */
  private static List<Map<String, String>> unknown(byte[] bytes) {
    String text = new String(bytes, ISO_8859_1);
    return text.indexOf('\0') >= 0
        ? List.of(Map.of("sha256", UniqueIds.digest(text)))
        : lines(text);
  }

  private static List<Map<String, String>> lines(String text) {
    return text.lines().map(line -> Map.of("line", line)).toList();
  }

  private static List<Map<String, String>> csv(String text, String name, Optional<CsvLayout> known)
      throws IOException, InterruptedException {
    StringReader reader = new StringReader(text);
    List<List<String>> records =
        records(
            known.isEmpty()
                ? CsvFile.detect(reader, name, List.of(), NullSpellings.NONE)
                : new CsvFile(reader, known.get().asWritten(), NullSpellings.NONE));
    List<Map<String, String>> rows = new ArrayList<>();
    for (int line = 1; line < records.size(); line++) {
      List<String> header = records.get(0);
      Map<String, String> row = new LinkedHashMap<>();
      for (int i = 0; i < header.size(); i++) {
        row.put(header.get(i), records.get(line).get(i));
      }
      if (row.size() != header.size()) {
        return lines(text);
      }
      row.values().removeIf(String::isEmpty);
      rows.add(row);
    }
    return rows;
  }

  private static CancellationException cancelled() {
    Thread.currentThread().interrupt();
    return new CancellationException("The test was interrupted while it read rows.");
  }

  /** Reads the value of a topic's record. */
  public static Map<String, String> jsonRow(byte[] object) {
    try {
      return json(new String(object, UTF_8)).get(0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Map<String, String>> json(String text) throws IOException {
    List<Map<String, String>> rows = new ArrayList<>();
    try (JsonParser parser = JsonCodec.parser(new ByteArrayInputStream(text.getBytes(UTF_8)))) {
      ((ObjectMapper) parser.getCodec())
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);
      while (parser.nextToken() != null) {
        JsonNode value = parser.readValueAsTree();
        for (JsonNode item : value.isArray() ? value : List.of(value)) {
          if (!item.isObject()) {
            return lines(text);
          }
          Map<String, String> row = new LinkedHashMap<>();
          for (Map.Entry<String, JsonNode> field : item.properties()) {
            JsonNode cell = field.getValue();
            if (!cell.isNull()) {
              row.put(field.getKey(), cell.isValueNode() ? cell.asText() : cell.toString());
            }
          }
          rows.add(row);
        }
      }
    }
    return rows;
  }

  private static List<Map<String, String>> parquet(Path file) {
    Properties offline = new Properties();
    offline.setProperty("autoinstall_known_extensions", "false");
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:", offline)) {
      return TableRowReader.of(
          duckDb,
          "SELECT CAST(COLUMNS(*) AS VARCHAR) FROM read_parquet('%s', hive_partitioning = false)"
              .formatted(file.toString().replace("'", "''").replaceAll("[*?\\[]", "[$0]")));
    } catch (SQLException e) {
      throw new IllegalStateException(
          "Cannot read %s: %s. Parquet needs org.duckdb:duckdb_jdbc on the test classpath."
              .formatted(file, e.getMessage()),
          e);
    }
  }
}
