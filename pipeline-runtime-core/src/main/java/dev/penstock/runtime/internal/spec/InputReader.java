package dev.penstock.runtime.internal.spec;

import dev.penstock.runtime.definition.OnMissing;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.internal.yaml.YamlFields;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads one item of {@code inputs}. */
final class InputReader {
  private InputReader() {}

  static InputSpec read(YamlFields input, Path folder, boolean ofStream) {
    String asset = SpecReader.required(input, "asset", ValueParsers::name);
    String mode =
        input
            .choice("mode", List.of("read_partition", "read_snapshot", "read_new", "read_changes"))
            .orElse("");
    if (mode.equals("read_changes")) {
      return changes(input, asset);
    }
    new SinkKeys(input).refuse("needs 'mode: read_changes'", "on_truncate");
    boolean snapshot = mode.equals("read_snapshot");
    Optional<StreamSpec.TopicInput> topic = StreamReader.topicInput(input);
    if (ofStream && (topic.isPresent() ? !mode.isEmpty() : mode.equals("read_new"))) {
      input.problem("mode", "a stream reads its topics onward by itself; remove 'mode'");
    } else if (!ofStream && topic.isPresent() != mode.equals("read_new")) {
      input.problem("mode", "in a batch pipeline, 'topic' and 'mode: read_new' go together");
    }
    YamlFields window = input.mapping("partitions");
    int last = window.integer("last", 1, PartitionTimeline.MAX_PARTITIONS).orElse(0);
    OnMissing onMissing = window.choice("missing", OnMissing.class).orElse(OnMissing.WAIT);
    window.refuseUnknownKeys();
    if (snapshot && last > 0) {
      window.problem("last", "read_snapshot reads every partition; remove it, or remove 'last'");
    }
    return new InputSpec(
        asset,
        snapshot,
        last,
        onMissing,
        topic.map(StreamSpec.TopicInput::topic).or(() -> external(input, folder)),
        input.parsed(
            "freshness_required",
            text -> ValueParsers.duration(text, Duration.ofSeconds(1), Duration.ofDays(36_500))),
        topic);
  }

  /** One replication slot gives a stream all its changes, in the order of their commits. */
  static void requireOneLog(YamlFields root, PipelineSpec spec) {
    List<InputSpec.ChangeInput> tables =
        spec.inputs().stream().flatMap(it -> it.changes().stream()).toList();
    if (tables.isEmpty()) {
      return;
    }
    if (spec.stream().filter(it -> it.engine() == StreamSpec.StreamEngine.KAFKA).isEmpty()) {
      root.problem(
          "inputs",
          "'mode: read_changes' needs 'runtime: kafka'; have such a stream write the changes to a topic or a table, and read that");
    }
    if (tables.stream().map(InputSpec.ChangeInput::connection).distinct().count() > 1) {
      root.problem(
          "inputs",
          "all tables whose changes a stream reads must have one 'connection'; split the pipeline");
    }
    if (spec.inputs().stream().anyMatch(it -> it.topic().isPresent())) {
      root.problem(
          "inputs", "a stream reads either topics or the changes of tables; split the pipeline");
    }
  }

  private static InputSpec changes(YamlFields input, String asset) {
    SinkKeys keys = new SinkKeys(input);
    keys.refuse(
        "is not for 'mode: read_changes'; remove it",
        "topic",
        "format",
        "location",
        "partitions",
        "freshness_required");
    keys.refuse(
        "is not for 'mode: read_changes', whose watermark follows the times of commits; give it to the output instead",
        "event_time");
    if (!input.bool("external").orElse(true)) {
      input.problem("external", "a table whose changes are read is external; remove 'external'");
    }
    String table = SpecReader.required(input, "table", ValueParsers::literal);
    return new InputSpec(
        asset,
        false,
        0,
        OnMissing.WAIT,
        Optional.of(table),
        Optional.empty(),
        Optional.empty(),
        Optional.of(
            new InputSpec.ChangeInput(
                table,
                SpecReader.required(input, "connection", ValueParsers::name),
                input
                    .choice("on_truncate", List.of("fail", "ignore"))
                    .equals(Optional.of("ignore")))));
  }

  private static Optional<String> external(YamlFields input, Path folder) {
    Optional<String> table = input.parsed("table", ValueParsers::place);
    Optional<String> location =
        input.parsed("location", text -> absolute(ValueParsers.place(text), folder));
    if (!input.bool("external").orElse(false)) {
      Stream.of("table", "location")
          .filter(input::has)
          .forEach(key -> input.problem(key, "an input's '" + key + "' needs 'external: true'"));
      return Optional.empty();
    }
    if (input.has("table") == input.has("location")) {
      input.problem("external", "an external input needs either 'table' or 'location'");
    }
    Stream.of("mode", "partitions", "freshness_required")
        .filter(input::has)
        .forEach(
            key -> input.problem(key, "an external input is not pinned; remove '" + key + "'"));
    return table.or(() -> location);
  }

  private static String absolute(String location, Path folder) {
    boolean relativePath = !location.startsWith("${") && !location.matches("[A-Za-z][\\w+.-]+:.*");
    return relativePath ? folder.resolve(location).normalize().toString() : location;
  }
}
