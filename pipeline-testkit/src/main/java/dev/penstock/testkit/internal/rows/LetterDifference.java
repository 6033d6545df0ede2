package dev.penstock.testkit.internal.rows;

import dev.penstock.runtime.DeadLetter;
import dev.penstock.runtime.internal.text.SafeText;
import java.util.List;

/** Compares dead letters, in any order, with the positions at which a test expects them. */
public record LetterDifference(List<String> expected, List<DeadLetter> letters) {
  public boolean isNone() {
    return RowDifference.between(expected, letters.stream().map(DeadLetter::position).toList())
        .isNone();
  }

  @Override
  public String toString() {
    return "rejected %s, not those at %s%s"
        .formatted(
            SafeText.count(letters.size(), "record"),
            expected,
            RowDifference.list("rejected", letters));
  }
}
