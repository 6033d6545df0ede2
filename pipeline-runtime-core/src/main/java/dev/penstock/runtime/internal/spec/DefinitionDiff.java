package dev.penstock.runtime.internal.spec;

import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Compares two definitions, and names the differences by their YAML keys. */
public final class DefinitionDiff {
  private final Map<String, Object> values = new LinkedHashMap<>();
  private final Path folder;

  private DefinitionDiff(LoadedDefinition definition) {
    PipelineSpec spec = definition.spec();
    folder = definition.folder();
    put("owner", spec.owner());
    put("version", spec.version());
    program(spec);
    spec.stream().ifPresent(this::stream);
    spec.inputs().forEach(this::input);
    spec.outputs().forEach(this::output);
    schedule(spec.schedule(), spec.timeline());
    policies(spec.policies());
    put("runtime_config.timeout", spec.limits().timeout());
    put("runtime_config.lease", spec.limits().lease());
    put("runtime_config.max_attempts", spec.limits().maxAttempts());
    put("runtime_config.pool", spec.limits().pool());
    for (NotifyRule rule : spec.alerts()) {
      put(
          "notify." + rule.channel(),
          String.join(", ", rule.when().stream().map(AlertOccasion::word).toList()));
    }
    spec.logs().ifPresent(logs -> new TreeMap<>(logs.byKey()).forEach(this::put));
    spec.deadLetters()
        .ifPresent(
            letters -> {
              put("dead_letters.location", letters.location());
              put("dead_letters.max_rejected", letters.maxRejected());
              put("dead_letters.max_percent", letters.maxPercent());
            });
    spec.afterPublish()
        .ifPresent(
            after -> {
              put("after_publish.command", after.command());
              put("after_publish.idempotent", after.idempotent());
            });
  }

  /** The values of a definition by their YAML keys, in the order of its sections. */
  public static Map<String, String> byKey(LoadedDefinition definition) {
    Map<String, String> described = new LinkedHashMap<>();
    new DefinitionDiff(definition)
        .values.forEach(
            (key, value) ->
                described.put(
                    key,
                    value instanceof Duration time ? SafeText.duration(time) : value.toString()));
    return described;
  }

  /** One line for each key that differs; an input or output that is new or gone has just one. */
  public static List<String> between(LoadedDefinition old, LoadedDefinition next) {
    Map<String, Object> before = new DefinitionDiff(old).values;
    Map<String, Object> after = new DefinitionDiff(next).values;
    Set<String> keys = new LinkedHashSet<>(before.keySet());
    keys.addAll(after.keySet());
    List<String> lines = new ArrayList<>();
    for (String key : keys) {
      String item = key.substring(0, key.indexOf(']') + 1);
      if (before.containsKey(item) != after.containsKey(item)) {
        if (item.equals(key)) {
          lines.add(key + (after.containsKey(key) ? ": added" : ": removed"));
        }
      } else if (!Objects.equals(before.get(key), after.get(key))) {
        lines.add(key + ": " + shown(before.get(key)) + " -> " + shown(after.get(key)));
      }
    }
    return lines;
  }

  private void stream(StreamSpec stream) {
    put("stream.step", stream.step());
    put("stream.window", stream.window());
    put("stream.lateness", stream.lateness());
    put("stream.idle", stream.idle());
    put("stream.max_lag", stream.maxLag());
    put("stream.window_rules", Optional.of("afterwards").filter(any -> stream.judgedAfterwards()));
    put("stream.start", stream.startsAtLatest() ? "latest" : "earliest");
  }

  private void program(PipelineSpec spec) {
    PipelineSpec.ProgramSpec program = spec.program();
    String plain =
        spec.stream()
            .map(it -> it.engine().runtime())
            .orElse(program.command().isEmpty() ? "java-batch" : "command");
    put("runtime", program.onSpark() ? "spark" : plain);
    put("command", program.command());
    put("entrypoint", program.entrypoint());
    put("classpath", program.classpath());
    put("runtime_config.memory", program.memoryBytes().map(bytes -> (bytes >> 20) + "Mi"));
    put("runtime_config.max_parallelism", program.maxParallelism());
  }

  private void input(InputSpec input) {
    String item = "inputs[" + input.asset() + "]";
    put(item, "");
    if (input.changes().isPresent()) {
      InputSpec.ChangeInput changes = input.changes().get();
      put(item + ".mode", "read_changes");
      put(item + ".table", changes.table());
      put(item + ".connection", changes.connection());
      put(item + ".on_truncate", changes.ignoresTruncate() ? "ignore" : "fail");
      return;
    }
    if (input.topic().isPresent()) {
      StreamSpec.TopicInput topic = input.topic().get();
      put(item + ".topic", topic.topic());
      put(item + ".connection", topic.connection());
      put(item + ".format", topic.format());
      put(item + ".event_time", topic.eventTime());
      return;
    }
    put(item + ".mode", input.snapshot() ? "read_snapshot" : "read_partition");
    put(item + ".partitions.last", Optional.of(input.lastPartitions()).filter(last -> last > 0));
    put(item + ".partitions.missing", input.onMissing());
    put(item + ".freshness_required", input.freshness());
    put(item + ".external", input.external().map(this::relative));
  }

  private void output(OutputSpec output) {
    String item = "outputs[" + output.asset() + "]";
    put(item, "");
    put(item + ".sink", output.sink());
    put(
        item + (output.isTopic() ? ".topic" : output.table().isPresent() ? ".table" : ".location"),
        output.location());
    put(item + ".connection", output.connection());
    put(item + ".mode", output.table().map(OutputSpec.TableSpec::mode));
    put(item + ".keys", output.table().map(OutputSpec.TableSpec::keys));
    put(item + ".columns", output.table().flatMap(OutputSpec.TableSpec::columns));
    put(item + ".version_column", output.table().flatMap(OutputSpec.TableSpec::versionColumn));
    put(item + ".staging_role", output.table().flatMap(OutputSpec.TableSpec::stagingRole));
    output.options().forEach((name, value) -> put(item + ".options." + name, value));
    put(item + ".partition_key", output.partitionKey());
    put(item + ".partitions.last", Optional.of(output.lastPartitions()).filter(last -> last > 0));
    put(
        item + ".contract",
        output
            .contract()
            .map(text -> text.name() + " " + UniqueIds.digest(text.text()).substring(0, 12)));
    put(item + ".format", output.format());
    put(item + ".encoding", output.encoding());
    put(item + ".null_values", output.nullValues());
    put(item + ".checked_elsewhere", output.checkedElsewhere());
    put(item + ".checks", output.checks());
    put(item + ".retain.versions", output.retention().versions());
    put(item + ".retain.for", output.retention().time());
    put(item + ".register_table", output.registerTable());
    put(item + ".event_time", output.streamed().flatMap(StreamSpec.StreamedOutput::eventTime));
    output
        .streamed()
        .flatMap(StreamSpec.StreamedOutput::topic)
        .ifPresent(
            topic -> {
              put(item + ".format", topic.format());
              put(item + ".key", topic.key());
              put(
                  item + ".schema",
                  topic.schema().map(text -> UniqueIds.digest(text).substring(0, 12)));
            });
  }

  private void schedule(ScheduleSpec schedule, PartitionTimeline timeline) {
    put("schedule.type", schedule.type());
    put("schedule.expression", schedule.expression());
    put("schedule.timezone", PartitionTimeline.zoneName(timeline.zone()));
    put("schedule.grain", schedule.tick() ? "tick" : timeline.unit());
    put("schedule.catch_up", schedule.catchUp() ? "all" : "latest");
    put("schedule.deadline", schedule.deadline());
    schedule.parameters().forEach((name, value) -> put("schedule.parameters." + name, value));
  }

  private void policies(PipelineSpec.PolicySpec policies) {
    put("policies.data_classification", policies.declared());
    put("policies.requires_quality_gate", policies.requiresGate());
    put("policies.gate", policies.reportOnly() ? "report" : "block");
    put("policies.publish_requires_reconciliation", policies.requiresReconciliation());
    put("policies.pii_logging_allowed", policies.piiLogging());
    put("policies.max_backfill_days_without_approval", policies.maxBackfillDays());
    put("policies.closed_after", policies.closedAfter());
  }

  /** Makes a location relative again, since it was made absolute when the file was read. */
  private String relative(String place) {
    try {
      Path path = Path.of(place);
      return path.startsWith(folder) ? folder.relativize(path).toString() : place;
    } catch (InvalidPathException e) {
      return place;
    }
  }

  private void put(String key, Object value) {
    if (value instanceof Optional<?> optional) {
      optional.ifPresent(present -> put(key, present));
    } else if (value instanceof List<?> list) {
      put(key, list.isEmpty() ? Optional.empty() : JsonCodec.write(list));
    } else if (value instanceof Duration) {
      values.put(key, value);
    } else {
      values.put(
          key,
          value instanceof Enum<?> word ? word.name().toLowerCase(Locale.ROOT) : value.toString());
    }
  }

  private static String shown(@Nullable Object value) {
    return value == null ? "(none)" : SafeText.line(SafeText.shorten(value.toString(), 200));
  }
}
