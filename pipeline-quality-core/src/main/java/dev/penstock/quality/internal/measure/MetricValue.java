package dev.penstock.quality.internal.measure;

import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.rows.ColumnGap;
import dev.penstock.quality.internal.value.ExactNumbers;
import dev.penstock.quality.internal.value.ParsedValue;
import dev.penstock.quality.internal.value.ScalarValues;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The value that an engine found for one {@link DataMetric}, or the reason why it found none. */
public sealed interface MetricValue {
  /** This value without row numbers, for rows that have no order. */
  default MetricValue withoutRowNumbers() {
    return this;
  }

  /** Adds the value of other rows to this one. The sum has no row numbers. */
  default MetricValue plus(MetricValue other) {
    return this;
  }

  /**
   * The rows that a metric counted.
   *
   * @param nulls the rows with a null in a primary key, which are not among the {@code hits}
   * @param doubtful the rows that would count too, if their empty strings stand for null
   * @param onBlanks how many of the hits and nulls are {@link MetricValues#blanks}
   * @param mistyped whether a hit is NaN or of another type
   */
  record RowCounts(
      MatchedRows hits,
      MatchedRows nulls,
      MatchedRows doubtful,
      long onBlanks,
      boolean mistyped,
      CountNote note)
      implements MetricValue {
    public static final RowCounts ZERO = of(MatchedRows.NONE);

    /** Counts from an engine that does not know where the rows are. */
    public static RowCounts of(long hits, long nulls, boolean mistyped) {
      MatchedRows none = MatchedRows.NONE;
      return new RowCounts(
          MatchedRows.of(hits), MatchedRows.of(nulls), none, 0, mistyped, CountNote.NONE);
    }

    public static RowCounts of(MatchedRows hits) {
      return new RowCounts(hits, MatchedRows.NONE, MatchedRows.NONE, 0, false, CountNote.NONE);
    }

    public RowCounts with(MatchedRows newHits, MatchedRows newNulls) {
      return new RowCounts(newHits, newNulls, doubtful, onBlanks, mistyped, note);
    }

    @Override
    public MetricValue withoutRowNumbers() {
      return with(hits.withoutRowNumbers(), nulls.withoutRowNumbers());
    }

    @Override
    public MetricValue plus(MetricValue other) {
      return other instanceof RowCounts more
          ? new RowCounts(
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
   * Statistics of a column's finite values, in the form of {@link ParsedValue.ExactValue}.
   *
   * @param unusable the rows with any other value that is not null
   * @param above how many values lie above the ceiling, and are in no other figure
   * @param sum zero unless it was asked for
   */
  record ColumnStats(
      long values,
      long above,
      MatchedRows unusable,
      BigDecimal sum,
      Optional<BigDecimal> min,
      Optional<BigDecimal> max)
      implements MetricValue {
    @Override
    public MetricValue withoutRowNumbers() {
      return new ColumnStats(values, above, unusable.withoutRowNumbers(), sum, min, max);
    }

    @Override
    public MetricValue plus(MetricValue other) {
      return other instanceof ColumnStats more
          ? new ColumnStats(
              values + more.values,
              above + more.above,
              unusable.plus(more.unusable),
              sum.add(more.sum),
              Stream.concat(min.stream(), more.min.stream()).min(BigDecimal::compareTo),
              Stream.concat(max.stream(), more.max.stream()).max(BigDecimal::compareTo))
          : other;
    }
  }

  /** The one number that an SQL rule's query gave. */
  record QueryFigure(BigDecimal figure) implements MetricValue {
    public static final NotMeasured MISSHAPEN =
        new NotMeasured("the query must give one row with one column");
    public static final NotMeasured NO_FIGURE =
        new NotMeasured("the query must give a finite number, or true or false");

    /** Reads the query's one cell, which must be a finite number or a boolean. */
    public static MetricValue of(@Nullable Object cell) {
      if (cell instanceof Boolean truth) {
        return new QueryFigure(truth ? BigDecimal.ONE : BigDecimal.ZERO);
      }
      if (cell == null) {
        return new NotMeasured("the query gave null; say what that means with coalesce");
      }
      return cell instanceof Number
              && ExactNumbers.read(ScalarValues.spell(cell)) instanceof ParsedValue.ExactValue exact
          ? new QueryFigure(exact.number())
          : NO_FIGURE;
    }
  }

  /** The data cannot supply a column. */
  record NoColumn(ColumnGap gap) implements MetricValue {}

  /** The metric could not be measured. The {@code cause} is a clause that holds no cell value. */
  record NotMeasured(String cause) implements MetricValue {
    /** The failure for a number that is too large to compute with; {@code where} may be empty. */
    public static NotMeasured oversized(String subject, String where) {
      return new NotMeasured(subject + " is past the limit of " + ExactNumbers.LIMITS + where);
    }

    public static NotMeasured noDataFor(String object) {
      return new NotMeasured(
          "there is no data for "
              + object
              + "; make it an input or an output of the run, or give it to the check");
    }
  }
}
