package dev.penstock.testkit.internal.proof;

import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.testkit.internal.rows.FileRowReader;
import dev.penstock.testkit.internal.rows.FileTrees;
import dev.penstock.testkit.internal.rows.RowDifference;
import dev.penstock.testkit.internal.rows.TableRowReader;
import dev.penstock.testkit.internal.sandbox.LaunchSpec;
import dev.penstock.testkit.internal.sandbox.ObservedLaunch;
import dev.penstock.testkit.internal.sandbox.PublishedRowReader;
import dev.penstock.testkit.internal.sandbox.TestSandbox;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What a pipeline has left in a sandbox, as named collections of rows in no order. */
final class SandboxSnapshot {
  private static final int MAX_PARTITIONS = 10_000;

  private final Map<String, List<Map<String, String>>> parts = new LinkedHashMap<>();
  private final TestSandbox sandbox;
  private final LaunchSpec plan;

  SandboxSnapshot(TestSandbox sandbox, LaunchSpec plan) {
    this.sandbox = sandbox;
    this.plan = plan;
  }

  /**
   * Captures everything that should not depend on when the run was made, or in how many attempts.
   */
  static SandboxSnapshot of(LaunchSpec plan, ObservedLaunch launched) {
    return new SandboxSnapshot(launched.sandbox(), plan)
        .outputs()
        .state(launched)
        .deadLetters(launched)
        .surroundings();
  }

  SandboxSnapshot outputs() {
    for (OutputSpec output : plan.spec().outputs()) {
      if (sandbox.store().assets().find(output.asset()).isPresent()) {
        for (Materialization version :
            sandbox.store().assets().currentVersions(output.asset(), MAX_PARTITIONS)) {
          String name =
              output.connection().isPresent() ? output.asset() : AssetSlot.of(version).toString();
          add("the output " + name, PublishedRowReader.of(sandbox, output, List.of(version)));
        }
      }
    }
    return this;
  }

  SandboxSnapshot state(ObservedLaunch launched) {
    Map<String, String> state = launched.run().state();
    parts.put("the state", state.isEmpty() ? List.of() : List.of(state));
    return this;
  }

  SandboxSnapshot deadLetters(ObservedLaunch launched) {
    parts.put(
        "the dead letters",
        launched.deadLetters().stream()
            .map(it -> Map.of(it.position(), it.reason() + ": " + it.content()))
            .toList());
    return this;
  }

  /** Adds the effects' names, since the store takes a renamed effect for a new one. */
  SandboxSnapshot effects(ObservedLaunch launched) {
    parts.put(
        "the effects",
        launched.landed().stream()
            .flatMap(call -> call.effect().stream())
            .map(name -> Map.of("name", name))
            .toList());
    return this;
  }

  /** Adds the contents of the kit's databases and folder. */
  SandboxSnapshot surroundings() {
    for (String connection : sandbox.databases().connections()) {
      TableRowReader.ofEach(sandbox.databases().get(connection))
          .forEach((table, rows) -> add("the table " + table + " on " + connection, rows));
    }
    for (Path file : FileTrees.files(sandbox.folder())) {
      List<Map<String, String>> rows = FileRowReader.of(file);
      // An empty file, such as a marker or a lock, still has to show in the comparison.
      add(
          "the file " + sandbox.folder().relativize(file),
          rows.isEmpty() ? List.of(Map.of("rows", "none")) : rows);
    }
    return this;
  }

  Map<String, List<Map<String, String>>> parts() {
    return parts;
  }

  /** Describes the first part in which the other snapshot differs. */
  Optional<String> firstChange(SandboxSnapshot other) {
    Set<String> names = new LinkedHashSet<>(parts.keySet());
    names.addAll(other.parts.keySet());
    for (String name : names) {
      RowDifference<Map<String, String>> difference =
          RowDifference.between(
              parts.getOrDefault(name, List.of()), other.parts.getOrDefault(name, List.of()));
      if (!difference.isNone()) {
        return Optional.of(name + " changed:" + difference);
      }
    }
    return Optional.empty();
  }

  private void add(String name, List<Map<String, String>> rows) {
    List<Map<String, String>> kept = new ArrayList<>();
    for (Map<String, String> row : rows) {
      Map<String, String> rest = new LinkedHashMap<>(row);
      rest.keySet().removeAll(plan.ignoredColumns());
      kept.add(rest);
    }
    parts.put(name, kept);
  }
}
