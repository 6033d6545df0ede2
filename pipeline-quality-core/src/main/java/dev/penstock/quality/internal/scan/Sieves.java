package dev.penstock.quality.internal.scan;

import dev.penstock.quality.internal.model.Bound;
import dev.penstock.quality.internal.model.Column;
import dev.penstock.quality.internal.model.Demand;
import dev.penstock.quality.internal.model.LogicalType;
import dev.penstock.quality.internal.model.Metric;
import dev.penstock.quality.internal.rows.Sieve;
import dev.penstock.quality.internal.value.ValueReader;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Folds a column's commonest demands into one {@link Sieve}. The sieves are records, whose fields
 * the JVM takes for constants, so what a column does not demand costs nothing.
 */
final class Sieves {
  private Sieves() {}

  static boolean canSift(Metric.Violations metric) {
    LogicalType type = metric.column().type();
    return metric.column().parent().isEmpty()
        && !type.isContainer()
        && metric.column().spelling().allows(true)
        && metric.demands().stream()
            .allMatch(
                demand ->
                    demand instanceof Demand.NotNull
                        || demand instanceof Demand.OfType
                        || (type.isTextual()
                            ? demand instanceof Demand.Size
                                || demand instanceof Demand.Listed
                                || demand instanceof Demand.Matches
                            : demand instanceof Demand.Within));
  }

  static Sieve of(Column column, List<Demand> demands) {
    boolean optional = !demands.contains(new Demand.NotNull());
    return column.type().isTextual()
        ? text(demands, optional)
        : ordered(column.type(), demands, optional);
  }

  private static Sieve ordered(LogicalType type, List<Demand> demands, boolean optional) {
    double low = Double.NEGATIVE_INFINITY;
    double high = Double.POSITIVE_INFINITY;
    for (Edge edge : only(Demand.Within.class, demands).map(Edge::of).toList()) {
      if (edge.side() > 0) {
        low = Math.max(low, edge.lastAllowed());
      } else {
        high = Math.min(high, edge.lastAllowed());
      }
    }
    return type == LogicalType.DATE
        ? new Days(optional, day(Math.ceil(low)), day(Math.floor(high)))
        : new Ordered(type, type.isNumeric(), type == LogicalType.INTEGER, optional, low, high);
  }

  private static Sieve text(List<Demand> demands, boolean optional) {
    Predicate<String> test = null;
    for (Demand demand : demands) {
      Predicate<String> next =
          demand instanceof Demand.Listed list
              ? new Listed(new HashSet<>(list.values()), list.wanted())
              : demand instanceof Demand.Matches matches
                  ? new PatternScan(matches.pattern())::surelyMatches
                  : null;
      test = next == null ? test : test == null ? next : test.and(next);
    }
    return new Text(
        optional,
        only(Demand.Size.class, demands)
            .filter(size -> size.bound() == Bound.MINIMUM)
            .mapToInt(Demand.Size::limit)
            .max()
            .orElse(0),
        only(Demand.Size.class, demands)
            .filter(size -> size.bound() == Bound.MAXIMUM)
            .mapToInt(Demand.Size::limit)
            .min()
            .orElse(Integer.MAX_VALUE),
        test);
  }

  private static LocalDate day(double number) {
    return LocalDate.ofEpochDay(
        Math.max(LocalDate.MIN.toEpochDay(), Math.min(LocalDate.MAX.toEpochDay(), (long) number)));
  }

  private static <T> Stream<T> only(Class<T> kind, List<Demand> demands) {
    return demands.stream().filter(kind::isInstance).map(kind::cast);
  }

  private record Ordered(
      LogicalType type, boolean numeric, boolean whole, boolean optional, double low, double high)
      implements Sieve {
    @Override
    public boolean passes(long number) {
      double exact = (double) number;
      return numeric && exact >= low && exact <= high && Math.abs(exact) < 0x1p53;
    }

    @Override
    public boolean passes(double number) {
      return numeric && isAllowed(number);
    }

    @Override
    public boolean passes(@Nullable Object cell) {
      return cell == null ? optional : isAllowed(ValueReader.quickly(type, cell));
    }

    private boolean isAllowed(double number) {
      return number >= low && number <= high && (!whole || number - Math.rint(number) == 0);
    }
  }

  /** Comparing dates is several times as fast as counting their days. */
  private record Days(boolean optional, LocalDate first, LocalDate last) implements Sieve {
    @Override
    public boolean passes(@Nullable Object cell) {
      return cell == null
          ? optional
          : cell instanceof LocalDate day && !day.isBefore(first) && !day.isAfter(last);
    }
  }

  private record Text(
      boolean optional, int minLength, int maxLength, @Nullable Predicate<String> test)
      implements Sieve {
    @Override
    public boolean passes(@Nullable Object cell) {
      if (cell instanceof String text) {
        return isAllowed(text);
      }
      return cell == null
          ? optional
          : cell instanceof Enum<?> constant && isAllowed(constant.name());
    }

    private boolean isAllowed(String text) {
      return (maxLength == Integer.MAX_VALUE || text.length() <= maxLength)
          && (minLength == 0 || text.codePointCount(0, text.length()) >= minLength)
          && (test == null || test.test(text));
    }
  }

  private record Listed(Set<String> values, boolean wanted) implements Predicate<String> {
    @Override
    public boolean test(String text) {
      return values.contains(text) == wanted;
    }
  }
}
