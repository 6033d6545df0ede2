package dev.penstock.runtime.internal.request;

import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.internal.model.context.ContextJson;
import dev.penstock.runtime.internal.model.context.DefaultRunContext;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.spec.DefinitionLoader;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.ScheduleSpec;
import dev.penstock.runtime.internal.text.EnvReferences;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.TextFile;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.internal.time.TimeParser;
import dev.penstock.runtime.internal.worker.JobArguments;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Puts a context together from flags, a context file, our variables, the orchestrator and a
 * definition, in that order.
 */
public final class ContextLoader {
  private ContextLoader() {}

  /** The context of a job that uses no store, with its references resolved. */
  public static DefaultRunContext load(JobArguments arguments) {
    Optional<PipelineSpec> spec =
        arguments.flag("definition").isPresent() || DefinitionLoader.hasDefaultResource()
            ? Optional.of(RequestParser.definition(arguments).spec())
            : Optional.empty();
    return merge(arguments, spec).resolvedAsGiven(EnvReferences.from(arguments.environment()));
  }

  static DefaultRunContext merge(JobArguments arguments, Optional<PipelineSpec> spec) {
    Optional<ZoneId> flagZone = arguments.flag("timezone").map(TimeParser::zone);
    DefaultRunContext base = fromVariables(arguments, spec, flagZone);
    DefaultRunContext filed =
        arguments
            .flag("context")
            .or(() -> arguments.variable("RUN_CONTEXT"))
            .map(file -> fromFile(file, base, spec.isPresent() || ImpliedZone.isSettled(arguments)))
            .orElse(base);
    // A day is cut as the definition cuts it, whichever zone the launcher thinks in.
    PartitionTimeline timeline =
        spec.map(PipelineSpec::timeline)
            .orElse(new PartitionTimeline(Grain.DAY, flagZone.orElse(filed.timezone())));
    if (flagZone.isPresent() && !flagZone.get().equals(timeline.zone())) {
      throw PipelineException.invalid(
          "Cannot use the timezone %s: the definition has %s. Set schedule.timezone there instead."
              .formatted(flagZone.get(), timeline));
    }
    RequestPrecedence fields = new RequestPrecedence(arguments, filed);
    ScheduleSpec schedule = spec.map(PipelineSpec::schedule).orElse(ScheduleSpec.EXTERNAL);
    Optional<Interval> interval = fields.interval(timeline, schedule);
    Map<String, String> parameters = fields.parameters(schedule);
    return new DefaultRunContext(
        filed.runId(),
        filed.pipelineId(),
        filed.pipelineVersion(),
        filed.attempt(),
        filed.reason(),
        interval,
        timeline.zone(),
        filed.pins(),
        filed.slots(),
        parameters,
        filed.policy(),
        fields.origin(),
        EnvReferences.UNRESOLVED);
  }

  private static DefaultRunContext fromVariables(
      JobArguments arguments, Optional<PipelineSpec> spec, Optional<ZoneId> flagZone) {
    String attempt = arguments.variable("ATTEMPT").orElse("1");
    if (!attempt.matches("\\d{1,9}")) {
      throw PipelineException.invalid("Cannot read PIPELINE_ATTEMPT: it is not a whole number.");
    }
    ZoneId zone =
        spec.map(known -> known.timeline().zone())
            .or(() -> flagZone)
            .or(() -> arguments.variable("TIMEZONE").map(TimeParser::zone))
            .orElseGet(() -> ImpliedZone.of(arguments));
    return new DefaultRunContext(
        arguments.variable("RUN_ID").orElseGet(UniqueIds::next),
        spec.map(PipelineSpec::pipelineId).orElse(""),
        spec.flatMap(PipelineSpec::version),
        Integer.parseInt(attempt),
        Reason.MANUAL,
        Optional.empty(),
        zone,
        List.of(),
        List.of(),
        Map.of(),
        spec.map(PipelineSpec::policy).orElse(new DefaultRunContext.JobPolicy(false, false)),
        LaunchOrigin.NONE,
        EnvReferences.UNRESOLVED);
  }

  private static DefaultRunContext fromFile(String file, DefaultRunContext defaults, boolean zoneSettled) {
    String source = "the run context " + file;
    try {
      return ContextJson.read(TextFile.read(Path.of(file)), source, defaults, zoneSettled);
    } catch (IOException e) {
      throw PipelineException.invalid("Cannot read " + source + ": " + IoErrors.describe(e) + ".");
    } catch (InvalidPathException e) {
      throw IoErrors.badPath(e);
    }
  }
}
