package dev.penstock.benchmarks.store;

import static java.util.Objects.requireNonNull;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.controlplane.internal.jdbc.token.CallerCredentials;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.internal.protocol.TokenScope;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.internal.worker.WorkerSettings;
import dev.penstock.runtime.store.Publication;
import dev.penstock.server.internal.ListenOptions;
import dev.penstock.server.internal.StoreServer;
import dev.penstock.server.internal.web.RequestGateway;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntPredicate;

/**
 * The same work on a store of 1M runs and 10,000 assets, and on one of a tenth of that, in turns.
 */
public final class HistoryBenchmark {
  private static final int CHAINS = Integer.getInteger("chains", 2_000);
  private static final int WARM_UPS = 40;
  private static final int ROUNDS = 61;
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final JdbcStore store;
  private final int chains;
  private final PipelineRuntime runtime;
  private final StoreServer server;
  private final String session = AccessToken.newSecret();
  private int days;

  private HistoryBenchmark(DurablePostgres cluster, String name, int chains) throws SQLException {
    this.chains = chains;
    String url = cluster.create(name);
    Path home = cluster.folder().resolve(name);
    HistoryLoader.fill(url, home, chains);
    System.out.println(
        DurablePostgres.value(
            url,
            "SELECT format('%s runs and %s assets, in %s', (SELECT count(*) FROM pipeline_run), (SELECT count(*) FROM pipeline_asset), pg_size_pretty(pg_database_size(current_database())))"));
    store = (JdbcStore) JdbcControlPlane.builder(url).open();
    runtime = PipelineRuntime.builder(store).home(home).variables(Map.of()).build();
    server =
        new StoreServer(
            store,
            WorkerSettings.fromEnvironment(Map.of("PIPELINE_HOME", home.toString())),
            new ListenOptions(ListenOptions.LOOPBACK, 0, Optional.empty(), ListenOptions.RATE));
    String token = UniqueIds.digest(AccessToken.newSecret());
    store.tokens().create("benchmarks", AccessToken.Role.READER, TokenScope.STORE, token);
    new CallerCredentials(store.database()).signIn(token, UniqueIds.digest(session));
  }

  public static void main(String[] args) throws Exception {
    try (DurablePostgres cluster = new DurablePostgres()) {
      System.out.println(
          cluster.describe() + "; a heap of " + (Runtime.getRuntime().maxMemory() >> 20) + " MB");
      compare(
          new HistoryBenchmark(cluster, "small", CHAINS / 10),
          new HistoryBenchmark(cluster, "large", CHAINS));
    }
  }

  private static void compare(HistoryBenchmark small, HistoryBenchmark large) {
    JsonObject ratios = new JsonObject();
    System.out.printf("%-24s %10s %10s %8s%n", "Milliseconds", "a tenth", "whole", "ratio");
    for (String name : small.tasks().keySet()) {
      List<Double> few = new ArrayList<>();
      List<Double> many = new ArrayList<>();
      Random random = new Random(name.hashCode());
      for (int round = 0; round < WARM_UPS + ROUNDS; round++) {
        few.add(small.millis(name, random));
        many.add(large.millis(name, random));
      }
      few.subList(0, WARM_UPS).clear();
      many.subList(0, WARM_UPS).clear();
      ratios.with(name, SummaryStatistics.ratio(many, few));
      System.out.printf(
          Locale.ROOT,
          "%-24s %10.1f %10.1f %8.2f%n",
          name,
          SummaryStatistics.median(few),
          SummaryStatistics.median(many),
          SummaryStatistics.ratio(many, few));
    }
    for (HistoryBenchmark each : List.of(small, large)) {
      each.server.close();
      each.store.close();
    }
    System.out.println(JsonCodec.write(ratios));
  }

  /** Each operation picks a chain of its store, and returns whether it got a complete answer. */
  private Map<String, IntPredicate> tasks() {
    Map<String, IntPredicate> tasks = new LinkedHashMap<>();
    Partition day = new Partition("day", HistoryLoader.FIRST_DAY.plusDays(50).toString());
    int last = HistoryLoader.LENGTH - 1;
    tasks.put("runs list", chain -> store.runs().list(20).size() == 20);
    tasks.put(
        "runs list --pipeline",
        chain -> store.runs().list(HistoryLoader.pipeline(chain, 2), 20).size() == 20);
    tasks.put(
        "explain",
        chain ->
            store
                    .assets()
                    .explain(HistoryLoader.asset(chain, last), Optional.of(day), Optional.empty())
                    .upstream()
                    .size()
                == last);
    tasks.put(
        "impact --partition",
        chain ->
            store.assets().impact(HistoryLoader.asset(chain, 0), day).nodes().size()
                == HistoryLoader.LENGTH);
    tasks.put(
        "impact",
        chain -> store.assets().impact(HistoryLoader.asset(chain, last - 1)).nodes().size() == 2);
    for (String page :
        List.of(
            "/", "/runs", "/runs?status=FAILED", "/assets", "/backfills", "/approvals", "/audit")) {
      tasks.put("console " + page, chain -> shows(page));
    }
    tasks.put(
        "console, a run",
        chain ->
            shows(
                "/runs/" + store.runs().list(HistoryLoader.pipeline(chain, 2), 1).get(0).runId()));
    tasks.put("console, an asset", chain -> shows("/assets/" + HistoryLoader.asset(chain, 2)));
    tasks.put("lifecycle", this::publishes);
    return tasks;
  }

  private double millis(String name, Random random) {
    IntPredicate task = requireNonNull(tasks().get(name));
    int chain = random.nextInt(chains);
    long start = System.nanoTime();
    if (!task.test(chain)) {
      throw new IllegalStateException(
          "The answer to " + name + " is wrong for chain " + chain + ".");
    }
    return (System.nanoTime() - start) / 1e6;
  }

  private boolean publishes(int chain) {
    LocalDate day = HistoryLoader.FIRST_DAY.plusDays(HistoryLoader.DAYS + ++days);
    RunRequest request = RunRequest.builder(HistoryLoader.definition(chain, 0)).date(day).build();
    return runtime.execute(request, PenstockRunRecorder::job).run().publication()
        == Publication.PUBLISHED;
  }

  private boolean shows(String page) {
    HttpRequest request =
        HttpRequest.newBuilder(server.url().resolve(page))
            .header("Cookie", RequestGateway.COOKIE + "=" + session)
            .build();
    try {
      return HTTP.send(request, HttpResponse.BodyHandlers.ofString()).statusCode() == 200;
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
