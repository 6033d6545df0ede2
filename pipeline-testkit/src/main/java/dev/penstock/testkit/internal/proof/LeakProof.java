package dev.penstock.testkit.internal.proof;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.store.Materialization;
import dev.penstock.testkit.internal.rows.FileTrees;
import dev.penstock.testkit.internal.rows.RowDifference;
import dev.penstock.testkit.internal.sandbox.BoundaryTry;
import dev.penstock.testkit.internal.sandbox.LaunchInterceptor;
import dev.penstock.testkit.internal.sandbox.LaunchSpec;
import dev.penstock.testkit.internal.sandbox.ObservedLaunch;
import dev.penstock.testkit.internal.sandbox.TestSandbox;
import dev.penstock.testkit.internal.watch.OutputCapture;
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
  private final TestSandbox sandbox;
  private final LaunchSpec plan;
  private final ProofLaunches trials;
  private final CanaryValue canary;
  private final boolean inOutputs;
  private final boolean inDeadLetters;
  private final SandboxSnapshot start;
  private final Set<Path> givenIn;
  private final Set<Meter> globalMeters = Set.copyOf(Metrics.globalRegistry.getMeters());

  private LeakProof(
      TestSandbox sandbox,
      LaunchSpec plan,
      ProofLaunches trials,
      CanaryValue canary,
      boolean inOutputs,
      boolean inDeadLetters) {
    this.sandbox = sandbox;
    this.plan = plan;
    this.trials = trials;
    this.canary = canary;
    this.inOutputs = inOutputs;
    this.inDeadLetters = inDeadLetters;
    start = new SandboxSnapshot(sandbox, plan).surroundings();
    givenIn =
        Set.copyOf(FileTrees.files(sandbox.folder()).stream().filter(canary::isBelow).toList());
  }

  /** The flags say where the canary may be. */
  public static void prove(
      TestSandbox sandbox,
      LaunchSpec given,
      String value,
      boolean inOutputs,
      boolean inDeadLetters) {
    CanaryValue canary = new CanaryValue(value);
    // A column that is left out of comparisons can still leak.
    LaunchSpec plan =
        new LaunchSpec(given.definition(), given.job(), given.request(), Set.of(), given.reset());
    try (ProofLaunches trials = new ProofLaunches(sandbox, plan, "keeps the canary to itself")) {
      LeakProof proof = new LeakProof(sandbox, plan, trials, canary, inOutputs, inDeadLetters);
      CanaryExposure exposure = new CanaryExposure(canary, sandbox, plan);
      ObservedLaunch first = trials.requireSuccess(proof.check(exposure, "with no fault"));
      exposure.consider(first);
      if (!exposure.wasGiven()) {
        throw trials.untestable(
            "the job was never given it. Put it in an input, in the kit's folder or databases, in what a boundary call returns, or in a variable that a parameter refers to.");
      }
      // Real clients quote their input in errors. For secret or sensitive data, neither the runtime
      // nor the job may pass that on.
      boolean quoted = exposure.isSecret() || plan.spec().policies().isSensitive();
      String message = "Failed by the test" + (quoted ? ", with " + canary.value() : "");
      for (BoundaryTry call : first.tries()) {
        for (BoundaryOutage.OutageKind kind : BoundaryOutage.OutageKind.values()) {
          BoundaryOutage outage = new BoundaryOutage(call, kind, message);
          trials.rewind();
          proof.check(outage, outage.toString());
        }
      }
    }
  }

  private ObservedLaunch check(LaunchInterceptor interceptor, String condition) {
    OutputCapture capture = new OutputCapture();
    ObservedLaunch launched = capture.around(() -> trials.launch(plan, interceptor));
    Map<String, String> places = new LinkedHashMap<>(capture.captured());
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

  private Map<String, String> written(ObservedLaunch launched) {
    Map<String, String> places = new LinkedHashMap<>();
    for (Materialization version : launched.run().outputs()) {
      // The raw files are searched too, since rows leave out headers and hidden files.
      if (version.fileCount() > 0) {
        places.put(
            "the files of " + version.asset(),
            lines(
                FileTrees.files(Path.of(version.storageRef())).stream()
                    .map(FileTrees::text)
                    .toList()));
      }
    }
    new SandboxSnapshot(sandbox, plan)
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
                            RowDifference.between(start.parts().getOrDefault(part, List.of()), rows)
                                .extra())));
    for (Path file : FileTrees.files(sandbox.folder())) {
      if (!givenIn.contains(file)) {
        places.merge(
            "the file " + sandbox.folder().relativize(file),
            FileTrees.text(file),
            (rows, text) -> rows + "\n" + text);
      }
    }
    return places;
  }

  private String meters(ObservedLaunch launched) {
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
