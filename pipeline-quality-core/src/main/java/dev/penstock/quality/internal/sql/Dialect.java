package dev.penstock.quality.internal.sql;

import java.util.Optional;

/** What differs between the databases that rules are pushed down to. */
enum Dialect {
  POSTGRESQL,
  DUCKDB;

  static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** A string literal, or empty for text that SQL cannot hold. */
  Optional<String> text(String value) {
    if (value
        .codePoints()
        .anyMatch(point -> point == 0 || Character.getType(point) == Character.SURROGATE)) {
      return Optional.empty();
    }
    String quoted = "'" + value.replace("'", "''") + "'";
    return Optional.of(this == POSTGRESQL ? "E" + quoted.replace("\\", "\\\\") : quoted);
  }

  /** Text that compares by its characters, whatever collation the column has. */
  String binary(String column) {
    return "(" + column + " COLLATE \"C\")";
  }

  String matches(String column, String patternLiteral) {
    return this == POSTGRESQL
        ? "(" + column + " ~ " + patternLiteral + ")"
        : "regexp_matches(" + column + ", " + patternLiteral + ")";
  }
}
