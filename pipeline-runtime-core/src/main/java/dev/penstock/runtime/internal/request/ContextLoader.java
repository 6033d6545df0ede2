package dev.penstock.runtime.internal.request;

import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.internal.model.context.ContextJson;
import dev.penstock.runtime.internal.model.context.DefaultRunContext;
import dev.penstock.runtime.internal.orchestrator.DagsterContext;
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
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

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
    DefaultRunContext fromFile =
        arguments
            .flag("context")
            .or(() -> arguments.variable("RUN_CONTEXT"))
            .map(file -> fromFile(file, base, spec.isPresent() || outranksFileZone(arguments)))
            .orElse(base);
    // Days follow the definition's zone, whichever zone the launcher uses.
    PartitionTimeline timeline =
        spec.map(PipelineSpec::timeline)
            .orElse(new PartitionTimeline(Grain.DAY, flagZone.orElse(fromFile.timezone())));
    if (flagZone.isPresent() && !flagZone.get().equals(timeline.zone())) {
      throw PipelineException.invalid(
          "Cannot use the timezone %s: the definition has %s. Set schedule.timezone there instead."
              .formatted(flagZone.get(), timeline));
    }
    RequestPrecedence fields = new RequestPrecedence(arguments, fromFile);
    ScheduleSpec schedule = spec.map(PipelineSpec::schedule).orElse(ScheduleSpec.EXTERNAL);
    Optional<Interval> interval = fields.interval(timeline, schedule);
    Map<String, String> parameters = fields.parameters(schedule);
    return new DefaultRunContext(
        fromFile.runId(),
        fromFile.pipelineId(),
        fromFile.pipelineVersion(),
        fromFile.attempt(),
        fromFile.reason(),
        interval,
        timeline.zone(),
        fromFile.pins(),
        fromFile.slots(),
        parameters,
        fromFile.policy(),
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
            .orElseGet(() -> impliedZone(arguments));
    return DefaultRunContext.blank(
        arguments.variable("RUN_ID").orElseGet(UniqueIds::next),
        spec.map(PipelineSpec::pipelineId).orElse(""),
        spec.flatMap(PipelineSpec::version),
        Integer.parseInt(attempt),
        zone,
        spec.map(PipelineSpec::policy).orElse(DefaultRunContext.JobPolicy.NONE));
  }

  private static DefaultRunContext fromFile(
      String file, DefaultRunContext defaults, boolean zoneSettled) {
    String source = "the run context " + file;
    try {
      return ContextJson.read(TextFile.read(Path.of(file)), source, defaults, zoneSettled);
    } catch (IOException e) {
      throw PipelineException.invalid("Cannot read " + source + ": " + IoErrors.describe(e) + ".");
    } catch (InvalidPathException e) {
      throw IoErrors.badPath(e);
    }
  }

  /** Where nothing names a zone, it is the offset that the interval is written in, or else UTC. */
  private static ZoneId impliedZone(JobArguments arguments) {
    Stream<String> variables = Stream.of("INTERVAL_START", "INTERVAL_END", "DATE");
    return zoneOfTimeFlags(arguments)
        .or(() -> TimeParser.impliedZone(variables.map(arguments::variable)))
        .or(() -> DagsterContext.from(arguments.environment()).flatMap(DagsterContext::offset))
        .orElse(ZoneOffset.UTC);
  }

  /** A named zone, or times in flags, come before the offset of the times in a context file. */
  private static boolean outranksFileZone(JobArguments arguments) {
    return arguments.setting("timezone").isPresent() || zoneOfTimeFlags(arguments).isPresent();
  }

  private static Optional<ZoneId> zoneOfTimeFlags(JobArguments arguments) {
    return TimeParser.impliedZone(
        Stream.of("from", "to", "scheduled-at", "date").map(arguments::flag));
  }
}
