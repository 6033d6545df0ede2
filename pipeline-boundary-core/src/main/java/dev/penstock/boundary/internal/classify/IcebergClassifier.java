package dev.penstock.boundary.internal.classify;

import static dev.penstock.runtime.FailureClass.AUTH;
import static dev.penstock.runtime.FailureClass.CONFIG_OR_BUG;
import static dev.penstock.runtime.FailureClass.CONFLICT;
import static dev.penstock.runtime.FailureClass.OUTCOME_UNKNOWN;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.failure.BuiltInClassifier;
import dev.penstock.runtime.internal.failure.ForeignExceptions;
import java.util.Map;
import java.util.Optional;

/** Classifies Iceberg's exceptions by their full names. */
public final class IcebergClassifier implements BuiltInClassifier {
  private static final String PACKAGE = "org.apache.iceberg.exceptions.";
  private static final Map<String, FailureClass> BY_TYPE =
      Map.of(
          PACKAGE + "CommitStateUnknownException", OUTCOME_UNKNOWN,
          PACKAGE + "CommitFailedException", CONFLICT,
          PACKAGE + "AlreadyExistsException", CONFLICT,
          PACKAGE + "NotAuthorizedException", AUTH,
          PACKAGE + "ForbiddenException", AUTH,
          PACKAGE + "NoSuchTableException", CONFIG_OR_BUG,
          PACKAGE + "NoSuchNamespaceException", CONFIG_OR_BUG);

  @Override
  public Optional<FailureClass> classify(Throwable thrown, Circumstances circumstances) {
    if (ForeignExceptions.is(thrown, PACKAGE + "ValidationException")) {
      return Optional.of(circumstances.phase() == Phase.COMMIT ? CONFLICT : CONFIG_OR_BUG);
    }
    return ForeignExceptions.lookUp(thrown, BY_TYPE);
  }

  @Override
  public boolean showsLostContact(Throwable thrown) {
    return ForeignExceptions.is(thrown, PACKAGE + "ServiceUnavailableException")
        || ForeignExceptions.is(thrown, PACKAGE + "ServiceFailureException");
  }
}
