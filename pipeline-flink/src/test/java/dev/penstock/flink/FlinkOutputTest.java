package dev.penstock.flink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import dev.penstock.runtime.ExitCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.flink.api.common.operators.Order;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.sink.filesystem.rollingpolicies.OnCheckpointRollingPolicy;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.types.Row;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.flink.FlinkSchemaUtil;
import org.apache.iceberg.flink.TableLoader;
import org.apache.iceberg.flink.sink.IcebergSink;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types.LongType;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.TimestampType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class FlinkOutputTest extends FlinkTestBase {
  private static final String CHECKED = "event_time: at, contract: orders.odcs.yaml";

  private void outputs(String... outputs) {
    define(yaml().replaceFirst("  - \\{asset: orders.*", "  - " + String.join("\n  - ", outputs)));
  }

  @Test
  void oneDecisionCoversSeveralFolders() throws IOException {
    outputs("{asset: orders, " + CHECKED + "}", "{asset: ids}");
    topics(1);
    send(1);
    JobBody both =
        (env, stream) -> {
          DataStream<Order> orders = stream.read("raw", Order.class);
          stream.write("orders", orders);
          stream.write(
              "ids",
              orders,
              FileSink.<Order>forRowFormat(
                      stream.folder("ids"),
                      (order, file) -> file.write((order.id() + "\n").getBytes(UTF_8)))
                  .withRollingPolicy(OnCheckpointRollingPolicy.build())
                  .build());
        };
    Launch first = start(both);
    awaitRead(1);
    assertThat(lines("orders")).containsExactly(order(1, 1, NOON));
    inOneStep(order(2, 7, NOON), order(3, 7, NOON));
    assertEnd(first, ExitCode.BLOCKED);
    assertThat(lines("ids")).containsExactly("1");

    approve(status().approvalId().orElseThrow());
    Launch second = start(both);
    awaitRead(3);
    assertThat(lines("ids")).containsExactlyInAnyOrder("1", "2", "3");
    assertThat(lines("orders")).hasSize(3);
    stop(second);
  }

  @Test
  void anIcebergTableGetsOnlyStepsThatPassed() throws IOException {
    outputs(
        "{asset: orders, sink: iceberg, table: lake.sales.orders, mode: append, " + CHECKED + "}");
    Schema schema =
        new Schema(
            NestedField.optional(1, "id", LongType.get()),
            NestedField.optional(2, "amount", LongType.get()),
            NestedField.optional(3, "at", TimestampType.withZone()));
    String place = folder.resolve("lake/sales/orders").toString();
    Table table = new HadoopTables().create(schema, place);
    JobBody toTable =
        (env, stream) ->
            stream.writeWith(
                "orders",
                stream.read("raw", Order.class),
                rows ->
                    IcebergSink.builderFor(
                            rows,
                            order ->
                                GenericRowData.of(
                                    order.id(),
                                    order.amount(),
                                    TimestampData.fromInstant(order.at())),
                            InternalTypeInfo.of(FlinkSchemaUtil.convert(schema)))
                        .tableLoader(TableLoader.fromHadoopTable(place))
                        .append());
    topics(1);
    send(1);
    send(0, order(9, -1, NOON));
    Launch first = start(toTable);
    awaitRead(2);
    assertThat(ids(table)).containsExactly(1L);
    inOneStep(order(2, 7, NOON), order(3, 7, NOON));
    assertEnd(first, ExitCode.BLOCKED);
    assertThat(ids(table)).containsExactly(1L);

    approve(status().approvalId().orElseThrow());
    Launch second = start(toTable);
    awaitRead(4);
    stop(second);
    assertThat(ids(table)).containsExactlyInAnyOrder(1L, 2L, 3L);
  }

  @Test
  void anSqlQueryIsScreenedAndItsRetractionsDeleteKeys() {
    topics(1);
    send(1, 1, 2);
    send(0, order(3, -4, NOON));
    Launch job =
        start(
            (env, stream) -> {
              StreamTableEnvironment tables = StreamTableEnvironment.create(env);
              tables.createTemporaryView("orders", stream.read("raw", Order.class));
              stream.write(
                  "orders",
                  tables.toChangelogStream(
                      tables.sqlQuery(
                          "SELECT id, SUM(amount) AS amount, MAX(`at`) AS `at` FROM orders GROUP BY id HAVING COUNT(*) < 2")));
            });
    awaitRead(4);
    stop(job);

    assertThat(values(out)).containsExactlyInAnyOrder(order(1, 1, NOON), "null", order(2, 1, NOON));
    assertThat(letters()).singleElement().extracting(DeadLetterRecord::asset).isEqualTo("orders");
  }

  @Test
  void anSqlWindowClosesByOurWatermarkAndLosesNoLateRecord() {
    topics(1);
    send(1, 1);
    send(0, order(2, 1, NOON.plusSeconds(300)));
    Launch job =
        start(
            (env, stream) -> {
              StreamTableEnvironment tables = StreamTableEnvironment.create(env);
              tables.createTemporaryView(
                  "orders",
                  stream.read("raw", Order.class),
                  org.apache.flink.table.api.Schema.newBuilder()
                      .columnByMetadata("rowtime", "TIMESTAMP_LTZ(3)")
                      .watermark("rowtime", "SOURCE_WATERMARK()")
                      .build());
              stream.write(
                  "orders",
                  tables.toDataStream(
                      tables.sqlQuery(
                          "SELECT id, COUNT(*) AS amount, MIN(`at`) AS `at` FROM TABLE(TUMBLE(TABLE orders, DESCRIPTOR(rowtime), INTERVAL '1' MINUTE)) GROUP BY id, window_start, window_end")));
            });
    awaitStatus(status -> status.watermark().equals(Optional.of(NOON.plusSeconds(290))));
    send(1);
    awaitRead(4);
    stop(job);

    assertThat(values(out)).containsExactly(order(1, 2, NOON));
    assertThat(letters())
        .singleElement()
        .extracting(DeadLetterRecord::reason)
        .asString()
        .contains("behind the watermark");
  }

  @Test
  void aJobThatLeavesAnOutputOutWritesNothing() {
    outputs("{asset: orders}", "{asset: ids}");
    topics(1);
    send(1);
    assertEnd(start(), ExitCode.INVALID, "the job does not read or write ids");
    assertThat(folder.resolve("assets/orders")).doesNotExist();
  }

  private List<String> lines(String asset) throws IOException {
    List<String> all = new ArrayList<>();
    try (Stream<Path> files = Files.walk(folder.resolve("assets").resolve(asset))) {
      for (Path file :
          files.filter(it -> it.getFileName().toString().startsWith("part-")).toList()) {
        all.addAll(Files.readAllLines(file));
      }
    }
    return all;
  }

  private static List<Long> ids(Table table) throws IOException {
    table.refresh();
    try (CloseableIterable<org.apache.iceberg.data.Record> rows =
        IcebergGenerics.read(table).build()) {
      return StreamSupport.stream(rows.spliterator(), false)
          .map(row -> (Long) row.getField("id"))
          .toList();
    }
  }

  @Test
  void aFaultThatAScreenFindsReachesTheRunsRecord() {
    topics(1);
    send(1);
    Launch job =
        start(
            (env, stream) ->
                stream.write(
                    "orders",
                    stream
                        .read("raw", Order.class)
                        .map(order -> Row.of(order.id()), TypeInformation.of(Row.class))));

    assertEnd(job, ExitCode.INVALID, "fields have no names");
    assertThat(store.runs().find(status().runId()).orElseThrow().failure().orElseThrow().message())
        .contains("fields have no names");
  }
}
