package dev.penstock.spark.internal.quality;

import dev.penstock.quality.internal.ContractCheck;
import dev.penstock.quality.internal.measure.MetricPlan;
import dev.penstock.quality.internal.measure.MetricValues;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.spi.quality.CheckReport;
import dev.penstock.runtime.spi.quality.DataLocation;
import dev.penstock.runtime.spi.quality.OutputCheck;
import dev.penstock.runtime.spi.quality.RunFacts;
import dev.penstock.runtime.spi.quality.SealedOutput;
import dev.penstock.runtime.spi.quality.SealedPart;
import dev.penstock.spark.internal.input.SparkInputs;
import dev.penstock.spark.internal.quality.redaction.SparkFailures;
import dev.penstock.spark.internal.session.SessionBinding;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** Checks what a job wrote with Spark against its contract, in the session that wrote it. */
public record SparkCheck(
    RunServices run, OutputSpec spec, SessionBinding binding, SparkSession spark, StructType schema)
    implements OutputCheck {
  @Override
  public List<CheckReport> check(SealedOutput output) throws InterruptedException {
    if (spark.sparkContext().isStopped()) {
      throw new JobFailure(
          FailureClass.CONFIG_OR_BUG,
          "Cannot check %s: its Spark session was stopped before the gate. Stop the session after Pipeline.main, not inside the job."
              .formatted(spec.asset()));
    }
    try {
      binding.beginChecks();
      return new ContractCheck(
              spec.declaredAsset(), spec.contract().orElseThrow(), spec.checkedElsewhere())
          .check(output, plans -> measure(output, plans));
    } finally {
      // A cancelled Spark job looks like any other that failed.
      run.throwIfStopped();
    }
  }

  private List<MetricValues> measure(SealedOutput output, List<MetricPlan> plans)
      throws UnreadableDataException, InterruptedException {
    List<SealedFrame> parts = new ArrayList<>();
    for (SealedPart part : output.parts()) {
      parts.add(
          SparkFailures.guard(() -> SealedFrame.ofWritten(spark, part.location(), spec, schema)));
    }
    return SparkEngine.measure(parts, plans, key -> related(output.run(), key.targetNames()));
  }

  private List<Dataset<Row>> related(RunFacts facts, List<String> names)
      throws UnreadableDataException {
    Optional<String> input = facts.relatedInput(names);
    if (input.isPresent()) {
      return List.of(SparkInputs.read(run, spark, input.get(), Optional.empty()));
    }
    List<Dataset<Row>> frames = new ArrayList<>();
    for (DataLocation place : facts.related(names)) {
      frames.add(SealedFrame.ofOtherOutput(spark, place, facts.relatedEncoding(names)));
    }
    return frames;
  }
}
