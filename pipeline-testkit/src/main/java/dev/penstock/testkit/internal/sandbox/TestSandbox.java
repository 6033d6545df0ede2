package dev.penstock.testkit.internal.sandbox;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.testkit.internal.rows.FileTrees;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** All that one test's jobs can change: a store, folders and databases. */
public final class TestSandbox implements AutoCloseable {
  /** This empty file hides any openlineage.yml in the working or the home directory. */
  private static final String NO_SETTINGS = "openlineage.yml";

  /** The variables of this process that a job under test must not see. */
  public static final Pattern AMBIENT =
      Pattern.compile("PIPELINE_.*|OPENLINEAGE.*|AIRFLOW_.*|DAGSTER_.*");

  private final Path root;
  private final Path live;
  private final SqliteStoreFile storeFile;
  private final ControlPlane store;
  private volatile Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
  private final Clock clock = ((InstantSource) () -> now).withZone(ZoneOffset.UTC);
  private final ThrowawayDatabases databases = new ThrowawayDatabases();
  private final Map<String, String> variables = new ConcurrentHashMap<>();
  private final Map<String, String> externals = new ConcurrentHashMap<>();
  private final ScriptedFaults scripts = new ScriptedFaults();
  private Instant savedAt = now;

  public TestSandbox() {
    try {
      root = Files.createTempDirectory("penstock-test-").toRealPath();
      Files.writeString(root.resolve(NO_SETTINGS), "{}\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    live = FileTrees.create(root.resolve("live"));
    storeFile = new SqliteStoreFile(root.resolve("store.db"));
    store = JdbcControlPlane.builder(storeFile.url()).clock(clock).actor("test").open();
  }

  public ControlPlane store() {
    return store;
  }

  public SqliteStoreFile storeFile() {
    return storeFile;
  }

  /** The store's clock, which stands still until it is moved. */
  public Clock clock() {
    return clock;
  }

  public void setClock(Instant time) {
    now = time;
  }

  public synchronized void advanceClock(Duration time) {
    setClock(now.plus(time));
  }

  public ThrowawayDatabases databases() {
    return databases;
  }

  public ScriptedFaults scripts() {
    return scripts;
  }

  /** The test's own files. */
  public Path folder() {
    return FileTrees.create(live.resolve("files"));
  }

  /** Returns the runtime's only variables. A command gets them in addition to the process's own. */
  public Map<String, String> environment() {
    Map<String, String> environment = new HashMap<>();
    environment.put("OPENLINEAGE_CONFIG", root.resolve(NO_SETTINGS).toString());
    environment.putAll(variables);
    environment.putAll(databases.variables());
    environment.put("PIPELINE_HOME", live.resolve("home").toString());
    environment.put("OPENLINEAGE_DISABLED", "true");
    return environment;
  }

  /** The variables that the test has set. */
  public Map<String, String> variables() {
    return variables;
  }

  /** The stand-ins for external inputs, by asset. */
  public Map<String, String> externals() {
    return externals;
  }

  /** Copies a file, or the files in a folder, to a new folder. */
  public Path keep(Path data) {
    Path folder = FileTrees.create(root.resolve("given")).resolve(UniqueIds.next());
    try {
      Path real = data.toRealPath();
      FileTrees.copy(
          real,
          Files.isDirectory(real) ? folder : FileTrees.create(folder).resolve(data.getFileName()));
    } catch (IOException e) {
      throw PipelineException.invalid("Cannot copy " + data + ": " + IoErrors.describe(e) + ".");
    }
    return folder;
  }

  /** Copies the test's folder, and returns an action that restores it from that copy. */
  Runnable markFolder() {
    Path copy = root.resolve(UniqueIds.next());
    Path folder = folder();
    FileTrees.copy(folder, copy);
    return () -> {
      FileTrees.delete(folder());
      FileTrees.copy(copy, folder);
      FileTrees.delete(copy);
    };
  }

  Path newLog() {
    return root.resolve(UniqueIds.next() + ".log");
  }

  /**
   * Saves the files, store, databases and clock. They are restored in place, since the store holds
   * paths.
   */
  public void save() {
    if (Files.exists(root.resolve("saved"))) {
      FileTrees.delete(root.resolve("saved"));
    }
    FileTrees.copy(live, root.resolve("saved"));
    storeFile.save();
    databases.save();
    savedAt = now;
  }

  public void restore() {
    FileTrees.delete(live);
    FileTrees.copy(root.resolve("saved"), live);
    storeFile.restore();
    databases.restore();
    now = savedAt;
  }

  @Override
  public void close() {
    try {
      databases.dropAll();
    } finally {
      store.close();
      FileTrees.delete(root);
    }
  }
}
