package dev.penstock.kafka.internal.client;

import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * An input that is a topic.
 *
 * @param eventTime the field that says when a record's event happened; empty for the record's own
 *     timestamp
 * @param streamed whether a stream of this store writes it
 */
public record InputTopic(
    String asset,
    String topic,
    String connection,
    StreamSpec.RecordFormat format,
    Optional<String> eventTime,
    boolean streamed) {

  /** Empty if the input is not a topic. */
  public static Optional<InputTopic> of(
      InputSpec input, Function<String, Optional<AssetLayout>> layouts) {
    if (input.external().isPresent()) {
      return input
          .topic()
          .map(
              it ->
                  new InputTopic(
                      input.asset(),
                      it.topic(),
                      it.connection(),
                      it.format(),
                      it.eventTime(),
                      false));
    }
    return layouts.apply(input.asset()).filter(AssetLayout::isTopic).map(InputTopic::of);
  }

  /** The topic that a stream writes, as another pipeline reads it. */
  public static InputTopic of(AssetLayout layout) {
    StreamSpec.StreamedOutput output = layout.streamed().orElseThrow();
    return new InputTopic(
        layout.asset(),
        layout.location(),
        layout.connection().orElseThrow(),
        output.topic().orElseThrow().format(),
        output.eventTime(),
        true);
  }

  /** Those of a pipeline's inputs that are topics. */
  public static List<InputTopic> allOf(
      PipelineSpec spec, Function<String, Optional<AssetLayout>> layouts) {
    return spec.inputs().stream().flatMap(input -> of(input, layouts).stream()).toList();
  }
}
