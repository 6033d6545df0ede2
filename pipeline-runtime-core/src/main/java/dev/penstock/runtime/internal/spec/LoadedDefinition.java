package dev.penstock.runtime.internal.spec;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.check.OutputCheck;
import dev.penstock.runtime.internal.launch.Services;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A {@link Definition}: what is stored, and the folder on this machine that it was read from.
 *
 * @param scheduleGap why its schedule may not be deployed as written. A run for a date that someone
 *     names is not harmed by that, so the definition still loads.
 */
public record LoadedDefinition(PipelineSpec spec, Path folder, Optional<String> scheduleGap)
    implements Definition {
  /** For a spec that was not just read from its author's text. */
  public LoadedDefinition(PipelineSpec spec, Path folder) {
    this(spec, folder, Optional.empty());
  }

  /** Refuses those whose schedules skip days without saying so, all in one message. */
  public static void requireDeployable(List<LoadedDefinition> definitions) {
    String refusals =
        definitions.stream()
            .flatMap(
                each ->
                    each
                        .scheduleGap()
                        .map(gap -> "Cannot deploy %s: %s.".formatted(each.pipelineId(), gap))
                        .stream())
            .collect(joining("\n"));
    if (!refusals.isEmpty()) {
      throw PipelineException.invalid(refusals);
    }
  }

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
