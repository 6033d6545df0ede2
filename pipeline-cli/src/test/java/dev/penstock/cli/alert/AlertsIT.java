package dev.penstock.cli.alert;

import static org.assertj.core.api.Assertions.assertThat;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import dev.penstock.cli.fixture.ProcessResult;
import dev.penstock.cli.fixture.SampleJob;
import dev.penstock.cli.fixture.ServerProcess;
import dev.penstock.cli.fixture.Workspace;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.support.LineageBackend;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class AlertsIT extends WorkspaceTestBase {
  private static final String ONCALL = "PIPELINE_CHANNEL_ONCALL";
  private static final String NOTIFY = "notify: [{channel: oncall}]";

  private final LineageBackend hook = new LineageBackend();

  @AfterEach
  void closeHook() {
    hook.close();
  }

  @Test
  void oneCallArrivesBeforeTheCommandOfAFailingScriptExits() throws Exception {
    here.set(ONCALL, hook.url() + "/s3cr3t");
    here.script("orders", "env; exit 3", NOTIFY);

    ProcessResult result = here.start("run orders.yaml --date 2026-07-03").finish().exits(1);

    assertThat(hook.accepted())
        .singleElement()
        .asString()
        .contains(
            "orders 2026-07-03: failed",
            "The command exited with status 3.",
            "Next: pipeline runs logs ");
    assertThat(result.out() + result.err()).contains("PIPELINE_RUN_ID=").doesNotContain("s3cr3t");
  }

  @Test
  void anOperatorSeesWhatWaitsAndSendsOrDiscardsIt() throws Exception {
    here.set(ONCALL, hook.url() + "/s3cr3t");
    here.set("PIPELINE_CHANNEL_CHAT", "elsewhere");
    here.script("orders", "exit 3", "notify: [{channel: oncall}, {channel: leads}]");
    assertThat(here.run("deploy orders.yaml").exits(2).err())
        .contains(
            "Cannot deploy orders: the channel 'leads' is unknown; the choices are chat, oncall.");
    here.run("validate --no-store orders.yaml").exits(2);
    hook.answer(body -> 503);

    assertThat(here.run("run orders.yaml").exits(1).err())
        .contains(
            "PIPELINE_CHANNEL_LEADS is not set",
            "Cannot send an alert to oncall: it answered with HTTP status 503.")
        .doesNotContain("s3cr3t");
    assertThat(here.run("alerts list").exits(0).out())
        .contains("WAITING", "orders: failed", "HTTP status 503");
    here.run("alerts test oncall").exits(1);
    hook.answer(body -> 200);
    assertThat(here.run("alerts send").exits(75).out())
        .contains("Sent 1 message.", "Still waiting for leads: 1.");
    here.run("alerts discard --channel leads --reason retired").exits(0);
    here.run("alerts send").exits(0);
    here.run("alerts test oncall").exits(0);

    assertThat(here.run("alerts list --json").each("", "state"))
        .containsExactly("DISCARDED", "SENT");
    assertThat(hook.accepted()).hasSize(2).last().asString().contains("\"occasion\":\"test\"");
  }

  @Test
  @Tag("long")
  void aJobWithNoAddressReliesOnItsServer() throws Exception {
    here.script("orders", "exit 3", NOTIFY);
    here.script("other", "exit 3", "notify: [{channel: leads}]");
    String token = here.run("tokens create ci --role admin").exits(0).out().strip();
    here.set(ONCALL, hook.url());
    ServerProcess server = ServerProcess.start(here, "--port 0");
    here.unset(ONCALL);
    here.set("PIPELINE_STORE", server.url());
    here.set("PIPELINE_TOKEN", token);

    assertThat(here.run("validate other.yaml").exits(2).err()).contains("the choices are oncall.");
    here.run("deploy orders.yaml").exits(0);
    assertThat(here.run("run orders.yaml").exits(1).err()).doesNotContain("is not set");

    Workspace.await("the server has sent it", () -> hook.accepted().size() == 1);
    server.kill();
  }

  @Test
  @Tag("long")
  void aSchedulerNoticesADeadline() throws Exception {
    here.set(ONCALL, hook.url());
    here.script("orders", "true", "schedule: {grain: hour, deadline: 1s}\n" + NOTIFY);
    here.run("deploy orders.yaml").exits(0);
    try (Connection store =
            DriverManager.getConnection("jdbc:sqlite:" + here.path("home/store.db"));
        Statement sql = store.createStatement()) {
      sql.execute(
          "UPDATE pipeline_watch SET fires_at = fires_at - 3600000000, deadline_at = deadline_at - 3600000000");
    }

    Workspace.Launch scheduler = here.start("scheduler");

    Workspace.await("it has been sent", () -> !hook.accepted().isEmpty());
    assertThat(hook.accepted().get(0)).contains("It never started: nothing has launched it.");
    scheduler.terminate().exits(0);
  }

  @Test
  @Tag("long")
  void theCommandSendsTheMailOfAJavaJobThatHasNoJarForIt() throws Exception {
    ServerSetup setup = new ServerSetup(0, "127.0.0.1", "smtp");
    setup.setServerStartupTimeout(30_000);
    GreenMail mail = new GreenMail(setup);
    mail.start();
    try (Stream<Path> jars = Files.list(Workspace.TARGET.resolve("lib"))) {
      here.set(
          ONCALL,
          "smtp://127.0.0.1:" + mail.getSmtp().getPort() + "?from=a@example.com&to=b@example.com");
      List<String> classpath =
          Stream.concat(Stream.of(Workspace.TARGET.resolve("test-classes")), jars)
              .filter(jar -> !jar.getFileName().toString().matches("(angus|jakarta).*"))
              .map(Path::toString)
              .toList();
      here.write(
          "job.yaml",
          "pipeline: job\nowner: tests\noutputs: [{asset: out}]\nentrypoint: %s\nclasspath: %s\n%s\n"
              .formatted(SampleJob.class.getName(), JsonCodec.write(classpath), NOTIFY));

      assertThat(here.run("run job.yaml -- exit").exits(1).err()).doesNotContain("angus");

      assertThat(mail.getReceivedMessages()).hasSize(1);
      assertThat(mail.getReceivedMessages()[0].getSubject()).isEqualTo("job: failed");
    } finally {
      mail.stop();
    }
  }

  @Test
  @Tag("long")
  void aChannelThatHangsDoesNotKeepTheCommandFromExiting() throws Exception {
    here.set(ONCALL, hook.url());
    here.script("orders", "exit 3", NOTIFY);
    hook.answer(body -> LineageBackend.HANG);

    here.start("run orders.yaml").finish().exits(1);

    assertThat(here.run("alerts list --json").each("", "state")).containsExactly("WAITING");
  }
}
