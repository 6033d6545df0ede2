package dev.penstock.runtime.internal.events;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.internal.text.TextFile;
import dev.penstock.runtime.internal.yaml.YamlNode;
import dev.penstock.runtime.internal.yaml.YamlParser;
import dev.penstock.runtime.internal.yaml.YamlProblems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * OpenLineage's own settings: {@code OPENLINEAGE__} variables over {@code openlineage.yml}, with
 * {@code OPENLINEAGE_URL} as the transport if those name none. It is not a record, whose {@code
 * toString} would show secrets.
 */
public final class LineageConfig {

  private static final String FILE = "openlineage.yml";

  private final Map<String, Object> tree = new LinkedHashMap<>();
  private final Map<String, String> environment;
  private @Nullable PipelineException mistake;

  private LineageConfig(Map<String, String> environment) {
    this.environment = environment;
    try {
      file().ifPresent(file -> tree.putAll(read(file)));
    } catch (PipelineException e) {
      mistake = e;
    } catch (InvalidPathException e) {
      mistake = IoErrors.badPath(e);
    }
    LineageVariables.addTo(tree, environment);
  }

  /** Reads the settings. A mistake in them is kept for {@link #transport}, and stops no job. */
  public static LineageConfig of(Map<String, String> environment) {
    return new LineageConfig(environment);
  }

  /** The settings, or empty if they send events nowhere. */
  public static Optional<LineageConfig> find(Map<String, String> environment) {
    if (environment.getOrDefault("OPENLINEAGE_DISABLED", "").strip().equalsIgnoreCase("true")) {
      return Optional.empty();
    }
    return Optional.of(of(environment))
        .filter(
            config ->
                config.mistake != null
                    || (config.tree.containsKey("transport")
                        && !"noop".equals(config.section("transport").get("type"))));
  }

  /** The namespace of this process's jobs. */
  public String namespace() {
    return variable("OPENLINEAGE_NAMESPACE")
        .or(() -> Optional.ofNullable(section("job").get("namespace")).map(Object::toString))
        .map(name -> SafeText.shorten(SecretRedactor.PATTERNS.apply(name), 1_000))
        .orElse("default");
  }

  /**
   * The keys below {@code transport}, as maps, lists and text.
   *
   * @throws PipelineException if the file could not be read
   */
  public Map<String, Object> transport() {
    if (mistake != null) {
      throw mistake;
    }
    return section("transport");
  }

  /** The facets that {@code facets.disabled} or {@code facets.NAME.disabled} leave out. */
  public Set<String> disabledFacets() {
    Set<String> disabled = new HashSet<>();
    section("facets")
        .forEach(
            (name, value) -> {
              if (name.equals("disabled")) {
                disabled.addAll(List.of(value.toString().split("[\\[\\];,\\s]+", -1)));
              } else if (String.valueOf(asMap(value).get("disabled")).equalsIgnoreCase("true")) {
                disabled.add(name);
              }
            });
    return disabled;
  }

  /** A copy of a mapping; empty for anything else. */
  public static Map<String, Object> asMap(@Nullable Object value) {
    Map<String, Object> copy = new LinkedHashMap<>();
    if (value instanceof Map<?, ?> map) {
      map.forEach(
          (key, item) -> {
            if (item != null) {
              copy.put(key.toString(), item);
            }
          });
    }
    return copy;
  }

  private Map<String, Object> section(String name) {
    return asMap(tree.get(name));
  }

  private Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name))
        .map(String::strip)
        .filter(text -> !text.isEmpty());
  }

  private Optional<Path> file() {
    return variable("OPENLINEAGE_CONFIG")
        .map(Path::of)
        .or(
            () ->
                Stream.of(
                        Path.of(FILE),
                        Path.of(System.getProperty("user.home", ""), ".openlineage", FILE))
                    .filter(Files::exists)
                    .findFirst());
  }

  private static Map<String, Object> read(Path file) {
    try {
      String text = TextFile.read(file);
      if (text.lines()
          .map(String::strip)
          .allMatch(line -> line.isEmpty() || line.startsWith("#"))) {
        return Map.of();
      }
      YamlProblems problems = new YamlProblems(file.toString());
      YamlNode root = YamlParser.parse(text, problems);
      if (root instanceof YamlNode.YamlMapping keys) {
        keys.entries()
            .forEach(
                (key, entry) -> {
                  if (!key.equals("transport") && key.matches("(?i)transports?|type|url")) {
                    problems.add(
                        entry.line(),
                        "the backend goes under 'transport:', in lower case, with its keys indented");
                  }
                });
      } else {
        problems.add(root.line(), "it must be keys and values, starting with 'transport:'");
      }
      problems.throwIfAny();
      return asMap(plain(root));
    } catch (IOException e) {
      throw PipelineException.invalid("Cannot load " + file + ": " + IoErrors.describe(e) + ".");
    }
  }

  private static @Nullable Object plain(YamlNode node) {
    if (node instanceof YamlNode.YamlMapping mapping) {
      Map<String, @Nullable Object> map = new LinkedHashMap<>();
      mapping.entries().forEach((key, entry) -> map.put(key, plain(entry.value())));
      return map;
    }
    return node instanceof YamlNode.YamlSequence list
        ? list.items().stream().map(LineageConfig::plain).toList()
        : ((YamlNode.YamlScalar) node).text();
  }
}
