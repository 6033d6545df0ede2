package dev.penstock.quality.internal.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.penstock.quality.internal.model.Column;
import dev.penstock.quality.internal.value.Numbers;
import dev.penstock.quality.internal.value.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds repeated keys exactly. It is the only tally that grows with the data. */
final class KeyTally implements Tally {
  private final String subject;
  private final int[] indexes;
  private final boolean primary;
  private final Set<String> seen = new HashSet<>();
  private final Hits repeats = new Hits();
  private final Hits nulls = new Hits();
  private final Hits doubtful = new Hits();
  private final Hits oversized = new Hits();

  /** A null fails a {@code primary} key, and is otherwise passed over. */
  KeyTally(List<Column> columns, boolean primary, Cells cells) {
    String names = columns.stream().map(Column::name).collect(joining(", "));
    this.subject = primary ? "The primary key (" + names + ")" : "The column " + names;
    this.indexes = columns.stream().mapToInt(cells::indexOf).toArray();
    this.primary = primary;
  }

  @Override
  public void accept(Cells row) {
    StringBuilder key = new StringBuilder();
    boolean inDoubt = false;
    for (int index : indexes) {
      String text = row.text(index);
      if (text == null) {
        if (primary) {
          nulls.add(row);
        }
        return;
      }
      inDoubt |= row.mayBeNull(index);
      Value value = row.value(index);
      if (value == Value.Special.OVERSIZED) {
        oversized.add(row);
        return;
      }
      // The length keeps (ab, c) apart from (a, bc), and the sign a value apart from a text.
      boolean typed = value != null && value != Value.Special.MALFORMED;
      String part = typed ? identity(requireNonNull(value)) : text;
      key.append(part.length()).append(typed ? '=' : ':').append(part);
    }
    if (primary && inDoubt) {
      doubtful.add(row);
    }
    if (!seen.add(key.toString())) {
      repeats.add(row);
    }
  }

  @Override
  public Verdict verdict(long rows) {
    if (oversized.count() > 0) {
      return Verdict.error(
          "the key is past the limit of " + Numbers.LIMITS + " in " + oversized.describe());
    }
    if (doubtful.count() > 0 && nulls.count() + repeats.count() == 0) {
      return Verdict.nullsInDoubt(doubtful);
    }
    List<String> findings = new ArrayList<>();
    if (nulls.count() > 0) {
      findings.add("holds a null in " + nulls.describe());
    }
    if (repeats.count() > 0 || findings.isEmpty()) {
      findings.add("repeats an earlier row in " + repeats.describe());
    }
    return Verdict.ofViolations(
        nulls.count() + repeats.count(), subject + " " + String.join(" and ", findings) + ".");
  }

  @Override
  public boolean hingesOn(long blanks, long rows) {
    return primary && nulls.count() == blanks && repeats.count() == 0;
  }

  private static String identity(Value value) {
    return value instanceof Value.Exact exact
        ? exact.number().stripTrailingZeros().toString()
        : value.toString();
  }
}
