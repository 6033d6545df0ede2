package dev.penstock.runtime.internal.yaml;

import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SpellingHint;
import dev.penstock.runtime.internal.yaml.YamlNode.MappingEntry;
import dev.penstock.runtime.internal.yaml.YamlNode.YamlMapping;
import dev.penstock.runtime.internal.yaml.YamlNode.YamlScalar;
import dev.penstock.runtime.internal.yaml.YamlNode.YamlSequence;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Typed reads of one mapping. A wrong value is added to the {@link YamlProblems} and read as
 * absent, so that reading goes on and finds the other mistakes.
 */
public final class YamlFields {
  private final YamlMapping mapping;
  private final YamlProblems problems;
  private final boolean strict;
  private final Set<String> known = new LinkedHashSet<>();

  private YamlFields(YamlMapping mapping, YamlProblems problems, boolean strict) {
    this.strict = strict;
    this.mapping = mapping;
    this.problems = problems;
  }

  /** Reads {@code node}, which messages call {@code what}, as a mapping. */
  public static YamlFields of(YamlNode node, String what, YamlProblems problems) {
    return of(node, what, problems, false);
  }

  /** As {@link #of}, but at any depth a key that takes text may not be left without a value. */
  public static YamlFields strict(YamlNode node, String what, YamlProblems problems) {
    return of(node, what, problems, true);
  }

  private static YamlFields of(YamlNode node, String what, YamlProblems problems, boolean strict) {
    if (node instanceof YamlMapping mapping) {
      return new YamlFields(mapping, problems, strict);
    }
    problems.add(node.line(), what + " must be a mapping, with lines of the form 'key: value'");
    // The keys that are then missing are not worth messages, so their problems are dropped.
    return new YamlFields(new YamlMapping(node.line(), Map.of()), new YamlProblems(what), strict);
  }

  /** The value, unless the key is absent or null. */
  public Optional<YamlNode> node(String key) {
    known.add(key);
    return Optional.ofNullable(mapping.entries().get(key))
        .map(MappingEntry::value)
        .filter(value -> !(value instanceof YamlScalar scalar && scalar.text() == null));
  }

  /** The keys of a mapping in which users choose their own. */
  public Set<String> keys() {
    return mapping.entries().keySet();
  }

  public boolean has(String key) {
    return node(key).isPresent();
  }

  public Optional<String> text(String key) {
    if (strict && !has(key) && mapping.entries().containsKey(key)) {
      problem(key, "'" + key + "' has no value; give it one, or remove the key");
    }
    return node(key).flatMap(value -> scalar(key, value));
  }

  /** The text. If it is missing, notes that problem and returns an empty string. */
  public String requiredText(String key) {
    Optional<String> text = has(key) ? text(key) : Optional.empty();
    if (!has(key) || text.filter(String::isBlank).isPresent()) {
      problem(key, "'" + key + "' is required");
    }
    return text.orElse("");
  }

  /**
   * The text as {@code parser} reads it. The parser refuses by throwing an {@link
   * IllegalArgumentException} whose message continues "key 'value' ...".
   */
  public <T> Optional<T> parsed(String key, Function<String, T> parser) {
    return text(key)
        .flatMap(
            text -> {
              try {
                return Optional.of(parser.apply(text));
              } catch (IllegalArgumentException e) {
                problem(key, key + " " + SafeText.quote(text) + " " + e.getMessage());
                return Optional.empty();
              }
            });
  }

  /** One of {@code choices}, in any letter case. */
  public Optional<String> choice(String key, List<String> choices) {
    return parsed(
        key,
        text ->
            choices.stream()
                .filter(text::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(
                    () ->
                        new IllegalArgumentException(
                            "is not one of: " + String.join(", ", choices))));
  }

  /** A constant of {@code type}, which files spell in lower case. */
  public <E extends Enum<E>> Optional<E> choice(String key, Class<E> type) {
    List<String> names =
        Stream.of(type.getEnumConstants()).map(e -> e.name().toLowerCase(Locale.ROOT)).toList();
    return choice(key, names).map(name -> Enum.valueOf(type, name.toUpperCase(Locale.ROOT)));
  }

  public Optional<Boolean> bool(String key) {
    return choice(key, List.of("true", "false", "yes", "no"))
        .map(word -> word.equals("true") || word.equals("yes"));
  }

  public Optional<Integer> integer(String key, int min, int max) {
    return parsed(
        key,
        text -> {
          if (!text.matches("-?\\d{1,10}")
              || Long.parseLong(text) < min
              || Long.parseLong(text) > max) {
            throw new IllegalArgumentException("is not a whole number from " + min + " to " + max);
          }
          return Integer.parseInt(text);
        });
  }

  /** The nested mapping, which is empty if the key is absent. */
  public YamlFields mapping(String key) {
    return of(
        node(key).orElse(new YamlMapping(line(key), Map.of())), "'" + key + "'", problems, strict);
  }

  /** The mappings in a list, which is empty if the key is absent. */
  public List<YamlFields> mappings(String key) {
    return items(key).stream()
        .map(item -> of(item, "each item of '" + key + "'", problems, strict))
        .toList();
  }

  /** The texts in a list, which is empty if the key is absent. */
  public List<String> texts(String key) {
    return items(key).stream().flatMap(item -> scalar(key, item).stream()).toList();
  }

  /** The line of the key, or of the mapping if the key is absent. */
  public int line(String key) {
    MappingEntry entry = mapping.entries().get(key);
    return entry == null ? mapping.line() : entry.line();
  }

  /** Notes a mistake on the key's line. */
  public void problem(String key, String text) {
    problems.add(line(key), text);
  }

  /** Notes each key that was never asked for and is not in {@code alsoValid}. Call it last. */
  public void refuseUnknownKeys(String... alsoValid) {
    known.addAll(List.of(alsoValid));
    for (String key : mapping.entries().keySet()) {
      if (!known.contains(key)) {
        problem(key, "unknown key " + SafeText.quote(key) + SpellingHint.hint(key, known));
      }
    }
  }

  private List<YamlNode> items(String key) {
    Optional<YamlNode> value = node(key);
    if (value.isPresent() && value.get() instanceof YamlSequence sequence) {
      return sequence.items();
    }
    value.ifPresent(v -> problem(key, "'" + key + "' must be a list: [a, b], or one '- ' a line"));
    return List.of();
  }

  private Optional<String> scalar(String key, YamlNode value) {
    if (value instanceof YamlScalar scalar && scalar.text() != null) {
      return Optional.of(scalar.text());
    }
    problems.add(
        value.line(),
        value instanceof YamlScalar
            ? "'" + key + "' holds a null; quote it to mean the text"
            : "'" + key + "' takes text here, not a list or a mapping");
    return Optional.empty();
  }
}
