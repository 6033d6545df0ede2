package dev.penstock.spark.internal.sink.iceberg.table;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.sink.SinkException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.ValidationException;

/** Classifies Iceberg's failures. Their messages can hold cell values and URLs, so none is kept. */
public final class IcebergFailures {
  /**
   * Finds the name of a missing class. Iceberg quotes such an exception in its own message, and
   * does not always keep it as a cause.
   */
  private static final Pattern MISSING_CLASS =
      Pattern.compile(
          "(?:ClassNotFoundException|NoClassDefFoundError): (?:Class )?(\\w+[./][\\w./$]*\\w)");

  private IcebergFailures() {}

  static SinkException explain(Throwable e) {
    Optional<SinkException> lack = missingJar(e);
    if (lack.isPresent()) {
      return lack.get();
    }
    String kind = e.getClass().getSimpleName();
    if (e instanceof NoSuchTableException) {
      return because(
          e, FailureClass.CONFIG_OR_BUG, "its catalog has no such Iceberg table. Create it first");
    }
    if (e instanceof NotAuthorizedException || e instanceof ForbiddenException) {
      return because(e, FailureClass.AUTH, "its catalog refuses this worker (" + kind + ")");
    }
    if (e instanceof ValidationException || e instanceof IllegalArgumentException) {
      return because(
          e,
          FailureClass.CONFIG_OR_BUG,
          "Iceberg refuses it ("
              + kind
              + "). Check the catalog's settings, and the table's columns and partitioning");
    }
    // An unknown failure counts as transient, since a hopeless class would void a publication.
    return because(e, FailureClass.TRANSIENT, "its catalog or its storage failed (" + kind + ")");
  }

  /** Explains the failure if its cause is a jar that is not on the classpath. */
  static Optional<SinkException> missingJar(Throwable e) {
    for (Throwable cause :
        Stream.iterate(e, Objects::nonNull, Throwable::getCause).limit(64).toList()) {
      String message = String.valueOf(cause.getMessage());
      if (cause instanceof SQLException && message.startsWith("No suitable driver")) {
        return Optional.of(
            because(
                e,
                FailureClass.CONFIG_OR_BUG,
                "no JDBC driver takes its catalog's uri. Check that, and add the driver's jar"));
      }
      Matcher missing = MISSING_CLASS.matcher(cause.toString());
      if (missing.find()) {
        return Optional.of(
            because(
                e,
                FailureClass.CONFIG_OR_BUG,
                "it needs the class "
                    + missing.group(1).replace('/', '.')
                    + ". Add the jar that has it"));
      }
    }
    return Optional.empty();
  }

  /** The failure for a table or a definition that has to be changed. */
  public static SinkException unfit(String why) {
    return new SinkException(FailureClass.CONFIG_OR_BUG, why);
  }

  public static SinkException because(Throwable cause, FailureClass failureClass, String message) {
    SinkException failure = new SinkException(failureClass, message);
    failure.initCause(cause);
    return failure;
  }
}
