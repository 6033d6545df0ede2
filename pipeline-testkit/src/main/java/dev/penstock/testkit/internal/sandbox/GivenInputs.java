package dev.penstock.testkit.internal.sandbox;

import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.SpellingHint;
import dev.penstock.runtime.store.Arrival;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Sets up a definition's inputs and state, and refuses those that the definition does not declare.
 */
public record GivenInputs(TestSandbox sandbox, PipelineSpec spec) {
  public void published(String asset, Optional<Partition> partition, Path data) {
    requireInput(asset, false);
    Arrival arrival = Arrival.of(asset, sandbox.keep(data).toString());
    if (partition.isPresent()) {
      Grain grain = partition.get().value().contains("T") ? Grain.HOUR : Grain.DAY;
      arrival = arrival.partition(partition.get()).grain(grain, spec.timeline().zone());
    }
    sandbox.store().assets().record(arrival);
  }

  public void external(String asset, String location) {
    requireInput(asset, true);
    sandbox.externals().put(asset, location);
  }

  public void state(String name, String value) {
    if (!spec.isIncremental()) {
      throw PipelineException.invalid(
          "Cannot give state to %s: it has no output with mode append or merge."
              .formatted(spec.pipelineId()));
    }
    spec.outputs().forEach(output -> sandbox.storeFile().putState(output.asset(), name, value));
  }

  /** Refuses an input of a stream that cannot have records. */
  public void requireTopic(String asset) {
    if (!isTopic(declared(asset))) {
      throw PipelineException.invalid(
          "Cannot give records of %s to %s: that input is not a topic."
              .formatted(asset, spec.pipelineId()));
    }
  }

  /**
   * An input of a stream that is neither external nor published by the test is another stream's
   * topic.
   */
  public boolean isTopic(InputSpec input) {
    return input.topic().isPresent()
        || (input.external().isEmpty() && sandbox.store().assets().find(input.asset()).isEmpty());
  }

  private void requireInput(String asset, boolean external) {
    InputSpec input = declared(asset);
    String cannot = "Cannot give " + asset + " to " + spec.pipelineId() + ": ";
    if (input.topic().isPresent()) {
      throw PipelineException.invalid(cannot + "it is a topic. Give its records in a step.");
    }
    if (input.external().isPresent() != external) {
      throw PipelineException.invalid(
          cannot
              + (external
                  ? "it is not external. Use givenPublished."
                  : "it is external. Use givenExternal."));
    }
  }

  private InputSpec declared(String asset) {
    List<String> names = spec.inputs().stream().map(InputSpec::asset).toList();
    String cannot = "Cannot give " + asset + " to " + spec.pipelineId() + ": ";
    if (!names.contains(asset)) {
      throw PipelineException.invalid(
          cannot
              + "it is not among the definition's inputs"
              + SpellingHint.hint(asset, names)
              + ".");
    }
    return spec.inputs().get(names.indexOf(asset));
  }
}
