package dev.penstock.quality.internal.odcs;

import dev.penstock.runtime.internal.yaml.YamlProblems;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Collects what is valid in a contract but may surprise its author. */
final class LoadWarnings {
  private record LineWarning(int line, String text) {}

  private final String file;
  private final Set<LineWarning> found = new LinkedHashSet<>();
  private final Set<LineWarning> unusable = new LinkedHashSet<>();

  LoadWarnings(String file) {
    this.file = file;
  }

  void add(int line, String text) {
    found.add(new LineWarning(line, text));
  }

  /** Notes a rule that can be compared with another, but cannot be evaluated. */
  void addUnusable(int line, String text) {
    unusable.add(new LineWarning(line, text));
  }

  void refuseUnusable(YamlProblems problems) {
    unusable.forEach(it -> problems.add(it.line(), it.text()));
  }

  List<String> inLineOrder() {
    return found.stream()
        .sorted(Comparator.comparingInt(LineWarning::line))
        .map(it -> file + (it.line() > 0 ? " line " + it.line() : "") + ": " + it.text())
        .toList();
  }
}
