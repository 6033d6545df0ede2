package dev.penstock.testkit.store.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.stream.StreamSession;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The meters that a stream keeps in its job's registry. */
class StreamMetersTest extends StoreTestBase {
  private final MeterRegistry registry = new SimpleMeterRegistry();

  StreamMetersTest() {
    super(SqliteFixture::new);
  }

  @Test
  void lagIsUnknownUntilItIsReportedAndTheGaugesEndWithTheJob() {
    List<Double> lags = new ArrayList<>();
    variables.put("PIPELINE_CONNECTION_MAIN", "kafka://broker.invalid:9092");
    Job job =
        run -> {
          StreamSession session = RunServices.of(run).stream();
          session.recover((storeId, state) -> Optional.empty());
          lags.add(gauge("lag.offsets"));
          session.report(ScriptedStream.at(10));
          lags.add(gauge("lag.offsets"));
          StepSubmission step =
              new StepSubmission(
                  1,
                  "first",
                  false,
                  ScriptedStream.at(7),
                  Optional.of(NOON),
                  7,
                  2,
                  Map.of(StreamTestBase.STREAMED, StepSubmission.StepOutput.NONE),
                  Map.of(),
                  "");
          session.confirm(session.decide(step), Map.of());
          lags.add(gauge("lag.offsets"));
          assertThat(gauge("watermark.timestamp.seconds"))
              .isEqualTo((double) NOON.getEpochSecond());
        };

    assertExit(
        runtime(store)
            .meterRegistry(registry)
            .build()
            .execute(RunRequest.builder(yaml(ScriptedStream.YAML)).build(), job),
        ExitCode.OK);

    assertThat(lags).containsExactly(Double.NaN, 10.0, 3.0);
    assertThat(Stream.of("steps", "records", "dead.letters"))
        .map(name -> registry.get("pipeline.stream." + name).counter().count())
        .containsExactly(1.0, 7.0, 2.0);
    assertThat(registry.find("pipeline.stream.lag.offsets").gauge()).isNull();
  }

  private double gauge(String name) {
    return registry.get("pipeline.stream." + name).tag("pipeline", "cases").gauge().value();
  }
}
