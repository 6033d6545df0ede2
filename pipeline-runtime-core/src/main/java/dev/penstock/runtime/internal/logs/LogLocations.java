package dev.penstock.runtime.internal.logs;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.LogSpec;
import dev.penstock.runtime.internal.text.EnvReferences;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.internal.worker.WorkerSite;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The folders in which this machine keeps logs. The main one notes each {@code logs.location} that
 * has been written to, so that readers and pruning find it without the variables of its job.
 *
 * @param others further locations to look in
 */
public record LogLocations(Path main, List<Path> others) {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);
  private static final String NOTES = "locations";
  private static final String SWEPT = "last-sweep";
  private static final Duration SWEEP_EVERY = Duration.ofDays(1);

  /** The main folder is {@code PIPELINE_LOGS}, or else {@code logs} in the home. */
  public static LogLocations of(Path home, Map<String, String> environment) {
    // Container specs and service files pass a ~ on unexpanded.
    String named =
        environment
            .getOrDefault("PIPELINE_LOGS", "")
            .replaceFirst(
                "^~(?=/)",
                Matcher.quoteReplacement(
                    environment.getOrDefault("HOME", System.getProperty("user.home", "."))));
    return new LogLocations(
        named.isEmpty() ? home.resolve("logs") : Path.of(named).toAbsolutePath(), List.of());
  }

  /** Adds the location that a definition names, if it can be resolved on this machine. */
  public LogLocations with(LoadedDefinition definition, WorkerSite site) {
    try {
      Optional<Path> named =
          definition.spec().logs().flatMap(logs -> resolve(logs, definition.folder(), site));
      return new LogLocations(main, Stream.concat(others.stream(), named.stream()).toList());
    } catch (PipelineException e) {
      return this;
    }
  }

  /** Finds an attempt's log in any of the locations. */
  public Optional<AttemptLog> find(String runId, int attempt) throws IOException {
    for (RunLogFolder folder : folders(all(), runId)) {
      AttemptLog log = new AttemptLog(folder, attempt);
      if (log.exists()) {
        return Optional.of(log);
      }
    }
    return Optional.empty();
  }

  /** The place for an attempt's log in the main folder. */
  public AttemptLog inMain(String runId, int attempt) {
    return in(main, runId, attempt);
  }

  /** Returns those of the runs that have logs, and deletes these unless it is a dry run. */
  public Set<String> prune(Collection<String> runIds, boolean dryRun) {
    List<Path> locations = all();
    Set<String> pruned = new HashSet<>();
    for (String runId : runIds) {
      for (RunLogFolder folder : folders(locations, runId)) {
        if (folder.exists() && (dryRun || delete(folder))) {
          pruned.add(runId);
        }
      }
    }
    return pruned;
  }

  /** Returns the runs whose logs are past their time, and deletes these unless it is a dry run. */
  public Set<String> expire(Instant now, boolean dryRun) {
    Set<String> expired = new HashSet<>();
    for (Path location : all()) {
      for (Path entry : list(location)) {
        String name = entry.getFileName().toString();
        RunLogFolder.in(location, name)
            .filter(folder -> folder.hasExpired(now) && (dryRun || delete(folder)))
            .ifPresent(folder -> expired.add(name));
      }
    }
    return expired;
  }

  /** Deletes the logs that are past their time, unless that was done within the last day. */
  public void expireIfDue(Instant now) {
    Path mark = main.resolve(SWEPT);
    if (Instant.ofEpochMilli(mark.toFile().lastModified()).plus(SWEEP_EVERY).isBefore(now)) {
      Set<String> unused = expire(now, false);
      try {
        RunLogFolder.write(mark, "\n");
      } catch (IOException e) {
        // The next log that is written sweeps again.
      }
    }
  }

  /** Notes a location, and returns these locations with it. */
  LogLocations remember(Path location) {
    try {
      Path notes = Files.createDirectories(main.resolve(NOTES));
      RunLogFolder.write(notes.resolve(UniqueIds.digest(location.toString())), location.toString());
    } catch (IOException e) {
      // The home may be read-only. Readers then find the location through the run's definition.
    }
    return new LogLocations(main, List.of(location));
  }

  static AttemptLog in(Path location, String runId, int attempt) {
    return new AttemptLog(
        RunLogFolder.in(location, runId)
            .orElseThrow(
                () -> PipelineException.invalid("Cannot keep a log: the run's id is no UUID.")),
        attempt);
  }

  /** The folder that {@code logs.location} names, if it names one. */
  static Optional<Path> resolve(LogSpec logs, Path base, WorkerSite site) {
    return logs.location()
        .map(EnvReferences.from(site.environment())::resolveOpenly)
        .map(text -> site.localFolder("the logs", text, base));
  }

  private List<Path> all() {
    Set<Path> all = new LinkedHashSet<>(List.of(main));
    all.addAll(others);
    for (Path note : list(main.resolve(NOTES))) {
      try {
        Optional.of(Path.of(Files.readString(note))).filter(Path::isAbsolute).ifPresent(all::add);
      } catch (IOException | InvalidPathException e) {
        // The note is another user's, and so are the logs that it points to.
      }
    }
    return List.copyOf(all);
  }

  private static List<RunLogFolder> folders(List<Path> locations, String runId) {
    return locations.stream().flatMap(place -> RunLogFolder.in(place, runId).stream()).toList();
  }

  private static List<Path> list(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.toList();
    } catch (IOException | UncheckedIOException e) {
      return List.of();
    }
  }

  private static boolean delete(RunLogFolder folder) {
    try {
      folder.delete();
      return true;
    } catch (IOException e) {
      LOG.warn("Cannot delete the logs in {}: {}.", folder.path(), IoErrors.describe(e));
      return false;
    }
  }
}
