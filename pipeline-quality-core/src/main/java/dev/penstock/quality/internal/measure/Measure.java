package dev.penstock.quality.internal.measure;

import dev.penstock.quality.internal.model.Metric;
import dev.penstock.quality.internal.rows.Gap;
import dev.penstock.quality.internal.value.Value;
import java.math.BigDecimal;
import java.util.Optional;

/** What became of one {@link Metric}. */
public sealed interface Measure {
  /** The same without row numbers, for rows that have no order. */
  default Measure unlocated() {
    return this;
  }

  /**
   * Counted rows.
   *
   * @param nulls the rows with a null in a primary key, which are not among the {@code hits}
   * @param doubtful the rows that would count too, if their empty strings stand for null
   * @param onBlanks how many of the hits and nulls are {@link Measurement#blanks}
   * @param mistyped whether a hit is NaN or of another type
   * @param note continues the message, as ", counting ..." does; may be empty
   */
  record Count(Hits hits, Hits nulls, Hits doubtful, long onBlanks, boolean mistyped, String note)
      implements Measure {
    public static Count of(Hits hits) {
      return new Count(hits, Hits.NONE, Hits.NONE, 0, false, "");
    }

    public Count with(Hits newHits, Hits newNulls) {
      return new Count(newHits, newNulls, doubtful, onBlanks, mistyped, note);
    }

    @Override
    public Measure unlocated() {
      return with(hits.unlocated(), nulls.unlocated());
    }

    public long total() {
      return hits.count() + nulls.count();
    }
  }

  /**
   * The finite values of a column, as {@link Value.Exact} has them.
   *
   * @param unusable the rows with any other value that is not null
   * @param sum zero unless it was asked for
   */
  record Figures(
      long values,
      Hits unusable,
      BigDecimal sum,
      Optional<BigDecimal> min,
      Optional<BigDecimal> max)
      implements Measure {
    @Override
    public Measure unlocated() {
      return new Figures(values, unusable.unlocated(), sum, min, max);
    }
  }

  record Scalar(BigDecimal figure) implements Measure {}

  /** The data cannot supply a column. */
  record Missing(Gap gap) implements Measure {}

  /** The {@code cause} is a clause that holds no cell value. */
  record Failure(String cause) implements Measure {}
}
