package dev.penstock.testkit.internal.sandbox;

import java.util.Optional;

/**
 * One try of a call through a boundary.
 *
 * @param number its place among the launch's tries, from 1
 * @param once whether it is a write that must not be made twice
 * @param site the job's line that made it
 */
public record BoundaryTry(
    int number, String boundary, boolean once, Optional<String> effect, String site) {
  /** Describes the call for a message, as in "the write to crm at Sync.java:12". */
  public String subject() {
    return effect
            .map(name -> "the effect '" + name + "' on ")
            .orElse(once ? "the write to " : "the call to ")
        + boundary
        + " at "
        + site;
  }

  @Override
  public String toString() {
    return "call " + number + " (" + subject() + ")";
  }
}
