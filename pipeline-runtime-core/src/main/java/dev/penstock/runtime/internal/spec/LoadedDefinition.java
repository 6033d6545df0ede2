package dev.penstock.runtime.internal.spec;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.check.OutputCheck;
import dev.penstock.runtime.internal.launch.Services;
import java.nio.file.Path;
import java.util.List;

/** A {@link Definition}: what is stored, and the folder on this machine that it was read from. */
public record LoadedDefinition(PipelineSpec spec, Path folder) implements Definition {
  @Override
  public String pipelineId() {
    return spec.pipelineId();
  }

  /**
   * Reads its contracts, and returns warnings for their author.
   *
   * @throws PipelineException listing the mistakes of the first that has any
   */
  public List<String> validateContracts() {
    return spec.outputs().stream()
        .filter(output -> output.contract().isPresent())
        .flatMap(
            output ->
                Services.load(OutputCheck.class).stream()
                    .findFirst()
                    .orElseThrow(
                        () ->
                            Services.missing(
                                "read the contract of " + output.asset(), "pipeline-quality-core"))
                    .validate(output)
                    .stream())
        .toList();
  }

  @Override
  public String owner() {
    return spec.owner();
  }
}
