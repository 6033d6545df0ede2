package dev.penstock.cli.internal.session;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.internal.launch.DefaultPipelineRuntime;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Gives a subcommand the session of the root command, and shorthands for its store and output. */
public abstract class BaseCommand {
  protected static final String DEFAULT = "Default: ${DEFAULT-VALUE}.";
  protected static final String WHY = "Why.";
  protected static final String NO_REASON = "no reason given";

  @Spec private @Nullable CommandSpec spec;

  protected final CommandSpec root() {
    return requireNonNull(spec).root();
  }

  protected final CommandSession session() {
    return (CommandSession) requireNonNull(root().mixins().get("session")).userObject();
  }

  protected final RuntimeStore store() {
    return session().store();
  }

  protected final DefaultPipelineRuntime runtime() {
    return DefaultPipelineRuntime.forProcess(store(), session().settings());
  }

  protected final List<String> deployedPipelines() {
    return store().deployments().list().stream()
        .map(each -> each.definition().pipelineId())
        .toList();
  }

  protected final void print(Object forPrograms, String forPeople) {
    session().print(forPrograms, forPeople);
  }
}
