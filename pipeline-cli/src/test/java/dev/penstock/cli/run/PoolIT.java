package dev.penstock.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.Workspace;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import dev.penstock.support.PostgresServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Pools among real processes. The script tells by file locks, which end with their process, whether
 * there was room for it.
 */
@EnabledOnOs(OS.LINUX)
class PoolIT extends WorkspaceTestBase {
  private static final int LAUNCHES = 50;

  /**
   * The first attempt for every seventh key kills its wrapper, and would then go on for long. No
   * other job ends before the pool has been full.
   */
  private static final String JOB =
      """
      for place in 1 2 3 none; do
        exec 9>"place-$place"
        if flock -n 9; then break; fi
      done
      echo "$place" >>places
      if [ "$PIPELINE_ATTEMPT" = 1 ] && [ $((PIPELINE_PARAM_N % 7)) = 0 ]; then
        kill -KILL "$PPID"
        sleep 600
      fi
      until grep -q 3 places; do sleep 0.2; done
      sleep 1
      """;

  @Test
  void theCommandOfAKilledWrapperEndsAndItsPlaceIsFreed() throws Exception {
    applyPool(1);
    here.script(
        "holder",
        "(sleep 300 & echo $! >orphan); echo credits=4 >$PIPELINE_USAGE; echo $$ >leader; exec env -i sleep 300",
        "runtime_config: {pool: warehouse, lease: 4s}");
    here.script("next", "true", "runtime_config: {pool: warehouse}");
    Workspace.Launch holder = here.start("run holder.yaml");
    List<String> family = List.of(here.awaitLine("leader", holder), here.awaitLine("orphan"));
    assertThat(here.run("pools --json").at("/0/holders/0/pipelineId")).isEqualTo("holder");
    assertThat(here.run("run next.yaml --key k").exits(6).out())
        .contains("a place in the pool warehouse");

    Workspace.await(
        "a heartbeat has the figure", () -> here.run("cost").out().contains("credits=4"));

    holder.process().destroyForcibly();

    Workspace.await("the command has ended", () -> family.stream().noneMatch(Workspace::isRunning));
    here.run("run next.yaml --key k --wait").exits(0);
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(strings = {"SQLite", "PostgreSQL"})
  void fiftyLaunchesWithKillsNeverExceedThePool(String database) throws Exception {
    if (database.equals("PostgreSQL")) {
      PostgresServer.execute("postgres", "CREATE DATABASE pooled");
      here.set("PIPELINE_STORE", PostgresServer.url("pooled"));
    }
    applyPool(3);
    here.script("job", JOB, "runtime_config: {pool: warehouse, lease: 15s}");
    List<Workspace.Launch> launches = new ArrayList<>();
    for (int n = 0; n < LAUNCHES; n++) {
      launches.add(start(n));
    }

    int killed = 0;
    for (int n = 0; n < LAUNCHES; n++) {
      int status = launches.get(n).process().waitFor();
      killed += status == 137 ? 1 : 0;
      // Exit 4 means that the dead holder's lease has yet to run out.
      while (status == 137 || status == 4 || status == 75) {
        status = start(n).process().waitFor();
      }
      assertThat(status).as("launch %s", n).isZero();
    }

    assertThat(killed).isEqualTo(8);
    assertThat(here.read("places").lines()).hasSize(LAUNCHES + killed).containsOnly("1", "2", "3");
  }

  private Workspace.Launch start(int n) throws IOException {
    return here.start("run job.yaml --wait --key k" + n + " --param n=" + n);
  }

  private void applyPool(int size) throws Exception {
    here.write("policy.yaml", "pools: {warehouse: " + size + "}");
    here.run("policy apply policy.yaml --reason load").exits(0);
  }
}
