package dev.penstock.runtime.internal.logs;

import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.model.context.DefaultRunContext;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.sink.InstalledSinks;
import dev.penstock.runtime.internal.spec.LogSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.EnvReferences;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Says which attempt's log some output belongs in. It holds no secret, since a job's JVM hands it
 * to its launcher in a file.
 *
 * @param resumed whether an earlier launch ran the attempt, so that its log may have begun
 * @param remote whether the store is a server, to which the log is sent
 * @param secretVariables the names of the variables that the run refers to, or that its sinks read
 */
public record LogRequest(
    String runId,
    int attempt,
    boolean resumed,
    boolean remote,
    LogSpec logs,
    List<String> secretVariables) {

  /** Empty if the run keeps no logs. */
  static Optional<LogRequest> of(AttemptStore.LaunchReply launched, boolean remote) {
    DefaultRunContext context = launched.run().context();
    return LogSpec.of(launched.definition())
        .map(
            logs ->
                new LogRequest(
                    context.runId(),
                    context.attempt(),
                    !launched.claimed(),
                    remote,
                    logs,
                    secretVariables(launched.definition(), context)));
  }

  private static List<String> secretVariables(PipelineSpec spec, DefaultRunContext context) {
    Stream<String> texts =
        Stream.of(
                spec.program().command().stream(),
                spec.afterPublish().stream().flatMap(after -> after.command().stream()),
                spec.inputs().stream().flatMap(input -> input.external().stream()),
                context.writtenParameters().values().stream(),
                context.pins().stream().map(PinnedInput::storageRef))
            .flatMap(each -> each);
    Stream<String> ofSinks =
        spec.outputs().stream()
            .filter(output -> output.customSink().isPresent())
            .flatMap(output -> InstalledSinks.variablesOf(output.sink()).stream());
    return Stream.concat(texts.flatMap(EnvReferences::namesIn), ofSinks).distinct().toList();
  }
}
