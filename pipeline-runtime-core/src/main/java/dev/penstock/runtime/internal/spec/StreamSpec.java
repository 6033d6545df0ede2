package dev.penstock.runtime.internal.spec;

import static dev.penstock.internal.shaded.jackson.annotation.JsonInclude.Include.NON_ABSENT;

import dev.penstock.internal.shaded.jackson.annotation.JsonInclude;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/**
 * The {@code stream} section of a definition.
 *
 * @param step how long rows are gathered before they are committed
 * @param window how far back the window rules look
 * @param lateness how far an event may lag behind the newest of its partition, and be on time
 * @param idle how long a partition that is fully read may hold the watermark back
 * @param startsAtLatest whether the first launch passes over what the topics already hold
 * @param judgedAfterwards whether the definition accepts that a blocking window rule acts only once
 *     the rows are visible
 * @param spark set if the engine is Spark
 */
public record StreamSpec(
    StreamEngine engine,
    Duration step,
    Duration window,
    Duration lateness,
    Duration idle,
    Duration maxLag,
    boolean startsAtLatest,
    boolean judgedAfterwards,
    @JsonInclude(NON_ABSENT) Optional<SparkSettings> spark) {

  /**
   * The keys that only a stream on Spark has.
   *
   * @param checkpoint the folder for Spark's offsets and state, with its references unresolved
   * @param maxRecords how many records one step reads from each input at most
   */
  public record SparkSettings(Optional<String> checkpoint, int maxRecords) {}

  /** What runs a stream. */
  public enum StreamEngine {
    KAFKA,
    SPARK,
    FLINK,
    KAFKA_STREAMS,
    BEAM;

    /** Its name under a definition's {@code runtime}. */
    public String runtime() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /**
     * Whether it commits rows by itself, so that a step can only record what is already visible.
     */
    public boolean commitsUnasked() {
      return this == KAFKA_STREAMS || this == BEAM;
    }

    public static Optional<StreamEngine> ofRuntime(String runtime) {
      return Arrays.stream(values()).filter(it -> it.runtime().equals(runtime)).findFirst();
    }
  }

  /** How the values of a topic's records are encoded. */
  public enum RecordFormat {
    JSON,
    AVRO
  }

  /**
   * An input that is a topic which no pipeline of this store writes.
   *
   * @param eventTime the field that says when a record's event happened; empty for the record's own
   *     timestamp
   */
  public record TopicInput(
      String topic, String connection, RecordFormat format, Optional<String> eventTime) {}

  /**
   * What an output of a stream has beyond any other output.
   *
   * @param eventTime the column by which batch runs select the rows of their interval
   * @param topic empty for a table or a folder
   */
  public record StreamedOutput(Optional<String> eventTime, Optional<TopicEncoding> topic) {}

  /**
   * How rows become the records of a topic.
   *
   * @param key the column whose value is the record's key
   * @param schema the text of the Avro schema; empty for JSON
   */
  public record TopicEncoding(RecordFormat format, Optional<String> key, Optional<String> schema) {}
}
