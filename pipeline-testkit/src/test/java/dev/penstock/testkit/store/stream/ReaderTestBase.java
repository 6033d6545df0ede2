package dev.penstock.testkit.store.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.model.asset.StreamPin;
import dev.penstock.runtime.internal.model.context.DefaultRunContext;
import dev.penstock.runtime.store.AssetState;
import dev.penstock.runtime.store.AssetStatus;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;

/** A daily batch job that reads the streamed asset. */
public abstract class ReaderTestBase extends StreamTestBase {
  /** An hour of a day in July. */
  public static Instant at(int day, int hour) {
    return day(day).date().atTime(hour, 0).toInstant(ZoneOffset.UTC);
  }

  /** The reader, with further keys of its input. */
  public Definition reader(String keys) {
    return reader(keys, "");
  }

  public Definition reader(String keys, String more) {
    return yaml(
        """
        pipeline: orders
        inputs: [{asset: silver.cases%s}]
        outputs: [{asset: gold.orders, partition_key: day}]
        %s
        """
            .formatted(keys.isEmpty() ? "" : ", " + keys, more));
  }

  public RunResult read(int day) {
    RunResult result = run(reader(""), day, writes(GOOD));
    assertExit(result, ExitCode.OK);
    return result;
  }

  public static StreamPin pin(RunResult result) {
    return ((DefaultRunContext) result.run().context()).pins().get(0).stream().orElseThrow();
  }

  /** Commits a step in a minute of its own, so that it is a version of its own. */
  public void step(ScriptedStream stream, Instant watermark, Instant... events) {
    pass(Duration.ofSeconds(60));
    stream.commit(stream.next(watermark, events));
  }

  public void assertState(int day, AssetState state) {
    AssetStatus status = store.assets().status(ASSET, day(day));
    assertThat(status.state()).as(status.cause()).isEqualTo(state);
  }
}
