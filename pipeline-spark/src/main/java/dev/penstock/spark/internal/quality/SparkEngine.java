package dev.penstock.spark.internal.quality;

import dev.penstock.quality.internal.measure.Hits;
import dev.penstock.quality.internal.measure.Measure;
import dev.penstock.quality.internal.measure.Measurement;
import dev.penstock.quality.internal.measure.Plan;
import dev.penstock.quality.internal.model.Metric;
import dev.penstock.quality.internal.rows.Gap;
import dev.penstock.quality.internal.rows.UnreadableDataException;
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
  public interface Related {
    /** Empty if there is no such data. */
    List<Dataset<Row>> find(Metric.Orphans key) throws UnreadableDataException;
  }

  private SparkEngine() {}

  /**
   * Gives a measurement for each part and its plan. What {@link Measurement#pushedDown} lists was
   * measured with no row handed to the row engine.
   *
   * @throws JobFailure if the data is out of reach for now
   */
  public static List<Measurement> measure(List<Staged> parts, List<Plan> plans, Related related)
      throws UnreadableDataException, InterruptedException {
    return parts.isEmpty()
        ? List.of()
        : Faults.guard(() -> run(parts, new Findings(plans), related));
  }

  private static List<Measurement> run(List<Staged> parts, Findings findings, Related related)
      throws UnreadableDataException, InterruptedException, AnalysisException {
    Frame frame =
        new Frame("the data", parts.stream().map(Staged::rows).toList(), findings.columns());
    for (Metric metric : findings.open(Metric.class)) {
      Optional<Gap> gap = frame.gap(metric.columns());
      if (gap.isPresent()) {
        findings.putEverywhere(metric, new Measure.Missing(gap.get()));
      } else if (metric instanceof Metric.Presence && Frame.isFlat(metric)) {
        findings.putEverywhere(metric, Measure.Count.of(Hits.NONE));
      }
    }
    new Proofs(frame, findings).prove(Footers.read(frame, parts));
    new Aggregation(frame, findings).measure();
    Map<Metric.Repeats, Suspects> suspects = new HashPass(frame, findings).measure();
    SqlRules.measure(frame, findings);
    findings.markPushedDown();
    RowPass.measure(frame, findings);
    new KeyPass(frame, findings).measure(suspects, related);
    return findings.measurements();
  }
}
