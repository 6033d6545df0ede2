package dev.penstock.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.PipelineException;
import org.apache.flink.api.common.operators.Order;
import org.apache.flink.api.common.serialization.SimpleStringEncoder;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.junit.jupiter.api.Test;

/** What is refused before a job is submitted. */
class FlinkSettingsTest extends FlinkTestBase {
  @Test
  void s9SettingsThatWouldBreakAGuaranteeAreRefusedTogether() {
    StreamExecutionEnvironment env =
        environment(
            "execution.checkpointing.unaligned.enabled=true",
            "execution.runtime-mode=BATCH",
            "execution.checkpointing.mode=AT_LEAST_ONCE",
            "pipeline.operator-chaining.enabled=false");

    assertThatThrownBy(() -> stream(env))
        .isInstanceOf(PipelineException.class)
        .hasMessageContaining("4 problems")
        .hasMessageContaining(
            "execution.checkpointing.unaligned.enabled is true, so barriers could overtake the tallies of their rows. Set it to false.");
  }

  @Test
  void whatTheJobChangesOrBringsIsCheckedToo() {
    topics(1);
    StreamExecutionEnvironment env = environment();
    FlinkStream stream = stream(env);
    assertThat(env.getConfiguration().get(RestOptions.BIND_ADDRESS)).isEqualTo("127.0.0.1");
    DataStream<Order> orders = stream.read("raw", Order.class);
    env.getCheckpointConfig().disableCheckpointing();

    assertThatThrownBy(() -> stream.read("raw", Order.class))
        .hasMessageContaining("Cannot use raw twice");
    assertThatThrownBy(() -> stream.write("order", orders))
        .hasMessageContaining("not among the stream's outputs, which are orders");
    assertThatThrownBy(() -> stream.write("orders", orders, new DiscardingSink<>()))
        .hasMessageContaining("whose KafkaSink Penstock builds itself");
    assertThatThrownBy(() -> stream.write("orders", env.fromData(new Order(1, 1, NOON))))
        .hasMessageContaining("come from none of the stream's inputs");
    assertThatThrownBy(() -> stream.write("orders", orders))
        .hasMessageContaining("turned checkpoints off");

    define(yaml().replaceFirst("  - \\{asset: orders.*", "  - {asset: orders}"));
    FlinkStream toFolder = stream(environment());
    DataStream<Order> rows = toFolder.read("raw", Order.class);
    var files =
        FileSink.<Order>forRowFormat(toFolder.folder("orders"), new SimpleStringEncoder<>());
    var elsewhere =
        FileSink.<Order>forRowFormat(new Path(folder.toUri()), new SimpleStringEncoder<>());

    assertThatThrownBy(() -> toFolder.write("orders", rows, new DiscardingSink<>()))
        .hasMessageContaining("the sink is no FileSink");
    assertThatThrownBy(() -> toFolder.write("orders", rows, elsewhere.build()))
        .hasMessageContaining("Build it on stream.folder(asset)");
    assertThatThrownBy(() -> toFolder.write("orders", rows, files.build()))
        .hasMessageContaining("OnCheckpointRollingPolicy");
    assertThatThrownBy(
            () ->
                toFolder.writeWith(
                    "orders", rows, screened -> screened.union(rows).sinkTo(files.build())))
        .hasMessageContaining("the screened rows and no others");
  }
}
