package dev.penstock.boundary.internal.sink.jdbc;

import dev.penstock.boundary.internal.sink.TextDigest;
import dev.penstock.boundary.internal.sink.jdbc.TargetTable.TableColumn;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the store keeps of one slot's sealed rows, beside their number.
 *
 * @param filter the condition that picks them
 * @param rows their digest, which format 1 did not take
 * @param deletions the digest of a merge's deletions
 */
record RowFingerprint(String filter, Optional<String> rows, Optional<String> deletions) {
  private static final Pattern FORMAT_2 =
      Pattern.compile(
          "rows=(\\p{XDigit}+)(?: deletions=(\\p{XDigit}+))? where (.*)", Pattern.DOTALL);

  // A sum needs no sort, and unlike the rows' transaction ids it outlasts a dump and a restore.
  private static final String DIGEST =
      """
      SELECT count(*) || ' ' || coalesce(sum(hashtextextended(CAST(ROW(s.*) AS text) COLLATE "C", 0)), 0)
      FROM %s s WHERE %s
      """;

  /** Reads a fingerprint. In format 1 the text is just the filter. */
  static RowFingerprint parse(String text) {
    Matcher parts = FORMAT_2.matcher(text);
    return parts.matches()
        ? new RowFingerprint(
            parts.group(3), Optional.of(parts.group(1)), Optional.ofNullable(parts.group(2)))
        : new RowFingerprint(text, Optional.empty(), Optional.empty());
  }

  /** Reads the rows once. Call {@link SinkTransaction#fixSpelling} first. */
  static String digest(SinkTransaction sql, String table, String filter) throws SQLException {
    String sum = sql.list(DIGEST.formatted(table, filter), row -> row.getString(1)).get(0);
    return TextDigest.of(TableColumn.join(TargetTable.columns(sql, table), "%s", ",") + sum)
        .substring(0, 32);
  }

  String text() {
    return "rows=%s%s where %s"
        .formatted(
            rows.orElseThrow(), deletions.map(digest -> " deletions=" + digest).orElse(""), filter);
  }
}
