package dev.penstock.testkit.store.stream;

import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.model.stream.StepRecord;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;

/** A store whose clock stands at noon, and the stream of {@link ScriptedStream#YAML}. */
public abstract class StreamTestBase extends StoreTestBase {
  public static final String STREAM = "cases";
  public static final String STREAMED = "silver.cases";

  private Instant now = NOON;

  @BeforeEach
  void stopTheClock() {
    fixture.setTime(now);
  }

  public Instant pass(Duration time) {
    now = now.plus(time);
    fixture.setTime(now);
    return now;
  }

  public Definition definition() {
    return yaml(ScriptedStream.YAML);
  }

  public ScriptedStream start() {
    return ScriptedStream.started(store, definition());
  }

  public StreamStore streams() {
    return RuntimeStore.of(store).streams();
  }

  public StreamStatus status() {
    return streams().status(STREAM);
  }

  /** The stream's versions, oldest first. */
  public List<StepRecord> history() {
    List<StepRecord> all = new ArrayList<>(streams().history(STREAM, Optional.empty(), 1_000));
    Collections.reverse(all);
    return all;
  }
}
