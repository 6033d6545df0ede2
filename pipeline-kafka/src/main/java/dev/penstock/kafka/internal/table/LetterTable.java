package dev.penstock.kafka.internal.table;

import dev.penstock.boundary.internal.sink.jdbc.StepTransaction;
import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.UniqueIds;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;

/**
 * The dead letters of a stream that writes tables. They are in a table of the stream's own, in the
 * schema of its first output, so that a step commits them together with its rows.
 */
final class LetterTable {
  private static final String PREFIX = "pipeline_letters_";
  private static final int MAX_NAME = 63;
  private static final String CREATE =
      """
      CREATE TABLE %1$s (
        step BIGINT NOT NULL, number INT NOT NULL, failed_at TIMESTAMPTZ NOT NULL DEFAULT now(),
        asset TEXT NOT NULL, topic TEXT NOT NULL, topic_id TEXT NOT NULL, partition INT NOT NULL,
        record_offset BIGINT NOT NULL, record_timestamp BIGINT NOT NULL, key BYTEA, value BYTEA,
        headers JSON NOT NULL, reason TEXT NOT NULL, detail TEXT NOT NULL, replays INT NOT NULL,
        omitted BOOLEAN NOT NULL, PRIMARY KEY (step, number));
      COMMENT ON TABLE %1$s IS 'Dead letters. Replays know this table by this comment: SERIES'
      """;
  private static final String INSERT =
      """
      INSERT INTO %s (step, number, asset, topic, topic_id, partition, record_offset,
        record_timestamp, key, value, headers, reason, detail, replays, omitted)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, CAST(? AS json), ?, ?, ?, ?)
      """;

  /** A header, whose value is in Base64. */
  record StoredHeader(String key, Optional<String> value) {}

  private final String name;

  LetterTable(String pipelineId) {
    String whole = PREFIX + pipelineId;
    name =
        whole.length() <= MAX_NAME
            ? whole
            : whole.substring(0, MAX_NAME - 9) + "_" + UniqueIds.digest(pipelineId).substring(0, 8);
  }

  /** Makes the table if it is missing. */
  void prepare(StepTransaction tables) throws IOException {
    String unused = on(tables, false, (connection, table) -> table);
  }

  /** Adds letters in the step's transaction. */
  void add(StepTransaction tables, long step, List<DeadLetterRecord> letters) throws IOException {
    int[] unused =
        on(
            tables,
            true,
            (connection, table) -> {
              try (PreparedStatement insert =
                  connection.prepareStatement(INSERT.formatted(table))) {
                for (int i = 0; i < letters.size(); i++) {
                  insert.setLong(1, step);
                  insert.setInt(2, i);
                  bind(insert, letters.get(i));
                  insert.addBatch();
                }
                return insert.executeBatch();
              }
            });
  }

  <T> T on(StepTransaction tables, boolean inStep, StepTransaction.SideTableWork<T> work)
      throws IOException {
    return tables.onSideTable(name, CREATE.replace("SERIES", UniqueIds.next()), inStep, work);
  }

  String name() {
    return name;
  }

  static DeadLetterRecord read(ResultSet row) throws SQLException {
    List<Header> headers =
        JsonCodec.readList(row.getString("headers"), StoredHeader.class).stream()
            .<Header>map(
                it ->
                    new RecordHeader(
                        it.key(), it.value().map(Base64.getDecoder()::decode).orElse(null)))
            .toList();
    return new DeadLetterRecord(
        row.getString("asset"),
        new DeadLetterRecord.RecordOrigin(
            row.getString("topic"),
            row.getString("topic_id"),
            row.getInt("partition"),
            row.getLong("record_offset")),
        row.getLong("record_timestamp"),
        row.getBytes("key"),
        row.getBytes("value"),
        headers,
        row.getString("reason"),
        row.getString("detail"),
        row.getInt("replays"),
        row.getBoolean("omitted"));
  }

  private static void bind(PreparedStatement insert, DeadLetterRecord letter) throws SQLException {
    List<StoredHeader> headers =
        letter.headers().stream()
            .map(
                it ->
                    new StoredHeader(
                        it.key(),
                        Optional.ofNullable(it.value()).map(Base64.getEncoder()::encodeToString)))
            .toList();
    insert.setString(3, SafeText.line(letter.asset()));
    insert.setString(4, SafeText.line(letter.origin().topic()));
    insert.setString(5, SafeText.line(letter.origin().topicId()));
    insert.setInt(6, letter.origin().partition());
    insert.setLong(7, letter.origin().offset());
    insert.setLong(8, letter.timestamp());
    insert.setBytes(9, letter.key());
    insert.setBytes(10, letter.value());
    insert.setString(11, JsonCodec.ascii(headers));
    insert.setString(12, SafeText.line(letter.reason()));
    insert.setString(13, SafeText.line(letter.detail()));
    insert.setInt(14, letter.replays());
    insert.setBoolean(15, letter.omitted());
  }
}
