package dev.penstock.runtime.internal.spec;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.time.CronSchedule;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.internal.time.TimeParser;
import dev.penstock.runtime.internal.yaml.YamlFields;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Reads the {@code schedule} section of a definition. */
final class ScheduleReader {
  /** This many firings let a day of the month meet every day of the week. */
  private static final int FIRINGS_TRIED = 60;

  private final YamlFields fields;
  private final boolean tick;
  private final PartitionTimeline timeline;

  ScheduleReader(YamlFields fields) {
    this.fields = fields;
    String grain =
        fields.choice("grain", List.of("hour", "day", "week", "month", "tick")).orElse("day");
    tick = grain.equals("tick");
    timeline =
        new PartitionTimeline(
            tick ? Grain.DAY : Grain.valueOf(grain.toUpperCase(Locale.ROOT)),
            fields.parsed("timezone", TimeParser::zoneId).orElse(ZoneOffset.UTC));
  }

  PartitionTimeline timeline() {
    return timeline;
  }

  ScheduleSpec read(List<InputSpec> inputs, List<OutputSpec> outputs) {
    ScheduleSpec.Type type =
        fields
            .choice("type", ScheduleSpec.Type.class)
            .orElse(fields.has("expression") ? ScheduleSpec.Type.CRON : ScheduleSpec.Type.EXTERNAL);
    Optional<String> expression = fields.parsed("expression", this::expression);
    if (!fields.has("expression") && (type == ScheduleSpec.Type.CRON || tick)) {
      fields.problem(
          tick ? "grain" : "type", "this schedule needs an 'expression', such as \"0 2 * * *\"");
    }
    if (type == ScheduleSpec.Type.ASSET) {
      checkTriggered(inputs, outputs);
    }
    if (type != ScheduleSpec.Type.CRON && fields.has("catch_up")) {
      fields.problem("catch_up", "'catch_up' needs 'type: cron'");
    }
    if (type == ScheduleSpec.Type.EXTERNAL && fields.has("parameters")) {
      fields.problem(
          "parameters", "'parameters' are for a scheduler's runs; set 'type' to cron or asset");
    }
    if (tick && outputs.stream().anyMatch(output -> output.partitionKey().isPresent())) {
      fields.problem(
          "grain",
          "grain 'tick' makes no partitions; remove 'partition_key', or use another grain");
    }
    boolean catchUp =
        fields.choice("catch_up", List.of("all", "latest")).orElse("all").equals("all");
    Optional<Duration> deadline =
        fields.parsed(
            "deadline",
            text -> ValueParsers.duration(text, Duration.ofSeconds(1), Duration.ofDays(365)));
    ScheduleSpec schedule =
        new ScheduleSpec(type, expression, tick, catchUp, parameters(), deadline);
    fields.refuseUnknownKeys();
    return schedule;
  }

  /** The expression of a valid schedule whose author named no grain. */
  static Optional<String> cronWithoutGrain(YamlFields fields) {
    return fields.has("grain") ? Optional.empty() : fields.text("expression").map(String::strip);
  }

  private void checkTriggered(List<InputSpec> inputs, List<OutputSpec> outputs) {
    if (fields.has("expression")) {
      fields.problem("expression", "a schedule of type 'asset' has no 'expression'; remove one");
    }
    if (inputs.stream()
        .noneMatch(
            input ->
                input.external().isEmpty()
                    && outputs.stream()
                        .noneMatch(output -> output.asset().equals(input.asset())))) {
      fields.problem(
          "type", "type 'asset' needs an input that something else publishes to this store");
    }
  }

  private String expression(String text) {
    CronSchedule cron = CronSchedule.parse(text, ZoneOffset.UTC);
    PartitionTimeline steady = new PartitionTimeline(timeline.grain(), ZoneOffset.UTC);
    Instant fire = cron.next(Instant.EPOCH);
    for (int i = 0; i < FIRINGS_TRIED && !tick; i++) {
      Instant next = cron.next(fire);
      if (steady.floor(next).equals(steady.floor(fire))) {
        throw new IllegalArgumentException(
            "fires more than once in one %s, and the second run would find it done; set a finer 'grain', or 'grain: tick'"
                .formatted(steady.unit()));
      }
      fire = next;
    }
    return text.strip();
  }

  private Map<String, String> parameters() {
    YamlFields given = fields.mapping("parameters");
    Map<String, String> parameters = new TreeMap<>();
    given.keys().forEach(name -> given.text(name).ifPresent(value -> parameters.put(name, value)));
    try {
      RunOptions.checkParameters(parameters);
    } catch (PipelineException e) {
      fields.problem("parameters", String.valueOf(e.getMessage()));
    }
    return parameters;
  }
}
