package dev.penstock.cli.internal.scheduling;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.cli.internal.terminal.TextTable;
import dev.penstock.runtime.internal.model.governance.PipelinePause;
import dev.penstock.runtime.internal.view.StartHoldViews;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "pauses", description = "List the pipelines that are paused.")
public final class PausesCommand extends BaseCommand implements Runnable {
  @Override
  public void run() {
    List<PipelinePause> pauses = store().pauses().list();
    TextTable table = new TextTable("PIPELINE", "SINCE", "BY", "REASON");
    pauses.forEach(
        pause -> table.add(pause.pipelineId(), pause.pausedAt(), pause.pausedBy(), pause.reason()));
    print(
        pauses.stream().map(StartHoldViews::pause).toList(),
        table.render("No pipeline is paused."));
  }
}
