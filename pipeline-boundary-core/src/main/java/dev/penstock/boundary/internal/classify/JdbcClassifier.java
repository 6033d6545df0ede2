package dev.penstock.boundary.internal.classify;

import static dev.penstock.runtime.FailureClass.AUTH;
import static dev.penstock.runtime.FailureClass.BAD_DATA;
import static dev.penstock.runtime.FailureClass.CANCELLED;
import static dev.penstock.runtime.FailureClass.CONFIG_OR_BUG;
import static dev.penstock.runtime.FailureClass.OUTCOME_UNKNOWN;
import static dev.penstock.runtime.FailureClass.RESOURCE_EXHAUSTED;
import static dev.penstock.runtime.FailureClass.THROTTLED;
import static dev.penstock.runtime.FailureClass.TRANSIENT;
import static java.util.Map.entry;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.failure.BuiltInClassifier;
import dev.penstock.runtime.internal.failure.CauseChain;
import dev.penstock.runtime.internal.failure.ForeignExceptions;
import dev.penstock.runtime.internal.jdbc.PoolerGuard;
import dev.penstock.runtime.spi.FailureClassifier.Circumstances;
import dev.penstock.runtime.spi.FailureClassifier.Phase;
import java.net.ConnectException;
import java.security.cert.CertificateException;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransactionRollbackException;
import java.sql.SQLTransientConnectionException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Classifies an SQLException by its vendor code, then its SQLSTATE, then that state's class, and
 * last by its type, which is the least reliable.
 */
public final class JdbcClassifier implements BuiltInClassifier {
  /**
   * The MySQL and MariaDB drivers throw the JDK's own types, so only the code and the state
   * together show the vendor.
   */
  private static final Map<String, FailureClass> MYSQL =
      Map.ofEntries(
          entry("1021/HY000", RESOURCE_EXHAUSTED),
          entry("1040/08004", THROTTLED),
          entry("1040/HY000", THROTTLED),
          entry("1044/42000", AUTH),
          entry("1114/HY000", RESOURCE_EXHAUSTED),
          entry("1142/42000", AUTH),
          entry("1143/42000", AUTH),
          entry("1153/08S01", CONFIG_OR_BUG),
          entry("1203/42000", THROTTLED),
          entry("1205/HY000", TRANSIENT),
          entry("1226/42000", THROTTLED),
          entry("1227/42000", AUTH),
          entry("1265/01000", BAD_DATA),
          entry("1290/HY000", CONFIG_OR_BUG),
          entry("1317/70100", CANCELLED),
          entry("1364/HY000", BAD_DATA),
          entry("1366/HY000", BAD_DATA),
          entry("1969/70100", RESOURCE_EXHAUSTED),
          entry("3024/HY000", RESOURCE_EXHAUSTED),
          entry("3819/HY000", BAD_DATA));

  @Override
  public Optional<FailureClass> classify(Throwable thrown, Circumstances circumstances) {
    if (!(thrown instanceof SQLException e)) {
      return Optional.empty();
    }
    if (ForeignExceptions.is(e, "org.sqlite.SQLiteException")) {
      return Optional.ofNullable(ofSqlite(e.getErrorCode(), circumstances));
    }
    String state = String.valueOf(PoolerGuard.translate(e).getSQLState());
    return Optional.ofNullable(MYSQL.get(e.getErrorCode() + "/" + state))
        .or(() -> Optional.ofNullable(ofState(e, state, circumstances)))
        .or(() -> Optional.ofNullable(ofStateClass(e, state, circumstances)))
        .or(() -> Optional.ofNullable(ofType(e, circumstances)));
  }

  private static @Nullable FailureClass ofSqlite(int code, Circumstances circumstances) {
    return switch (code & 0xff) {
      case 5, 6 -> TRANSIENT; // BUSY, LOCKED
      case 18, 19, 20 -> BAD_DATA; // TOOBIG, CONSTRAINT, MISMATCH
      case 1, 8, 14, 26 -> CONFIG_OR_BUG; // ERROR, READONLY, CANTOPEN, NOTADB
      case 3, 23 -> AUTH; // PERM, AUTH
      case 7, 13 -> RESOURCE_EXHAUSTED; // NOMEM, FULL
      case 9 -> CANCELLED; // INTERRUPT
      case 10 -> circumstances.phase() == Phase.COMMIT ? OUTCOME_UNKNOWN : null; // IOERR
      default -> null;
    };
  }

  private static @Nullable FailureClass ofState(
      SQLException e, String state, Circumstances circumstances) {
    return switch (state) {
      case "08001" -> opens(e, "No suitable driver") || isUntrusted(e) ? CONFIG_OR_BUG : TRANSIENT;
      case "08004", "42501" -> AUTH;
      case "08007", "40003" -> OUTCOME_UNKNOWN;
      case "40002" -> BAD_DATA;
      case "53300" -> THROTTLED;
      case "55P03", "57P03" -> TRANSIENT;
      case "25P03", "57P01", "57P02", "57P05" -> circumstances.lostContact();
      // The server words a timeout as a request by the user, so only we can tell the two apart.
      case "57014" -> circumstances.isStopRequested() ? CANCELLED : RESOURCE_EXHAUSTED;
      case "99999" -> opens(e, "Unable to parse URL") ? CONFIG_OR_BUG : null;
      default -> null;
    };
  }

  private static @Nullable FailureClass ofStateClass(
      SQLException e, String state, Circumstances circumstances) {
    return switch (state.length() == 5 ? state.substring(0, 2) : "") {
      case "08" -> ofBrokenLink(e, circumstances);
      case "21", "22", "23", "44" -> BAD_DATA;
      case "28" -> AUTH;
      case "0A", "25", "3D", "3F", "42" -> CONFIG_OR_BUG;
      case "40" -> TRANSIENT;
      case "53", "54" -> RESOURCE_EXHAUSTED;
      default -> null;
    };
  }

  private static @Nullable FailureClass ofType(SQLException e, Circumstances circumstances) {
    if (e instanceof SQLTransientConnectionException) {
      // HikariCP attaches the last failure to connect. With none, its pool is just empty.
      return e.getSQLState() == null && e.getCause() == null ? THROTTLED : null;
    }
    if (e instanceof SQLRecoverableException || e instanceof SQLNonTransientConnectionException) {
      return ofBrokenLink(e, circumstances);
    }
    if (e instanceof SQLTimeoutException) {
      return circumstances.unlessCommitting(
          circumstances.isStopRequested() ? CANCELLED : RESOURCE_EXHAUSTED);
    }
    if (e instanceof SQLDataException || e instanceof SQLIntegrityConstraintViolationException) {
      return BAD_DATA;
    }
    if (e instanceof SQLSyntaxErrorException || e instanceof SQLFeatureNotSupportedException) {
      return CONFIG_OR_BUG;
    }
    if (e instanceof SQLInvalidAuthorizationSpecException) {
      return AUTH;
    }
    return e instanceof SQLTransactionRollbackException ? TRANSIENT : null;
  }

  private static FailureClass ofBrokenLink(SQLException e, Circumstances circumstances) {
    if (isUntrusted(e)) {
      return CONFIG_OR_BUG;
    }
    return CauseChain.include(e, ConnectException.class) ? TRANSIENT : circumstances.lostContact();
  }

  private static boolean isUntrusted(SQLException e) {
    return CauseChain.include(e, CertificateException.class);
  }

  private static boolean opens(SQLException e, String text) {
    return String.valueOf(e.getMessage()).startsWith(text);
  }
}
