package dev.penstock.runtime.internal.yaml;

import dev.penstock.internal.shaded.snakeyaml.LoaderOptions;
import dev.penstock.internal.shaded.snakeyaml.composer.Composer;
import dev.penstock.internal.shaded.snakeyaml.error.Mark;
import dev.penstock.internal.shaded.snakeyaml.error.MarkedYAMLException;
import dev.penstock.internal.shaded.snakeyaml.error.YAMLException;
import dev.penstock.internal.shaded.snakeyaml.nodes.MappingNode;
import dev.penstock.internal.shaded.snakeyaml.nodes.NodeTuple;
import dev.penstock.internal.shaded.snakeyaml.nodes.ScalarNode;
import dev.penstock.internal.shaded.snakeyaml.nodes.SequenceNode;
import dev.penstock.internal.shaded.snakeyaml.nodes.Tag;
import dev.penstock.internal.shaded.snakeyaml.parser.ParserImpl;
import dev.penstock.internal.shaded.snakeyaml.reader.StreamReader;
import dev.penstock.internal.shaded.snakeyaml.resolver.Resolver;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.TextFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses YAML into {@link Node}s. It builds no objects, and bounds depth and alias expansion. */
public final class Yaml {
  private static final int MAX_DEPTH = 50;
  private static final int MAX_VALUES = 500_000;

  private final Problems problems;
  private int values;

  private Yaml(Problems problems) {
    this.problems = problems;
  }

  /**
   * Parses one document. Repeated keys are added to {@code problems}.
   *
   * @throws PipelineException if the text is empty, is not YAML or is past a limit
   */
  public static Node parse(String text, Problems problems) {
    LoaderOptions options = new LoaderOptions();
    options.setNestingDepthLimit(MAX_DEPTH);
    options.setCodePointLimit(TextFile.MAX_BYTES);
    options.setMaxAliasesForCollections(MAX_VALUES);
    try {
      var parser = new ParserImpl(new StreamReader(text), options);
      var root = new Composer(parser, new Resolver(), options).getSingleNode();
      if (root != null) {
        return new Yaml(problems).convert(root, 0);
      }
      problems.add(0, "the file is empty");
    } catch (MarkedYAMLException e) {
      problems.add(line(e.getProblemMark()), "this is not valid YAML: " + explain(e));
    } catch (YAMLException e) {
      problems.add(0, "this is not valid YAML: " + e.getMessage());
    }
    throw problems.failure();
  }

  // The exception's own message quotes the line, which may hold a secret.
  private static String explain(MarkedYAMLException e) {
    String problem = String.valueOf(e.getProblem());
    if (problem.contains("(TAB)")) {
      return "it is indented with a tab; use spaces";
    }
    Mark start = e.getContextMark();
    return start == null || e.getContext() == null
        ? problem
        : problem + " (" + e.getContext() + " from line " + line(start) + ")";
  }

  private Node convert(dev.penstock.internal.shaded.snakeyaml.nodes.Node node, int depth) {
    int line = line(node.getStartMark());
    if (++values > MAX_VALUES || depth > MAX_DEPTH) {
      problems.add(
          line,
          "with its aliases expanded, the file has more than %s values or %s levels"
              .formatted(MAX_VALUES, MAX_DEPTH));
      throw problems.failure();
    }
    if (node instanceof MappingNode mapping) {
      return new Node.Mapping(line, entries(mapping, depth));
    }
    if (node instanceof SequenceNode sequence) {
      return new Node.Sequence(
          line, sequence.getValue().stream().map(item -> convert(item, depth + 1)).toList());
    }
    return new Node.Scalar(
        line, Tag.NULL.equals(node.getTag()) ? null : ((ScalarNode) node).getValue());
  }

  private Map<String, Node.Entry> entries(MappingNode mapping, int depth) {
    Map<String, Node.Entry> entries = new LinkedHashMap<>();
    List<Node> merged = new ArrayList<>();
    for (NodeTuple tuple : mapping.getValue()) {
      int line = line(tuple.getKeyNode().getStartMark());
      Node value = convert(tuple.getValueNode(), depth + 1);
      if (!(tuple.getKeyNode() instanceof ScalarNode key)) {
        problems.add(line, "a key must be plain text; quote a value that starts with { or [");
      } else if (Tag.MERGE.equals(key.getTag())) {
        merged.addAll(value instanceof Node.Sequence list ? list.items() : List.of(value));
      } else if (entries.putIfAbsent(key.getValue(), new Node.Entry(line, value)) != null) {
        problems.add(line, "the key '" + key.getValue() + "' appears twice");
      }
    }
    for (Node source : merged) {
      if (source instanceof Node.Mapping defaults) {
        defaults.entries().forEach(entries::putIfAbsent);
      } else {
        problems.add(source.line(), "<< takes a mapping, or a list of mappings");
      }
    }
    return entries;
  }

  private static int line(@Nullable Mark mark) {
    return mark == null ? 0 : mark.getLine() + 1;
  }
}
