package dev.penstock.runtime.internal.launch;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.handoff.DagsterRefusals;
import dev.penstock.runtime.internal.handoff.IntervalAdvice;
import dev.penstock.runtime.internal.model.Context;
import dev.penstock.runtime.internal.model.Origin;
import dev.penstock.runtime.internal.protocol.Ask;
import dev.penstock.runtime.internal.protocol.Order;
import dev.penstock.runtime.internal.spec.Definitions;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.Plain;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Turns a launch's flags into a request. */
public final class Requests {

  private Requests() {}

  public static Request from(Arguments arguments) {
    LoadedDefinition definition = definition(arguments);
    Context context = ContextLoader.merge(arguments, Optional.of(definition.spec()));
    Optional<String> reason = arguments.flag("reason");
    if (arguments.isOn("reprocess") != reason.isPresent()) {
      throw PipelineException.invalid(
          "Cannot run %s: reprocess and reason go together, as in --reprocess --reason 'late data'."
              .formatted(definition.pipelineId()));
    }
    String onBlocked = arguments.flag("on-blocked").orElse("retry");
    if (!onBlocked.matches("retry|keep")) {
      throw PipelineException.invalid(
          "Cannot use on-blocked " + Plain.quote(onBlocked) + ": it is not one of: retry, keep.");
    }
    if (!context.hasInterval()) {
      IntervalAdvice.of(context.origin())
          .ifPresent(advice -> requireNoPartitions(definition.spec(), advice));
    }
    DagsterRefusals.check(arguments.environment(), context, definition.spec());
    Map<String, String> parameters = new TreeMap<>(context.writtenParameters());
    arguments.flag("replay").ifPresent(runId -> parameters.put(Ask.REPLAY, runId));
    Ask ask =
        new Ask(
            context.covers(),
            parameters,
            arguments.flag("key"),
            reason,
            onBlocked.equals("keep"),
            arguments.flag("scheduled-at").isPresent(),
            Optional.empty());
    return new Request(definition, ask, arguments.isOn("wait"), context.origin());
  }

  /** For a run that the store has opened, which has its own definition, interval and parameters. */
  public static Request of(Order order, Arguments arguments) {
    Optional<String> clash =
        Stream.of("date", "scheduled-at", "from", "to", "key", "replay", "reason")
            .filter(flag -> arguments.flag(flag).isPresent())
            .findFirst()
            .or(() -> arguments.parameters().keySet().stream().findAny().map(name -> "param"));
    if (clash.isPresent()) {
      throw PipelineException.invalid(
          "Cannot use %s with the id of a run, which has its own. Leave it out."
              .formatted(clash.get()));
    }
    Origin origin = new Precedence(arguments, order.run().context()).origin();
    return new Request(order.definition(), order.ask(), arguments.isOn("wait"), origin);
  }

  private static void requireNoPartitions(PipelineSpec spec, String advice) {
    if (spec.outputs().stream().anyMatch(output -> output.partitionKey().isPresent())) {
      throw PipelineException.invalid(
          "Cannot run %s: it writes partitions, and no interval was given. %s"
              .formatted(spec.pipelineId(), advice));
    }
  }

  public static LoadedDefinition definition(Arguments arguments) {
    Optional<String> named = arguments.flag("definition");
    if (named.isEmpty() && !Definitions.hasDefaultResource()) {
      throw PipelineException.invalid(
          "Cannot find the pipeline's definition: there is no pipeline.yaml on the classpath. Put"
              + " it in src/main/resources, or pass --pipeline.definition FILE.");
    }
    return named
        .map(Definitions::fromName)
        .orElseGet(() -> Definitions.fromResource(Definitions.DEFAULT_RESOURCE));
  }
}
