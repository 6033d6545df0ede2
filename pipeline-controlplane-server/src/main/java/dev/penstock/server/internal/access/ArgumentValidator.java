package dev.penstock.server.internal.access;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.cost.UsageFigures;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.AttemptProgress;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.GateSubmission;
import dev.penstock.runtime.internal.protocol.LaunchCommand;
import dev.penstock.runtime.internal.protocol.MarkerTakeover;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.NotifyRule;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.ScheduleSpec;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.time.CronSchedule;
import dev.penstock.runtime.store.BackfillRequest;
import java.time.Duration;
import java.util.Collection;
import java.util.Optional;

/**
 * Refuses arguments that our own client would never send. Names from the wire become folders on
 * other machines, and have not been through the checks of the definition reader.
 */
final class ArgumentValidator {
  private ArgumentValidator() {}

  static void check(Object argument) {
    if (argument instanceof Collection<?> several) {
      several.forEach(ArgumentValidator::check);
    } else if (argument instanceof LaunchCommand launch) {
      launch(launch);
    } else if (argument instanceof AttemptProgress tally) {
      require(
          tally.usage().stream().allMatch(UsageFigures::isPlausible), "its usage is out of bounds");
    } else if (argument instanceof GateSubmission submission) {
      check(submission.tally());
      submission.versions().forEach(version -> NameRules.require("version", version.version()));
    } else if (argument instanceof LoadedDefinition definition) {
      definition(definition.spec());
    } else if (argument instanceof BackfillRequest request) {
      check(request.definition());
    } else if (argument instanceof MarkerTakeover takeover) {
      for (MarkerTakeover.FoundMarker found : takeover.found()) {
        require(
            takeover.layout().slot(found.slot().partitionName()).equals(Optional.of(found.slot())),
            "a slot is not the asset's");
        NameRules.require("version", found.version());
      }
    } else if (argument instanceof AttemptStore.AttemptLease lease) {
      require(lease.attempt() > 0, "attempts count from 1");
    }
  }

  private static void launch(LaunchCommand launch) {
    NameRules.require("run", launch.runId());
    NameRules.require("attempt", launch.attemptId());
    definition(launch.definition());
    require(
        launch.layouts().stream()
            .map(AssetLayout::asset)
            .toList()
            .equals(launch.definition().outputs().stream().map(OutputSpec::asset).toList()),
        "it needs one layout for each output, in their order");
  }

  private static void definition(PipelineSpec spec) {
    NameRules.require("pipeline", spec.pipelineId());
    spec.inputs().stream()
        .map(InputSpec::asset)
        .forEach(asset -> NameRules.require("asset", asset));
    spec.outputs().stream()
        .map(OutputSpec::asset)
        .forEach(asset -> NameRules.require("asset", asset));
    require(
        spec.alerts().stream()
            .map(NotifyRule::channel)
            .allMatch(name -> NameRules.isValid(name) && name.equals(NotifyRule.channelName(name))),
        "a channel's name must be lower-case letters, digits and underscores");
    require(
        spec.schedule()
            .deadline()
            .filter(time -> time.toSeconds() < 1 || time.toDays() > 365)
            .isEmpty(),
        "its deadline must be from a second to a year");
    Duration lease = spec.limits().lease();
    require(
        lease.toMillis() > 0 && lease.toDays() <= 36_500 && spec.limits().maxAttempts() > 0,
        "its lease and its attempts must be above zero");
    try {
      Optional<CronSchedule> cron = spec.schedule().cron(spec.timeline());
      require(
          cron.isPresent()
              || (spec.schedule().type() != ScheduleSpec.Type.CRON && !spec.schedule().tick()),
          "its schedule needs an expression");
    } catch (IllegalArgumentException e) {
      require(false, "its schedule " + e.getMessage());
    }
  }

  private static void require(boolean holds, String cause) {
    if (!holds) {
      throw PipelineException.invalid("Cannot take that call: " + cause + ".");
    }
  }
}
