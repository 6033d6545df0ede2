package dev.penstock.runtime.internal.yaml;

import dev.penstock.internal.shaded.snakeyaml.LoaderOptions;
import dev.penstock.internal.shaded.snakeyaml.composer.Composer;
import dev.penstock.internal.shaded.snakeyaml.error.Mark;
import dev.penstock.internal.shaded.snakeyaml.error.MarkedYAMLException;
import dev.penstock.internal.shaded.snakeyaml.error.YAMLException;
import dev.penstock.internal.shaded.snakeyaml.nodes.MappingNode;
import dev.penstock.internal.shaded.snakeyaml.nodes.Node;
import dev.penstock.internal.shaded.snakeyaml.nodes.NodeTuple;
import dev.penstock.internal.shaded.snakeyaml.nodes.ScalarNode;
import dev.penstock.internal.shaded.snakeyaml.nodes.SequenceNode;
import dev.penstock.internal.shaded.snakeyaml.nodes.Tag;
import dev.penstock.internal.shaded.snakeyaml.parser.ParserImpl;
import dev.penstock.internal.shaded.snakeyaml.reader.ReaderException;
import dev.penstock.internal.shaded.snakeyaml.reader.StreamReader;
import dev.penstock.internal.shaded.snakeyaml.resolver.Resolver;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.TextFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Parses YAML into {@link YamlNode}s. It builds no objects, and bounds depth and alias expansion.
 */
public final class YamlParser {
  private static final int MAX_DEPTH = 50;
  private static final int MAX_VALUES = 500_000;
  private static final int MAX_CHARACTERS = 4 * TextFile.MAX_BYTES;

  private final YamlProblems problems;
  private final LookalikeCharacters lookalikes;
  private int values;
  private long characters;

  private YamlParser(String text, YamlProblems problems) {
    this.problems = problems;
    lookalikes = new LookalikeCharacters(text, problems);
  }

  /**
   * Parses one document. Repeated keys are added to {@code problems}.
   *
   * @throws PipelineException if the text is empty, is not YAML or is past a limit
   */
  public static YamlNode parse(String text, YamlProblems problems) {
    LoaderOptions options = new LoaderOptions();
    options.setNestingDepthLimit(MAX_DEPTH);
    options.setCodePointLimit(TextFile.MAX_BYTES);
    options.setMaxAliasesForCollections(MAX_VALUES);
    YamlParser yaml = new YamlParser(text, problems);
    try {
      var parser = new ParserImpl(new StreamReader(text), options);
      var root = new Composer(parser, new Resolver(), options).getSingleNode();
      if (root == null) {
        problems.add(0, "the file is empty");
      } else {
        YamlNode tree = yaml.convert(root, 0);
        // A lookalike changes the tree's shape, so further messages would mislead.
        if (!yaml.lookalikes.found()) {
          return tree;
        }
      }
    } catch (MarkedYAMLException e) {
      yaml.lookalikes.checkBroken(line(e.getProblemMark()));
      if (!yaml.lookalikes.found()) {
        problems.add(line(e.getProblemMark()), "this is not valid YAML: " + yaml.explain(e));
      }
    } catch (ReaderException e) {
      problems.add(
          (int) text.substring(0, text.indexOf(e.getCodePoint()) + 1).lines().count(),
          "it has a control character (U+%04X); delete it".formatted(e.getCodePoint()));
    } catch (YAMLException e) {
      problems.add(
          0,
          String.valueOf(e.getMessage()).startsWith("Nesting Depth")
              ? "the file has more than " + MAX_DEPTH + " levels"
              : "this is not valid YAML: " + e.getMessage());
    }
    throw problems.failure();
  }

  // The exception's own message quotes the line, which may hold a secret.
  private String explain(MarkedYAMLException e) {
    String problem = String.valueOf(e.getProblem());
    String context = String.valueOf(e.getContext());
    if (problem.contains("(TAB)")) {
      return "it has a tab where only spaces may be; use spaces";
    }
    if (lookalikes.line(line(e.getProblemMark())).startsWith("```")) {
      return "``` is a Markdown fence; remove the line";
    }
    if (problem.contains("undefined alias") || context.contains("an alias")) {
      return "* starts an alias, and there is no such anchor; quote a value that starts with *";
    }
    if (problem.contains("another document")) {
      return "--- starts a second document; remove it, or move what follows to its own file";
    }
    if (problem.contains("mapping values are not allowed")) {
      return "a key cannot start here; check the indentation and the ': ' of this line and the one"
          + " above, or quote a value that holds ': '";
    }
    if (context.contains("double-quoted") && problem.contains("escape")) {
      return "a backslash in double quotes starts an escape; use single quotes";
    }
    if (context.contains("flow") && lookalikes.line(line(e.getProblemMark())).contains("${")) {
      return "inside [ ] or { }, a reference needs quotes, as in [sh, job.sh, '${env:NAME}']";
    }
    Mark start = e.getContextMark();
    return start == null || e.getContext() == null
        ? problem
        : problem + " (" + context + " from line " + line(start) + ")";
  }

  private YamlNode convert(Node node, int depth) {
    int line = line(node.getStartMark());
    characters += node instanceof ScalarNode scalar ? scalar.getValue().length() : 0;
    if (++values > MAX_VALUES || depth > MAX_DEPTH || characters > MAX_CHARACTERS) {
      problems.add(
          line,
          "with its aliases expanded, the file has more than %s values, %s levels or %s MiB of text"
              .formatted(MAX_VALUES, MAX_DEPTH, MAX_CHARACTERS >> 20));
      throw problems.failure();
    }
    if (node.getTag().getValue().startsWith("!")) {
      problems.add(line, "YAML tags are not supported; quote a value that starts with !");
    }
    checkLookalikes(node);
    if (node instanceof MappingNode mapping) {
      return new YamlNode.YamlMapping(line, entries(mapping, depth));
    }
    if (node instanceof SequenceNode sequence) {
      return new YamlNode.YamlSequence(
          line, sequence.getValue().stream().map(item -> convert(item, depth + 1)).toList());
    }
    return new YamlNode.YamlScalar(
        line, Tag.NULL.equals(node.getTag()) ? null : ((ScalarNode) node).getValue());
  }

  private Map<String, YamlNode.MappingEntry> entries(MappingNode mapping, int depth) {
    Map<String, YamlNode.MappingEntry> entries = new LinkedHashMap<>();
    List<YamlNode> merged = new ArrayList<>();
    for (NodeTuple tuple : mapping.getValue()) {
      int line = line(tuple.getKeyNode().getStartMark());
      YamlNode value = convert(tuple.getValueNode(), depth + 1);
      checkLookalikes(tuple.getKeyNode());
      if (tuple.getKeyNode() instanceof ScalarNode key && key.isPlain()) {
        lookalikes.checkKey(key.getValue(), line);
      }
      if (!(tuple.getKeyNode() instanceof ScalarNode key)) {
        problems.add(line, "a key must be plain text; quote a value that starts with { or [");
      } else if (Tag.MERGE.equals(key.getTag())) {
        merged.addAll(value instanceof YamlNode.YamlSequence list ? list.items() : List.of(value));
      } else if (entries.putIfAbsent(key.getValue(), new YamlNode.MappingEntry(line, value))
          != null) {
        problems.add(line, "the key " + SafeText.quote(key.getValue()) + " appears twice");
      }
    }
    for (YamlNode source : merged) {
      if (source instanceof YamlNode.YamlMapping defaults) {
        defaults.entries().forEach(entries::putIfAbsent);
      } else {
        problems.add(source.line(), "<< takes a mapping, or a list of mappings");
      }
    }
    return entries;
  }

  private void checkLookalikes(Node node) {
    if (node instanceof ScalarNode scalar && scalar.isPlain()) {
      lookalikes.checkPlain(scalar.getValue(), line(node.getStartMark()), line(node.getEndMark()));
    }
  }

  private static int line(@Nullable Mark mark) {
    return mark == null ? 0 : mark.getLine() + 1;
  }
}
