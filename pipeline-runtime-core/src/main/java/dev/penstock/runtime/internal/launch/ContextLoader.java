package dev.penstock.runtime.internal.launch;

import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.internal.json.ContextJson;
import dev.penstock.runtime.internal.model.Context;
import dev.penstock.runtime.internal.model.Ids;
import dev.penstock.runtime.internal.model.Origin;
import dev.penstock.runtime.internal.model.References;
import dev.penstock.runtime.internal.model.Timeline;
import dev.penstock.runtime.internal.spec.Definitions;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.Schedule;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.TextFile;
import dev.penstock.runtime.internal.text.Times;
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
  public static Context load(Arguments arguments) {
    Optional<PipelineSpec> spec =
        arguments.flag("definition").isPresent() || Definitions.hasDefaultResource()
            ? Optional.of(Requests.definition(arguments).spec())
            : Optional.empty();
    return merge(arguments, spec).resolvedAsGiven(References.from(arguments.environment()));
  }

  static Context merge(Arguments arguments, Optional<PipelineSpec> spec) {
    Optional<ZoneId> flagZone = arguments.flag("timezone").map(Times::zone);
    Context base = fromVariables(arguments, spec, flagZone);
    Context filed =
        arguments
            .flag("context")
            .or(() -> arguments.variable("RUN_CONTEXT"))
            .map(file -> fromFile(file, base, spec.isPresent() || ImpliedZone.isSettled(arguments)))
            .orElse(base);
    // A day is cut as the definition cuts it, whichever zone the launcher thinks in.
    Timeline timeline =
        spec.map(PipelineSpec::timeline)
            .orElse(new Timeline(Grain.DAY, flagZone.orElse(filed.timezone())));
    if (flagZone.isPresent() && !flagZone.get().equals(timeline.zone())) {
      throw PipelineException.invalid(
          "Cannot use the timezone %s: the definition has %s. Set schedule.timezone there instead."
              .formatted(flagZone.get(), timeline));
    }
    Precedence fields = new Precedence(arguments, filed);
    Schedule schedule = spec.map(PipelineSpec::schedule).orElse(Schedule.EXTERNAL);
    Optional<Interval> interval = fields.interval(timeline, schedule);
    Map<String, String> parameters = fields.parameters(schedule);
    return new Context(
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
        References.UNRESOLVED);
  }

  private static Context fromVariables(
      Arguments arguments, Optional<PipelineSpec> spec, Optional<ZoneId> flagZone) {
    String attempt = arguments.variable("ATTEMPT").orElse("1");
    if (!attempt.matches("\\d{1,9}")) {
      throw PipelineException.invalid("Cannot read PIPELINE_ATTEMPT: it is not a whole number.");
    }
    ZoneId zone =
        spec.map(known -> known.timeline().zone())
            .or(() -> flagZone)
            .or(() -> arguments.variable("TIMEZONE").map(Times::zone))
            .orElseGet(() -> ImpliedZone.of(arguments));
    return new Context(
        arguments.variable("RUN_ID").orElseGet(Ids::next),
        spec.map(PipelineSpec::pipelineId).orElse(""),
        spec.flatMap(PipelineSpec::version),
        Integer.parseInt(attempt),
        Reason.MANUAL,
        Optional.empty(),
        zone,
        List.of(),
        List.of(),
        Map.of(),
        spec.map(PipelineSpec::policy).orElse(new Context.Policy(false, false)),
        Origin.NONE,
        References.UNRESOLVED);
  }

  private static Context fromFile(String file, Context defaults, boolean zoneSettled) {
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
