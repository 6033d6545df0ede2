package dev.penstock.runtime.internal.model;

import dev.penstock.runtime.QualityStatus;
import java.util.List;
import java.util.Optional;

/** What the gate made of one version's checks. */
public record Verdict(
    QualityStatus status, List<Check> checks, Optional<String> contractDigest, List<Field> fields) {
  public static final Verdict UNCHECKED =
      new Verdict(QualityStatus.UNCHECKED, List.of(), Optional.empty(), List.of());
}
