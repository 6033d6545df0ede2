package dev.penstock.cli.internal.run;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.cli.internal.terminal.TextTable;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.view.RunViews;
import dev.penstock.runtime.store.Effect;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "effects", description = "List effects of unknown outcome, and settle them.")
public final class EffectsCommand extends BaseCommand {
  @Command(name = "list", description = "List the effects of unknown outcome, oldest first.")
  void list(
      @Option(names = "--run", paramLabel = "ID", description = "List all of this run's instead.")
          Optional<String> runId,
      @Option(names = "--limit", paramLabel = "N", defaultValue = "100", description = DEFAULT)
          int limit) {
    List<Effect> effects =
        runId
            .map(id -> store().effects().list(id, limit))
            .orElseGet(() -> store().effects().unknown(limit));
    TextTable table = new TextTable("RUN", "PIPELINE", "EFFECT", "STATE", "STARTED");
    effects.forEach(e -> table.add(e.runId(), e.pipelineId(), e.name(), e.state(), e.startedAt()));
    String text =
        table.render(runId.isPresent() ? "No effects." : "No effects of unknown outcome.");
    print(
        effects.stream().map(RunViews::effect).toList(),
        text
            + (effects.size() == limit
                ? "\nThese are the first " + limit + "; --limit shows more."
                : ""));
  }

  @Command(name = "settle", description = "Record what became of an effect of unknown outcome.")
  void settle(
      @Parameters(paramLabel = "ID", description = "The run's id.") String runId,
      @Parameters(paramLabel = "NAME", description = "The effect's name.") String name,
      @Option(names = "--landed", description = "It happened, and is not to be repeated.")
          boolean landed,
      @Option(names = "--not-landed", description = "It did not; the next launch carries it out.")
          boolean notLanded,
      @Option(
              names = "--reason",
              paramLabel = "TEXT",
              required = true,
              description = "How you know.")
          String reason) {
    if (landed == notLanded) {
      throw PipelineException.invalid(
          "Cannot settle an effect: say either --landed or --not-landed.");
    }
    Effect effect = store().effects().settle(runId, name, landed, reason);
    print(
        RunViews.effect(effect),
        SafeText.line(name + " is " + effect.state() + ". Launch the run again."));
  }
}
