package dev.penstock.runtime.internal.spec;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.check.CheckSpec;
import dev.penstock.runtime.internal.check.InstalledChecks;
import dev.penstock.runtime.internal.plugin.ServiceLookup;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.time.CronSchedule;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A {@link Definition}: what is stored, and the folder on this machine that it was read from.
 *
 * @param cronWithoutGrain its schedule's expression, if the author named no grain and so may not
 *     know that a run covers one day
 */
public record LoadedDefinition(PipelineSpec spec, Path folder, Optional<String> cronWithoutGrain)
    implements Definition {
  /** Wraps a spec that came from a store, and not from its author's text. */
  public LoadedDefinition(PipelineSpec spec, Path folder) {
    this(spec, folder, Optional.empty());
  }

  /**
   * Refuses the definitions whose schedules skip days without saying so, all in one message. Such
   * definitions still load, since a run for a named date is not harmed.
   */
  public static void requireDeployable(List<LoadedDefinition> definitions) {
    String refusals =
        definitions.stream().flatMap(each -> each.skippedDays().stream()).collect(joining("\n"));
    if (!refusals.isEmpty()) {
      throw PipelineException.invalid(refusals);
    }
  }

  private Optional<String> skippedDays() {
    return cronWithoutGrain
        .filter(expression -> !CronSchedule.parse(expression, ZoneOffset.UTC).firesEveryDay())
        .map(
            expression ->
                "Cannot deploy %s: its schedule %s does not fire every day, and with no 'grain' each run covers one day, so the other days would get no run. Set 'schedule.grain' to week, month or tick to cover them, or to day if they are meant to be left out."
                    .formatted(pipelineId(), SafeText.quote(expression)));
  }

  @Override
  public String pipelineId() {
    return spec.pipelineId();
  }

  /**
   * Reads its contracts and the options of its checks, and returns warnings for their author. A
   * check that is not installed here gets only a warning, since the job's own jars may have it.
   *
   * @throws PipelineException listing the mistakes of the first that has any
   */
  public List<String> validateContracts() {
    if (spec.isStream()) {
      return streamWarnings(spec);
    }
    List<String> warnings = new ArrayList<>();
    for (OutputSpec output : spec.outputs()) {
      for (CheckSpec check : output.allChecks()) {
        InstalledChecks installed = InstalledChecks.onClasspath();
        if (installed.has(check)) {
          warnings.addAll(installed.create(output.declaredAsset(), check).warnings());
        } else if (check.name().equals(CheckSpec.CONTRACT)) {
          throw ServiceLookup.missing(
              "read the contract of " + output.asset(), "pipeline-quality-core");
        } else {
          warnings.add(
              "the check %s of %s is not installed here, so its name and options are validated only when a run starts"
                  .formatted(check.name(), output.asset()));
        }
      }
    }
    return warnings;
  }

  /** As {@link #validateContracts}, for a stream, which has no custom checks. */
  public static List<String> streamWarnings(PipelineSpec stream) {
    return stream.outputs().stream().anyMatch(OutputSpec::hasChecks)
        ? ServiceLookup.require(
                ContractFacts.class,
                "read the contracts of " + stream.pipelineId(),
                "pipeline-quality-core")
            .checkStream(stream)
        : List.of();
  }

  @Override
  public String owner() {
    return spec.owner();
  }
}
