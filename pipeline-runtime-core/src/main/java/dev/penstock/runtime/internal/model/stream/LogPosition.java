package dev.penstock.runtime.internal.model.stream;

import dev.penstock.runtime.internal.text.SafeText;
import java.util.Map;
import java.util.Optional;

/**
 * How far a stream has read the changes of PostgreSQL tables. The store keeps it as a {@link
 * StreamPosition} with one topic, whose partitions are these numbers. None of them falls, except at
 * a reset.
 *
 * @param tables the names of the tables, which are that topic's name
 * @param sourceId changes when a table, its publication or the server is replaced
 * @param lsn the place in the log up to which all transactions are read whole
 * @param versionAtLsn the version of the last change before that place
 * @param version the version of the last change that is read, which may be in the next transaction
 * @param copiedRows how many rows the snapshot has read
 * @param copied whether the snapshot is complete, or none is wanted
 */
public record LogPosition(
    String tables,
    String sourceId,
    long lsn,
    long versionAtLsn,
    long version,
    long copiedRows,
    boolean copied) {
  private static final String ID_PREFIX = "postgresql:";
  private static final int LSN = 0;
  private static final int VERSION_AT_LSN = 1;
  private static final int VERSION = 2;
  private static final int COPIED_ROWS = 3;
  private static final int COPIED = 4;

  /** Empty for a position in Kafka's topics. */
  public static Optional<LogPosition> in(StreamPosition position) {
    return position.topics().entrySet().stream()
        .flatMap(it -> of(it.getKey(), it.getValue()).stream())
        .findFirst();
  }

  static Optional<LogPosition> of(String name, StreamPosition.TopicOffsets topic) {
    if (!topic.topicId().startsWith(ID_PREFIX)) {
      return Optional.empty();
    }
    Map<Integer, Long> numbers = topic.offsets();
    return Optional.of(
        new LogPosition(
            name,
            topic.topicId().substring(ID_PREFIX.length()),
            numbers.getOrDefault(LSN, 0L),
            numbers.getOrDefault(VERSION_AT_LSN, 0L),
            numbers.getOrDefault(VERSION, 0L),
            numbers.getOrDefault(COPIED_ROWS, 0L),
            numbers.getOrDefault(COPIED, 0L) > 0));
  }

  /** The position with only the log's own number, for those who are shown offsets. */
  public static StreamPosition shown(StreamPosition position) {
    return in(position)
        .map(log -> position.overlaidWith(log.with(Map.of(LSN, log.lsn))))
        .orElse(position);
  }

  /** PostgreSQL's own notation, such as {@code 16/B374D848}. */
  public static String notation(long lsn) {
    return "%X/%X".formatted(lsn >>> 32, lsn & 0xFFFFFFFFL);
  }

  /** Whether all rows of the tables are still to be read. */
  public boolean startsSnapshot() {
    return !copied && copiedRows == 0;
  }

  public StreamPosition stored() {
    return with(
        Map.of(
            LSN,
            lsn,
            VERSION_AT_LSN,
            versionAtLsn,
            VERSION,
            version,
            COPIED_ROWS,
            copiedRows,
            COPIED,
            copied ? 1L : 0L));
  }

  /** The end of the input, which a stream has not reached until its snapshot is complete. */
  public StreamPosition endingAt(long endLsn) {
    return with(Map.of(LSN, endLsn, COPIED, 1L));
  }

  /** Such as {@code public.cases at LSN 0/1A2B3C8}. */
  public String describe() {
    return tables
        + " at LSN "
        + notation(lsn)
        + (copied ? "" : " (" + SafeText.count(copiedRows, "row") + " into its snapshot)");
  }

  private StreamPosition with(Map<Integer, Long> numbers) {
    return new StreamPosition(
        Map.of(tables, new StreamPosition.TopicOffsets(ID_PREFIX + sourceId, numbers)));
  }
}
