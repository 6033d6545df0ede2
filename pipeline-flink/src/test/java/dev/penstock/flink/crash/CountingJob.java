package dev.penstock.flink.crash;

import dev.penstock.flink.FlinkStream;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;

/**
 * Splits each order into lines, and numbers the lines of each product in keyed state. One order
 * reaches every subtask of every sink, since its last line breaks the contract.
 */
public final class CountingJob {
  static final String FIRST = "lines";
  static final String SECOND = "copies";
  static final int PARALLELISM = 2;

  /** The lines of an order that pass. */
  static final int PRODUCTS = 9;

  enum OutputKind {
    KAFKA,
    FILES,
    ICEBERG;

    List<String> outputs() {
      return this == ICEBERG ? List.of(FIRST) : List.of(FIRST, SECOND);
    }
  }

  public record Order(long id) {}

  /** A line, whose count is negative if it is to become a dead letter. */
  public record Line(long order, long product, long count) {}

  private CountingJob() {}

  /** Runs it with topics as its outputs, as a user's job does. The stream's name comes first. */
  public static void main(String[] args) throws Exception {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.setParallelism(PARALLELISM);
    FlinkStream stream = FlinkStream.of(env, args);
    write(stream, args[0], count(stream.read(args[0] + ".orders", Order.class)));
    env.execute();
  }

  static DataStream<Line> count(DataStream<Order> orders) {
    return orders
        .flatMap(new LineSplitter())
        .keyBy(Line::product, Types.LONG)
        .map(new LineCounter())
        .uid("counter");
  }

  static void write(FlinkStream stream, String name, DataStream<Line> lines) {
    stream.write(name + "." + FIRST, lines);
    stream.write(name + "." + SECOND, lines);
  }

  private static final class LineSplitter implements FlatMapFunction<Order, Line> {
    private static final long serialVersionUID = 1;

    @Override
    public void flatMap(Order order, Collector<Line> out) {
      for (int product = 0; product <= PRODUCTS; product++) {
        out.collect(new Line(order.id(), product, 0));
      }
    }
  }

  private static final class LineCounter extends RichMapFunction<Line, Line> {
    private static final long serialVersionUID = 1;

    private transient ValueState<Long> seen;

    @Override
    public void open(OpenContext context) {
      seen = getRuntimeContext().getState(new ValueStateDescriptor<>("seen", Types.LONG));
    }

    @Override
    public Line map(Line line) throws IOException {
      long count = Objects.requireNonNullElse(seen.value(), 0L) + 1;
      seen.update(count);
      return new Line(line.order(), line.product(), line.product() == PRODUCTS ? -count : count);
    }
  }
}
