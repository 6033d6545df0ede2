package dev.penstock.testkit.store.asset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.AdoptionRequest;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.store.Publication;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Cases that show that newer data wins, in whatever order its runs are launched. */
public abstract class RankCases extends StoreTestBase {
  private static final String SNAPSHOT = "snapshot";

  @BeforeEach
  void setClock() {
    fixture.setTime(NOON);
  }

  @Test
  void aRelaunchKeepsTheLateRowsThatALaterDayTookIn() {
    run(lastThree(), 3, fails(FailureClass.BAD_DATA));
    run(lastThree(), 4, writes("with the late row"));

    assertExit(run(lastThree(), 3, writes("without it")), ExitCode.OK);

    assertThat(visible(ASSET, 1)).contains("without it");
    assertThat(visible(ASSET, 2)).contains("with the late row");
    assertThat(visible(ASSET, 3)).contains("with the late row");
  }

  @Test
  void aPartitionOfALongIntervalIsReplacedByALaterRunOfItsOwnDay() {
    Interval week =
        new Interval(NOON.minus(Duration.ofHours(9 * 24 + 12)), NOON.minus(Duration.ofHours(60)));
    runtime.execute(RunRequest.builder(orders().build()).interval(week).build(), writes("week"));

    run(orders(), 2, writes("day"));

    assertThat(visible(ASSET, 2)).contains("day");
    assertThat(visible(ASSET, 3)).contains("week");
  }

  @Test
  void aNarrowedWindowLeavesNoPartitionBeyondRepair() {
    run(lastThree(), 4, writes("wide"));

    run(orders(), 2, writes("narrow"));

    assertThat(visible(ASSET, 2)).contains("narrow");
  }

  @Test
  void aReprocessThatCouldChangeNothingIsRefusedAndNamesTheRunToReprocess() {
    run(snapshot(), 3, writes("third"));
    String newest = run(snapshot(), 4, writes("fourth")).run().runId();

    assertThatThrownBy(
            () -> runtime.execute(request(snapshot(), 3).reprocess("fix").build(), writes("fixed")))
        .isInstanceOfSatisfying(
            PipelineException.class, e -> assertThat(e.exitCode()).isEqualTo(ExitCode.INVALID))
        .hasMessageContainingAll(
            "nothing would change", "Reprocess run " + newest + ", of 2026-07-04");

    assertThat(latestRun().runId()).isEqualTo(newest);
    runtime.execute(request(snapshot(), 4).reprocess("fix").build(), writes("fixed"));
    assertThat(shown()).contains("fixed");
  }

  @Test
  void anAdoptedVersionKeepsTheReachThatItsMarkerHas() {
    run(snapshot(), 2, writes("second"));
    Runnable restore = fixture.backUp();
    run(snapshot(), 6, writes("sixth"));
    reconnectAfter(restore);
    runtime.adopt(AdoptionRequest.of(SNAPSHOT, "restored"));

    for (int day : List.of(1, 5)) {
      assertThat(run(snapshot(), day, writes("older")).run().publication())
          .isEqualTo(Publication.SUPERSEDED);
    }
    assertThat(shown()).contains("sixth");
    run(snapshot(), 7, writes("seventh"));
    assertThat(shown()).contains("seventh");
  }

  @Test
  void aRunWithNoIntervalDoesNotOpenTheSlotToOlderOnes() {
    run(snapshot(), 6, writes("sixth"));
    runtime.execute(
        RunRequest.builder(snapshot().build()).key("by hand").build(), writes("undated"));

    run(snapshot(), 1, writes("first"));

    assertThat(shown()).contains("undated");
  }

  @Test
  void aMistypedYearHoldsItsAssetOnlyUntilTheNextDay() {
    runtime.execute(mistyped(), writes("2062"));
    fixture.setTime(NOON.plus(Duration.ofDays(1)));

    run(snapshot(), 10, writes("tenth"));

    assertThat(shown()).contains("tenth");
  }

  @Test
  void anyRunReplacesAnInvalidatedVersion() {
    runtime.execute(mistyped(), writes("2062"));
    run(snapshot(), 1, writes("first"));
    assertThat(shown()).contains("2062");
    store.assets().invalidateAll(SNAPSHOT, "typo");

    run(snapshot(), 2, writes("second"));

    assertThat(shown()).contains("second");
  }

  private static RunRequest mistyped() {
    return RunRequest.builder(snapshot().build()).date(LocalDate.of(2062, 7, 1)).build();
  }

  private static Definition.Builder lastThree() {
    return pipeline("orders").output(daily(ASSET).lastPartitions(3));
  }

  private static Definition.Builder snapshot() {
    return pipeline("snapshot").output(Output.of(SNAPSHOT));
  }

  private Optional<String> shown() {
    return read(location(SNAPSHOT).resolve("current"));
  }
}
