package dev.penstock.testkit.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.penstock.controlplane.internal.jdbc.db.DatabaseOpener;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreSchema;
import dev.penstock.testkit.fixture.TeamDatabase;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Making and upgrading a store in a database that publishes all its tables. */
class ReplicatedStoreTest {
  private static final Optional<String> NONE = Optional.empty();

  private final TeamDatabase team = TeamDatabase.get();

  @Test
  void eachFormatWaitsForItsStatementsAndThenConvertsTheRows() {
    team.onBoth("CREATE SCHEMA upgraded AUTHORIZATION etl");
    String url = team.url() + "&currentSchema=upgraded";
    StoreSchema first = new StoreSchema(StoreSchema.CURRENT.scripts().subList(0, 1));

    try (StoreDatabase database = DatabaseOpener.at(url, NONE, Optional.empty(), "operator")) {
      assertThatThrownBy(() -> first.migrate(database, NONE))
          .hasMessageContaining("the publication everything would send its tables");
      assertThat(team.readableBy("etl", "upgraded")).isEmpty();
      obey(catchThrowable(() -> first.migrate(database, NONE)));
      assertThat(first.migrate(database, NONE)).endsWith("was created, with format 1.");
      team.assertReplicated("upgraded");

      obey(catchThrowable(() -> StoreSchema.CURRENT.migrate(database, NONE)));
      assertThat(StoreSchema.CURRENT.migrate(database, NONE)).endsWith("went from format 1 to 2.");
    }

    assertThat(team.query("SELECT min_client_version FROM upgraded.pipeline_store"))
        .containsExactly("2");
    team.assertReplicated("upgraded");
  }

  private void obey(Throwable refusal) {
    team.prepare("SET search_path = upgraded;" + refusal.getMessage().split("\n", 2)[1]);
  }
}
