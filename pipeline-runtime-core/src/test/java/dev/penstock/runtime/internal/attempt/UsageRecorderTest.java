package dev.penstock.runtime.internal.attempt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.internal.model.cost.MeasuredUsage;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UsageRecorderTest {
  @Test
  void attemptsThatShareAJvmShareItsCpuTime() {
    Duration before = cpuOfJvm();
    try (SharedCpuMeter first = new SharedCpuMeter();
        SharedCpuMeter second = new SharedCpuMeter()) {
      Duration start = cpuOfJvm();
      while (cpuOfJvm().minus(start).toMillis() < 100) {
        Thread.onSpinWait();
      }

      assertThat(first.used()).isGreaterThanOrEqualTo(Duration.ofMillis(50));
      assertThat(first.used().plus(second.used()))
          .isBetween(Duration.ofMillis(100), cpuOfJvm().minus(before));
    }
  }

  @Test
  void aFigureThatBreaksARuleIsRefusedAndChangesNothing() {
    try (UsageRecorder usage = new UsageRecorder()) {
      IntStream.range(0, 20).forEach(i -> usage.add("figure_" + i, BigDecimal.ONE));
      Map<String, BigDecimal> before = usage.soFar(Map.of()).figures();

      assertThatThrownBy(() -> usage.add("one_more", BigDecimal.ONE))
          .hasMessageContaining("at most 20 figures");
      assertThatThrownBy(() -> usage.add("Figure 1", BigDecimal.ONE))
          .hasMessageContaining("lower-case letters");
      assertThatThrownBy(() -> usage.add("figure_1", new BigDecimal("-0.5")))
          .hasMessageContaining("from 0 to 10^15");
      assertThatThrownBy(() -> usage.add("figure_1", new BigDecimal("1e15")))
          .hasMessageContaining("from 0 to 10^15");
      assertThat(usage.soFar(Map.of()).figures()).isEqualTo(before);
    }
  }

  @Test
  void aHeartbeatCarriesAFigureUntilTheStoreHasIt() {
    try (UsageRecorder usage = new UsageRecorder()) {
      assertThat(usage.isWorthReporting()).isFalse();
      usage.add("credits", BigDecimal.ONE);
      MeasuredUsage sent = usage.soFar(Map.of());
      usage.add("credits", BigDecimal.ONE);

      usage.reported(sent);
      assertThat(usage.isWorthReporting()).isTrue();
      usage.reported(usage.soFar(Map.of()));
      assertThat(usage.isWorthReporting()).isFalse();
    }
  }

  private static Duration cpuOfJvm() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }
}
