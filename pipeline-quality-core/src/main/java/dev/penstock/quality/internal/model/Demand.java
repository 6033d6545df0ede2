package dev.penstock.quality.internal.model;

import dev.penstock.quality.internal.value.Value;
import java.math.BigDecimal;
import java.util.Set;

/** What a single value must be. A null breaks only {@link NotNull} and {@link InPartition}. */
public sealed interface Demand {
  /** Completes "The column c ...". */
  String breach(Column column);

  record NotNull() implements Demand {
    @Override
    public String breach(Column column) {
      return "is null";
    }
  }

  record OfType() implements Demand {
    @Override
    public String breach(Column column) {
      Spelling spelling = column.spelling();
      return "is not "
          + spelling
              .format()
              .map(format -> "a " + column.type().word() + " written as " + format)
              .orElse(column.type().description())
          + spelling
              .zoned()
              .map(zoned -> zoned ? " with an offset" : " without its offset")
              .orElse("");
    }
  }

  /**
   * A bound, which NaN and values of another type break too.
   *
   * @param limit as {@link Value.Exact} has it
   * @param shown the limit as the contract spells it
   */
  record Within(Bound bound, BigDecimal limit, String shown) implements Demand {
    @Override
    public String breach(Column column) {
      return "is " + bound.breach() + " " + shown;
    }
  }

  record MultipleOf(BigDecimal divisor) implements Demand {
    @Override
    public String breach(Column column) {
      return "is no multiple of " + divisor;
    }
  }

  /** A bound on a string's code points, an array's items or an object's properties. */
  record Size(Bound bound, int limit) implements Demand {
    @Override
    public String breach(Column column) {
      String unit =
          switch (column.type()) {
            case ARRAY -> "items";
            case OBJECT -> "properties";
            default -> "characters";
          };
      return "has %s than %s %s".formatted(bound == Bound.MINIMUM ? "fewer" : "more", limit, unit);
    }
  }

  /**
   * The ECMA-262 pattern is found in the value's spelling.
   *
   * @param name what messages call it
   */
  record Matches(String pattern, String name) implements Demand {
    @Override
    public String breach(Column column) {
      return "does not match " + name;
    }
  }

  /** The value is, or unless {@code wanted} is not, in a list. */
  record Listed(Set<String> values, boolean wanted) implements Demand {
    @Override
    public String breach(Column column) {
      return wanted ? "is not among the valid values" : "counts as missing";
    }
  }

  /** The object has these properties, and none of them is null. */
  record HasProperties(Set<String> names) implements Demand {
    @Override
    public String breach(Column column) {
      return "lacks a required property";
    }
  }

  record DistinctItems() implements Demand {
    @Override
    public String breach(Column column) {
      return "holds an item twice";
    }
  }

  /** The vector's length is 1, to within a thousandth. */
  record Normalized() implements Demand {
    @Override
    public String breach(Column column) {
      return "is not of length 1";
    }
  }

  /** The number does not overflow a binary floating-point type of 32 or 64 bits. */
  record FitsFloat(int bits) implements Demand {
    @Override
    public String breach(Column column) {
      return "does not fit f" + bits;
    }
  }

  record InPartition(PartitionSpan span) implements Demand {
    @Override
    public String breach(Column column) {
      return "is not a day or time of the partition " + span.partition();
    }
  }
}
