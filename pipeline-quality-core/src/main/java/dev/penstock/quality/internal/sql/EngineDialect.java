package dev.penstock.quality.internal.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.Optional;

/** What differs between the databases that rules are pushed down to. */
public enum EngineDialect {
  POSTGRESQL,
  DUCKDB,
  SPARK;

  static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** A name as DuckDB compares it, quoted or not. */
  static String foldCase(String name) {
    StringBuilder folded = new StringBuilder();
    name.chars().forEach(c -> folded.append((char) (c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c)));
    return folded.toString();
  }

  /** A string literal, or empty for text that SQL cannot hold. */
  Optional<String> text(String value) {
    if (value
        .codePoints()
        .anyMatch(point -> point == 0 || Character.getType(point) == Character.SURROGATE)) {
      return Optional.empty();
    }
    if (this == SPARK) {
      // What a backslash or a dollar means in a literal depends on the session.
      return Optional.of(
          "CAST(X'" + HexFormat.of().formatHex(value.getBytes(UTF_8)) + "' AS STRING)");
    }
    String quoted = "'" + value.replace("'", "''") + "'";
    return Optional.of(this == POSTGRESQL ? "E" + quoted.replace("\\", "\\\\") : quoted);
  }

  String doubleType() {
    return this == SPARK ? "DOUBLE" : "DOUBLE PRECISION";
  }

  String timestampType(boolean zoned) {
    if (this == SPARK) {
      return zoned ? "TIMESTAMP_LTZ" : "TIMESTAMP_NTZ";
    }
    return zoned ? "TIMESTAMPTZ" : "TIMESTAMP";
  }

  String hasFraction(String number) {
    return this == SPARK ? number + " % 1 <> 0" : number + " <> trunc(" + number + ")";
  }

  /** An expression that compares text by its characters, whatever the column's collation is. */
  String binary(String column) {
    return "(" + column + " COLLATE \"C\")";
  }

  String matches(String column, String patternLiteral) {
    return this == POSTGRESQL
        ? "(" + column + " ~ " + patternLiteral + ")"
        : "regexp_matches(" + column + ", " + patternLiteral + ")";
  }
}
