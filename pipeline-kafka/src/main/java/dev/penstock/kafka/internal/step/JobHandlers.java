package dev.penstock.kafka.internal.step;

import dev.penstock.kafka.InputRecord;
import dev.penstock.kafka.RecordHandler;
import dev.penstock.kafka.StreamInputs;
import dev.penstock.kafka.StreamJob;
import dev.penstock.kafka.internal.client.InputTopic;
import dev.penstock.kafka.internal.codec.RecordCodecs;
import dev.penstock.kafka.internal.codec.RecordDecoder;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.text.SafeText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The handlers that a job has given to the inputs of one attempt. */
public final class JobHandlers implements StreamInputs {
  private final RunServices run;
  private final Map<String, InputTopic> inputs = new TreeMap<>();
  private final RecordCodecs codecs;
  private final Map<String, InputHandler<?>> byAsset = new HashMap<>();
  private boolean defined;

  /** One input's decoder and handler. */
  record InputHandler<T>(
      InputTopic input,
      RecordDecoder<T> decoder,
      boolean takesTombstones,
      RecordHandler<InputRecord<T>> handler) {}

  private JobHandlers(RunServices run, List<InputTopic> inputs, RecordCodecs codecs) {
    this.run = run;
    this.codecs = codecs;
    inputs.forEach(input -> this.inputs.put(input.asset(), input));
  }

  /**
   * Has the job define its handlers.
   *
   * @throws PipelineException if it leaves an input without one
   */
  public static JobHandlers of(
      StreamJob job, RunServices run, List<InputTopic> inputs, RecordCodecs codecs)
      throws Exception {
    JobHandlers handlers = new JobHandlers(run, inputs, codecs);
    job.define(handlers);
    handlers.defined = true;
    for (InputTopic input : inputs) {
      if (!handlers.byAsset.containsKey(input.asset())) {
        throw PipelineException.invalid(
            "Cannot start %s: its input %s has no handler, so its records would be lost. Call stream.each(\"%2$s\", ...), or remove the input."
                .formatted(run.spec().pipelineId(), input.asset()));
      }
    }
    return handlers;
  }

  @Override
  public Run run() {
    return run;
  }

  @Override
  public <T> void each(String asset, Class<T> type, RecordHandler<T> handler) {
    add(asset, type, false, (record, out) -> handler.handle(record.value().orElseThrow(), out));
  }

  @Override
  public <T> void eachRecord(String asset, Class<T> type, RecordHandler<InputRecord<T>> handler) {
    add(asset, type, true, handler);
  }

  @Nullable InputHandler<?> of(String asset) {
    return byAsset.get(asset);
  }

  private <T> void add(
      String asset, Class<T> type, boolean takesTombstones, RecordHandler<InputRecord<T>> handler) {
    InputTopic input = inputs.get(asset);
    if (input == null) {
      throw PipelineException.invalid(
          "Cannot handle %s: it is not among the stream's input topics, which are %s. Declare it under 'inputs'."
              .formatted(SafeText.quote(asset), String.join(", ", inputs.keySet())));
    }
    if (defined || byAsset.containsKey(asset)) {
      throw PipelineException.invalid(
          "Cannot handle %s: it has a handler already. Give each input just one, which may write to several outputs."
              .formatted(asset));
    }
    // The watermark of an input that a stream writes is inherited, so its records' times are not
    // needed.
    Optional<String> eventTime = input.eventTime().filter(any -> !input.streamed());
    byAsset.put(
        asset,
        new InputHandler<>(
            input, codecs.decoder(input.format(), type, eventTime), takesTombstones, handler));
  }
}
