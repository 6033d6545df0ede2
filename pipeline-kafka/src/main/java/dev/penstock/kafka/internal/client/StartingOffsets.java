package dev.penstock.kafka.internal.client;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.text.SafeText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Works out where a stream goes on in its topics.
 *
 * @param inputs the names of its input topics, without the retry topic
 * @param mayKeepState whether its engine runs queries with state, which a reset may have to drop
 */
public record StartingOffsets(
    KafkaCluster cluster, StreamTopics own, List<String> inputs, boolean mayKeepState) {

  /** The inputs and the retry topic. */
  public List<String> topics() {
    return Stream.concat(inputs.stream(), Stream.of(own.retry())).toList();
  }

  /**
   * Goes on from a position. A topic that it lacks starts as {@code stream.start} says, and a new
   * partition of a known topic starts at 0.
   *
   * @throws JobFailure if a topic was made anew, or no longer has the offsets
   */
  public StreamPosition resume(StreamPosition position, boolean startsAtLatest) {
    StreamPosition earliest = cluster.earliest(topics());
    earliest.topics().forEach((name, topic) -> requireSameTopic(position, name, topic.topicId()));
    StreamPosition start =
        startsAtLatest && !position.topics().keySet().containsAll(inputs)
            ? earliest.overlaidWith(cluster.ends(inputs))
            : earliest;
    StreamPosition next =
        Positions.map(
            start,
            (partition, first) ->
                position.topics().containsKey(partition.topic())
                    ? Positions.offset(position, partition).orElse(0L)
                    : first);
    requireRetained(next, earliest, cluster.logEnds(topics()));
    return next;
  }

  /**
   * Finds the position that a reset asks for. Letters that were replayed and not yet read stay to
   * be read.
   *
   * @param head the position in the store
   * @param committed the position in the sink's marker, if it has one
   */
  public StreamPosition reset(
      ResetTarget target,
      StreamPosition head,
      Optional<StreamPosition> committed,
      boolean startsAtLatest) {
    if (target.kind() == ResetTarget.ResetKind.COMMITTED) {
      return resume(
          committed
              .map(head::overlaidWith)
              .orElseThrow(
                  () ->
                      new JobFailure(
                          FailureClass.CONFIG_OR_BUG,
                          "Cannot reset %s to committed: its sink shows no step. Choose another place: %s"
                              .formatted(own.pipelineId(), resetCommand()))),
          startsAtLatest);
    }
    StreamPosition retry = cluster.earliest(List.of(own.retry()));
    StreamPosition retryEnds = cluster.logEnds(List.of(own.retry()));
    StreamPosition known = committed.orElse(head).within(retry);
    StreamPosition moved =
        target
            .time()
            .map(time -> cluster.at(inputs, time))
            .orElseGet(
                () ->
                    target.kind() == ResetTarget.ResetKind.LATEST
                        ? cluster.ends(inputs)
                        : cluster.earliest(inputs));
    return moved.overlaidWith(
        Positions.map(
            retry,
            (partition, first) ->
                Math.min(
                    Math.max(first, Positions.offset(known, partition).orElse(0L)),
                    Positions.offset(retryEnds, partition).orElse(first))));
  }

  /** Fails if the position is in an earlier topic of that name. */
  public void requireSameTopic(StreamPosition position, String topic, String topicId) {
    StreamPosition.TopicOffsets known = position.topics().get(topic);
    if (known != null && !known.topicId().equals(topicId)) {
      throw cannotGoOn(
          "the topic %s was deleted and made again, or the connection leads to another cluster, so the stream's offsets mean nothing there"
              .formatted(topic));
    }
  }

  private void requireRetained(
      StreamPosition position, StreamPosition earliest, StreamPosition ends) {
    List<String> gaps = new ArrayList<>();
    Positions.flat(position)
        .forEach(
            (partition, offset) -> {
              long first = Positions.offset(earliest, partition).orElse(0L);
              long end = Positions.offset(ends, partition).orElse(offset);
              String where = " of " + partition.topic() + ", partition " + partition.partition();
              if (offset < first) {
                gaps.add(
                    "offsets %s to %s%s, expired before they were read"
                        .formatted(offset, first - 1, where));
              } else if (offset > end) {
                gaps.add(
                    "offsets %s to %s%s, were read and are no longer in Kafka"
                        .formatted(end, offset - 1, where));
              }
            });
    if (!gaps.isEmpty()) {
      throw cannotGoOn(SafeText.shorten(String.join("; ", gaps), 1_000));
    }
  }

  private JobFailure cannotGoOn(String cause) {
    return new JobFailure(
        FailureClass.CONFIG_OR_BUG,
        "Cannot go on with %s: %s. Choose where to go on: %s"
            .formatted(own.pipelineId(), cause, resetCommand()));
  }

  private String resetCommand() {
    return "pipeline streams reset "
        + own.pipelineId()
        + " --to earliest|latest|TIME --reason TEXT"
        + (mayKeepState ? ". If its query keeps state, add --drop-state." : "");
  }
}
