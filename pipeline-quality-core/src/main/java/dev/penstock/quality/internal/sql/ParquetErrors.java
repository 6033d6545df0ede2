package dev.penstock.quality.internal.sql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Says why DuckDB cannot read a Parquet file, without DuckDB's own messages, which quote cells. */
final class ParquetErrors {
  /** The first match counts, so the messages that go on to quote a cell come first. */
  private static final List<Map.Entry<String, String>> CAUSES =
      List.of(
          Map.entry(
              "Invalid string encoding",
              "a string is not valid UTF-8; write it as UTF-8, or as binary"),
          Map.entry("Invalid JSON", "a value is not valid JSON; write it as a string"),
          Map.entry("Invalid TIME value", "a time lies outside the day"),
          Map.entry("Invalid decimal encoding", "a decimal has more digits than its type"),
          Map.entry(
              "Conversion Error|Out of Range Error",
              "a value is outside the range that DuckDB has for its type"),
          Map.entry("magic bytes|too small to be a Parquet", "it is not Parquet, or was cut off"),
          Map.entry("(?i)is encrypted", "it is encrypted; check it before it is encrypted"),
          Map.entry(
              "Unsupported compression codec",
              "DuckDB lacks its compression codec; write it with Snappy, Zstandard or gzip"),
          Map.entry(
              "(?i)decompress",
              "a page cannot be decompressed, so the file is damaged; write it again"),
          Map.entry(
              "at least one non-root column|root schema element has no children",
              "it has no column"),
          Map.entry(
              "converted type can only be set|Malformed Parquet schema",
              "its schema is not valid Parquet; write it again"),
          Map.entry(
              "Unsupported converted type|Unimplemented type|Unsupported.* (type|encoding)",
              "it has a type or an encoding that DuckDB lacks"),
          Map.entry(
              "Out of Memory",
              "a row group needs more memory than DuckDB is given; write smaller ones"),
          Map.entry(
              "(?i)corrupt|TProtocolException|TTransportException|Out of buffer|mismatch|footer length|Could not read enough bytes",
              "its footer or a page is damaged; write it again"));

  /** In a footer, the Thrift for a name that is followed by the converted type BSON. */
  private static final Pattern BSON_COLUMN =
      Pattern.compile("\\x18[\\x01-\\x7f]([^\\x00-\\x1f]{1,127})\\x25\\x28");

  private ParquetErrors() {}

  /** Describes the failure as a clause that holds no cell. */
  static String describe(Path file, SQLException e) {
    String message =
        String.valueOf(e.getMessage()).replace(file.toAbsolutePath().normalize().toString(), "");
    if (message.startsWith("IO Error: Unsupported converted type (20)")) {
      return bsonColumn(file).map(name -> "its column " + name).orElse("a column")
          + " has the type BSON, which DuckDB lacks; write it as JSON, or as binary";
    }
    return CAUSES.stream()
        .filter(cause -> Pattern.compile(cause.getKey()).matcher(message).find())
        .findFirst()
        .map(Map.Entry::getValue)
        .orElseGet(() -> SqlErrors.describe(e));
  }

  /**
   * Finds a BSON column's name in the footer, since DuckDB cannot even list such a file's columns.
   */
  private static Optional<String> bsonColumn(Path path) {
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
      file.seek(file.length() - 8);
      int size = Integer.reverseBytes(file.readInt());
      byte[] footer = new byte[Math.min(size, 1 << 20)];
      file.seek(file.length() - 8 - size);
      file.readFully(footer);
      return BSON_COLUMN
          .matcher(new String(footer, ISO_8859_1))
          .results()
          .findFirst()
          .map(found -> new String(found.group(1).getBytes(ISO_8859_1), UTF_8));
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
