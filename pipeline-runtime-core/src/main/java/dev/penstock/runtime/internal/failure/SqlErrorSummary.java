package dev.penstock.runtime.internal.failure;

import static java.util.Map.entry;

import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Describes a driver's exception by its codes, their meaning and schema names, with no value. */
final class SqlErrorSummary {
  /** The meaning of each SQLSTATE, or of its first two characters. */
  private static final Map<String, String> MEANINGS =
      Map.ofEntries(
          entry("08", "the connection failed"),
          entry("08001", "no connection could be made"),
          entry("08004", "the server refused the connection"),
          entry("08007", "the connection failed during a commit"),
          entry("0A", "the feature is not supported"),
          entry("21", "more rows matched than are allowed"),
          entry("22", "a value is not valid"),
          entry("22001", "a value is too long"),
          entry("22003", "a number is out of range"),
          entry("22012", "division by zero"),
          entry("23", "a constraint is violated"),
          entry("23502", "a required value is null"),
          entry("23503", "a foreign key is violated"),
          entry("23505", "duplicate key"),
          entry("25", "the transaction is in the wrong state"),
          entry("25006", "the transaction is read-only"),
          entry("25P02", "an earlier error aborted the transaction"),
          entry("28", "the login was refused"),
          entry("3D", "no such database"),
          entry("3F", "no such schema"),
          entry("40", "the transaction was rolled back"),
          entry("40001", "serialization failure"),
          entry("40003", "the statement may have completed"),
          entry("40P01", "deadlock"),
          entry("42", "the statement is wrong or not allowed"),
          entry("42501", "permission is denied"),
          entry("42601", "syntax error"),
          entry("42703", "no such column"),
          entry("42804", "the types do not match"),
          entry("42883", "no such function or operator"),
          entry("42P01", "no such table"),
          entry("42S02", "no such table"),
          entry("53", "the server is out of resources"),
          entry("53100", "the server's disk is full"),
          entry("53300", "too many connections"),
          entry("55P03", "a lock was not granted"),
          entry("57", "the server ended the session"),
          entry("57014", "the statement timed out or was cancelled"),
          entry("57P03", "the server is starting or stopping"),
          entry("70100", "the statement was killed"));

  private static final Map<String, String> OPENINGS =
      Map.of(
          "No suitable driver", "no driver on the classpath takes the URL",
          "Unable to parse URL", "the URL cannot be parsed");

  // Each pattern is anchored to an end of the message, so that no value can pass for a name.
  private static final String NAME = "([\\w.$]{1,200})";
  private static final String SQLITE = "\\A\\[SQLITE_\\w+] [^(]*\\(";
  private static final List<Pattern> TABLES =
      List.of(
          Pattern.compile("\\AERROR: relation \"" + NAME + "\" does not exist"),
          Pattern.compile("\\A(?:\\(conn=\\d+\\) )?Table '" + NAME + "' doesn't exist"),
          Pattern.compile(SQLITE + "no such table: " + NAME + "\\)\\z"));
  private static final List<Pattern> CONSTRAINTS =
      List.of(
          Pattern.compile("' for key '" + NAME + "'\\z"),
          Pattern.compile(SQLITE + "[A-Z ]+ constraint failed: ([\\w., ]{1,200})\\)\\z"));

  private SqlErrorSummary() {}

  static Optional<String> of(SQLException e) {
    String message = String.valueOf(e.getMessage());
    List<String> facts = new ArrayList<>();
    String state = e.getSQLState();
    if (state != null && state.matches("[0-9A-Z]{5}")) {
      facts.add("SQLSTATE " + state + meaning(state, message).map(m -> " (" + m + ")").orElse(""));
    } else if (e instanceof SQLTransientConnectionException) {
      facts.add("no connection was free in time");
    }
    ForeignExceptions.text(e, "getResultCode")
        .or(() -> Optional.of("vendor code " + e.getErrorCode()).filter(c -> e.getErrorCode() != 0))
        .ifPresent(facts::add);
    ForeignExceptions.text(e, "getServerErrorMessage", "getConstraint")
        .or(() -> find(CONSTRAINTS, message))
        .ifPresent(name -> facts.add("constraint " + name));
    ForeignExceptions.text(e, "getServerErrorMessage", "getColumn")
        .ifPresent(name -> facts.add("column " + name));
    find(TABLES, message).ifPresent(name -> facts.add("missing table " + name));
    return facts.isEmpty() ? Optional.empty() : Optional.of(String.join(", ", facts));
  }

  private static Optional<String> meaning(String state, String message) {
    return OPENINGS.entrySet().stream()
        .filter(opening -> message.startsWith(opening.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .or(() -> Optional.ofNullable(MEANINGS.get(state)))
        .or(() -> Optional.ofNullable(MEANINGS.get(state.substring(0, 2))));
  }

  private static Optional<String> find(List<Pattern> patterns, String message) {
    return patterns.stream()
        .map(pattern -> pattern.matcher(message))
        .filter(Matcher::find)
        .map(match -> match.group(1))
        .findFirst();
  }
}
