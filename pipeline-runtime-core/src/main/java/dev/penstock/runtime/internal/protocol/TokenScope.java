package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import java.util.List;

/**
 * The pipelines that a token is good for.
 *
 * @param pipelines names in which {@code *} stands for any text; empty for the whole store
 */
public record TokenScope(List<String> pipelines) {
  public static final TokenScope STORE = new TokenScope(List.of());

  private static final int MAX_PATTERNS = 50;

  public TokenScope {
    pipelines = pipelines.stream().distinct().sorted().toList();
    if (pipelines.size() > MAX_PATTERNS) {
      throw PipelineException.invalid(
          "Cannot limit a token to more than "
              + MAX_PATTERNS
              + " names. Use a pattern, such as 'billing-*'.");
    }
    for (String pattern : pipelines) {
      if (!NameRules.isValid(pattern.replace('*', 'x'))
          || pattern.chars().filter(c -> c == '*').count() > 4) {
        throw PipelineException.invalid(
            "Cannot limit a token to %s: give a pipeline's name, with up to 4 of * for any text."
                .formatted(SafeText.quote(pattern)));
      }
    }
  }

  public boolean isWholeStore() {
    return pipelines.isEmpty();
  }

  public boolean covers(String pipelineId) {
    return isWholeStore() || pipelines.stream().anyMatch(pattern -> matches(pattern, pipelineId));
  }

  @Override
  public String toString() {
    return isWholeStore() ? "all" : String.join(", ", pipelines);
  }

  private static boolean matches(String pattern, String name) {
    String[] parts = pattern.split("\\*", -1);
    if (parts.length == 1 || !name.startsWith(parts[0])) {
      return pattern.equals(name);
    }
    int from = parts[0].length();
    for (int i = 1; i < parts.length - 1; i++) {
      int at = name.indexOf(parts[i], from);
      if (at < 0) {
        return false;
      }
      from = at + parts[i].length();
    }
    return name.substring(from).endsWith(parts[parts.length - 1]);
  }
}
