package dev.penstock.spark.internal.iceberg;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.sink.SinkException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.ValidationException;

/** Classifies Iceberg's failures. Their messages can hold cell values and URLs, so none is kept. */
final class Troubles {
  private Troubles() {}

  static SinkException explain(Exception e) {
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
    // What is not known to be hopeless must not void a publication.
    return because(e, FailureClass.TRANSIENT, "its catalog or its storage failed (" + kind + ")");
  }

  static SinkException because(Exception cause, FailureClass failureClass, String message) {
    SinkException failure = new SinkException(failureClass, message);
    failure.initCause(cause);
    return failure;
  }
}
