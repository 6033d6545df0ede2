package dev.penstock.testkit.internal.sandbox;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.LogSpec;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.spi.sink.BuiltInSinks;
import java.util.Optional;

/**
 * Points a definition's locations into a sandbox, and takes it out of its pool, which the sandbox's
 * policy lacks.
 */
public final class LocationRedirector {
  private LocationRedirector() {}

  public static LoadedDefinition of(LoadedDefinition definition, TestSandbox sandbox) {
    PipelineSpec spec = definition.spec();
    return new LoadedDefinition(
        new PipelineSpec(
            spec.pipelineId(),
            spec.owner(),
            spec.version(),
            spec.program(),
            spec.inputs().stream().map(input -> input(input, sandbox)).toList(),
            spec.outputs().stream().map(LocationRedirector::output).toList(),
            spec.timeline(),
            spec.schedule(),
            spec.policies(),
            new PipelineSpec.RunLimits(
                spec.limits().timeout(),
                spec.limits().lease(),
                spec.limits().maxAttempts(),
                Optional.empty()),
            spec.deadLetters()
                .map(
                    letters ->
                        new PipelineSpec.DeadLetters(
                            Optional.empty(), letters.maxRejected(), letters.maxPercent())),
            spec.afterPublish(),
            // A test must never page anyone, whatever variables it sets.
            Optional.empty(),
            spec.logs().map(LogSpec::inHome),
            spec.stream()),
        definition.folder());
  }

  /**
   * An SQL table keeps its name, in the sandbox's database. Every other output becomes a folder in
   * the home, since its own sink could lead to a real catalog or bucket.
   */
  private static OutputSpec output(OutputSpec output) {
    if (output.connection().isPresent()) {
      return output.movedTo(output.asset(), output.sink(), output.location(), output.table());
    }
    if (output.table().filter(OutputSpec.TableSpec::isIncremental).isPresent()) {
      throw PipelineException.invalid(
          "Cannot launch the job: the kit has no stand-in for appending or merging to the %s table %s. Run it with PipelineRuntime, on a catalog of the test's own."
              .formatted(
                  output.customSink().isPresent() ? output.sink() : "Iceberg",
                  output.location().orElseThrow()));
    }
    return output.movedTo(
        output.asset(), BuiltInSinks.directory().name(), Optional.empty(), Optional.empty());
  }

  private static InputSpec input(InputSpec input, TestSandbox sandbox) {
    Optional<String> given = Optional.ofNullable(sandbox.externals().get(input.asset()));
    boolean realPlace =
        input.external().filter(it -> it.matches("[^$].*[/\\\\].*|/.*")).isPresent();
    if (given.isEmpty() && realPlace) {
      throw PipelineException.invalid(
          "Cannot launch the job: its input %s is outside the test, at %s. Stand in for it with givenExternal."
              .formatted(input.asset(), input.external().orElseThrow()));
    }
    return new InputSpec(
        input.asset(),
        input.snapshot(),
        input.lastPartitions(),
        input.onMissing(),
        input.external().map(given::orElse),
        input.freshness(),
        input.topic());
  }
}
