package dev.penstock.quality.internal.model;

/** The side of a limit on which values must lie. */
public enum BoundSide {
  MINIMUM("below"),
  MAXIMUM("above"),
  EXCLUSIVE_MINIMUM("at or below"),
  EXCLUSIVE_MAXIMUM("at or above");

  private final String breach;

  BoundSide(String breach) {
    this.breach = breach;
  }

  /** Where a violating value lies, such as "above". */
  public String breach() {
    return breach;
  }

  /** Whether a value is allowed, given the sign of its comparison with the limit. */
  public boolean allows(int comparison) {
    return switch (this) {
      case MINIMUM -> comparison >= 0;
      case MAXIMUM -> comparison <= 0;
      case EXCLUSIVE_MINIMUM -> comparison > 0;
      case EXCLUSIVE_MAXIMUM -> comparison < 0;
    };
  }
}
