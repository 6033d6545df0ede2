package dev.penstock.quality.internal.draft;

/**
 * One difference between two versions of a contract.
 *
 * @param subject a column's path or a rule's id; empty for the object itself
 */
public record ContractChange(Kind kind, String object, String subject, String message) {
  /** Whom the change affects, from the gravest to the mildest. */
  public enum Kind {
    /** Readers can no longer count on something that they could. */
    BREAKING,
    /** Readers lose nothing, but data that passed may now fail. */
    STRICTER,
    /** Readers lose nothing, and no value that passed now fails. */
    SAFE
  }
}
