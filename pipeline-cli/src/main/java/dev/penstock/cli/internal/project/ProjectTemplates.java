package dev.penstock.cli.internal.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in the templates of this package, whose placeholders look like <code>{{name}}</code>. */
final class ProjectTemplates {
  private static final Pattern BLANK = Pattern.compile("\\{\\{(\\w+)}}");

  private ProjectTemplates() {}

  /** Inserts the values as they are: it neither quotes them nor expands placeholders in them. */
  static String fill(String resource, Map<String, String> values) {
    try (InputStream in =
        requireNonNull(ProjectTemplates.class.getResourceAsStream(resource), resource)) {
      return BLANK
          .matcher(new String(in.readAllBytes(), UTF_8))
          .replaceAll(
              blank ->
                  Matcher.quoteReplacement(
                      requireNonNull(values.get(blank.group(1)), blank.group())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
