package dev.penstock.quality.internal.measure;

import dev.penstock.quality.internal.model.Metric;
import dev.penstock.quality.internal.rows.Gap;
import dev.penstock.quality.internal.value.Numbers;
import dev.penstock.quality.internal.value.Scalars;
import dev.penstock.quality.internal.value.Value;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What became of one {@link Metric}. */
public sealed interface Measure {
  /** The same without row numbers, for rows that have no order. */
  default Measure unlocated() {
    return this;
  }

  /** The measure of these rows and of others, which has no row numbers. */
  default Measure plus(Measure other) {
    return this;
  }

  /**
   * Counted rows.
   *
   * @param nulls the rows with a null in a primary key, which are not among the {@code hits}
   * @param doubtful the rows that would count too, if their empty strings stand for null
   * @param onBlanks how many of the hits and nulls are {@link Measurement#blanks}
   * @param mistyped whether a hit is NaN or of another type
   */
  record Count(Hits hits, Hits nulls, Hits doubtful, long onBlanks, boolean mistyped, Note note)
      implements Measure {
    public static Count of(Hits hits) {
      return new Count(hits, Hits.NONE, Hits.NONE, 0, false, Note.NONE);
    }

    public Count with(Hits newHits, Hits newNulls) {
      return new Count(newHits, newNulls, doubtful, onBlanks, mistyped, note);
    }

    @Override
    public Measure unlocated() {
      return with(hits.unlocated(), nulls.unlocated());
    }

    @Override
    public Measure plus(Measure other) {
      return other instanceof Count more
          ? new Count(
              hits.plus(more.hits),
              nulls.plus(more.nulls),
              doubtful.plus(more.doubtful),
              onBlanks + more.onBlanks,
              mistyped || more.mistyped,
              note.plus(more.note))
          : other;
    }

    public long total() {
      return hits.count() + nulls.count();
    }
  }

  /**
   * The finite values of a column, as {@link Value.Exact} has them.
   *
   * @param unusable the rows with any other value that is not null
   * @param above how many values lie above the ceiling, and are in no other figure
   * @param sum zero unless it was asked for
   */
  record Figures(
      long values,
      long above,
      Hits unusable,
      BigDecimal sum,
      Optional<BigDecimal> min,
      Optional<BigDecimal> max)
      implements Measure {
    @Override
    public Measure unlocated() {
      return new Figures(values, above, unusable.unlocated(), sum, min, max);
    }

    @Override
    public Measure plus(Measure other) {
      return other instanceof Figures more
          ? new Figures(
              values + more.values,
              above + more.above,
              unusable.plus(more.unusable),
              sum.add(more.sum),
              Stream.concat(min.stream(), more.min.stream()).min(BigDecimal::compareTo),
              Stream.concat(max.stream(), more.max.stream()).max(BigDecimal::compareTo))
          : other;
    }
  }

  /** What a query gave. */
  record Scalar(BigDecimal figure) implements Measure {
    public static final Failure MISSHAPEN =
        new Failure("the query must give one row with one column");
    public static final Failure NO_FIGURE =
        new Failure("the query must give a finite number, or true or false");

    /** A failure unless the query's one cell is a finite number or a truth. */
    public static Measure of(@Nullable Object cell) {
      if (cell instanceof Boolean truth) {
        return new Scalar(truth ? BigDecimal.ONE : BigDecimal.ZERO);
      }
      if (cell == null) {
        return new Failure("the query gave null; say what that means with coalesce");
      }
      return cell instanceof Number
              && Numbers.read(Scalars.spell(cell)) instanceof Value.Exact exact
          ? new Scalar(exact.number())
          : NO_FIGURE;
    }
  }

  /** The data cannot supply a column. */
  record Missing(Gap gap) implements Measure {}

  /** The {@code cause} is a clause that holds no cell value. */
  record Failure(String cause) implements Measure {
    /** For a number that cannot be worked with; {@code where} may be empty. */
    public static Failure oversized(String subject, String where) {
      return new Failure(subject + " is past the limit of " + Numbers.LIMITS + where);
    }

    public static Failure noDataFor(String object) {
      return new Failure(
          "there is no data for "
              + object
              + "; make it an input or an output of the run, or give it to the check");
    }
  }
}
