package dev.penstock.server;

import dev.penstock.controlplane.HttpControlPlane;
import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.internal.protocol.TokenScope;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.internal.worker.WorkerSettings;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.server.internal.ListenOptions;
import dev.penstock.server.internal.StoreServer;
import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Another fixture's store, behind a real server on loopback. It runs no background tasks. */
public class ServedFixture implements StoreFixture {
  private final StoreFixture behind;
  private final WorkerSettings settings;
  private final int rate;
  private final Map<String, String> admins = new ConcurrentHashMap<>();
  private JdbcStore direct;
  private StoreServer server;

  public ServedFixture(Path folder) {
    this(new SqliteFixture(folder), folder, 1_000_000);
  }

  public ServedFixture(StoreFixture behind, Path folder, int rate) {
    this.behind = behind;
    this.rate = rate;
    settings =
        WorkerSettings.fromEnvironment(Map.of("PIPELINE_HOME", folder.resolve("home").toString()));
    start();
  }

  /** The store itself, with no server between. */
  public JdbcStore direct() {
    return direct;
  }

  public StoreServer server() {
    return server;
  }

  public WorkerSettings settings() {
    return settings;
  }

  public URI url() {
    return server.url();
  }

  /** Makes a token, and returns its secret. */
  public String token(String name, AccessToken.Role role, String... pipelines) {
    String secret = AccessToken.newSecret();
    direct
        .tokens()
        .create(name, role, new TokenScope(List.of(pipelines)), UniqueIds.digest(secret));
    return secret;
  }

  public ControlPlane with(String secret) {
    return HttpControlPlane.builder(url().toString(), secret).open();
  }

  @Override
  public ControlPlane connect(String actor) {
    return with(admin(actor));
  }

  @Override
  public Map<String, String> variables() {
    return Map.of(
        "PIPELINE_STORE", url().toString(), "PIPELINE_TOKEN", admin(WorkerSettings.defaultActor()));
  }

  @Override
  public void setTime(Instant time) {
    behind.setTime(time);
  }

  @Override
  public Runnable backUp() {
    Runnable restore = behind.backUp();
    return () -> {
      stop();
      restore.run();
      admins.clear();
      start();
    };
  }

  @Override
  public void close() {
    stop();
    behind.close();
  }

  private String admin(String actor) {
    return admins.computeIfAbsent(actor, name -> token(name, AccessToken.Role.ADMIN));
  }

  private void start() {
    direct = (JdbcStore) behind.connect();
    server =
        new StoreServer(
            direct, settings, new ListenOptions(ListenOptions.LOOPBACK, 0, Optional.empty(), rate));
  }

  private void stop() {
    server.close();
    direct.close();
  }
}
