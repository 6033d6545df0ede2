package dev.penstock.examples.deadlines;

import dev.penstock.flink.FlinkStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Optional;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** Finds the cases that were not decided by their deadline. */
public final class DeadlineJob {
  /** A case as it is after a change. Of one that is deleted, only the id is known. */
  public record CaseEvent(
      long id,
      long version,
      boolean deleted,
      @Nullable String office,
      @Nullable Instant dueAt,
      @Nullable Instant decidedAt,
      @Nullable BigDecimal penalty) {
    /** The breach that it is once its deadline has passed, unless it was decided in time. */
    Optional<Breach> breach() {
      return deleted
              || office == null
              || dueAt == null
              || penalty == null
              || (decidedAt != null && !decidedAt.isAfter(dueAt))
          ? Optional.empty()
          : Optional.of(new Breach(id, office, dueAt, penalty, 1));
    }
  }

  /**
   * An entry in the ledger of breaches, which is never changed.
   *
   * @param sign -1 if it takes an earlier entry back, and otherwise 1
   */
  public record Breach(long caseId, String office, Instant dueAt, BigDecimal penalty, int sign) {
    Breach reversed() {
      return new Breach(caseId, office, dueAt, penalty, -sign);
    }
  }

  private DeadlineJob() {}

  public static void main(String[] args) throws Exception {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    FlinkStream stream = FlinkStream.of(env, args);
    stream.write(
        "gold.breaches",
        stream
            .read("silver.case", CaseEvent.class)
            .keyBy(CaseEvent::id)
            .process(new BreachFinder())
            .uid("breach-finder"));
    env.execute();
  }

  /**
   * Sets a timer for each deadline. An event that comes after its case's timer has fired corrects
   * the ledger at once. A case stays in the state for good, since a correction may come at any
   * time.
   */
  @SuppressWarnings("NullAway.Init")
  static final class BreachFinder extends KeyedProcessFunction<Long, CaseEvent, Breach> {
    private static final long serialVersionUID = 1;

    private transient ValueState<CaseEvent> latest;
    private transient ValueState<Breach> reported;

    @Override
    public void open(OpenContext context) {
      latest = getRuntimeContext().getState(new ValueStateDescriptor<>("latest", CaseEvent.class));
      reported = getRuntimeContext().getState(new ValueStateDescriptor<>("reported", Breach.class));
    }

    @Override
    public void processElement(CaseEvent event, Context context, Collector<Breach> out)
        throws IOException {
      CaseEvent known = latest.value();
      if (known != null && known.version() > event.version()) {
        return;
      }
      latest.update(event);
      long watermark = context.timerService().currentWatermark();
      event
          .breach()
          .map(it -> it.dueAt().toEpochMilli())
          .filter(due -> due > watermark)
          .ifPresent(context.timerService()::registerEventTimeTimer);
      settle(watermark, out);
    }

    @Override
    public void onTimer(long time, OnTimerContext context, Collector<Breach> out)
        throws IOException {
      settle(context.timerService().currentWatermark(), out);
    }

    /** Brings the ledger in line with what is known of the case by now. */
    private void settle(long watermark, Collector<Breach> out) throws IOException {
      Optional<Breach> before = Optional.ofNullable(reported.value());
      Optional<Breach> now =
          latest.value().breach().filter(it -> it.dueAt().toEpochMilli() <= watermark);
      if (!now.equals(before)) {
        before.map(Breach::reversed).ifPresent(out::collect);
        now.ifPresent(out::collect);
        reported.update(now.orElse(null));
      }
    }
  }
}
