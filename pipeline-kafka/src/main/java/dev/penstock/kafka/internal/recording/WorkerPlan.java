package dev.penstock.kafka.internal.recording;

import static java.util.stream.Collectors.joining;

import dev.penstock.kafka.internal.client.InputTopic;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.StreamTopics;
import dev.penstock.kafka.internal.client.TopicLimits;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.SafeText;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What a worker needs to know about its stream. It holds no secret, and travels as JSON.
 *
 * @param epoch the number of the step at which the position was last set. Offsets that are reported
 *     under another do not count
 * @param topics the topic of each output, by asset
 * @param topicIds those of the inputs, by topic
 * @param limits those of the outputs and the dead letters, by topic
 */
public record WorkerPlan(
    PipelineSpec spec,
    long epoch,
    List<InputTopic> inputs,
    Map<String, String> topics,
    Map<String, String> topicIds,
    Map<String, TopicLimits> limits) {

  /** Looks the topics up, and fails if one is missing. */
  public static WorkerPlan of(
      PipelineSpec spec,
      long epoch,
      List<InputTopic> inputs,
      Map<String, String> topics,
      KafkaCluster cluster) {
    Map<String, String> ids = new TreeMap<>();
    cluster
        .describe(inputs.stream().map(InputTopic::topic).toList())
        .forEach((topic, shape) -> ids.put(topic, shape.id()));
    List<String> written =
        Stream.concat(
                topics.values().stream(),
                Stream.of(new StreamTopics(spec.pipelineId()).deadLetters()))
            .toList();
    return new WorkerPlan(
        spec, epoch, inputs, topics, ids, cluster.limits(cluster.describe(written).keySet()));
  }

  /** Throws a {@link PipelineException} if the definition has no such input. */
  public InputTopic input(String asset) {
    return inputs.stream()
        .filter(it -> it.asset().equals(asset))
        .findFirst()
        .orElseThrow(
            () ->
                PipelineException.invalid(
                    "Cannot read %s: it is not among the stream's input topics, which are %s. Declare it under 'inputs'."
                        .formatted(
                            SafeText.quote(asset),
                            inputs.stream().map(InputTopic::asset).collect(joining(", ")))));
  }

  /**
   * The topic of an output. Throws a {@link PipelineException} if the definition has no such
   * output.
   */
  public String topicOf(String asset) {
    String topic = topics.get(asset);
    if (topic == null) {
      throw PipelineException.invalid(
          "Cannot write %s: it is not among the stream's outputs, which are %s. Declare it under 'outputs'."
              .formatted(SafeText.quote(asset), String.join(", ", topics.keySet())));
    }
    return topic;
  }

  public String letterTopic() {
    return new StreamTopics(spec.pipelineId()).deadLetters();
  }

  public String progressTopic() {
    return ProgressTopic.nameOf(spec.pipelineId());
  }

  /** Refuses a job that leaves an input unread or an output unwritten. */
  public void requireAllUsed(Set<String> read, Set<String> written) {
    Stream.concat(
            inputs.stream()
                .map(InputTopic::asset)
                .filter(it -> !read.contains(it))
                .map(it -> "read " + it),
            topics.keySet().stream().filter(it -> !written.contains(it)).map(it -> "write " + it))
        .findFirst()
        .ifPresent(
            missing -> {
              throw PipelineException.invalid(
                  "Cannot start %s: its job does not %s. Do so, or remove that from the definition."
                      .formatted(spec.pipelineId(), missing));
            });
  }
}
