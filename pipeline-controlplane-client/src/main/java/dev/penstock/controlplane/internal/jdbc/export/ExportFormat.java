package dev.penstock.controlplane.internal.jdbc.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.controlplane.internal.calls.ExportSummary;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.store.StoreExport;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Makes, counts and digests the lines of an export: a header; for each table a heading and an array
 * for each row; and a trailer. The digest covers the lines before the trailer as this class writes
 * them, so a file may be saved again in another encoding or with other line ends.
 */
final class ExportFormat {
  static final String KIND = "store-export";

  /** How every export starts. */
  static final String START = "{\"penstock\":\"" + KIND + "\"";

  /** The first line. The format is that of the store's schema. */
  record ExportHeader(
      String penstock,
      int format,
      String storeId,
      Optional<String> environment,
      Instant exportedAt) {}

  /** Starts a table. The last id is the highest that the table ever gave a row, or 0. */
  record TableHeading(String table, List<String> columns, long lastId) {}

  record ExportTrailer(Map<String, Long> rows, String sha256) {}

  private final ExportHeader header;
  private final Map<String, Long> counts = new LinkedHashMap<>();
  private final MessageDigest digest;
  private String table = "";

  ExportFormat(ExportHeader header) {
    this.header = header;
    try {
      digest = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-256", e);
    }
    digest.update(line(header));
  }

  static byte[] line(Object value) {
    return (JsonCodec.write(value) + "\n").getBytes(UTF_8);
  }

  byte[] heading(TableHeading heading) {
    table = heading.table();
    counts.put(table, 0L);
    return digested(heading);
  }

  byte[] row(List<@Nullable Object> values) {
    counts.merge(table, 1L, Long::sum);
    return digested(values);
  }

  /** Returns the last line. Call it once, after the last row. */
  ExportTrailer end() {
    return new ExportTrailer(counts, HexFormat.of().formatHex(digest.digest()));
  }

  StoreExport summary(ExportTrailer trailer) {
    return new ExportSummary(
        header.storeId(),
        header.environment(),
        header.exportedAt(),
        counts.getOrDefault(ExportedTable.RUN, 0L),
        counts.values().stream().mapToLong(Long::longValue).sum(),
        trailer.sha256());
  }

  private byte[] digested(Object value) {
    byte[] line = line(value);
    digest.update(line);
    return line;
  }
}
