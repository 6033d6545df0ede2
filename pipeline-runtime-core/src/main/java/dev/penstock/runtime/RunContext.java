package dev.penstock.runtime;

import dev.penstock.runtime.internal.model.context.ContextJson;
import dev.penstock.runtime.internal.model.context.LogContext;
import dev.penstock.runtime.internal.request.ContextLoader;
import dev.penstock.runtime.internal.worker.JobArguments;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a run is about: its id, the time it covers, its inputs and its parameters. Immutable. Only
 * Penstock implements it; {@link #fromJson} makes one for a test.
 */
public interface RunContext {
  /**
   * Reads a context with no store, and puts its ids in the calling thread's MDC.
   *
   * <p>Each field comes from the first of these that has it: the {@code --pipeline.} arguments; the
   * JSON file named by {@code --pipeline.context} or {@code PIPELINE_RUN_CONTEXT}; the other {@code
   * PIPELINE_} variables; the context of Dagster Pipes; the definition, if there is one. The zone
   * alone is always the definition's. Without a run id, a new one is made. An interval is never
   * guessed.
   *
   * @throws PipelineException if one of those sources is malformed
   */
  static RunContext load(String[] args) {
    RunContext context = ContextLoader.load(JobArguments.parse(args, System.getenv()));
    LogContext.put(context);
    return context;
  }

  /**
   * Reads the JSON form. Fields may be missing, and unknown ones are passed over.
   *
   * @throws PipelineException if the text is not such JSON
   */
  static RunContext fromJson(String json) {
    return ContextJson.read(json, "the run context");
  }

  /** Any text; Penstock's own ids are UUIDs. It is the same on every attempt. */
  String runId();

  /** Empty text if the context came from a source that named no pipeline. */
  String pipelineId();

  /** The definition's {@code version}, if it has one. */
  Optional<String> pipelineVersion();

  /** 1 on the first attempt; 0 for a stored run that no worker has claimed. */
  int attempt();

  Reason reason();

  /** Whether {@link #interval()} and {@link #date()} may be called. */
  boolean hasInterval();

  /**
   * The time that the run covers.
   *
   * @throws PipelineException if it was launched without one
   */
  Interval interval();

  /** The zone in which the pipeline's days begin; never the JVM's default. */
  ZoneId timezone();

  /**
   * The day on which the interval starts, in {@link #timezone()}.
   *
   * @throws PipelineException if the run has no interval
   */
  default LocalDate date() {
    return LocalDate.ofInstant(interval().start(), timezone());
  }

  /** One entry for each partition read. */
  List<InputAsset> inputAssets();

  /** One entry for each partition written. */
  List<OutputAsset> outputAssets();

  /** The parameters. Inside a job, each <code>${env:NAME}</code> in them is resolved. */
  Map<String, String> parameters();

  /**
   * A parameter that the job cannot do without. Case and punctuation in its name do not matter.
   *
   * @throws PipelineException if it was not given
   */
  String parameter(String name);

  /** Whether a failed check keeps output from being published. */
  boolean hasQualityGate();

  /** As the definition says; by default false for confidential or restricted data. */
  boolean isPiiLoggingAllowed();

  /** The JSON form, in which references are left unresolved. */
  String toJson();
}
