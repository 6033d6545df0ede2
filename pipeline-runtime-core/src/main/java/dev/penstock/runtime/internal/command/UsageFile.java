package dev.penstock.runtime.internal.command;

import dev.penstock.runtime.internal.model.cost.UsageFigures;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.TextFile;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The figures that a command has appended to {@code PIPELINE_USAGE}, one on each line. The lines
 * that can be read count even if others cannot.
 *
 * @param mistake the first one, which never quotes the file
 */
record UsageFile(Map<String, BigDecimal> figures, Optional<String> mistake) {
  private static final Pattern LINE =
      Pattern.compile("(\\w{1,64})(?:\\h*[=:]\\h*|\\h+)(\\S{1,80})");

  /**
   * Adds up the lines, and throws nothing.
   *
   * @param isComplete false while the command runs, when a last line with no end may be half
   *     written
   */
  static UsageFile read(Path file, boolean isComplete) {
    try {
      String text = Files.exists(file) ? TextFile.read(file) : "";
      return parse(isComplete ? text : text.substring(0, text.lastIndexOf('\n') + 1));
    } catch (IOException e) {
      return new UsageFile(
          Map.of(), Optional.of("Cannot read PIPELINE_USAGE: " + IoErrors.describe(e) + "."));
    }
  }

  private static UsageFile parse(String text) {
    Map<String, BigDecimal> figures = new TreeMap<>();
    Optional<String> mistake = Optional.empty();
    List<String> lines = text.lines().map(String::strip).toList();
    for (int i = 0; i < lines.size(); i++) {
      try {
        if (!lines.get(i).isEmpty()) {
          add(lines.get(i), figures);
        }
      } catch (IllegalArgumentException e) {
        mistake =
            Optional.of(
                mistake.orElse(
                    "Cannot read line %s of PIPELINE_USAGE: %s.".formatted(i + 1, e.getMessage())));
      }
    }
    return new UsageFile(figures, mistake);
  }

  private static void add(String line, Map<String, BigDecimal> figures) {
    Matcher parts = LINE.matcher(line);
    if (!parts.matches()) {
      throw new IllegalArgumentException("it must be NAME=AMOUNT, such as credits=0.25");
    }
    BigDecimal amount;
    try {
      amount = UsageFigures.parse(parts.group(2));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("its amount " + e.getMessage(), e);
    }
    UsageFigures.add(figures, parts.group(1).toLowerCase(Locale.ROOT), amount);
  }
}
