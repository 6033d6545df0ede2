package dev.penstock.cli.internal.deployment;

import static java.util.Objects.requireNonNull;

import dev.penstock.cli.internal.Main;
import dev.penstock.cli.internal.session.CommandSession;
import dev.penstock.cli.internal.terminal.TextTable;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.ScheduleSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.view.GovernanceViews;
import dev.penstock.runtime.store.Deployment;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code pipeline deployments}. */
@Command(name = "deployments", description = "List what is deployed, or one pipeline's revisions.")
public final class DeploymentsCommand implements Runnable {
  @ParentCommand private @Nullable Main main;

  @Parameters(
      arity = "0..1",
      paramLabel = "PIPELINE",
      description = "List its revisions, newest first.")
  private Optional<String> pipeline = Optional.empty();

  @Override
  public void run() {
    CommandSession session = requireNonNull(main).session();
    session.withStore(
        store -> {
          List<Deployment> all =
              pipeline
                  .map(id -> store.deployments().history(id, 10_000))
                  .orElseGet(store.deployments()::list);
          TextTable table =
              new TextTable(
                  "PIPELINE",
                  "REVISION",
                  "VERSION",
                  "OWNER",
                  "SCHEDULE",
                  "DEPLOYED",
                  "BY",
                  "FOLDER");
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
                    .orElse(schedule.type().name().toLowerCase(Locale.ROOT)),
                each.deployedAt(),
                each.deployedBy(),
                definition.folder());
          }
          session.print(
              all.stream().map(GovernanceViews::deployment).toList(),
              table.render(
                  pipeline
                      .map(id -> SafeText.quote(id) + " was never deployed.")
                      .orElse("Nothing is deployed.")));
        });
  }
}
