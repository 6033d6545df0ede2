package dev.penstock.runtime.internal.command;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.attempt.UsageRecorder;
import dev.penstock.runtime.internal.model.cost.UsageFigures;
import dev.penstock.runtime.internal.text.TextFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the figures that a command has appended to {@code PIPELINE_USAGE}, one on each line. */
final class UsageFile {

  private static final Pattern LINE =
      Pattern.compile("(\\w{1,64})(?:\\h*[=:]\\h*|\\h+)(\\S{1,80})");

  private UsageFile() {}

  /**
   * Adds up the lines. Those that can be read count even if others cannot.
   *
   * @return the first mistake, which never quotes the file
   */
  static Optional<String> read(Path file, UsageRecorder usage) throws IOException {
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    List<String> lines = TextFile.read(file).lines().map(String::strip).toList();
    Optional<String> mistake = Optional.empty();
    for (int i = 0; i < lines.size(); i++) {
      String cannot = "Cannot read line " + (i + 1) + " of PIPELINE_USAGE: ";
      Optional<String> found =
          lines.get(i).isEmpty() ? Optional.empty() : add(lines.get(i), usage).map(cannot::concat);
      mistake = mistake.or(() -> found);
    }
    return mistake;
  }

  private static Optional<String> add(String line, UsageRecorder usage) {
    Matcher parts = LINE.matcher(line);
    if (!parts.matches()) {
      return Optional.of("it must be NAME=AMOUNT, such as credits=0.25.");
    }
    try {
      usage.add(parts.group(1).toLowerCase(Locale.ROOT), UsageFigures.parse(parts.group(2)));
      return Optional.empty();
    } catch (IllegalArgumentException e) {
      return Optional.of("its amount " + e.getMessage() + ".");
    } catch (PipelineException e) {
      return Optional.of(String.valueOf(e.getMessage()).replaceFirst("^.*?: ", ""));
    }
  }
}
