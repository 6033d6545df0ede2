package dev.penstock.testkit.internal.stream;

import dev.penstock.kafka.StreamJob;
import dev.penstock.kafka.internal.codec.RowEncoder;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.testkit.internal.sandbox.LaunchSpec;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * A stream under test, and the input that it is given.
 *
 * @param launch its definition and request, and the settings for its proof
 * @param job empty if the definition's entrypoint is to be run
 * @param broker the address of the test's own broker
 */
public record StreamPlan(
    LaunchSpec launch, Optional<StreamJob> job, List<GivenStep> steps, Optional<String> broker) {
  /** The records of one input that arrive together. */
  public record GivenStep(String asset, List<GivenRecord> records) {}

  /** A record of an input. Its value is null if it only deletes its key. */
  @SuppressWarnings("ArrayRecordComponent")
  public record GivenRecord(
      byte @Nullable [] key, byte @Nullable [] value, Instant timestamp, List<Header> headers) {}

  public PipelineSpec spec() {
    return launch.spec();
  }

  StreamSpec.StreamEngine engine() {
    return spec().stream().orElseThrow().engine();
  }

  /**
   * Writes the objects that a test gives to an input, with its event time as the definition spells
   * it.
   */
  public RowEncoder jsonEncoder(String asset) {
    List<String> names =
        spec().inputs().stream()
            .filter(input -> input.asset().equals(asset))
            .flatMap(input -> input.topic().flatMap(StreamSpec.TopicInput::eventTime).stream())
            .toList();
    return new MemoryTopicSink(spec())
        .codecs()
        .encoder(
            asset,
            new StreamSpec.TopicEncoding(
                StreamSpec.RecordFormat.JSON, Optional.empty(), Optional.empty()),
            names);
  }

  public StreamPlan with(LaunchSpec other) {
    return new StreamPlan(other, job, steps, broker);
  }

  public StreamPlan with(GivenStep step) {
    return new StreamPlan(
        launch, job, Stream.concat(steps.stream(), Stream.of(step)).toList(), broker);
  }

  public StreamPlan withBroker(String address) {
    return new StreamPlan(launch, job, steps, Optional.of(address));
  }
}
