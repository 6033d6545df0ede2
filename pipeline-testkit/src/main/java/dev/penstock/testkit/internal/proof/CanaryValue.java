package dev.penstock.testkit.internal.proof;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.testkit.internal.rows.FileRowReader;
import dev.penstock.testkit.internal.rows.FileTrees;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A value to look for, in any letter case, and as URLs, JSON, CSV, hex and Base64 spell it. */
final class CanaryValue {
  private static final int SHORTEST = 6;
  private static final int CONTEXT = 80;

  private final String value;
  private final Pattern spellings;

  CanaryValue(String value) {
    if (value.strip().length() < SHORTEST) {
      throw PipelineException.invalid(
          "Cannot use that canary: it could turn up by chance. Give one of at least %s characters."
              .formatted(SHORTEST));
    }
    this.value = value;
    String url = URLEncoder.encode(value, UTF_8);
    String json = JsonCodec.write(value);
    spellings =
        Pattern.compile(
            Stream.concat(
                    Stream.of(
                            value,
                            url,
                            HexFormat.of().formatHex(value.getBytes(UTF_8)),
                            url.replace("+", "%20"),
                            json.substring(1, json.length() - 1),
                            value.replace("\"", "\"\""))
                        .map(text -> "(?iu:" + Pattern.quote(text) + ")"),
                    IntStream.range(0, 3).mapToObj(this::base64).map(Pattern::quote))
                .collect(joining("|")));
  }

  String value() {
    return value;
  }

  boolean isIn(String text) {
    return spellings.matcher(text).find();
  }

  boolean isBelow(Path place) {
    return FileTrees.files(place).stream()
        .anyMatch(file -> isIn(FileTrees.text(file)) || isIn(FileRowReader.of(file).toString()));
  }

  /** Returns the value's first occurrence in a text, with some of the line around it. */
  Optional<String> excerpt(String text) {
    Matcher found = spellings.matcher(text);
    if (!found.find()) {
      return Optional.empty();
    }
    int from = Math.max(text.lastIndexOf('\n', found.start()) + 1, found.start() - CONTEXT);
    String rest = text.substring(found.end(), Math.min(text.length(), found.end() + CONTEXT));
    return Optional.of(text.substring(from, found.end()) + rest.lines().findFirst().orElse(""));
  }

  /**
   * Returns the Base64 characters that depend only on the value, if it starts at this offset in a
   * group of three bytes.
   */
  private String base64(int offset) {
    byte[] bytes = ("\0".repeat(offset) + value).getBytes(UTF_8);
    return Base64.getEncoder()
        .encodeToString(bytes)
        .substring((offset * 8 + 5) / 6, bytes.length * 8 / 6);
  }
}
