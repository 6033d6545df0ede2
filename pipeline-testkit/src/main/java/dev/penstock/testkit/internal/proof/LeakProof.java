package dev.penstock.testkit.internal.proof;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.store.Materialization;
import dev.penstock.testkit.internal.kit.Interference;
import dev.penstock.testkit.internal.kit.Launched;
import dev.penstock.testkit.internal.kit.Plan;
import dev.penstock.testkit.internal.kit.Sandbox;
import dev.penstock.testkit.internal.kit.Trees;
import dev.penstock.testkit.internal.kit.Try;
import dev.penstock.testkit.internal.rows.Difference;
import dev.penstock.testkit.internal.watch.Overhearing;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.Metrics;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Searches all that a launch leaves for a canary, on the good path and on each failing one. */
public final class LeakProof {
  private final Sandbox sandbox;
  private final Plan plan;
  private final Trials trials;
  private final Canary canary;
  private final boolean inOutputs;
  private final boolean inDeadLetters;
  private final Traces start;
  private final Set<Path> givenIn;
  private final Set<Meter> globalMeters = Set.copyOf(Metrics.globalRegistry.getMeters());

  private LeakProof(
      Sandbox sandbox,
      Plan plan,
      Trials trials,
      Canary canary,
      boolean inOutputs,
      boolean inDeadLetters) {
    this.sandbox = sandbox;
    this.plan = plan;
    this.trials = trials;
    this.canary = canary;
    this.inOutputs = inOutputs;
    this.inDeadLetters = inDeadLetters;
    start = new Traces(sandbox, plan).surroundings();
    givenIn = Set.copyOf(Trees.files(sandbox.folder()).stream().filter(canary::isBelow).toList());
  }

  /** The flags say where the canary may be. */
  public static void prove(
      Sandbox sandbox, Plan given, String value, boolean inOutputs, boolean inDeadLetters) {
    Canary canary = new Canary(value);
    // A column that is left out of comparisons can still leak.
    Plan plan = new Plan(given.definition(), given.job(), given.request(), Set.of(), given.reset());
    try (Trials trials = new Trials(sandbox, plan, "keeps the canary to itself")) {
      LeakProof proof = new LeakProof(sandbox, plan, trials, canary, inOutputs, inDeadLetters);
      Exposure exposure = new Exposure(canary, sandbox, plan);
      Launched first = trials.requireSuccess(proof.check(exposure, "with no fault"));
      exposure.consider(first);
      if (!exposure.wasGiven()) {
        throw trials.untestable(
            "the job was never given it. Put it in an input, in the kit's folder or databases, in what a boundary call returns, or in a variable that a parameter refers to.");
      }
      // Clients quote what they were sent. Here the runtime withholds that, and so must the job.
      boolean quoted = exposure.isSecret() || plan.spec().policies().isSensitive();
      String message = "Failed by the test" + (quoted ? ", with " + canary.value() : "");
      for (Try call : first.tries()) {
        for (Outage.Kind kind : Outage.Kind.values()) {
          Outage outage = new Outage(call, kind, message);
          trials.rewind();
          proof.check(outage, outage.toString());
        }
      }
    }
  }

  private Launched check(Interference interference, String condition) {
    Overhearing ears = new Overhearing();
    Launched launched = ears.listen(() -> trials.launch(plan, interference));
    Map<String, String> places = new LinkedHashMap<>(ears.heard());
    places.put("the command's output", launched.printed());
    places.put("the run's summary", launched.result().summary());
    sandbox
        .storeFile()
        .contents()
        .forEach((table, rows) -> places.put("the store's " + table, lines(rows)));
    places.put("a lineage event", lines(launched.lineage()));
    places.put("a meter", meters(launched));
    if (!inDeadLetters) {
      places.put("a dead letter", lines(launched.deadLetters()));
    }
    if (!inOutputs) {
      places.putAll(written(launched));
    }
    StringBuilder leaks = new StringBuilder();
    places.forEach(
        (place, text) ->
            canary.excerpt(text).ifPresent(line -> leaks.append("\n  in " + place + ": " + line)));
    if (!leaks.isEmpty()) {
      throw trials.disproved(
          condition
              + ", it is"
              + leaks
              + "\nPass a secret as ${env:NAME}, and keep values out of messages and names. Data may be allowed in outputs and dead letters with MayHold.");
    }
    return launched;
  }

  private Map<String, String> written(Launched launched) {
    Map<String, String> places = new LinkedHashMap<>();
    for (Materialization version : launched.run().outputs()) {
      // The files themselves too, since rows leave out headers and hidden files.
      if (version.fileCount() > 0) {
        places.put(
            "the files of " + version.asset(),
            lines(Trees.files(Path.of(version.storageRef())).stream().map(Trees::text).toList()));
      }
    }
    new Traces(sandbox, plan)
        .outputs()
        .surroundings()
        .parts()
        .forEach(
            (part, rows) ->
                places.put(
                    part,
                    part
                        + "\n"
                        + lines(
                            Difference.between(start.parts().getOrDefault(part, List.of()), rows)
                                .extra())));
    for (Path file : Trees.files(sandbox.folder())) {
      if (!givenIn.contains(file)) {
        places.merge(
            "the file " + sandbox.folder().relativize(file),
            Trees.text(file),
            (rows, text) -> rows + "\n" + text);
      }
    }
    return places;
  }

  private String meters(Launched launched) {
    return lines(
        Stream.concat(
                launched.meters().getMeters().stream(),
                Metrics.globalRegistry.getMeters().stream()
                    .filter(it -> !globalMeters.contains(it)))
            .map(Meter::getId)
            .toList());
  }

  private static String lines(List<?> items) {
    return items.stream().map(String::valueOf).collect(joining("\n"));
  }
}
