package dev.penstock.boundary;

import static dev.penstock.runtime.FailureClass.TRANSIENT;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.FailureClassifier;
import java.util.Optional;

/** A user's classifier, found as a service. */
public final class Failover implements FailureClassifier {
  static final String MESSAGE = "read-only during a failover";

  @Override
  public Optional<FailureClass> classify(Throwable thrown, Circumstances circumstances) {
    return MESSAGE.equals(thrown.getMessage()) ? Optional.of(TRANSIENT) : Optional.empty();
  }
}
