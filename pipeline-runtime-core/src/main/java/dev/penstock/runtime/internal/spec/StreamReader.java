package dev.penstock.runtime.internal.spec;

import dev.penstock.runtime.internal.yaml.YamlFields;
import dev.penstock.runtime.spi.sink.BuiltInSinks;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Reads the keys of a definition that concern streams and topics, and refuses those that a stream
 * cannot honour.
 */
final class StreamReader {
  /** The sink of an output that has a {@code topic}. */
  static final String TOPIC_SINK = "kafka";

  private static final Duration YEAR = Duration.ofDays(365);
  private static final String NOT_FOR_STREAMS = "does not apply to a stream; remove it";

  private StreamReader() {}

  /** Empty for a batch pipeline. */
  static Optional<StreamSpec> read(YamlFields root, Optional<String> runtime) {
    Optional<StreamSpec.StreamEngine> engine = runtime.flatMap(StreamSpec.StreamEngine::ofRuntime);
    boolean onSpark = engine.equals(Optional.of(StreamSpec.StreamEngine.SPARK));
    if ((engine.isEmpty() || onSpark) && !root.keys().contains("stream")) {
      root.node("stream");
      return Optional.empty();
    }
    if (engine.isEmpty()) {
      root.problem(
          "stream", "'stream' needs the 'runtime' kafka, spark, flink, kafka-streams or beam");
    }
    refuse(root, NOT_FOR_STREAMS, "after_publish");
    refuse(root.mapping("schedule"), NOT_FOR_STREAMS, "type", "expression", "grain", "deadline");
    refuse(root.mapping("runtime_config"), NOT_FOR_STREAMS, "timeout");
    refuse(root.mapping("dead_letters"), NOT_FOR_STREAMS, "location");
    refuse(
        root.mapping("policies"),
        NOT_FOR_STREAMS,
        "closed_after",
        "max_backfill_days_without_approval");
    for (String section : List.of("inputs", "outputs")) {
      if (!root.has(section) || root.node(section).filter(SpecReader::isEmptyList).isPresent()) {
        root.problem("runtime", "a stream needs '" + section + "'");
      }
    }
    YamlFields fields = root.mapping("stream");
    StreamSpec spec =
        new StreamSpec(
            engine.orElse(StreamSpec.StreamEngine.KAFKA),
            duration(fields, "step", Duration.ofMillis(10), Duration.ofDays(1))
                .orElse(
                    Duration.ofSeconds(
                        onSpark || engine.equals(Optional.of(StreamSpec.StreamEngine.FLINK))
                            ? 10
                            : 1)),
            duration(fields, "window", Duration.ofSeconds(1), Duration.ofDays(7))
                .orElse(Duration.ofMinutes(5)),
            duration(fields, "lateness", Duration.ZERO, YEAR).orElse(Duration.ofSeconds(30)),
            duration(fields, "idle", Duration.ofMillis(10), YEAR).orElse(Duration.ofMinutes(1)),
            duration(fields, "max_lag", Duration.ofSeconds(1), YEAR).orElse(Duration.ofMinutes(2)),
            fields.choice("start", List.of("earliest", "latest")).equals(Optional.of("latest")),
            judgedAfterwards(fields, engine),
            sparkSettings(fields, onSpark));
    if (spec.window().compareTo(spec.step()) < 0) {
      fields.problem("window", "'window' (5m unless it is set) must be at least as long as 'step'");
    }
    if (spec.maxLag().compareTo(spec.step()) <= 0) {
      fields.problem("max_lag", "'max_lag' (2m unless it is set) must be longer than 'step'");
    }
    fields.refuseUnknownKeys();
    return Optional.of(spec);
  }

  private static boolean judgedAfterwards(
      YamlFields fields, Optional<StreamSpec.StreamEngine> engine) {
    if (engine.filter(StreamSpec.StreamEngine::commitsUnasked).isEmpty()) {
      refuse(
          fields,
          "is only for kafka-streams and beam, since this runtime judges a step before its commit; remove it",
          "window_rules");
      return false;
    }
    return fields.choice("window_rules", List.of("afterwards")).isPresent();
  }

  private static Optional<StreamSpec.SparkSettings> sparkSettings(
      YamlFields fields, boolean onSpark) {
    if (!onSpark) {
      refuse(fields, "is only for 'runtime: spark'; remove it", "checkpoint", "max_records");
      return Optional.empty();
    }
    return Optional.of(
        new StreamSpec.SparkSettings(
            fields.parsed("checkpoint", ValueParsers::place),
            fields.integer("max_records", 1, 100_000_000).orElse(1_000_000)));
  }

  /** Empty unless the input has a {@code topic}. */
  static Optional<StreamSpec.TopicInput> topicInput(YamlFields input) {
    if (!input.has("topic")) {
      refuse(input, "needs a 'topic'", "connection", "format", "event_time");
      return Optional.empty();
    }
    refuse(
        input,
        "is not for a topic; remove it",
        "table",
        "location",
        "partitions",
        "freshness_required");
    if (!input.bool("external").orElse(true)) {
      input.problem(
          "external",
          "a 'topic' is external; for one that a stream here writes, give just 'asset'");
    }
    return Optional.of(
        new StreamSpec.TopicInput(
            SpecReader.required(input, "topic", StreamReader::topicName),
            SpecReader.required(input, "connection", ValueParsers::name),
            format(input),
            input.parsed("event_time", ValueParsers::literal)));
  }

  /** Reads an output that has a {@code topic}, apart from its contract. */
  static StreamSpec.StreamedOutput topicOutput(
      YamlFields output, Function<String, String> readFile) {
    refuse(
        output,
        "is not for a topic; remove it",
        "sink",
        "options",
        "table",
        "location",
        "mode",
        "keys",
        "columns",
        "version_column",
        "staging_role",
        "encoding",
        "null_values");
    StreamSpec.RecordFormat format = format(output);
    if (output.has("schema") != (format == StreamSpec.RecordFormat.AVRO)) {
      output.problem("format", "'format: avro' and 'schema', an .avsc file, go together");
    }
    return streamed(
        output,
        Optional.of(
            new StreamSpec.TopicEncoding(
                format,
                output.parsed("key", ValueParsers::literal),
                output.parsed("schema", readFile))));
  }

  /** Reads what a table or a folder has as the output of a stream. */
  static StreamSpec.StreamedOutput storedOutput(
      YamlFields output, StreamSpec stream, SinkReader sink) {
    boolean inPostgres = sink.sinkName().equals(BuiltInSinks.jdbc().name());
    Optional<String> needed =
        switch (stream.engine()) {
          case KAFKA -> Optional.of("a 'topic' or a PostgreSQL 'table'").filter(any -> !inPostgres);
          case FLINK ->
              Optional.of("a 'topic', a folder or an Iceberg 'table'").filter(any -> inPostgres);
          case KAFKA_STREAMS, BEAM -> Optional.of("a 'topic'");
          case SPARK -> Optional.empty();
        };
    if (sink.customSink().isPresent()) {
      output.problem("sink", "a stream cannot write to the custom sink " + sink.sinkName());
    } else if (needed.isPresent()) {
      output.problem(
          "asset",
          "with 'runtime: %s', an output needs %s"
              .formatted(stream.engine().runtime(), needed.get()));
    } else if (output.has("table") && !output.text("mode").orElse("").matches("(?i)append|merge")) {
      output.problem("mode", "a stream's table needs 'mode: append' or 'mode: merge'");
    } else if (!output.has("table")) {
      refuse(output, "does not apply to a stream's folder, to which each step adds files", "mode");
    }
    return streamed(output, Optional.empty());
  }

  /**
   * A step is committed in one transaction, which cannot span two clusters or two kinds of sink.
   */
  static void requireOneCluster(YamlFields root, List<InputSpec> inputs, List<OutputSpec> outputs) {
    Stream<String> read =
        inputs.stream().flatMap(it -> it.topic().stream()).map(StreamSpec.TopicInput::connection);
    Stream<String> written =
        outputs.stream().filter(OutputSpec::isTopic).flatMap(it -> it.connection().stream());
    if (Stream.concat(read, written).distinct().count() > 1) {
      root.problem(
          "inputs", "all topics of a stream must have one 'connection'; split the pipeline");
    }
    if (outputs.stream().map(OutputSpec::isTopic).distinct().count() > 1) {
      root.problem(
          "outputs",
          "a step cannot commit a topic together with a table or a folder; split the pipeline");
    }
    Set<String> topics = new HashSet<>();
    Stream.concat(
            inputs.stream().flatMap(it -> it.topic().stream()).map(StreamSpec.TopicInput::topic),
            outputs.stream().filter(OutputSpec::isTopic).flatMap(it -> it.location().stream()))
        .filter(topic -> !topic.isEmpty() && !topics.add(topic))
        .forEach(
            topic ->
                root.problem(
                    "inputs",
                    "the topic "
                        + topic
                        + " is named twice; a stream reads or writes each topic once"));
    inputs.stream()
        .filter(input -> outputs.stream().anyMatch(output -> output.asset().equals(input.asset())))
        .forEach(
            input ->
                root.problem("inputs", "a stream cannot read its own output " + input.asset()));
  }

  static String topicName(String text) {
    if (!text.matches("[\\w.-]{1,249}") || text.matches("\\.\\.?")) {
      throw new IllegalArgumentException(
          "is not a topic's name, of up to 249 letters, digits, dots, dashes or underscores");
    }
    return text;
  }

  private static StreamSpec.StreamedOutput streamed(
      YamlFields output, Optional<StreamSpec.TopicEncoding> topic) {
    refuse(output, NOT_FOR_STREAMS, "partition_key", "partitions", "retain", "register_table");
    refuse(
        output,
        "has custom checks, which need a whole output, so a stream cannot judge them",
        "checks");
    return new StreamSpec.StreamedOutput(output.parsed("event_time", ValueParsers::literal), topic);
  }

  private static StreamSpec.RecordFormat format(YamlFields fields) {
    return fields
        .choice("format", StreamSpec.RecordFormat.class)
        .orElse(StreamSpec.RecordFormat.JSON);
  }

  private static void refuse(YamlFields fields, String why, String... keys) {
    new SinkKeys(fields).refuse(why, keys);
  }

  private static Optional<Duration> duration(
      YamlFields fields, String key, Duration min, Duration max) {
    return fields.parsed(key, text -> ValueParsers.duration(text, min, max));
  }
}
