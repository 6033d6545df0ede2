package dev.penstock.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

/** A store in the {@link TeamDatabase}. Closing it fails unless the subscriber has kept up. */
public final class TeamStoreFixture extends ReusedStoreFixture {
  public TeamStoreFixture() {
    super(TeamStoreFixture::setUp);
  }

  private static PostgresFixture setUp() {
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
    return store;
  }

  @Override
  void beforeReset() {
    TeamDatabase.get().assertReplicated(store.schema());
  }
}
