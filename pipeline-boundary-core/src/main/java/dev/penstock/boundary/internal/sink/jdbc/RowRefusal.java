package dev.penstock.boundary.internal.sink.jdbc;

import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells when PostgreSQL has refused a row for what it holds, and says why with no cell value. */
final class RowRefusal {
  private static final Pattern REFUSAL = Pattern.compile("(22|23|27|44|54)...|P000[1-4]");
  private static final Pattern NAMED = Pattern.compile("(column|constraint) \"[^\"\\n]{1,63}\"");

  private RowRefusal() {}

  /** Empty if the failure is not a row's fault. */
  static Optional<String> describe(String asset, SQLException e) {
    if (!REFUSAL.matcher(String.valueOf(e.getSQLState())).matches()) {
      return Optional.empty();
    }
    return Optional.of(
        "PostgreSQL refuses a row of %s, since %s (SQLSTATE %s)"
            .formatted(asset, cause(e), e.getSQLState()));
  }

  /** PostgreSQL's own message may quote a cell, so only the name of what was violated is taken. */
  private static String cause(SQLException e) {
    String state = e.getSQLState();
    Matcher named = NAMED.matcher(String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
    String subject =
        state.startsWith("23") && named.find() ? "the " + named.group() : "a constraint";
    return switch (state) {
      case "22001" -> "a value is too long for its column";
      case "22003" -> "a number is out of its column's range";
      case "23502" -> subject + " allows no null";
      case "23503" -> subject + " is a foreign key that would point at no row";
      case "23505" -> subject + " allows no repeated key";
      default ->
          switch (state.substring(0, 2)) {
            case "22" -> "a value does not fit its column's type";
            case "54" -> "it is past a limit, such as the size of an index entry";
            case "P0", "27" -> "a trigger raised an error";
            default -> "it violates " + subject;
          };
    };
  }
}
