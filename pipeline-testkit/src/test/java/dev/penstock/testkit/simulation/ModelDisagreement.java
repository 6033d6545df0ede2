package dev.penstock.testkit.simulation;

/** The library did something that the rules do not allow. */
final class ModelDisagreement extends RuntimeException {
  final String detail;

  /** The message says what kind of thing went wrong, and stays the same as a history shrinks. */
  ModelDisagreement(String message, String detail) {
    super(message, null, false, false);
    this.detail = detail;
  }
}
