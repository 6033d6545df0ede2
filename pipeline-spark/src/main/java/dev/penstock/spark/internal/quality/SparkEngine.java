package dev.penstock.spark.internal.quality;

import dev.penstock.quality.internal.measure.MetricPlan;
import dev.penstock.quality.internal.measure.MetricValue;
import dev.penstock.quality.internal.measure.MetricValues;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.rows.ColumnGap;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.spark.internal.quality.redaction.SparkFailures;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Measures all the partitions of an output together. Each step takes the metrics that it is sure to
 * count as the row engine does, and the row engine itself, on the executors, takes the rest.
 */
public final class SparkEngine {
  /** Finds what a relationship points at. */
  public interface RelatedFrames {
    /** Empty if there is no such data. */
    List<Dataset<Row>> find(DataMetric.OrphanKeys key) throws UnreadableDataException;
  }

  private SparkEngine() {}

  /**
   * Gives a measurement for each part and its plan. What {@link MetricValues#pushedDown} lists was
   * measured with no row handed to the row engine.
   *
   * @throws JobFailure if the data is out of reach for now
   */
  public static List<MetricValues> measure(
      List<SealedFrame> parts, List<MetricPlan> plans, RelatedFrames related)
      throws UnreadableDataException, InterruptedException {
    return parts.isEmpty()
        ? List.of()
        : SparkFailures.guard(() -> run(parts, new PartMetrics(plans), related));
  }

  private static List<MetricValues> run(
      List<SealedFrame> parts, PartMetrics findings, RelatedFrames related)
      throws UnreadableDataException, InterruptedException, AnalysisException {
    CheckedFrame frame =
        new CheckedFrame(
            "the data", parts.stream().map(SealedFrame::rows).toList(), findings.columns());
    for (DataMetric metric : findings.unmeasured(DataMetric.class)) {
      Optional<ColumnGap> gap = frame.gap(metric.columns());
      if (gap.isPresent()) {
        findings.putEverywhere(metric, new MetricValue.NoColumn(gap.get()));
      } else if (metric instanceof DataMetric.ColumnPresence && CheckedFrame.isFlat(metric)) {
        findings.putEverywhere(metric, MetricValue.RowCounts.ZERO);
      }
    }
    new FooterPass(frame, findings).prove(ParquetFooters.read(frame, parts));
    new AggregatePass(frame, findings).measure();
    Map<DataMetric.RepeatedKeys, RepeatedHashes> suspects = new HashPass(frame, findings).measure();
    SqlRulePass.measure(frame, findings);
    findings.markPushedDown();
    RowPass.measure(frame, findings);
    new KeyPass(frame, findings).measure(suspects, related);
    return findings.measurements();
  }
}
