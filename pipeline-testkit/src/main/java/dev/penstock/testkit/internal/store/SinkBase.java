package dev.penstock.testkit.internal.store;

import dev.penstock.testkit.SinkFixture;
import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.nio.file.Path;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;

/** A fresh store for each test, and a fresh place to publish to. */
@SuppressWarnings("NullAway.Init") // JUnit calls openSink before any test.
public abstract class SinkBase extends StoreTestBase {
  private final Function<Path, SinkFixture> sinks;
  SinkFixture sink;

  SinkBase(Function<Path, StoreFixture> stores, Function<Path, SinkFixture> sinks) {
    super(stores);
    this.sinks = sinks;
  }

  @BeforeEach
  void openSink() {
    sink = closing(sinks.apply(folder));
    variables.putAll(sink.variables());
    runtime = runtime(store).build();
  }
}
