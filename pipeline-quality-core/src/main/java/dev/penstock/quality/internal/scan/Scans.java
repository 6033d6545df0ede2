package dev.penstock.quality.internal.scan;

import dev.penstock.quality.internal.model.Bound;
import dev.penstock.quality.internal.model.Column;
import dev.penstock.quality.internal.model.Demand;
import dev.penstock.quality.internal.model.LogicalType;
import dev.penstock.quality.internal.rows.Cells;
import dev.penstock.quality.internal.rows.KeyedFields;
import dev.penstock.quality.internal.value.Containers;
import dev.penstock.quality.internal.value.Numbers;
import dev.penstock.quality.internal.value.Scalars;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** A {@link Scan} for each kind of demand. The common ones have loops of their own, for speed. */
final class Scans {
  private interface Test {
    boolean holds(Cells cells, int index);
  }

  private Scans() {}

  static Scan of(Demand demand, Column column) {
    if (demand instanceof Demand.NotNull) {
      return (cells, marks) -> markState(cells, Cells.NULL, marks);
    }
    if (demand instanceof Demand.OfType) {
      return Scans::markOtherTypes;
    }
    if (demand instanceof Demand.Within within) {
      return bounded(within);
    }
    if (demand instanceof Demand.Size size) {
      return column.type().isContainer()
          ? each(
              (cells, i) ->
                  cells.state(i) == Cells.CONTAINER
                      && size.bound()
                          .allows(Integer.compare(sizeOf(cells.container(i)), size.limit())))
          : length(size);
    }
    if (demand instanceof Demand.Matches matches) {
      return new PatternScan(matches.pattern());
    }
    if (demand instanceof Demand.Listed listed) {
      return new ListScan(listed, column);
    }
    if (demand instanceof Demand.InPartition partition) {
      return new PartitionScan(partition.span());
    }
    if (demand instanceof Demand.MultipleOf multiple) {
      return each(
          (cells, i) ->
              cells.isFinite(i) && Numbers.isMultiple(cells.decimal(i), multiple.divisor()));
    }
    if (demand instanceof Demand.FitsFloat fits) {
      return each((cells, i) -> fitsFloat(cells, i, fits.bits()));
    }
    if (demand instanceof Demand.HasProperties required) {
      return having(List.copyOf(required.names()));
    }
    Predicate<Object> test = onContents(demand);
    return each((cells, i) -> cells.state(i) == Cells.CONTAINER && test.test(cells.container(i)));
  }

  private static Scan having(List<String> names) {
    KeyedFields literal = new KeyedFields(names, false);
    KeyedFields lenient = new KeyedFields(names, true);
    return each(
        (cells, i) ->
            cells.state(i) == Cells.CONTAINER
                && IntStream.range(0, names.size())
                    .allMatch(
                        name ->
                            Scalars.unwrap(
                                    (cells.isLenient() ? lenient : literal)
                                        .get((Map<?, ?>) cells.container(i), name))
                                != null));
  }

  private static Predicate<Object> onContents(Demand demand) {
    if (demand instanceof Demand.DistinctItems) {
      Containers containers = new Containers();
      return list ->
          ((List<?>) list).stream().map(containers::json).distinct().count() == sizeOf(list);
    }
    return list -> {
      double squares =
          ((List<?>) list)
              .stream()
                  .mapToDouble(
                      item ->
                          item instanceof Number number
                              ? Math.pow(number.doubleValue(), 2)
                              : Double.NaN)
                  .sum();
      return Math.abs(Math.sqrt(squares) - 1) <= 1e-3;
    };
  }

  private static Scan each(Test test) {
    return (cells, marks) -> {
      for (int i = 0; i < cells.size(); i++) {
        if (!cells.isNull(i) && !test.holds(cells, i)) {
          marks.set(i);
        }
      }
    };
  }

  private static void markState(Cells cells, byte state, BitSet marks) {
    if (cells.has(state)) {
      for (int i = 0; i < cells.size(); i++) {
        if (cells.state(i) == state) {
          marks.set(i);
        }
      }
    }
  }

  private static void markOtherTypes(Cells cells, BitSet marks) {
    markState(cells, Cells.MALFORMED, marks);
    markState(cells, Cells.OVERSIZED, marks);
    if (cells.column().type() != LogicalType.INTEGER) {
      return;
    }
    for (int i = 0; i < cells.size(); i++) {
      // The difference is NaN for an infinity.
      if (cells.state(i) == Cells.DOUBLE
          ? cells.number(i) - Math.rint(cells.number(i)) != 0
          : cells.state(i) == Cells.DECIMAL && !Numbers.isWhole(cells.decimal(i))) {
        marks.set(i);
      }
    }
  }

  private static Scan bounded(Demand.Within demand) {
    Edge edge = Edge.of(demand);
    return (cells, marks) -> {
      for (int i = 0; i < cells.size(); i++) {
        byte state = cells.state(i);

        boolean allowed =
            state == Cells.DOUBLE
                ? edge.allows(cells.number(i))
                : cells.isNull(i)
                    || (state == Cells.DECIMAL
                        && demand.bound().allows(cells.decimal(i).compareTo(demand.limit())));
        if (!allowed) {
          marks.set(i);
        }
      }
    };
  }

  private static Scan length(Demand.Size size) {
    boolean minimum = size.bound() == Bound.MINIMUM;
    int limit = size.limit();
    return (cells, marks) -> {
      markState(cells, Cells.MALFORMED, marks);
      for (int i = 0; i < cells.size(); i++) {
        if (cells.state(i) == Cells.TEXT) {
          String text = cells.text(i);
          int length = text.codePointCount(0, text.length());
          if (minimum ? length < limit : length > limit) {
            marks.set(i);
          }
        }
      }
    };
  }

  private static int sizeOf(Object container) {
    return container instanceof Map<?, ?> map ? map.size() : ((List<?>) container).size();
  }

  private static boolean fitsFloat(Cells cells, int index, int bits) {
    if (!cells.isFinite(index)) {
      return cells.state(index) == Cells.DOUBLE;
    }
    double number =
        cells.state(index) == Cells.DOUBLE
            ? cells.number(index)
            : cells.decimal(index).doubleValue();
    return bits == Float.SIZE ? Float.isFinite((float) number) : Double.isFinite(number);
  }
}
