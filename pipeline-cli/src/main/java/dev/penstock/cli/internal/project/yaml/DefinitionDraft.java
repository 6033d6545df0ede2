package dev.penstock.cli.internal.project.yaml;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.yaml.YamlFields;
import dev.penstock.runtime.internal.yaml.YamlNode;
import dev.penstock.runtime.internal.yaml.YamlParser;
import dev.penstock.runtime.internal.yaml.YamlProblems;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A definition's text, which need not load yet. Each change gives a new draft, once that has been
 * parsed again and found to mean what this one does, plus the change and nothing else.
 */
public final class DefinitionDraft {
  private final String name;
  private final String text;
  private final Map<String, Object> keys;

  /** Throws a {@link PipelineException} if the text is not a YAML mapping. */
  public DefinitionDraft(String name, String text) {
    this.name = name;
    this.text = text;
    YamlProblems problems = new YamlProblems(name);
    YamlNode root = YamlParser.parse(text, problems);
    YamlFields fields = YamlFields.of(root, "a definition", problems);
    Stream.of("inputs", "outputs").forEach(fields::mappings);
    problems.throwIfAny();
    keys = mapping(plain(root));
  }

  public String text() {
    return text;
  }

  /** A top-level mapping, which is empty if it is absent. Its scalars are text. */
  public Map<String, Object> section(String key) {
    return mapping(keys.get(key));
  }

  /** The items of {@code inputs} or {@code outputs}. */
  public List<Map<String, Object>> items(String list) {
    return keys.get(list) instanceof List<?> items
        ? items.stream().map(DefinitionDraft::mapping).toList()
        : List.of();
  }

  public DefinitionDraft withItem(String list, Map<String, Object> item) {
    List<Object> items = new ArrayList<>(items(list));
    items.add(item);
    return checked(list, items, Optional.of(new YamlInserter(text).item(list, item, "outputs")));
  }

  public DefinitionDraft withKey(String list, int index, String key, Object value) {
    List<Map<String, Object>> items = items(list);
    items.get(index).put(key, value);
    return checked(list, items, new YamlInserter(text).key(list, index, key, value));
  }

  /** A value as it would be read back. */
  public static Object asRead(Object value) {
    return plain(YamlNode.of(value));
  }

  private DefinitionDraft checked(String list, List<?> items, Optional<String> edited) {
    Map<String, Object> expected = new LinkedHashMap<>(keys);
    expected.put(list, asRead(items));
    return edited
        .flatMap(this::parsed)
        .filter(next -> next.keys.equals(expected))
        .orElseThrow(
            () ->
                PipelineException.invalid(
                    "Cannot change '%s' in %s: an anchor, an alias or its layout would make the change mean something else. Edit it by hand."
                        .formatted(list, name)));
  }

  private Optional<DefinitionDraft> parsed(String edited) {
    try {
      return Optional.of(new DefinitionDraft(name, edited));
    } catch (PipelineException e) {
      return Optional.empty();
    }
  }

  /** Leaves out keys with no value, and the line break that a block scalar gains if it was last. */
  private static Object plain(YamlNode node) {
    if (node instanceof YamlNode.YamlMapping mapping) {
      Map<String, Object> entries = new LinkedHashMap<>();
      mapping
          .entries()
          .forEach(
              (key, entry) -> {
                if (!(entry.value() instanceof YamlNode.YamlScalar scalar
                    && scalar.text() == null)) {
                  entries.put(key, plain(entry.value()));
                }
              });
      return entries;
    }
    return node instanceof YamlNode.YamlSequence list
        ? list.items().stream().map(DefinitionDraft::plain).toList()
        : String.valueOf(((YamlNode.YamlScalar) node).text()).replaceFirst("\n\\z", "");
  }

  private static Map<String, Object> mapping(@Nullable Object value) {
    Map<String, Object> copy = new LinkedHashMap<>();
    if (value instanceof Map<?, ?> map) {
      map.forEach((key, item) -> copy.put(key.toString(), item));
    }
    return copy;
  }
}
