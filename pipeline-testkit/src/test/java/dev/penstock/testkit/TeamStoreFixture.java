package dev.penstock.testkit;

import static java.util.Objects.requireNonNullElseGet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.penstock.runtime.store.ControlPlane;
import java.time.Instant;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;

/** A store in the {@link TeamDatabase}. Closing it fails unless the subscriber has kept up. */
final class TeamStoreFixture implements StoreFixture {
  private record Reusable(PostgresFixture store, Runnable reset) {
    static Reusable make() {
      TeamDatabase team = TeamDatabase.get();
      PostgresFixture store = new PostgresFixture(team.url(), team::execute);
      store.execute("GRANT ALL ON SCHEMA {s} TO etl; GRANT SELECT ON {s}.test_clock TO etl");
      team.onReplica("CREATE SCHEMA " + store.schema());
      String refusal = catchThrowable(store::connect).getMessage();
      assertThat(refusal).startsWith("Cannot set up the store").contains("publication everything");
      team.prepare(
          "SET search_path = " + store.schema() + ";" + refusal.substring(refusal.indexOf('\n')));
      store.connect().close();
      assertThat(team.readableBy("analyst", store.schema()))
          .allMatch(name -> name.endsWith("_id_seq"));
      return new Reusable(store, store.mark());
    }
  }

  private static final Queue<Reusable> SPARE = new ConcurrentLinkedQueue<>();

  private final Reusable taken = requireNonNullElseGet(SPARE.poll(), Reusable::make);
  private final PostgresFixture store = taken.store();
  private final AtomicBoolean closed = new AtomicBoolean();

  @Override
  public ControlPlane connect(String actor) {
    return store.connect(actor);
  }

  @Override
  public Map<String, String> variables() {
    return store.variables();
  }

  @Override
  public void setTime(Instant time) {
    store.setTime(time);
  }

  @Override
  public Runnable backUp() {
    return store.backUp();
  }

  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      TeamDatabase.get().assertReplicated(store.schema());
      taken.reset().run();
      SPARE.add(taken);
    }
  }
}
