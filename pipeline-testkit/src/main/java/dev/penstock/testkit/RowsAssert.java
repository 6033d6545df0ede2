package dev.penstock.testkit;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SpellingHint;
import dev.penstock.testkit.internal.rows.FileRowReader;
import dev.penstock.testkit.internal.rows.RowDifference;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.assertj.core.api.AbstractAssert;
import org.assertj.core.api.Assertions;
import org.assertj.core.api.ListAssert;

/**
 * Assertions on an output's rows, in any order. A row maps columns to text, and leaves out nulls
 * and empty CSV fields. Expected rows are CSV with a header, and only its columns are compared.
 */
public final class RowsAssert extends AbstractAssert<RowsAssert, List<Map<String, String>>> {
  private final String asset;

  RowsAssert(String asset, List<Map<String, String>> rows) {
    super(rows, RowsAssert.class);
    this.asset = asset;
  }

  public RowsAssert hasRowCount(int expected) {
    if (actual.size() != expected) {
      throw failure(
          "%s has %s, not %s:%s",
          asset,
          SafeText.count(actual.size(), "row"),
          expected,
          RowDifference.list("found", actual));
    }
    return this;
  }

  /** Exactly these rows. Each argument is one line or several, and the first is the header. */
  public RowsAssert hasRows(String... csv) {
    RowDifference<List<String>> difference = compare(csv);
    if (!difference.isNone()) {
      throw failure("%s has other rows than expected:%s", asset, difference);
    }
    return this;
  }

  /** As {@link #hasRows}, and there may be others. */
  public RowsAssert containsRows(String... csv) {
    if (FileRowReader.records(String.join("\n", csv)).size() < 2) {
      throw PipelineException.invalid(
          "Cannot look for rows in " + asset + ": give a header, then at least one row.");
    }
    RowDifference<List<String>> difference = compare(csv);
    if (!difference.missing().isEmpty()) {
      throw failure(
          "%s lacks expected rows:%s%s",
          asset,
          RowDifference.list("missing", difference.missing()),
          RowDifference.list("found  ", difference.extra()));
    }
    return this;
  }

  /** For any other assertion. */
  public ListAssert<Map<String, String>> rows() {
    return Assertions.assertThat(actual).as("rows of %s", asset);
  }

  private RowDifference<List<String>> compare(String... csv) {
    List<List<String>> lines = FileRowReader.records(String.join("\n", csv));
    if (lines.isEmpty()) {
      throw PipelineException.invalid(
          "Cannot compare the rows of " + asset + ": give a header, then the rows.");
    }
    List<String> header = lines.get(0);
    List<List<String>> expected = lines.subList(1, lines.size());
    Set<String> known = new LinkedHashSet<>();
    actual.forEach(row -> known.addAll(row.keySet()));
    for (int i = 0; i < header.size(); i++) {
      int column = i;
      boolean wanted =
          expected.stream().anyMatch(row -> column < row.size() && !row.get(column).isEmpty());
      if (wanted && !actual.isEmpty() && !known.contains(header.get(i))) {
        throw failure(
            "%s has no value in a column '%s'%s.",
            asset, header.get(i), SpellingHint.hint(header.get(i), known));
      }
    }
    return RowDifference.between(
        expected,
        actual.stream()
            .map(row -> header.stream().map(name -> row.getOrDefault(name, "")).toList())
            .toList());
  }
}
