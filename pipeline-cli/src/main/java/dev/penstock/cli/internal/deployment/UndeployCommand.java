package dev.penstock.cli.internal.deployment;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.runtime.internal.json.JsonObject;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "undeploy", description = "Stop scheduling a pipeline. Its runs and assets stay.")
public final class UndeployCommand extends BaseCommand implements Runnable {
  @Parameters(paramLabel = "PIPELINE", description = "The pipeline's name.")
  private String pipeline = "";

  @Option(names = "--reason", paramLabel = "TEXT", required = true, description = WHY)
  private String reason = "";

  @Override
  public void run() {
    store().deployments().undeploy(pipeline, reason);
    print(new JsonObject().with("pipelineId", pipeline), pipeline + " is no longer deployed.");
  }
}
