package dev.penstock.runtime.internal.failure;

import dev.penstock.runtime.spi.FailureClassifier;

/** One of Penstock's own classifiers, which are asked after those of users. */
public interface BuiltInClassifier extends FailureClassifier {
  /**
   * Whether the exception shows a broken connection. That counts only if nothing in the chain is
   * recognised, since a driver's exception around it knows better whether anything was sent.
   */
  default boolean showsLostContact(Throwable thrown) {
    return false;
  }
}
