package dev.penstock.testkit;

import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.command.CommandJob;
import dev.penstock.runtime.internal.spec.DefinitionLoader;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.testkit.internal.rows.TableRowReader;
import dev.penstock.testkit.internal.sandbox.LaunchSpec;
import dev.penstock.testkit.internal.sandbox.TestSandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;

/**
 * One test's surroundings: the real store on a temporary file, a temporary folder for every output,
 * and a throwaway database for every connection. It ignores the variables of this process. Kits are
 * independent, so tests may run in parallel; use each from one thread at a time.
 */
public final class PipelineKit implements AutoCloseable {
  private final TestSandbox sandbox = new TestSandbox();

  private PipelineKit() {}

  /** A kit for the caller to close, where {@link PipelineTest} cannot be used. */
  public static PipelineKit open() {
    return new PipelineKit();
  }

  /** A Java job, whose definition is in a file or at {@code classpath:NAME}. */
  public TestJob job(String definition, Job job) {
    return job(DefinitionLoader.fromName(definition), job);
  }

  /** A Java job. Its outputs and connections are the kit's, whatever the definition says. */
  public TestJob job(Definition definition, Job job) {
    LaunchSpec plan = new LaunchSpec((LoadedDefinition) definition, job);
    plan.spec().stream()
        .ifPresent(
            stream -> {
              throw PipelineException.invalid(
                  "Cannot run %s as a batch job: it is a stream. %s."
                      .formatted(
                          definition.pipelineId(),
                          stream.engine() == StreamSpec.StreamEngine.KAFKA
                              ? "Use TestStream.of(kit, definition, job)"
                              : "Use TestStream.of(kit, definition)"));
            });
    plan.spec().inputs().stream()
        .filter(input -> input.topic().isPresent())
        .findFirst()
        .ifPresent(
            input -> {
              throw PipelineException.invalid(
                  "Cannot run %s: the kit has no stand-in for its input %s, a topic with 'mode: read_new'. Run it with PipelineRuntime, on a broker of the test's own."
                      .formatted(definition.pipelineId(), input.asset()));
            });
    return new TestJob(sandbox, plan);
  }

  /** The job of a definition that has a {@code command}, in a file or at {@code classpath:NAME}. */
  public TestJob command(String definition) {
    LoadedDefinition loaded = DefinitionLoader.fromName(definition);
    if (loaded.spec().program().command().isEmpty()) {
      throw PipelineException.invalid(
          "Cannot run %s as a command: it has none. Use kit.job(definition, job)."
              .formatted(definition));
    }
    return job(loaded, new CommandJob(loaded.folder(), List.of(), false));
  }

  /**
   * Sets a variable for <code>${env:NAME}</code> and for commands. {@link System#getenv} does not
   * see it.
   *
   * @throws PipelineException for one that would lead out of the test
   */
  public PipelineKit givenVariable(String name, String value) {
    if (name.matches("PIPELINE_(HOME|STORE.*|CONNECTION_.*)|OPENLINEAGE_DISABLED")) {
      throw PipelineException.invalid(
          "Cannot set %s: the kit has its own home, store, connections and lineage. To name a server, call usePostgres."
              .formatted(name));
    }
    sandbox.variables().put(name, value);
    return this;
  }

  /** Starts a script of faults for the boundary of that name. */
  public FaultScript boundary(String name) {
    return new FaultScript(sandbox.scripts(), name, 1, 1);
  }

  /**
   * Names the server on which the kit makes and drops its databases, in place of an embedded one.
   * The URL's own database is only connected to.
   *
   * @param url such as {@code jdbc:postgresql://localhost/postgres?user=ci&password=ci}
   */
  public PipelineKit usePostgres(String url) {
    sandbox.databases().useServer(url);
    return this;
  }

  /** The database that jobs get under this name. It starts empty. */
  public DataSource connection(String name) {
    return sandbox.databases().get(name);
  }

  /** Runs SQL on a {@link #connection}, and returns any rows as text, with nulls left out. */
  public List<Map<String, String>> sql(String connection, String sql) {
    return TableRowReader.of(connection(connection), sql);
  }

  /** A temporary folder for the test's own files. Proofs restore it, and compare what it holds. */
  public Path folder() {
    return sandbox.folder();
  }

  /** Writes a file in the {@link #folder}, as UTF-8. */
  public Path file(String name, String text) {
    Path file = folder().resolve(name).normalize();
    if (!file.startsWith(folder())) {
      throw PipelineException.invalid(
          "Cannot write " + name + ": it is outside the test's folder. Give a relative name.");
    }
    try {
      Files.createDirectories(file.resolveSibling(""));
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The kit's store, which the kit closes. */
  public ControlPlane store() {
    return sandbox.store();
  }

  /** The store's clock. It starts at the present, and stands still until it is moved. */
  public Clock clock() {
    return sandbox.clock();
  }

  /** Moves the store's clock. The JVM's own, which jobs read, is left alone. */
  public void setClock(Instant time) {
    sandbox.setClock(time);
  }

  /** As {@link #setClock}, by this much. */
  public void advanceClock(Duration time) {
    sandbox.advanceClock(time);
  }

  /**
   * Deletes the store, the folders and the databases.
   *
   * @throws AssertionError if a scripted fault has not fired as often as it was to
   */
  @Override
  public void close() {
    close(true);
  }

  TestSandbox sandbox() {
    return sandbox;
  }

  void close(boolean verify) {
    try (sandbox) {
      if (verify) {
        sandbox.scripts().verify();
      }
    }
  }
}
