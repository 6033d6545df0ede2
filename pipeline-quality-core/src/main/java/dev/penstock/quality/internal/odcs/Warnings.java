package dev.penstock.quality.internal.odcs;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Collects what is valid in a contract but may surprise its author. */
final class Warnings {
  private record Warning(int line, String text) {}

  private final String file;
  private final Set<Warning> found = new LinkedHashSet<>();

  Warnings(String file) {
    this.file = file;
  }

  void add(int line, String text) {
    found.add(new Warning(line, text));
  }

  List<String> inLineOrder() {
    return found.stream()
        .sorted(Comparator.comparingInt(Warning::line))
        .map(
            warning ->
                file
                    + (warning.line() > 0 ? " line " + warning.line() : "")
                    + ": "
                    + warning.text())
        .toList();
  }
}
