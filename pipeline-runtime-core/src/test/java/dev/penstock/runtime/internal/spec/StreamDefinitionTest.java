package dev.penstock.runtime.internal.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.internal.json.JsonCodec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamDefinitionTest {
  private static final String IN = "inputs: [{asset: raw, topic: raw, connection: main}]";
  private static final String OUT = "outputs: [{asset: out, topic: out, connection: main}]";

  @TempDir Path folder;

  @Test
  void aStreamHasDefaultsForAllOfItsSettings() throws IOException {
    PipelineSpec spec = load("runtime: Kafka", IN, OUT, "stream: {step: 250ms, start: latest}");

    assertThat(spec.stream())
        .contains(
            new StreamSpec(
                StreamSpec.StreamEngine.KAFKA,
                Duration.ofMillis(250),
                Duration.ofMinutes(5),
                Duration.ofSeconds(30),
                Duration.ofMinutes(1),
                Duration.ofMinutes(2),
                true,
                false,
                Optional.empty()));
    assertThat(spec.isIncremental()).isFalse();
    assertThat(JsonCodec.read(JsonCodec.write(spec), PipelineSpec.class)).isEqualTo(spec);
    assertThat(load("runtime: spark", IN, "outputs: [{asset: out}]", "stream:").isStream())
        .isTrue();
  }

  @Test
  void aBatchDefinitionIsStoredWithoutAWordOnStreams() throws IOException {
    assertThat(JsonCodec.write(load("inputs: [{asset: a}]", "outputs: [{asset: b}]")))
        .doesNotContain("stream", "topic");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      stream: {step: 2s} | 'stream' needs the 'runtime' kafka, spark, flink, kafka-streams or beam
      outputs: [{asset: b, topic: t, connection: main}] | only a stream writes to a 'topic'
      outputs: [{asset: b, event_time: at}] | is for the output of a stream
      inputs: [{asset: a, topic: t, connection: main}] | 'topic' and 'mode: read_new' go together
      inputs: [{asset: a, mode: read_new}] | 'topic' and 'mode: read_new' go together
      inputs: [{asset: a, format: json}] | needs a 'topic'
      inputs: [{asset: a, topic: t, connection: main, mode: read_new}] | keeps its cursor with a table
      runtime: kafka | a stream needs 'outputs'
      """)
  void aBatchPipelineRefusesTheKeysOfStreams(String line, String problem) {
    assertThatThrownBy(() -> load(line)).hasMessageContaining(problem);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      schedule: {expression: '0 2 * * *'} | does not apply to a stream
      runtime_config: {timeout: 1h} | does not apply to a stream
      stream: {step: 10m, max_lag: 1h} | must be at least as long as 'step'
      stream: {checkpoint: state} | is only for 'runtime: spark'
      stream: {max_records: 10} | is only for 'runtime: spark'
      stream: {lateness: soon} | is not a duration
      stream: {windw: 1m} | closest: window
      inputs: [{asset: raw, topic: 'a b', connection: main}] | is not a topic's name
      inputs: [{asset: raw, topic: raw, connection: other}] | must have one 'connection'
      inputs: [{asset: raw, topic: out, connection: main}] | the topic out is named twice
      inputs: [{asset: out}] | cannot read its own output
      outputs: [{asset: out}] | needs a 'topic' or a PostgreSQL 'table'
      outputs: [{asset: out, table: t, connection: db}] | needs 'mode: append' or 'mode: merge'
      outputs: [{asset: out, topic: t, connection: main, partition_key: day}] | does not apply to a stream
      outputs: [{asset: out, topic: t, connection: main, format: avro}] | and 'schema', an .avsc file, go together
      outputs: [{asset: out, topic: t, connection: main, checks: [{name: x}]}] | a stream cannot judge them
      outputs: [{asset: a, topic: t, connection: main}, {asset: b, table: t, connection: db, mode: append}] | cannot commit a topic together with a table
      """)
  void aStreamRefusesWhatItCannotHonour(String line, String problem) {
    assertThatThrownBy(
            () ->
                load(
                    "runtime: kafka",
                    line.startsWith("inputs") ? "" : IN,
                    line.startsWith("outputs") ? "" : OUT,
                    line))
        .hasMessageContainingAll(problem, "1 problem");
  }

  private PipelineSpec load(String... lines) throws IOException {
    String text = "pipeline: p\nowner: o\n" + String.join("\n", lines);
    return DefinitionLoader.fromFile(Files.writeString(folder.resolve("pipeline.yaml"), text))
        .spec();
  }
}
