package dev.penstock.benchmarks.flink;

import java.io.IOException;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;

/**
 * The logic of both jobs: it prices each order, and adds what its customer has spent so far. It is
 * public because Flink would otherwise serialize its records with Kryo.
 */
@SuppressWarnings("NullAway.Init")
public final class CustomerSales extends RichMapFunction<CustomerSales.Order, CustomerSales.Sale> {
  /** When the running job got its first order, by {@link System#nanoTime}, or 0 before that. */
  static final AtomicLong FIRST_ORDER = new AtomicLong();

  private static final long serialVersionUID = 1;

  private transient ValueState<Long> spent;
  private transient boolean begun;

  /** A record of the input. */
  public record Order(
      long orderId,
      String customer,
      String country,
      int quantity,
      long unitPrice,
      Instant placedAt) {}

  /** A row of the output. */
  public record Sale(
      long orderId, String customer, String country, long total, long spent, Instant placedAt) {}

  static DataStream<Sale> of(DataStream<Order> orders) {
    return orders.keyBy(Order::customer).map(new CustomerSales()).uid("customer-sales");
  }

  @Override
  public void open(OpenContext context) {
    spent = getRuntimeContext().getState(new ValueStateDescriptor<>("spent", Types.LONG));
  }

  @Override
  public Sale map(Order order) throws IOException {
    if (!begun) {
      begun = true;
      FIRST_ORDER.compareAndSet(0, System.nanoTime());
    }
    long total = order.quantity() * order.unitPrice();
    long sum = Objects.requireNonNullElse(spent.value(), 0L) + total;
    spent.update(sum);
    return new Sale(
        order.orderId(), order.customer(), order.country(), total, sum, order.placedAt());
  }
}
