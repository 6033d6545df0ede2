package dev.penstock.cli.internal.scheduling;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.runtime.internal.protocol.PauseStore;
import dev.penstock.runtime.internal.view.StartHoldViews;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "pause",
    description =
        "Let no run of a pipeline start until it is resumed. Those that are running go on.")
public final class PauseCommand extends BaseCommand implements Runnable {
  @Parameters(paramLabel = "PIPELINE", description = "The pipeline's name.")
  private String pipeline = "";

  @Option(names = "--reason", paramLabel = "TEXT", required = true, description = WHY)
  private String reason = "";

  @Override
  public void run() {
    PauseStore.PauseReply reply = store().pauses().pause(pipeline, reason);
    String running =
        reply.running().isEmpty()
            ? "None of its runs is under way."
            : "Still under way: "
                + String.join(", ", reply.running())
                + ". To stop one: pipeline runs cancel ID";
    print(
        StartHoldViews.paused(reply),
        "%s is paused. %s\nTo end the pause: pipeline resume %s"
            .formatted(pipeline, running, pipeline));
  }
}
