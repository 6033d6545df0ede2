package dev.penstock.controlplane.internal.jdbc.db;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.penstock.runtime.PipelineException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreDatabaseTest {
  @TempDir Path folder;

  @Test
  void aGuardThatFailsUndoesTheWholeBatch() {
    try (StoreDatabase database = open()) {
      assertThatThrownBy(
              () ->
                  database.update(
                      tx ->
                          tx.inBatch(
                              writes -> {
                                writes.add("INSERT INTO notes VALUES (:text)").bind("text", "one");
                                writes
                                    .add("UPDATE notes SET text = '' WHERE FALSE")
                                    .requireOneRow("It was gone");
                              })))
          .hasMessage("It was gone");

      assertThat(
              database.<Integer>read(
                  tx -> tx.query("SELECT count(*) FROM notes").mapTo(Integer.class).one()))
          .isZero();
    }
  }

  @Test
  void noFailureOfJdbiOrTheDriverQuotesABoundValue() {
    try (StoreDatabase database = open()) {
      for (String sql :
          List.of(
              "INSERT INTO notes VALUES (:text), (:text)",
              "INSERT INTO notes VALUES (:text), (:unbound)")) {
        assertThatThrownBy(
                () -> database.update(tx -> tx.update(sql).bind("text", "hunter2").execute()))
            .isInstanceOf(PipelineException.class)
            .hasMessageStartingWith("Cannot use the store")
            .hasMessageNotContaining("hunter2")
            .hasNoCause();
      }
    }
  }

  @Test
  void anInterruptEndsTheWaitForAConnectionButNotTheUseOfAFreeOne() throws InterruptedException {
    try (StoreDatabase database = open();
        StoreDatabase one = database.lane(1)) {
      Thread.currentThread().interrupt();
      assertThat(one.read(StoreTx::actor)).isEqualTo("tester");
      assertThat(Thread.interrupted()).isTrue();

      AtomicReference<Throwable> thrown = new AtomicReference<>();
      Thread waiter = new Thread(() -> thrown.set(catchThrowable(() -> one.read(StoreTx::actor))));
      one.update(
          holding -> {
            waiter.start();
            while (waiter.isAlive()) {
              waiter.interrupt();
              Thread.onSpinWait();
            }
          });
      waiter.join();

      assertThat(thrown.get())
          .hasMessage("Cannot use the store: all of its connections stayed in use.");
    }
  }

  private StoreDatabase open() {
    StoreDatabase database =
        DatabaseOpener.at(
            "jdbc:sqlite:" + folder.resolve("store.db"),
            Optional.empty(),
            Optional.empty(),
            "tester");
    database.update(tx -> tx.executeVerbatim("CREATE TABLE notes (text TEXT PRIMARY KEY)"));
    return database;
  }
}
