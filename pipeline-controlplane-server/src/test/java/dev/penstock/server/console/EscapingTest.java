package dev.penstock.server.console;

import static dev.penstock.server.console.ConsoleScenario.DAY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.Partition;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.store.AuditEntry;
import dev.penstock.runtime.store.RunRecord;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EscapingTest extends ConsoleTestBase {
  @Test
  void whateverPeopleAndJobsWroteStaysTextOnEveryPage() throws Exception {
    Definition.Builder pipeline =
        Definition.builder("loud", markup("owner"))
            .output(Output.of("gold.loud").partitionKey("day"));
    scene.run(pipeline, DAY, ConsoleScenario.reports(1));
    scene
        .store
        .assets()
        .invalidate("gold.loud", new Partition("day", DAY.toString()), markup("notice"));
    RunRecord blocked =
        scene.run(
            pipeline,
            DAY.plusDays(1),
            ConsoleScenario.failsCheck(markup("check"), markup("finding")));
    RunRecord rejected = scene.blocked("refused", DAY);
    RunRecord failed =
        scene.run(
            RunRequest.builder(pipeline.build())
                .date(DAY.plusDays(2))
                .parameter("file", markup("parameter")),
            ConsoleScenario.fails(markup("failure")));
    AttemptStore.AttemptLease lease = scene.claim("mute", markup("worker"));
    RuntimeStore.of(scene.store).ledger().begin(lease, markup("effect"), "try-1");
    scene.reportReader("gold.loud", markup("job"), markup("dataset"));
    scene.pass(Duration.ofMinutes(3));
    scene.print(lease.runId(), markup("printed"));
    scene.deploy(
        scene.define(
            "keyed",
            "data-team",
            "schedule: {type: cron, expression: '0 2 * * *', parameters: {a: '"
                + markup("value").replace("'", "''")
                + "'}}"));
    scene.served.direct().pauses().pause("keyed", markup("pause"));
    ConsoleVisitor visitor = scene.signedIn("data-steward", AccessToken.Role.APPROVER);
    visitor.submit(
        "/approvals/" + rejected.approvalId().orElseThrow() + "/reject", markup("reason"));
    String typed = URLEncoder.encode(markup("typed"), UTF_8);
    List<AuditEntry> before = scene.store.audit().list(1);

    Map<String, List<String>> shown =
        Map.ofEntries(
            Map.entry(
                "/", List.of("check", "finding", "failure", "worker", "effect", "notice", "pause")),
            Map.entry("/runs/" + blocked.runId(), List.of("check", "finding")),
            Map.entry("/runs/" + failed.runId(), List.of("failure", "parameter")),
            Map.entry("/runs/" + rejected.runId(), List.of("reason")),
            Map.entry("/runs/" + lease.runId(), List.of("worker", "effect", "printed")),
            Map.entry("/runs?pipeline=" + typed, List.of("typed")),
            Map.entry("/runs?status=" + typed, List.of("typed")),
            Map.entry("/assets", List.of("notice")),
            Map.entry("/pipelines?name=" + typed, List.of("typed")),
            Map.entry("/pipelines", List.of("owner")),
            Map.entry("/pipelines/keyed", List.of("value", "pause")),
            Map.entry("/graph?name=" + typed + "&asset=" + typed, List.of("owner", "typed")),
            Map.entry("/search?q=" + typed, List.of("typed")),
            Map.entry("/cost", List.of("owner")),
            Map.entry(
                "/assets/gold.loud?date=" + DAY, List.of("owner", "notice", "job", "dataset")),
            Map.entry("/approvals", List.of("check", "reason")),
            Map.entry("/audit", List.of("worker", "failure", "reason")),
            Map.entry("/audit?actor=" + typed + "&subject=" + typed, List.of("typed")));
    shown.forEach(
        (path, sources) -> {
          String html = visitor.get(path).html().replaceFirst("(?s)<style>.*</style>", "");
          assertThat(html)
              .as(path)
              .doesNotContain("<img")
              .doesNotContainPattern("<[^<>]*\" onload");
          sources.forEach(source -> assertThat(html).as(path).contains("&lt;img " + source));
        });
    assertThat(scene.store.audit().list(1)).as("what looking has changed").isEqualTo(before);
  }

  private static String markup(String source) {
    return "\" onload=1 \"'><img " + source + ">";
  }
}
