package dev.penstock.runtime.internal.request;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.context.DefaultRunContext;
import dev.penstock.runtime.internal.model.context.IntervalAdvice;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.orchestrator.DagsterLaunchCheck;
import dev.penstock.runtime.internal.protocol.LaunchableRun;
import dev.penstock.runtime.internal.spec.DefinitionLoader;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.worker.JobArguments;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Turns a launch's flags into a request. */
public final class RequestParser {

  private RequestParser() {}

  public static DefaultRunRequest from(JobArguments arguments) {
    LoadedDefinition definition = definition(arguments);
    DefaultRunContext context = ContextLoader.merge(arguments, Optional.of(definition.spec()));
    Optional<String> reason = arguments.flag("reason");
    if (arguments.isOn("reprocess") != reason.isPresent()) {
      throw PipelineException.invalid(
          "Cannot run %s: reprocess and reason go together, as in --reprocess --reason 'late data'."
              .formatted(definition.pipelineId()));
    }
    String onBlocked = arguments.flag("on-blocked").orElse("retry");
    if (!onBlocked.matches("retry|keep")) {
      throw PipelineException.invalid(
          "Cannot use on-blocked "
              + SafeText.quote(onBlocked)
              + ": it is not one of: retry, keep.");
    }
    if (!context.hasInterval()) {
      IntervalAdvice.of(context.origin())
          .ifPresent(advice -> requireNoPartitions(definition.spec(), advice));
    }
    DagsterLaunchCheck.check(arguments.environment(), context, definition.spec());
    Map<String, String> parameters = new TreeMap<>(context.writtenParameters());
    arguments.flag("replay").ifPresent(runId -> parameters.put(RunOptions.REPLAY, runId));
    RunOptions ask =
        new RunOptions(
            context.covers(),
            parameters,
            arguments.flag("key"),
            reason,
            onBlocked.equals("keep"),
            arguments.flag("scheduled-at").isPresent(),
            Optional.empty());
    return new DefaultRunRequest(definition, ask, arguments.isOn("wait"), context.origin());
  }

  /** The request for a run that the store has opened, which has its own interval and parameters. */
  public static DefaultRunRequest of(LaunchableRun order, JobArguments arguments) {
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
    LaunchOrigin origin = new RequestPrecedence(arguments, order.run().context()).origin();
    return new DefaultRunRequest(order.definition(), order.ask(), arguments.isOn("wait"), origin);
  }

  private static void requireNoPartitions(PipelineSpec spec, String advice) {
    if (spec.outputs().stream().anyMatch(output -> output.partitionKey().isPresent())) {
      throw PipelineException.invalid(
          "Cannot run %s: it writes partitions, and no interval was given. %s"
              .formatted(spec.pipelineId(), advice));
    }
  }

  public static LoadedDefinition definition(JobArguments arguments) {
    Optional<String> named = arguments.flag("definition");
    if (named.isEmpty() && !DefinitionLoader.hasDefaultResource()) {
      throw PipelineException.invalid(
          "Cannot find the pipeline's definition: there is no pipeline.yaml on the classpath. Put"
              + " it in src/main/resources, or pass --pipeline.definition FILE.");
    }
    return named
        .map(DefinitionLoader::fromName)
        .orElseGet(() -> DefinitionLoader.fromResource(DefinitionLoader.DEFAULT_RESOURCE));
  }
}
