package dev.penstock.cli.internal.project.yaml;

import dev.penstock.cli.internal.project.yaml.YamlSpan.NodeStyle;
import dev.penstock.runtime.internal.json.JsonCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Splices new values into YAML text, laid out like their neighbours. */
final class YamlInserter {
  private static final Pattern REST_OF_LINE = Pattern.compile("[ \\t]*(,?)[ \\t]*(#.*)?");

  private final TextLines lines;
  private final YamlSpan root;

  YamlInserter(String yaml) {
    lines = new TextLines(yaml);
    root = YamlSpan.of(yaml);
  }

  /** Adds an item to a top-level list. A list that is missing goes above the key {@code above}. */
  String item(String key, Map<String, Object> item, String above) {
    Optional<YamlSpan> list = root.get(key);
    if (list.isPresent() && list.get().form() == NodeStyle.BLOCK) {
      YamlSpan known = list.get();
      return lines.insertBelow(known.end(), dashColumn(known), blockItem(item, Optional.of(known)));
    }
    boolean blank = list.map(this::isBlank).orElse(true);
    if (!blank) {
      return intoFlow(list.get(), list.get().children().size() - 1, inline(item));
    }
    if (root.form() == NodeStyle.FLOW) {
      return entry(root, key, List.of(item));
    }
    int column = keyColumn(root);
    List<String> added = new ArrayList<>(blockItem(item, modelList()));
    if (list.isPresent()) {
      YamlSpan value = list.get();
      String below = lines.insertBelow(value.end(), column, added);
      int gap =
          lines.before(value.start()).length()
              - lines.before(value.start()).stripTrailing().length();
      return new TextLines(below).replace(value.start() - gap, value.end(), "");
    }
    added.add(0, " ".repeat(column) + key + ":");
    int next = root.indexOf(above);
    return lines.insertBelow(
        (next > 0 ? root.children().get(next - 1) : root).end(), column, added);
  }

  /** Gives an item of a top-level list a key that it lacks, or has with no value. */
  Optional<String> key(String list, int index, String key, Object value) {
    return root.get(list)
        .filter(items -> index < items.children().size())
        .map(items -> items.children().get(index))
        .filter(item -> !item.children().isEmpty())
        .map(item -> entry(item, key, value));
  }

  private String entry(YamlSpan mapping, String key, Object value) {
    Optional<YamlSpan> old = mapping.get(key);
    if (old.isPresent()) {
      YamlSpan blank = old.get();
      return lines.replace(
          blank.start(), blank.end(), (blank.start() == blank.end() ? " " : "") + inline(value));
    }
    String entry = inline(key) + ": " + inline(value);
    if (mapping.form() == NodeStyle.FLOW) {
      return intoFlow(mapping, mapping.children().size() - 2, entry);
    }
    int column = keyColumn(mapping);
    return lines.insertBelow(mapping.end(), column, List.of(" ".repeat(column) + entry));
  }

  /** Appends to a flow collection, on a new line if its last element is on a line of its own. */
  private String intoFlow(YamlSpan flow, int lastElement, String added) {
    if (flow.children().isEmpty()) {
      return lines.replace(flow.end() - 1, flow.end() - 1, added);
    }
    int end = flow.last().end();
    String indent = lines.before(flow.children().get(lastElement).start());
    if (!indent.isBlank()) {
      return lines.replace(end, end, ", " + added);
    }
    String rest = lines.after(end);
    Matcher closing = REST_OF_LINE.matcher(rest);
    String line = lines.newline() + indent + added;
    if (!closing.matches()) {
      return lines.replace(end, end, "," + line);
    }
    return lines.replace(
        end,
        end + rest.length(),
        closing.group(1).isEmpty() ? "," + rest + line : rest + line + ",");
  }

  private List<String> blockItem(Map<String, Object> item, Optional<YamlSpan> like) {
    int dash = like.map(this::dashColumn).orElse(keyColumn(root) + 2);
    Optional<YamlSpan> neighbour = like.map(YamlSpan::last);
    if (neighbour.filter(known -> known.form() == NodeStyle.FLOW).isPresent()) {
      return List.of(" ".repeat(dash) + "- " + inline(item));
    }
    int column =
        Math.max(
            dash + 2,
            neighbour
                .filter(known -> known.form() == NodeStyle.BLOCK)
                .map(this::keyColumn)
                .orElse(0));
    List<String> added = new ArrayList<>();
    for (String entry : InlineYaml.entries(item)) {
      String lead = added.isEmpty() ? " ".repeat(dash) + "-" : "";
      added.add(lead + " ".repeat(column - lead.length()) + entry);
    }
    return added;
  }

  /** Finds a block list in the document, whose layout a new list can copy. */
  private Optional<YamlSpan> modelList() {
    return Stream.of("inputs", "outputs", "classpath", "command")
        .flatMap(key -> root.get(key).stream())
        .filter(list -> list.form() == NodeStyle.BLOCK)
        .findFirst();
  }

  /** Tells whether a value is absent, null or {@code []}, so that replacing it loses nothing. */
  private boolean isBlank(YamlSpan value) {
    return value.form() != NodeStyle.FLOW
        || lines.text().substring(value.start(), value.end()).matches("\\[ *]");
  }

  private int keyColumn(YamlSpan mapping) {
    return lines.column(mapping.children().get(0).start());
  }

  /** The dash of the last item is on the item's first line, or on one above it. */
  private int dashColumn(YamlSpan list) {
    int at = list.last().start();
    while (at > 0 && !lines.before(at).stripLeading().startsWith("-")) {
      at -= lines.column(at) + 1;
    }
    return at > 0 ? lines.before(at).indexOf('-') : 0;
  }

  /** Writes a value as JSON if the document is JSON, and otherwise as YAML. */
  private String inline(Object value) {
    boolean json =
        root.form() == NodeStyle.FLOW
            && !root.children().isEmpty()
            && lines.text().charAt(root.children().get(0).start()) == '"';
    return json ? JsonCodec.write(value) : InlineYaml.inline(value);
  }
}
