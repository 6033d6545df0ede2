package dev.penstock.quality.internal.scan;

import static java.util.stream.Collectors.toSet;

import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.model.ValueRule;
import dev.penstock.quality.internal.rows.CellVector;
import dev.penstock.quality.internal.value.ExactNumbers;
import dev.penstock.quality.internal.value.ParsedValue;
import dev.penstock.quality.internal.value.ScalarValues;
import dev.penstock.quality.internal.value.ValueReader;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.DoubleStream;

/** Looks values up in a list: as their type where they have it, and otherwise by their spelling. */
final class ListScan implements ColumnScan {
  private final boolean wanted;
  private final Set<String> texts;
  private final Set<String> unpadded;
  private final Set<BigDecimal> decimals = new TreeSet<>();
  private final double[] doubles;

  ListScan(ValueRule.InList list, DataColumn column) {
    wanted = list.wanted();
    texts = new HashSet<>(list.values());
    unpadded = texts.stream().map(ScalarValues::unpadded).collect(toSet());
    DoubleStream.Builder found = DoubleStream.builder();
    for (ParsedValue value :
        ValueReader.ofListed(column.type(), column.spelling(), list.values())) {
      if (value instanceof ParsedValue.ExactValue exact) {
        decimals.add(exact.number());
        DoubleStream.of(ExactNumbers.asDouble(exact.number()) + 0.0)
            .filter(Double::isFinite)
            .forEach(found);
      } else {
        found.add(ExactNumbers.nonFinite(value));
      }
    }
    doubles = found.build().sorted().toArray();
  }

  @Override
  public void mark(CellVector cells, BitSet marks) {
    for (int i = 0; i < cells.size(); i++) {
      if (!cells.isNull(i) && isListed(cells, i) != wanted) {
        marks.set(i);
      }
    }
  }

  private boolean isListed(CellVector cells, int index) {
    return switch (cells.state(index)) {
      case CellVector.DOUBLE -> Arrays.binarySearch(doubles, cells.number(index)) >= 0;
      case CellVector.DECIMAL -> decimals.contains(cells.decimal(index));
      default ->
          (cells.isPadded() ? unpadded : texts).contains(cells.text(index))
              || (cells.raw(index) instanceof Number
                  && ExactNumbers.read(cells.text(index)) instanceof ParsedValue.ExactValue exact
                  && decimals.contains(exact.number()));
    };
  }
}
