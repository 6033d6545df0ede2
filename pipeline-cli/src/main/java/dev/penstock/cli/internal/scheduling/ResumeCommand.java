package dev.penstock.cli.internal.scheduling;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.runtime.internal.protocol.PauseStore;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.view.StartHoldViews;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "resume",
    description = "End a pipeline's pause. The firings that it missed run as its 'catch_up' says.")
public final class ResumeCommand extends BaseCommand implements Runnable {
  @Parameters(paramLabel = "PIPELINE", description = "The pipeline's name.")
  private String pipeline = "";

  @Option(names = "--skip-missed", description = "Run none of the firings that were missed.")
  private boolean skipMissed;

  @Option(names = "--reason", paramLabel = "TEXT", description = WHY)
  private Optional<String> reason = Optional.empty();

  @Override
  public void run() {
    PauseStore.ResumeReply reply = store().pauses().resume(pipeline, reason, skipMissed);
    print(
        StartHoldViews.resumed(pipeline, reply),
        pipeline
            + (reply.wasPaused()
                ? " is resumed." + missed(reply)
                : " was not paused, so nothing has changed."));
  }

  private static String missed(PauseStore.ResumeReply reply) {
    if (reply.missed() == 0) {
      return "";
    }
    String missed = " Its schedule missed " + SafeText.count(reply.missed(), "firing");
    if (reply.toRun() == reply.missed()) {
      return missed
          + ", which a scheduler now runs"
          + (reply.missed() > 1 ? ", oldest first." : ".");
    }
    return missed
        + (reply.toRun() == 0
            ? ", and none will run."
            : ", and a scheduler now runs only the latest.")
        + " To fill the gap, use 'pipeline backfill'.";
  }
}
