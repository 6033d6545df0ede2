package dev.penstock.testkit.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.Adoption;
import dev.penstock.runtime.AdoptionRequest;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Publication;
import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.fixture.PostgresFixture;
import dev.penstock.testkit.internal.harness.PausedLaunch;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** What pruning and adopting mean for increments and void publications, on both stores. */
class TableUpkeepTest {
  @Nested
  class OnSqlite extends Tables {
    OnSqlite() {
      super(SqliteFixture::new);
    }
  }

  @Nested
  class OnPostgres extends Tables {
    OnPostgres() {
      super(folder -> new PostgresFixture());
    }
  }

  abstract static class Tables extends TableTestBase {
    private static final AdoptionRequest RESTORED = AdoptionRequest.of(ASSET, "restored");

    Tables(Function<Path, StoreFixture> stores) {
      super(stores);
    }

    @Test
    void anOldIncrementIsNotAddedAgainAfterPruning() {
      fixture.setTime(NOON);
      run(appending(), 1, fails(FailureClass.BAD_DATA));
      run(appending(), 1, inserts("1,a"));
      run(appending(), 2, inserts("2,b"));
      fixture.setTime(NOON.plusSeconds(60));

      assertThat(store.maintenance().prune(Duration.ZERO).runs()).isEqualTo(1);

      assertThat(run(appending(), 1, inserts("1,a")).wasExecuted()).isFalse();
      assertThat(rows()).containsExactly("1,a", "2,b");
    }

    @Test
    void pruningKeepsTheVoidPublicationThatTheMarkerNames() {
      fixture.setTime(NOON);
      run(replacing(), 1, inserts("1,a"));
      run(replacing(), 2, inserts("2,b"));
      voidOne();
      fixture.setTime(NOON.plusSeconds(60));

      assertThat(store.maintenance().prune(Duration.ZERO).runs()).isEqualTo(1);

      assertExit(run(replacing(), 4, inserts("4,d")), ExitCode.OK);
      assertThat(rows()).containsExactly("4,d");
    }

    @Test
    void aVoidMarkerIsAdoptedAndDoesNotBecomeCurrent() {
      Materialization first = run(replacing(), 1, inserts("1,a")).run().outputs().get(0);
      Runnable restore = fixture.backUp();
      voidOne();
      reconnectAfter(restore);

      Adoption adoption = runtime.adopt(RESTORED);

      assertThat(adoption.versions()).singleElement().matches(Adoption.Version::isVoid);
      assertThat(adoption.warnings())
          .singleElement()
          .asString()
          .contains("was void", "Publish it again");
      assertThat(store.assets().current(ASSET)).contains(first);
      assertExit(run(replacing(), 4, inserts("4,d")), ExitCode.OK);
    }

    @Test
    void anIncrementThatTheBackupShowsRunningIsNotRunAgain() {
      PausedLaunch running =
          closing(
              new PausedLaunch(
                  withoutHeartbeats(), request(appending(), 1).build(), inserts("1,a")));
      Runnable restore = fixture.backUp();
      running.finish();
      reconnectAfter(restore);

      assertThat(runtime.adopt(RESTORED).warnings()).isEmpty();

      assertExit(run(appending(), 1, inserts("1,a")), ExitCode.CANCELLED);
      assertExit(run(appending(), 2, inserts("2,b")), ExitCode.OK);
      assertThat(rows()).containsExactly("1,a", "2,b");
    }

    private void voidOne() {
      warehouse.execute("ALTER TABLE gold_orders ADD CHECK (id <> 3)");
      assertThat(run(replacing(), 3, inserts("3,c")).run().publication())
          .isEqualTo(Publication.VOID);
    }

    private Definition.Builder appending() {
      return pipeline("orders").output(warehouse.output(ASSET).append());
    }

    private Definition.Builder replacing() {
      return pipeline("orders").output(warehouse.output(ASSET));
    }
  }
}
