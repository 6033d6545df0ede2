package dev.penstock.spark.internal.stream.checkpoint;

import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.json.JsonCodec;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * An entry of Spark's offset log, which Spark writes before it runs a batch.
 *
 * @param ends the offset after the batch's last, by topic and partition. A query may read a topic
 *     twice, as in a join with itself; the lower offset is then the one up to which all is read
 * @param watermark by which this batch closes windows; empty until Spark has one
 */
public record PlannedBatch(
    Map<String, Map<Integer, Long>> ends, Optional<Instant> watermark, Instant plannedAt) {

  /** The entry has a line for its version, one for the batch, and one for each source. */
  static PlannedBatch parse(String text) {
    List<String> lines = text.lines().toList();
    if (lines.size() < 2 || !lines.get(0).equals("v1")) {
      throw new JobFailure(
          FailureClass.CONFIG_OR_BUG,
          "Cannot read Spark's offset log: an entry is damaged, or not in format v1. Leave spark.sql.streaming.offsetLog.formatVersion at 1.");
    }
    Map<String, Map<Integer, Long>> ends = new TreeMap<>();
    for (String source : lines.subList(2, lines.size())) {
      if (source.startsWith("{")) {
        JsonCodec.readMap(source, JsonNode.class)
            .forEach(
                (topic, offsets) ->
                    offsets
                        .properties()
                        .forEach(
                            offset ->
                                ends.computeIfAbsent(topic, unused -> new TreeMap<>())
                                    .merge(
                                        Integer.valueOf(offset.getKey()),
                                        offset.getValue().asLong(),
                                        Math::min)));
      }
    }
    return new PlannedBatch(
        ends,
        watermark(lines.get(1), "batchWatermarkMs"),
        Instant.ofEpochMilli(
            JsonCodec.read(lines.get(1), JsonNode.class).path("batchTimestampMs").asLong()));
  }

  /** Spark's watermark is 0 until it has seen a row. */
  static Optional<Instant> watermark(String json, String field) {
    long millis = JsonCodec.read(json, JsonNode.class).path(field).asLong();
    return millis == 0 ? Optional.empty() : Optional.of(Instant.ofEpochMilli(millis));
  }
}
