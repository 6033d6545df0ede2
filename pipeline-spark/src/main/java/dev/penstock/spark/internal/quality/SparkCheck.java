package dev.penstock.spark.internal.quality;

import dev.penstock.quality.internal.ContractCheck;
import dev.penstock.quality.internal.measure.MetricPlan;
import dev.penstock.quality.internal.measure.MetricValues;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.check.DefaultSealedOutput;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.spi.quality.DataLocation;
import dev.penstock.runtime.spi.quality.OutputCheck;
import dev.penstock.runtime.spi.quality.RunFacts;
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

/** Checks what a job wrote with Spark, in the session that wrote it. */
public final class SparkCheck implements OutputCheck {
  private final RunServices run;
  private final SessionBinding binding;
  private final SparkSession spark;
  private final StructType schema;

  public SparkCheck(RunServices run, SessionBinding binding, SparkSession spark, StructType schema) {
    this.run = run;
    this.binding = binding;
    this.spark = spark;
    this.schema = schema;
  }

  @Override
  public List<String> validate(OutputSpec output) {
    return new ContractCheck().validate(output);
  }

  @Override
  public List<ContractReport> check(DefaultSealedOutput output) throws InterruptedException {
    if (spark.sparkContext().isStopped()) {
      throw new JobFailure(
          FailureClass.CONFIG_OR_BUG,
          "Cannot check %s: its Spark session was stopped before the gate. Stop the session after Pipeline.main, not inside the job."
              .formatted(output.spec().asset()));
    }
    try {
      return binding.checking(
          () -> new ContractCheck().check(output, plans -> measure(output, plans)));
    } catch (InterruptedException | RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    } finally {
      // A cancelled Spark job looks like any other that failed.
      run.throwIfStopped();
    }
  }

  private List<MetricValues> measure(DefaultSealedOutput output, List<MetricPlan> plans)
      throws UnreadableDataException, InterruptedException {
    List<SealedFrame> parts = new ArrayList<>();
    for (DefaultSealedOutput.OutputPart part : output.parts()) {
      parts.add(SparkFailures.guard(() -> SealedFrame.own(spark, part.place(), output.spec(), schema)));
    }
    return SparkEngine.measure(
        parts, plans, key -> related(output.surroundings(), key.targetNames()));
  }

  private List<Dataset<Row>> related(RunFacts surroundings, List<String> names)
      throws UnreadableDataException {
    Optional<String> input = surroundings.relatedInput(names);
    if (input.isPresent()) {
      return List.of(SparkInputs.read(run, spark, input.get(), Optional.empty()));
    }
    List<Dataset<Row>> frames = new ArrayList<>();
    for (DataLocation place : surroundings.related(names)) {
      frames.add(SealedFrame.sibling(spark, place, surroundings.relatedEncoding(names)));
    }
    return frames;
  }
}
