package dev.penstock.cli.internal.deployment;

import static java.util.Objects.requireNonNull;

import dev.penstock.cli.internal.Main;
import dev.penstock.cli.internal.session.CommandSession;
import dev.penstock.runtime.internal.json.JsonObject;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code pipeline undeploy}. */
@Command(name = "undeploy", description = "Stop scheduling a pipeline. Its runs and assets stay.")
public final class UndeployCommand implements Runnable {
  @ParentCommand private @Nullable Main main;

  @Parameters(paramLabel = "PIPELINE", description = "The pipeline's name.")
  private String pipeline = "";

  @Option(names = "--reason", paramLabel = "TEXT", required = true, description = "Why.")
  private String reason = "";

  @Override
  public void run() {
    CommandSession session = requireNonNull(main).session();
    session.withStore(store -> store.deployments().undeploy(pipeline, reason));
    session.print(
        new JsonObject().with("pipelineId", pipeline), pipeline + " is no longer deployed.");
  }
}
