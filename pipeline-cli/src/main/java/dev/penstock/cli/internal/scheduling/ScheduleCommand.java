package dev.penstock.cli.internal.scheduling;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.cli.internal.terminal.TextTable;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.spec.DefinitionLoader;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.time.CronSchedule;
import dev.penstock.runtime.internal.time.TimeParser;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "schedule",
    description = "Show when a definition fires next, and what each run covers.")
public final class ScheduleCommand extends BaseCommand implements Runnable {
  private static final int MAX = 10_000;

  @Parameters(paramLabel = "DEFINITION", description = "The pipeline's YAML file.")
  private String definition = "";

  @Option(
      names = "--after",
      paramLabel = "TIME",
      description = "In the definition's zone, unless it has an offset. Default: now.")
  private Optional<String> after = Optional.empty();

  @Option(names = "--count", paramLabel = "N", description = "Default: 5.")
  private int count = 5;

  @Override
  public void run() {
    PipelineSpec spec = DefinitionLoader.fromName(definition).spec();
    if (spec.isStream()) {
      throw PipelineException.invalid(
          "Cannot tell when %s fires: it is a stream, which runs until it is stopped. Start it with 'pipeline run'."
              .formatted(spec.pipelineId()));
    }
    ZoneId zone = spec.timeline().zone();
    CronSchedule cron =
        spec.schedule()
            .cron(spec.timeline())
            .orElseThrow(
                () ->
                    PipelineException.invalid(
                        "Cannot tell when %s fires: its schedule has no 'expression'."
                            .formatted(spec.pipelineId())));
    if (count < 1 || count > MAX) {
      throw PipelineException.invalid("Cannot show " + count + " firings: ask for 1 to 10,000.");
    }
    Instant fire = after.map(text -> TimeParser.instant(text, zone)).orElseGet(Instant::now);
    TextTable table = new TextTable("FIRES", "LOCAL TIME", "COVERS FROM", "UP TO");
    List<JsonObject> views = new ArrayList<>();
    while (views.size() < count) {
      RunOptions.checkYear(fire);
      fire = cron.next(fire);
      Interval covered = spec.schedule().covered(spec.timeline(), fire);
      table.add(fire, fire.atZone(zone).toOffsetDateTime(), covered.start(), covered.end());
      views.add(
          new JsonObject()
              .with("firesAt", fire)
              .with("dataIntervalStart", covered.start())
              .with("dataIntervalEnd", covered.end()));
    }
    print(views, table.render(""));
  }
}
