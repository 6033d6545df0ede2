package dev.penstock.cli.internal.project.yaml;

import dev.penstock.internal.shaded.snakeyaml.LoaderOptions;
import dev.penstock.internal.shaded.snakeyaml.error.Mark;
import dev.penstock.internal.shaded.snakeyaml.events.CollectionEndEvent;
import dev.penstock.internal.shaded.snakeyaml.events.CollectionStartEvent;
import dev.penstock.internal.shaded.snakeyaml.events.Event;
import dev.penstock.internal.shaded.snakeyaml.events.ScalarEvent;
import dev.penstock.internal.shaded.snakeyaml.parser.Parser;
import dev.penstock.internal.shaded.snakeyaml.parser.ParserImpl;
import dev.penstock.internal.shaded.snakeyaml.reader.StreamReader;
import dev.penstock.runtime.internal.text.TextFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The position of a YAML value in its text. An alias has its own position, not its anchor's.
 *
 * @param end the offset after its last character, and so before any comment that follows
 * @param text the value of a scalar; otherwise empty
 * @param children the items of a list, or the keys and values of a mapping in turn
 */
record YamlSpan(NodeStyle form, int start, int end, String text, List<YamlSpan> children) {
  enum NodeStyle {
    SCALAR,
    ALIAS,
    BLOCK,
    FLOW
  }

  /** Parses a document that is known to be valid, and returns its root. */
  static YamlSpan of(String yaml) {
    return new SpanScanner(yaml).root();
  }

  YamlSpan last() {
    return children.get(children.size() - 1);
  }

  /** Returns the index of a mapping's key among its children, or -1. */
  int indexOf(String key) {
    for (int i = 0; i < children.size(); i += 2) {
      if (children.get(i).text.equals(key)) {
        return i;
      }
    }
    return -1;
  }

  Optional<YamlSpan> get(String key) {
    int index = indexOf(key);
    return index < 0 ? Optional.empty() : Optional.of(children.get(index + 1));
  }

  private static final class SpanScanner {
    private final String yaml;
    private final Parser parser;
    private int codePoints;
    private int offset;

    SpanScanner(String yaml) {
      LoaderOptions options = new LoaderOptions();
      options.setCodePointLimit(TextFile.MAX_BYTES);
      this.yaml = yaml;
      parser = new ParserImpl(new StreamReader(yaml), options);
    }

    YamlSpan root() {
      Event event = parser.getEvent();
      while (event.is(Event.ID.StreamStart) || event.is(Event.ID.DocumentStart)) {
        event = parser.getEvent();
      }
      return read(event);
    }

    private YamlSpan read(Event first) {
      int start = offset(first.getStartMark());
      if (!(first instanceof CollectionStartEvent collection)) {
        int end = offset(first.getEndMark());
        return first instanceof ScalarEvent scalar
            ? new YamlSpan(NodeStyle.SCALAR, start, end, scalar.getValue(), List.of())
            : new YamlSpan(NodeStyle.ALIAS, start, end, "", List.of());
      }
      List<YamlSpan> children = new ArrayList<>();
      Event event = parser.getEvent();
      while (!(event instanceof CollectionEndEvent)) {
        children.add(read(event));
        event = parser.getEvent();
      }
      return collection.isFlow()
          ? new YamlSpan(NodeStyle.FLOW, start, offset(event.getEndMark()), "", children)
          : new YamlSpan(
              NodeStyle.BLOCK, start, children.get(children.size() - 1).end, "", children);
    }

    /** The parser counts code points, and a string counts chars. */
    private int offset(Mark mark) {
      offset = yaml.offsetByCodePoints(offset, mark.getIndex() - codePoints);
      codePoints = mark.getIndex();
      return offset;
    }
  }
}
