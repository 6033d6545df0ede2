package dev.penstock.spark.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.RunResult;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** S1 and S2: each sink's job dies or freezes at each stage, in a seeded order. */
@Tag("long")
class SparkStreamCrashTest extends OnSparkStream {
  private record Fault(StoreTrap.Stage stage, boolean wakes) {}

  private final List<Long> good = new ArrayList<>();
  private final List<String> bad = new ArrayList<>();
  private long sent;

  @ParameterizedTest
  @EnumSource
  void eachRowAppearsAsPromisedWhateverCrashesOrFreezes(SinkKind kind) throws Exception {
    use(kind);
    // Each round repeats the first id, so a lost or damaged state would show as a double.
    logic = stream -> stream.write(OUTPUT, stream.read(INPUT, CASE).dropDuplicates("id"));
    Random random = new Random(kind.name().hashCode());
    List<Fault> faults = new ArrayList<>();
    for (StoreTrap.Stage stage : EnumSet.range(StoreTrap.Stage.FENCED, StoreTrap.Stage.CONFIRMED)) {
      faults.add(new Fault(stage, false));
      faults.add(new Fault(stage, true));
    }
    Collections.shuffle(faults, random);
    for (Fault fault : faults) {
      sendRound();
      StoreTrap trap = new StoreTrap(fault.stage());
      CompletableFuture<RunResult> victim = launch(trap);
      awaitFrozen(victim, trap);
      if (fault.wakes()) {
        wakeBesideASuccessor(victim, trap, random.nextBoolean());
      }
    }
    sendRound();
    runUntil(sent);

    List<Long> ids = ids(published());
    assertThat(kind == SinkKind.TOPIC ? ids.stream().distinct().toList() : ids).isEqualTo(good);
    assertThat(letters()).extracting(ConsumerRecord::value).containsAll(bad);
    assertThat(status().totals().letters()).isEqualTo(bad.size());
  }

  /** The frozen job wakes either just after its successor's fence, or after a step of it. */
  private void wakeBesideASuccessor(
      CompletableFuture<RunResult> victim, StoreTrap trap, boolean early) throws IOException {
    StoreTrap pause = new StoreTrap(StoreTrap.Stage.FENCED);
    CompletableFuture<RunResult> owner = launch(pause);
    await(owner, "the fence", pause.sprung::isDone);
    if (!early) {
      pause.wake();
      sendRound();
      awaitRead(owner, sent);
    }
    trap.wake();
    assertThat(victim.orTimeout(1, TimeUnit.MINUTES).join().exitCode()).isNotEqualTo(ExitCode.OK);
    pause.wake();
    sendRound();
    awaitRead(owner, sent);
    stop(owner);
  }

  private void sendRound() {
    long id = good.size();
    String broken = "broken " + id;
    sendTo(0, broken);
    send(0, id, id + 1);
    good.addAll(List.of(id, id + 1));
    bad.add(broken);
    sent += 4;
  }
}
