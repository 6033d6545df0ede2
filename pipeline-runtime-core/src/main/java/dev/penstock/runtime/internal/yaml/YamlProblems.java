package dev.penstock.runtime.internal.yaml;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SecretRedactor;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Set;

/** Collects the mistakes in one file, so that they are reported together. */
public final class YamlProblems {
  private static final int MAX_SHOWN = 50;

  private record LineProblem(int line, String text) {}

  private final String subject;
  private final Set<LineProblem> found = new LinkedHashSet<>();

  public YamlProblems(String subject) {
    this.subject = subject;
  }

  /** Notes a mistake; {@code line} is 0 if it has none. */
  public void add(int line, String text) {
    found.add(new LineProblem(line, text));
  }

  /** Throws {@link #failure()} if anything was noted. */
  public void throwIfAny() {
    if (!found.isEmpty()) {
      throw failure();
    }
  }

  /** An exception that lists every problem, in the order of lines. */
  public PipelineException failure() {
    StringBuilder message = new StringBuilder("Cannot load " + subject + ", " + found.size());
    message.append(found.size() == 1 ? " problem:" : " problems:");
    found.stream()
        .sorted(Comparator.comparingInt(LineProblem::line))
        .limit(MAX_SHOWN)
        .forEach(
            problem ->
                message
                    .append(problem.line() > 0 ? "\n  line " + problem.line() + ": " : "\n  ")
                    .append(problem.text()));
    if (found.size() > MAX_SHOWN) {
      message.append("\n  and ").append(found.size() - MAX_SHOWN).append(" more");
    }
    return PipelineException.invalid(SecretRedactor.PATTERNS.apply(message.toString()));
  }
}
