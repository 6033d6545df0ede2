package dev.penstock.quality.internal.scan;

import static java.util.stream.Collectors.toSet;

import dev.penstock.quality.internal.model.Column;
import dev.penstock.quality.internal.model.Demand;
import dev.penstock.quality.internal.rows.Cells;
import dev.penstock.quality.internal.value.Numbers;
import dev.penstock.quality.internal.value.Scalars;
import dev.penstock.quality.internal.value.Value;
import dev.penstock.quality.internal.value.ValueReader;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.DoubleStream;

/** Looks values up in a list: as their type where they have it, and otherwise by their spelling. */
final class ListScan implements Scan {
  private final boolean wanted;
  private final Set<String> texts;
  private final Set<String> unpadded;
  private final Set<BigDecimal> decimals = new TreeSet<>();
  private final double[] doubles;

  ListScan(Demand.Listed list, Column column) {
    wanted = list.wanted();
    texts = new HashSet<>(list.values());
    unpadded = texts.stream().map(Scalars::unpadded).collect(toSet());
    DoubleStream.Builder found = DoubleStream.builder();
    for (Value value : ValueReader.ofListed(column, list.values())) {
      if (value instanceof Value.Exact exact) {
        decimals.add(exact.number());
        DoubleStream.of(Numbers.asDouble(exact.number()) + 0.0)
            .filter(Double::isFinite)
            .forEach(found);
      } else {
        found.add(Numbers.nonFinite(value));
      }
    }
    doubles = found.build().sorted().toArray();
  }

  @Override
  public void mark(Cells cells, BitSet marks) {
    for (int i = 0; i < cells.size(); i++) {
      if (!cells.isNull(i) && isListed(cells, i) != wanted) {
        marks.set(i);
      }
    }
  }

  private boolean isListed(Cells cells, int index) {
    return switch (cells.state(index)) {
      case Cells.DOUBLE -> Arrays.binarySearch(doubles, cells.number(index)) >= 0;
      case Cells.DECIMAL -> decimals.contains(cells.decimal(index));
      default ->
          (cells.isPadded() ? unpadded : texts).contains(cells.text(index))
              || (cells.raw(index) instanceof Number
                  && Numbers.read(cells.text(index)) instanceof Value.Exact exact
                  && decimals.contains(exact.number()));
    };
  }
}
