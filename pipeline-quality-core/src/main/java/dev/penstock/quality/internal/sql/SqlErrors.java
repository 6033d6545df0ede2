package dev.penstock.quality.internal.sql;

import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.text.SafeText;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Describes database failures without the database's own text, which often quotes a cell. */
final class SqlErrors {
  private static final Pattern ABOUT_THE_TEXT =
      Pattern.compile("^(?:ERROR|(?:Binder|Parser|Catalog|Permission) Error): (.*)");
  private static final Pattern DUCKDB_KIND = Pattern.compile("(?m)^([A-Z][A-Za-z ]{1,30}) Error:");

  private SqlErrors() {}

  /**
   * Whether the database was lost, shut down or short of something, so that a later try may work.
   */
  static boolean isTransient(SQLException e) {
    return e instanceof SQLTransientException
        || String.valueOf(e.getSQLState()).matches("(08|40|53|57P).*");
  }

  static String describe(SQLException e) {
    String state = e.getSQLState();
    String message = String.valueOf(e.getMessage());
    Matcher aboutText = ABOUT_THE_TEXT.matcher(message);
    // Class 42 is a mistake in the statement or its rights, and 25006 an attempt to write.
    if ((state == null || state.matches("42...|25006|0A000|3F000")) && aboutText.find()) {
      return SafeText.line(SafeText.shorten(aboutText.group(1), 300)).replaceFirst("[.!]$", "");
    }
    Matcher kind = DUCKDB_KIND.matcher(message);
    String error = kind.find() ? "an error of the kind '" + kind.group(1) + "'" : "an error";
    return "the database reports %s, whose text is withheld as it may quote a cell"
        .formatted(state != null ? "SQLSTATE " + state : error);
  }

  static void throwIfTransient(SQLException e) {
    if (isTransient(e)) {
      throw new JobFailure(
          FailureClass.TRANSIENT,
          "Cannot check the data for now: the database is out of reach or of resources (SQLSTATE "
              + e.getSQLState()
              + "). Try again.");
    }
  }

  /**
   * The exception for a failure that ends the whole check.
   *
   * @throws JobFailure if a later try may work
   */
  static UnreadableDataException unreadable(SQLException e) {
    throwIfTransient(e);
    return new UnreadableDataException(describe(e));
  }
}
