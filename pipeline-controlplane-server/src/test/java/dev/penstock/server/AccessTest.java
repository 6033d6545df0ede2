package dev.penstock.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.controlplane.internal.calls.StoreCall;
import dev.penstock.controlplane.internal.calls.StoreCalls;
import dev.penstock.controlplane.internal.calls.WireCodec;
import dev.penstock.controlplane.internal.http.HttpStore;
import dev.penstock.controlplane.internal.jdbc.token.CallerCredentials;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.internal.protocol.AttemptProgress;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.DispatchStore;
import dev.penstock.runtime.internal.protocol.GateSubmission;
import dev.penstock.runtime.internal.protocol.LaunchCommand;
import dev.penstock.runtime.internal.protocol.LaunchableRun;
import dev.penstock.runtime.internal.protocol.MarkerTakeover;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.protocol.TokenScope;
import dev.penstock.runtime.internal.text.TextFile;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.store.Arrival;
import dev.penstock.runtime.store.AuditEntry;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.server.internal.web.HttpRoute;
import dev.penstock.server.internal.web.RequestGateway;
import dev.penstock.testkit.store.stream.ScriptedStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Tries every route with no token, with each role, and with another pipeline's token. */
class AccessTest extends ServerTestBase {
  private static final List<AccessToken.Role> ROLES = List.of(AccessToken.Role.values());

  /** One line of {@code access.txt}, which explains its columns. */
  private record Row(String method, String path, String roles, String stranger, String body) {
    static Row parse(String line) {
      String[] cells = line.split("\\s+", 5);
      return new Row(cells[0], cells[1], cells[2], cells[3], cells.length > 4 ? cells[4] : "");
    }

    boolean admits(AccessToken.Role role) {
      return roles.indexOf(role.word().charAt(role == AccessToken.Role.ADMIN ? 1 : 0)) >= 0;
    }

    /** The console's are entered with the cookie that a token was traded for. */
    boolean isPage() {
      return !path.matches("/api/.*|/health|/metrics");
    }

    String route() {
      return method + " " + path;
    }
  }

  private final Map<String, String> secrets = new HashMap<>();
  private final Map<String, Object> values = new HashMap<>();

  @Test
  void theTableHasEveryRoute() throws IOException {
    assertThat(table())
        .extracting(Row::route)
        .containsExactlyInAnyOrderElementsOf(
            served.server().routes().stream().map(HttpRoute::toString).toList());
  }

  @Test
  void whatCanBeReadCanBeReadOfAPipelineThatHasNeverRun() throws IOException {
    served.direct().deployments().deploy(List.of(pipeline("orders").build()));
    values.putAll(Map.of("pipelineId", "orders", "asset", "gold.orders"));
    secrets.put("reader", served.token("reader", AccessToken.Role.READER));

    assertThat(table())
        .filteredOn(
            row ->
                row.method().equals("GET")
                    && !row.path().matches(".*/(runs|backfills|approvals|streams)/\\{id}.*"))
        .allSatisfy(
            row -> assertThat(send(as(row, "reader")).statusCode()).as(row.route()).isEqualTo(200));
  }

  @TestFactory
  Stream<DynamicTest> everyRouteAdmitsJustWhomTheTableSays() throws IOException {
    setTheScene();
    return table().stream().map(row -> DynamicTest.dynamicTest(row.route(), () -> check(row)));
  }

  private void check(Row row) {
    if (row.roles().equals("anyone")) {
      assertThat(send(as(row, "")).statusCode()).isNotIn(401, 404, 405).isLessThan(500);
      return;
    }
    for (String unfit : List.of("", "unknown", "revoked")) {
      HttpResponse<String> reply = send(as(row, unfit));
      if (row.isPage()) {
        assertThat(reply.statusCode()).isEqualTo(303);
        assertThat(reply.headers().firstValue("Location").orElseThrow()).startsWith("/sign-in");
        continue;
      }
      assertThat(problem(reply, 401)).as("with the token '%s'", unfit).contains("token");
      assertThat(reply.headers().firstValue("WWW-Authenticate")).contains("Bearer");
    }
    for (AccessToken.Role role : ROLES) {
      expect(row, role.word(), row.admits(role));
    }
    expect(row, "stranger", row.stranger().equals("admitted"));
    expect(row, "owner", !row.stranger().equals("store"));
  }

  private void expect(Row row, String name, boolean admitted) {
    List<AuditEntry> before = served.direct().audit().action("refused.access").actor(name).list(1);
    HttpResponse<String> reply = send(as(row, name));
    if (admitted) {
      assertThat(reply.statusCode())
          .as("as %s: %s", name, reply.body())
          .isNotIn(401, 403, 404, 405)
          .isLessThan(500);
      assertThat(reply.body()).as("as %s", name).doesNotContain("Cannot read the arguments");
      assertThat(
              reply
                  .headers()
                  .firstValue("Location")
                  .filter(to -> to.startsWith("/sign-in") && !row.path().equals("/sign-out")))
          .isEmpty();
      return;
    }
    assertThat(reply.statusCode()).as("as %s: %s", name, reply.body()).isEqualTo(403);
    assertThat(served.direct().audit().action("refused.access").actor(name).list(1))
        .as("the audit entry for %s", name)
        .isNotEqualTo(before)
        .singleElement()
        .satisfies(entry -> assertThat(entry.detail()).startsWith(row.route()));
  }

  private HttpRequest.Builder as(Row row, String name) {
    String path =
        Pattern.compile("\\{\\w+}").matcher(row.path()).replaceAll(found -> subject(row.path()));
    Optional<StoreCall> call =
        StoreCall.ALL.values().stream().filter(each -> each.path().equals(row.path())).findAny();
    String body = call.filter(each -> !each.isTransfer()).map(this::arguments).orElse(row.body());
    if (row.isPage()) {
      String session = AccessToken.newSecret();
      if (!name.isEmpty() && !name.equals("unknown")) {
        new CallerCredentials(served.direct().database())
            .signIn(UniqueIds.digest(secrets.get(name)), UniqueIds.digest(session));
      }
      HttpRequest.Builder request = request(path, "").header("Sec-Fetch-Site", "same-origin");
      return (name.isEmpty()
              ? request
              : request.header("Cookie", RequestGateway.COOKIE + "=" + session))
          .method(
              row.method(),
              HttpRequest.BodyPublishers.ofString(
                  "reason=text&csrf=" + UniqueIds.digest("csrf " + session)));
    }
    return request(path, secrets.get(name))
        .method(row.method(), HttpRequest.BodyPublishers.ofString(body));
  }

  private String subject(String path) {
    String kind = path.replaceFirst("/\\{.*", "").replaceFirst(".*/", "");
    return (String)
        values.get(
            Map.of(
                    "runs",
                    "runId",
                    "approvals",
                    "runId",
                    "assets",
                    "asset",
                    "pipelines",
                    "pipelineId",
                    "streams",
                    "stream",
                    "backfills",
                    "backfill")
                .get(kind));
  }

  /** Whatever names something, names something of the pipeline "orders". */
  private String arguments(StoreCall call) {
    Map<String, Object> arguments = new HashMap<>();
    call.parameters()
        .forEach(
            (name, type) -> {
              String key =
                  name.equals("id") && call.name().startsWith("backfills") ? "backfill" : name;
              if (call.required().contains(name) || name.equals("runId") || name.equals("format")) {
                arguments.put(name, type == long.class ? 1 : values.getOrDefault(key, plain(type)));
              }
            });
    return new String(WireCodec.write(arguments), UTF_8);
  }

  private static Object plain(Type type) {
    if (type instanceof ParameterizedType) {
      return List.of();
    }
    if (type == Duration.class) {
      return Duration.ofDays(999);
    }
    return type == String.class ? "text" : type == boolean.class ? false : (Object) 1;
  }

  private void setTheScene() throws IOException {
    StoreCalls store = served.direct();
    Definition definition = checked("orders").build();
    store.deployments().deploy(List.of(definition));
    RunRecord run = run(store, checked("orders"), writes("id\n1\n1\n")).run();
    LaunchableRun order = store.dispatch().order(run.runId());
    AssetSlot slot = AssetSlot.of("gold.orders", PARTITION);
    AttemptProgress tally = AttemptProgress.NONE;
    StoredFailure fault = StoredFailure.of(FailureClass.BAD_DATA, "No.");
    BackfillRequest request =
        BackfillRequest.builder(definition, DAY.minusDays(1), DAY.minusDays(1)).build();
    Stream.of("runId", "id", "subject").forEach(name -> values.put(name, run.runId()));
    values.putAll(
        Map.of(
            "pipelineId", "orders", "asset", "gold.orders", "slot", slot, "partition", PARTITION));
    values.putAll(
        Map.of(
            "soFar", tally, "tally", tally, "fault", fault, "cause", fault, "outcome", "LANDED"));
    values.putAll(
        Map.of("definition", definition, "definitions", List.of(definition), "request", request));
    values.put("backfill", store.backfills().open(request).id());
    values.putAll(Map.of("backfillId", values.get("backfill"), "from", DAY, "to", DAY));
    values.put("lease", new AttemptStore.AttemptLease(run.runId(), 1));
    values.put("submission", new GateSubmission(List.of(), List.of(), Map.of(), tally));
    values.put("ask", ask(definition, DAY));
    values.put("marker", new Sink.Marker("store", 1, "version", Optional.empty()));
    values.put("version", new PublicationStore.RetiredVersion(slot, "version"));
    values.put(
        "takeover",
        new MarkerTakeover(order.layouts().get(0), List.of(), Optional.empty(), "text"));
    values.put(
        "progress",
        new PublicationStore.TableProgress(
            Optional.of("other"), Optional.empty(), Optional.empty()));

    String yaml =
        "owner: sales-team\n"
            + ScriptedStream.YAML.replace("pipeline: cases", "pipeline: orders-live");
    ScriptedStream stream =
        ScriptedStream.started(
            store, Definition.load(Files.writeString(folder.resolve("live.yaml"), yaml)));
    values.putAll(
        Map.of(
            "stream",
            "orders-live",
            "step",
            stream.next(Instant.EPOCH),
            "written",
            Map.of(),
            "ends",
            StreamPosition.NONE,
            "target",
            ResetTarget.parse("latest")));
    values.put("format", HttpStore.FORMAT);
    values.put("arrival", Arrival.of("gold.orders", "/feed"));
    values.put("queue", new DispatchStore.RunQueue(Optional.empty(), Set.of("orders"), true));
    values.putAll(Map.of("role", AccessToken.Role.READER, "scope", TokenScope.STORE));
    values.put(
        "launch",
        new LaunchCommand(
            UniqueIds.next(),
            UniqueIds.next(),
            order.definition().spec(),
            "/",
            order.ask(),
            order.layouts(),
            served.settings().worker(),
            LaunchOrigin.NONE));

    ROLES.forEach(role -> secrets.put(role.word(), served.token(role.word(), role)));
    secrets.put("stranger", served.token("stranger", AccessToken.Role.ADMIN, "stock"));
    secrets.put("owner", served.token("owner", AccessToken.Role.ADMIN, "ord*"));
    secrets.putAll(
        Map.of(
            "",
            "",
            "unknown",
            AccessToken.newSecret(),
            "revoked",
            served.token("revoked", AccessToken.Role.ADMIN)));
    store.tokens().revoke("revoked", "for this test");
  }

  private static List<Row> table() throws IOException {
    try (InputStream in = AccessTest.class.getResourceAsStream("access.txt")) {
      return TextFile.read(in)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .map(Row::parse)
          .toList();
    }
  }
}
