package dev.penstock.testkit.internal.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.kafka.internal.client.TopicLimits;
import dev.penstock.kafka.internal.codec.RecordCodecs;
import dev.penstock.kafka.internal.codec.RecordDecoder;
import dev.penstock.kafka.internal.codec.SchemaRegistry;
import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import dev.penstock.kafka.internal.sink.EncodedRow;
import dev.penstock.kafka.internal.sink.OutputEncoder;
import dev.penstock.kafka.internal.sink.StepSink;
import dev.penstock.kafka.internal.sink.TopicEncoder;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.OffsetRanges;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.testkit.internal.rows.FileRowReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Stands in for a stream's output topics, and for its schema registry. Rows go through the encoders
 * that a real topic has, and are decoded again for the test.
 */
final class MemoryTopicSink implements StepSink, SchemaRegistry {
  private final PipelineSpec spec;
  private final RecordCodecs codecs;
  private final List<String> schemas = new ArrayList<>();
  private final List<TopicEncoder.TopicRow> committed = new ArrayList<>();

  MemoryTopicSink(PipelineSpec spec) {
    this.spec = spec;
    codecs = new RecordCodecs(this, spec.timeline().zone());
  }

  RecordCodecs codecs() {
    return codecs;
  }

  List<Map<String, String>> rows(OutputSpec output) {
    StreamSpec.RecordFormat format =
        output.streamed().flatMap(StreamSpec.StreamedOutput::topic).orElseThrow().format();
    RecordDecoder<Object> decoder = codecs.decoder(format, Object.class, Optional.empty());
    return records(output)
        .flatMap(row -> Stream.ofNullable(row.value()))
        .map(
            value ->
                format == StreamSpec.RecordFormat.JSON
                    ? value
                    : JsonCodec.write(decoder.decode(value).value()).getBytes(UTF_8))
        .map(FileRowReader::jsonRow)
        .toList();
  }

  List<String> deletedKeys(OutputSpec output) {
    return records(output)
        .filter(row -> row.value() == null)
        .map(row -> new String(row.key(), UTF_8))
        .toList();
  }

  @Override
  public Optional<StepMarker> fence(String storeId, StreamState state) {
    return Optional.empty();
  }

  @Override
  public OutputEncoder encoder(String asset) {
    OutputSpec output = spec.output(asset).orElseThrow();
    return TopicEncoder.of(output, output.location().orElseThrow(), codecs, TopicLimits.DEFAULT);
  }

  @Override
  public Map<String, OffsetRanges> commit(
      DecidedStep step,
      String storeId,
      List<EncodedRow> rows,
      List<DeadLetterRecord> letters,
      Runnable beforeCommit) {
    Map<String, OffsetRanges> written = new HashMap<>();
    rows.forEach(row -> committed.add((TopicEncoder.TopicRow) row));
    for (OutputSpec output : spec.outputs()) {
      String topic = output.location().orElseThrow();
      long added =
          rows.stream().filter(row -> ((TopicEncoder.TopicRow) row).topic().equals(topic)).count();
      long end = records(output).count();
      written.put(
          output.asset(), new OffsetRanges(topic, topic, Map.of(0, end - added), Map.of(0, end)));
    }
    return written;
  }

  @Override
  public List<String> schema(int id) {
    return List.of(schemas.get(id));
  }

  @Override
  public int idOf(String subject, String schema) {
    schemas.add(schema);
    return schemas.size() - 1;
  }

  @Override
  public void close() {}

  private Stream<TopicEncoder.TopicRow> records(OutputSpec output) {
    return committed.stream().filter(row -> row.topic().equals(output.location().orElseThrow()));
  }
}
