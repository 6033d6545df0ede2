package dev.penstock.cli.internal.deployment;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.cli.internal.terminal.TextTable;
import dev.penstock.runtime.internal.model.governance.PipelinePause;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.ScheduleSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.view.GovernanceViews;
import dev.penstock.runtime.store.Deployment;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "deployments", description = "List what is deployed, or one pipeline's revisions.")
public final class DeploymentsCommand extends BaseCommand implements Runnable {
  @Parameters(
      arity = "0..1",
      paramLabel = "PIPELINE",
      description = "List its revisions, newest first.")
  private Optional<String> pipeline = Optional.empty();

  @Override
  public void run() {
    List<Deployment> all =
        pipeline
            .map(id -> store().deployments().history(id, 10_000))
            .orElseGet(store().deployments()::list);
    TextTable table =
        new TextTable(
            "PIPELINE", "REVISION", "VERSION", "OWNER", "SCHEDULE", "DEPLOYED", "BY", "FOLDER");
    List<String> paused = store().pauses().list().stream().map(PipelinePause::pipelineId).toList();
    for (Deployment each : all) {
      LoadedDefinition definition = (LoadedDefinition) each.definition();
      ScheduleSpec schedule = definition.spec().schedule();
      table.add(
          definition.pipelineId(),
          each.revision(),
          definition.spec().version(),
          definition.owner(),
          schedule
                  .expression()
                  .filter(cron -> schedule.type() == ScheduleSpec.Type.CRON)
                  .orElse(schedule.type().name().toLowerCase(Locale.ROOT))
              + (pipeline.isEmpty() && paused.contains(definition.pipelineId()) ? " (paused)" : ""),
          each.deployedAt(),
          each.deployedBy(),
          definition.folder());
    }
    print(
        all.stream().map(GovernanceViews::deployment).toList(),
        table.render(
            pipeline
                .map(id -> SafeText.quote(id) + " was never deployed.")
                .orElse("Nothing is deployed.")));
  }
}
