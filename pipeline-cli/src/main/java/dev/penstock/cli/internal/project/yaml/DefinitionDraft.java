package dev.penstock.cli.internal.project.yaml;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.spec.StreamSpec;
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
 * The text of a definition that is being edited, and need not load yet. Each edit returns a new
 * draft, after parsing it again to check that nothing else has changed its meaning.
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

  /** Returns a top-level mapping with its scalars as text, or an empty one if it is absent. */
  public Map<String, Object> section(String key) {
    return mapping(keys.get(key));
  }

  /** Whether the text means a stream, even if it does not load yet. */
  public boolean isStream() {
    return keys.containsKey("stream")
        || StreamSpec.StreamEngine.ofRuntime(String.valueOf(keys.get("runtime")))
            .filter(engine -> engine != StreamSpec.StreamEngine.SPARK)
            .isPresent();
  }

  /** Returns the items of {@code inputs} or {@code outputs}. */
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

  /** Converts a value to the form in which it would be read back from YAML. */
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

  /** Converts to maps and lists, without empty keys or a block scalar's final line break. */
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
