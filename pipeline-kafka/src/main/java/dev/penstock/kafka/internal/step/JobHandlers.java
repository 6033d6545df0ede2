package dev.penstock.kafka.internal.step;

import dev.penstock.kafka.InputRecord;
import dev.penstock.kafka.RecordHandler;
import dev.penstock.kafka.RowChange;
import dev.penstock.kafka.StreamInputs;
import dev.penstock.kafka.StreamJob;
import dev.penstock.kafka.internal.client.InputTopic;
import dev.penstock.kafka.internal.codec.RecordCodecs;
import dev.penstock.kafka.internal.codec.RecordDecoder;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.text.SafeText;
import java.time.ZoneId;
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
  private final List<String> tables;
  private final Optional<RecordCodecs> codecs;
  private final Map<String, InputHandler<?>> byAsset = new HashMap<>();
  private boolean defined;

  /**
   * One input's decoder and handler.
   *
   * @param timed whether a field has the event time, and not the record's timestamp
   */
  record InputHandler<T>(
      boolean timed,
      RecordDecoder<T> decoder,
      boolean takesTombstones,
      RecordHandler<InputRecord<T>> handler) {}

  private JobHandlers(RunServices run, List<InputTopic> inputs, Optional<RecordCodecs> codecs) {
    this.run = run;
    this.codecs = codecs;
    inputs.forEach(input -> this.inputs.put(input.asset(), input));
    tables =
        run.spec().inputs().stream()
            .filter(it -> it.changes().isPresent())
            .map(InputSpec::asset)
            .toList();
  }

  /**
   * Has the job define its handlers.
   *
   * @throws PipelineException if it leaves an input without one
   */
  public static JobHandlers of(
      StreamJob job, RunServices run, List<InputTopic> inputs, RecordCodecs codecs)
      throws Exception {
    return new JobHandlers(run, inputs, Optional.of(codecs)).definedBy(job);
  }

  /** As {@link #of}, for a stream that reads the changes of tables. */
  public static JobHandlers ofChanges(StreamJob job, RunServices run) throws Exception {
    return new JobHandlers(run, List.of(), Optional.empty()).definedBy(job);
  }

  private JobHandlers definedBy(StreamJob job) throws Exception {
    job.define(this);
    defined = true;
    for (String asset : tables.isEmpty() ? inputs.keySet() : tables) {
      if (!byAsset.containsKey(asset)) {
        throw PipelineException.invalid(
            "Cannot start %s: its input %s has no handler, so its records would be lost. Call stream.%s(\"%2$s\", ...), or remove the input."
                .formatted(
                    run.spec().pipelineId(), asset, tables.isEmpty() ? "each" : "eachChange"));
      }
    }
    return this;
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

  @Override
  public <T> void eachChange(String asset, Class<T> type, RecordHandler<RowChange<T>> handler) {
    if (!tables.contains(asset)) {
      throw PipelineException.invalid(
          "Cannot handle the changes of %s: it is not an input with 'mode: read_changes'. Declare it so, or call stream.each."
              .formatted(SafeText.quote(asset)));
    }
    ZoneId zone = run.spec().timeline().zone();
    put(
        asset,
        new InputHandler<>(
            false,
            RecordCodecs.jsonDecoder(type, zone),
            true,
            ChangeRecords.handing(handler, zone)));
  }

  @Nullable InputHandler<?> of(String asset) {
    return byAsset.get(asset);
  }

  private <T> void add(
      String asset, Class<T> type, boolean takesTombstones, RecordHandler<InputRecord<T>> handler) {
    if (tables.contains(asset)) {
      throw PipelineException.invalid(
          "Cannot handle %s with each or eachRecord: its deletions would be lost. Call stream.eachChange."
              .formatted(asset));
    }
    InputTopic input = inputs.get(asset);
    if (input == null) {
      throw PipelineException.invalid(
          "Cannot handle %s: it is not among the stream's input topics, which are %s. Declare it under 'inputs'."
              .formatted(SafeText.quote(asset), String.join(", ", inputs.keySet())));
    }
    // The watermark of an input that a stream writes is inherited, so its records' times are not
    // needed.
    Optional<String> eventTime = input.eventTime().filter(any -> !input.streamed());
    put(
        asset,
        new InputHandler<>(
            input.eventTime().isPresent(),
            codecs.orElseThrow().decoder(input.format(), type, eventTime),
            takesTombstones,
            handler));
  }

  private void put(String asset, InputHandler<?> handler) {
    if (defined || byAsset.containsKey(asset)) {
      throw PipelineException.invalid(
          "Cannot handle %s: it has a handler already. Give each input just one, which may write to several outputs."
              .formatted(asset));
    }
    byAsset.put(asset, handler);
  }
}
