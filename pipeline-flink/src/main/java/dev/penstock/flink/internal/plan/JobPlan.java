package dev.penstock.flink.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.penstock.kafka.internal.client.FlinkTransactions;
import dev.penstock.kafka.internal.client.InputTopic;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.client.StartingOffsets;
import dev.penstock.kafka.internal.client.StreamTopics;
import dev.penstock.kafka.internal.client.TopicLimits;
import dev.penstock.kafka.internal.codec.RecordCodecs;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.request.DefaultRunRequest;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.worker.JobArguments;
import dev.penstock.runtime.internal.worker.WorkerSettings;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the submitting process has found out about a stream. It travels with the job to each of our
 * operators. It holds the secrets of the store and of Kafka, so it must not be logged.
 */
public final class JobPlan implements Serializable {
  private static final long serialVersionUID = 1;

  private final String json;
  private final String[] flags;
  private final TreeMap<String, String> variables;
  private final KafkaConnection connection;
  private final LinkedHashSet<String> unused;
  private transient @Nullable PlanFacts facts;

  /**
   * The part of a plan that is no secret.
   *
   * @param job the id of this submission, which stays the same when Flink restarts the job
   * @param limits of the topics that the job writes, by name
   */
  public record PlanFacts(
      String job,
      String storeId,
      PipelineSpec spec,
      String folder,
      RunOptions ask,
      boolean waits,
      LaunchOrigin origin,
      List<InputTopic> inputs,
      List<AssetLayout> outputs,
      Map<String, TopicLimits> limits,
      StartingPoint start) {}

  /**
   * Where the job is to start.
   *
   * @param position of the inputs that the restored state does not have
   * @param head the version of the stream's head when this was worked out
   * @param reset the approval of the reset that the job carries out
   * @param state the checkpoint or savepoint that Flink restores
   * @param checkpoints the folder in which Flink makes one for each job's checkpoints
   * @param stopped the last run that an operator had stopped by then
   */
  public record StartingPoint(
      StreamPosition position,
      Optional<String> head,
      Optional<String> reset,
      Optional<String> state,
      String checkpoints,
      Optional<String> stopped) {}

  public JobPlan(
      PlanFacts facts,
      List<String> flags,
      Map<String, String> variables,
      KafkaConnection connection) {
    json = JsonCodec.write(facts);
    this.flags = flags.toArray(String[]::new);
    this.variables = new TreeMap<>(variables);
    this.connection = connection;
    unused = new LinkedHashSet<>(assets());
  }

  public PlanFacts facts() {
    PlanFacts known = facts;
    if (known == null) {
      known = JsonCodec.read(json, PlanFacts.class);
      facts = known;
    }
    return known;
  }

  public String job() {
    return facts().job();
  }

  public PipelineSpec spec() {
    return facts().spec();
  }

  public String pipelineId() {
    return spec().pipelineId();
  }

  public KafkaConnection connection() {
    return connection;
  }

  public RecordCodecs codecs() {
    return RecordCodecs.of(connection, spec().timeline().zone());
  }

  public StreamTopics own() {
    return new StreamTopics(pipelineId());
  }

  public FlinkTransactions transactions() {
    return new FlinkTransactions(pipelineId());
  }

  public StartingOffsets offsets(KafkaCluster cluster) {
    return new StartingOffsets(
        cluster, own(), facts().inputs().stream().map(InputTopic::topic).toList(), true);
  }

  public TopicLimits limits(String topic) {
    return requireNonNull(facts().limits().get(topic));
  }

  /** The names of the inputs and the outputs. */
  public List<String> assets() {
    return Stream.concat(
            facts().inputs().stream().map(InputTopic::asset),
            facts().outputs().stream().map(AssetLayout::asset))
        .toList();
  }

  /**
   * Notes, while the job is built, that it reads or writes an asset.
   *
   * @return whether it now has them all, and so is to get its gate
   */
  public boolean use(String asset) {
    if (!unused.remove(asset)) {
      throw PipelineException.invalid(
          "Cannot use %s twice. Use one DataStream for it, with union if it has several parts."
              .formatted(asset));
    }
    return unused.isEmpty();
  }

  /** Ends a job that was submitted before it got its gate. */
  public void requireGate() {
    if (!unused.isEmpty()) {
      throw StreamEnded.of(
          PipelineException.invalid(
              "Cannot run %s: the job does not read or write %s. Call read or write for each asset, or remove it from the definition."
                  .formatted(pipelineId(), String.join(" or ", unused))));
    }
  }

  /** The settings of this process, as far as the submitting process did not have its own. */
  public WorkerSettings settings() {
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.putAll(variables);
    return new WorkerSettings(JobArguments.parse(flags, environment));
  }

  /** Opens the store on a TaskManager, and ends the job if a restart could not help. */
  public RuntimeStore openStore() {
    try {
      return settings().openStore();
    } catch (PipelineException e) {
      throw e.exitCode() == ExitCode.RETRYABLE ? e : StreamEnded.of(e);
    }
  }

  /** It never stands by, since another job's steps would outdate the state that this one has. */
  public DefaultRunRequest request() {
    PlanFacts it = facts();
    return new DefaultRunRequest(
        new LoadedDefinition(it.spec(), Path.of(it.folder())), it.ask(), false, it.origin());
  }
}
