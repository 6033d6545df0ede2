package dev.penstock.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.ProcessResult;
import dev.penstock.cli.fixture.ServerProcess;
import dev.penstock.cli.fixture.Workspace;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import dev.penstock.controlplane.HttpControlPlane;
import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.controlplane.internal.http.PemCertificates;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import dev.penstock.support.SelfSigned;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServeIT extends WorkspaceTestBase {
  private static final String SCRIPT =
      "echo \"${PIPELINE_TOKEN-none}\" >\"$PIPELINE_OUTPUT_DIR/token\"\n";
  private static final String KEYS = "outputs: [{asset: out, partition_key: day}]";

  @Test
  void aJobMovesToTheServerByItsVariablesAndOnlyAWorkerLaunchesWhatIsAskedFor() throws Exception {
    SelfSigned tls = SelfSigned.make(here.path(""), "EC");
    here.script("job", SCRIPT, KEYS);
    String first = here.run("run job.yaml --date 2026-07-01 --json").exits(0).at("/runId");
    ServerProcess server =
        ServerProcess.start(
            here, "--port 0 --tls-cert " + tls.certificate() + " --tls-key " + tls.key());
    assertThat(server.launch().out())
        .content()
        .contains("There is none yet", "pipeline tokens create NAME --role admin");
    here.write("admin.token", here.run("tokens create platform --role admin").exits(0).out());
    here.set("PIPELINE_STORE", server.url());
    here.set("PIPELINE_STORE_CA_FILE", tls.certificate().toString());
    assertThat(here.run("runs list").exits(2).err()).contains("Set PIPELINE_TOKEN");
    String secret =
        here.run(
                "tokens create nightly --role worker --pipeline j* --token-file admin.token --json")
            .exits(0)
            .at("/token");
    here.set("PIPELINE_TOKEN", secret);

    assertThat(here.run("run job.yaml --date 2026-07-01 --json").exits(0).at("/runId"))
        .isEqualTo(first);
    assertThat(here.run("deploy job.yaml").exits(2).err())
        .contains("has the role worker, and that needs admin");
    assertThat(here.run("runs list --as someone").exits(2).err())
        .contains("takes the actor from the token");
    here.run("deploy job.yaml --token-file admin.token").exits(0);
    try (ControlPlane store =
        HttpControlPlane.builder(server.url(), secret)
            .sslContext(PemCertificates.trusting(tls.certificate()))
            .open()) {
      ask(store);
      assertThat(store.runs().list(9)).hasSize(1);
    }
    assertThat(here.run("worker --once --json").exits(0).each("", "requestedBy"))
        .containsExactly("nightly");
    assertThat(here.read("home/assets/out/current/day=2026-07-02/token")).isEqualTo("none\n");

    here.run("tokens revoke " + secret + " --token-file admin.token").exits(0);
    assertThat(here.run("tokens list --token-file admin.token").exits(0).out())
        .contains("nightly", "j*")
        .doesNotContain("pst_");
    assertThat(here.run("runs list").exits(2).err()).contains("it was revoked");
    ProcessResult stopped = server.launch().terminate().exits(0);
    assertThat(stopped.out() + stopped.err()).doesNotContain("pst_", "WARN", "ERROR");
  }

  @Test
  void aServerWithAWorkerLaunchesRunsItselfAndHandsOneBackWhenItIsStopped() throws Exception {
    here.script("job", "echo $$ >pid\nexec sleep 600\n", KEYS);
    here.run("deploy job.yaml").exits(0);
    ServerProcess server = ServerProcess.start(here, "--port 0 --worker --json");
    try (ControlPlane store =
        JdbcControlPlane.builder("jdbc:sqlite:" + here.path("home/store.db")).open()) {
      ask(store);
      String pid = here.awaitLine("pid", server.launch());

      server.launch().terminate().exits(0);

      assertThat(Workspace.isRunning(pid)).isFalse();
      assertThat(store.runs().list(9))
          .singleElement()
          .extracting(RunRecord::status)
          .isEqualTo(RunStatus.READY);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "--store http://127.0.0.1:1, Cannot open a server's URL as a database",
    "--tls-key key.pem, Add --tls-cert",
    "--spark-conf a=b, Add --worker"
  })
  void whatCannotBeServedIsRefused(String options, String cause) throws Exception {
    assertThat(here.run("serve --port 0 " + options).exits(2).err()).contains(cause);
  }

  private static void ask(ControlPlane store) {
    LocalDate day = LocalDate.of(2026, 7, 2);
    store
        .backfills()
        .open(
            BackfillRequest.builder(
                    store.deployments().find("job").orElseThrow().definition(), day, day)
                .build());
  }
}
