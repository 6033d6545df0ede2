package dev.penstock.runtime.internal.spec;

import dev.penstock.runtime.internal.check.ContractText;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.TextFile;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.internal.yaml.YamlFields;
import dev.penstock.runtime.internal.yaml.YamlNode;
import dev.penstock.runtime.spi.sink.SinkType;
import dev.penstock.runtime.spi.sink.WriteMode;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the items of {@code outputs}, with their contracts. */
final class OutputReader {
  private static final OutputSpec.RetentionSpec DEFAULT_RETENTION =
      new OutputSpec.RetentionSpec(3, Duration.ofDays(30));

  private final PipelineSpec.PolicySpec policies;
  private final DefinitionLoader.SiblingFiles siblings;
  private final Optional<StreamSpec> stream;
  private final YamlFields shorthand;
  private final List<String> shorthandKeys;

  OutputReader(
      YamlFields root,
      PipelineSpec.PolicySpec policies,
      DefinitionLoader.SiblingFiles siblings,
      Optional<StreamSpec> stream) {
    this.stream = stream;
    this.policies = policies;
    this.siblings = siblings;
    shorthand = root.mapping("contracts");
    shorthandKeys =
        Stream.of("output_schema", "quality_contract")
            .filter(key -> shorthand.text(key).isPresent())
            .toList();
    shorthand.refuseUnknownKeys();
    if (!shorthandKeys.isEmpty() && root.mappings("outputs").size() != 1) {
      root.problem("contracts", "'contracts' needs exactly one output; give each its 'contract'");
    }
    if (shorthandKeys.stream().map(shorthand::text).distinct().count() > 1) {
      root.problem(
          "contracts", "an output has one ODCS file, for schema and quality; name just it");
    }
  }

  OutputSpec read(YamlFields output, List<SinkType> installed) {
    String asset = SpecReader.required(output, "asset", ValueParsers::name);
    OutputSpec spec = output.has("topic") ? topic(asset, output) : stored(asset, output, installed);
    if (output.has("checked_elsewhere") && !output.has("contract") && shorthandKeys.isEmpty()) {
      output.problem("checked_elsewhere", "'checked_elsewhere' needs a 'contract'");
    }
    if (policies.requiresGate() && !output.has("contract") && shorthandKeys.isEmpty()) {
      output.problem("asset", asset + " needs a 'contract', since requires_quality_gate is true");
    }
    return spec;
  }

  /** The store treats a topic as a table to which rows are appended. */
  private OutputSpec topic(String asset, YamlFields output) {
    if (stream.isEmpty()) {
      output.problem(
          "topic",
          "only a stream writes to a 'topic'; set 'runtime: kafka', or add 'stream' to a Spark job");
    }
    return new OutputSpec(
        asset,
        StreamReader.TOPIC_SINK,
        Optional.of(SpecReader.required(output, "topic", StreamReader::topicName)),
        Optional.of(
            new OutputSpec.TableSpec(
                SpecReader.required(output, "connection", ValueParsers::name),
                WriteMode.APPEND,
                List.of(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty())),
        Optional.empty(),
        0,
        contract(output),
        Optional.empty(),
        Optional.empty(),
        List.of(),
        output.texts("checked_elsewhere"),
        DEFAULT_RETENTION,
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        Optional.of(StreamReader.topicOutput(output, name -> load(name).text())));
  }

  private OutputSpec stored(String asset, YamlFields output, List<SinkType> installed) {
    YamlFields window = output.mapping("partitions");
    SinkReader sink = new SinkReader(output, installed);
    OutputSpec spec =
        new OutputSpec(
            asset,
            sink.sinkName(),
            sink.location(),
            sink.table(),
            output.parsed("partition_key", ValueParsers::partitionKey),
            window.integer("last", 1, PartitionTimeline.MAX_PARTITIONS).orElse(0),
            contract(output),
            output.choice("format", List.of("csv", "jsonl", "parquet")),
            output.parsed("encoding", TextFile::encoding),
            output.texts("null_values"),
            output.texts("checked_elsewhere"),
            retention(output),
            output.parsed("register_table", ValueParsers::catalogTable),
            CheckReader.read(output),
            sink.customSink(),
            stream.map(it -> StreamReader.storedOutput(output, it, sink)));
    window.refuseUnknownKeys();
    if (stream.isEmpty()) {
      new SinkKeys(output).refuse("is for the output of a stream; remove it", "event_time");
    }
    if (output.has("register_table") && spec.format().equals(Optional.of("csv"))) {
      output.problem("register_table", "a catalog reads CSV by position; use parquet or jsonl");
    }
    if (output.has("encoding") && spec.format().equals(Optional.of("parquet"))) {
      output.problem("encoding", "'encoding' is for csv and jsonl, not for parquet; remove it");
    }
    if (output.has("encoding") && output.has("register_table")) {
      output.problem("encoding", "a catalog reads text as UTF-8; remove 'encoding'");
    }
    return spec;
  }

  private Optional<ContractText> contract(YamlFields output) {
    if (output.has("contract") && !shorthandKeys.isEmpty()) {
      output.problem("contract", "the contract is also named under 'contracts'; keep one");
    }
    if (output.node("contract").filter(YamlNode.YamlMapping.class::isInstance).isPresent()) {
      YamlFields inline = output.mapping("contract");
      ContractText contract =
          new ContractText(
              "the contract of " + output.requiredText("asset"), inline.requiredText("text"));
      inline.refuseUnknownKeys();
      return Optional.of(contract);
    }
    return shorthandKeys.isEmpty()
        ? output.parsed("contract", this::load)
        : shorthand.parsed(shorthandKeys.get(0), this::load);
  }

  private ContractText load(String name) {
    try {
      String fileName = name.replaceFirst("^.*[/\\\\:]", "");
      return new ContractText(fileName, siblings.read(ValueParsers.literal(name)));
    } catch (IOException e) {
      throw new IllegalArgumentException("cannot be read: " + IoErrors.describe(e), e);
    }
  }

  private static OutputSpec.RetentionSpec retention(YamlFields output) {
    if (!output.has("retain")) {
      return DEFAULT_RETENTION;
    }
    YamlFields retain = output.mapping("retain");
    if (!retain.has("versions") && !retain.has("for")) {
      retain.problem("versions", "'retain' needs 'versions', 'for' or both");
    }
    OutputSpec.RetentionSpec retention =
        new OutputSpec.RetentionSpec(
            retain.integer("versions", 1, 1_000_000).orElse(1),
            retain
                .parsed(
                    "for",
                    text -> ValueParsers.duration(text, Duration.ZERO, Duration.ofDays(36_500)))
                .orElse(Duration.ZERO));
    retain.refuseUnknownKeys();
    return retention;
  }
}
