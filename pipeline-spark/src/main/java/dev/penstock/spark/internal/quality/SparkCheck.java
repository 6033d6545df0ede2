package dev.penstock.spark.internal.quality;

import dev.penstock.quality.internal.ContractCheck;
import dev.penstock.quality.internal.measure.Measurement;
import dev.penstock.quality.internal.measure.Plan;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.check.OutputCheck;
import dev.penstock.runtime.internal.check.Place;
import dev.penstock.runtime.internal.check.SealedOutput;
import dev.penstock.runtime.internal.check.Surroundings;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.spark.internal.Binding;
import dev.penstock.spark.internal.Inputs;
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
  private final Binding binding;
  private final SparkSession spark;
  private final StructType schema;

  public SparkCheck(RunServices run, Binding binding, SparkSession spark, StructType schema) {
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
  public List<Report> check(SealedOutput output) throws InterruptedException {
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

  private List<Measurement> measure(SealedOutput output, List<Plan> plans)
      throws UnreadableDataException, InterruptedException {
    List<Staged> parts = new ArrayList<>();
    for (SealedOutput.Part part : output.parts()) {
      parts.add(Faults.guard(() -> Staged.own(spark, part.place(), output.spec(), schema)));
    }
    return SparkEngine.measure(
        parts, plans, key -> related(output.surroundings(), key.targetNames()));
  }

  private List<Dataset<Row>> related(Surroundings surroundings, List<String> names)
      throws UnreadableDataException {
    Optional<String> input = surroundings.relatedInput(names);
    if (input.isPresent()) {
      return List.of(Inputs.read(run, spark, input.get(), Optional.empty()));
    }
    List<Dataset<Row>> frames = new ArrayList<>();
    for (Place place : surroundings.related(names)) {
      frames.add(Staged.sibling(spark, place, surroundings.relatedEncoding(names)));
    }
    return frames;
  }
}
