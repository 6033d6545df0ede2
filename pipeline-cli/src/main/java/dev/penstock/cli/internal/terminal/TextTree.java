package dev.penstock.cli.internal.terminal;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.internal.text.SafeText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Draws a graph of names as a tree. A name that appears again is not expanded again. */
public final class TextTree {
  /** Deeper levels are numbered and no longer indented, so that lines stay short. */
  private static final int MAX_INDENT = 20;

  private record PendingNode(String name, String indent, int depth, boolean last) {}

  private TextTree() {}

  /** Draws the tree below {@code root}. The first of each name's lines is its heading. */
  public static String draw(
      String root, Function<String, List<String>> children, Function<String, List<String>> lines) {
    List<String> text = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    Deque<PendingNode> left = new ArrayDeque<>(List.of(new PendingNode(root, "", 0, true)));
    while (!left.isEmpty()) {
      PendingNode place = left.pop();
      String branch = place.depth() == 0 ? "" : place.last() ? "`- " : "|- ";
      String start =
          place.indent() + branch + (place.depth() > MAX_INDENT ? "[" + place.depth() + "] " : "");
      if (!seen.add(place.name())) {
        text.add(start + place.name() + " (see above)");
        continue;
      }
      List<String> own = lines.apply(place.name());
      List<String> below = children.apply(place.name());
      String indent = place.indent() + (place.depth() == 0 ? "" : place.last() ? "   " : "|  ");
      text.add(start + own.get(0));
      own.stream()
          .skip(1)
          .forEach(line -> text.add(indent + (below.isEmpty() ? "  " : "| ") + line));
      for (int i = below.size() - 1; i >= 0; i--) {
        left.push(
            new PendingNode(
                below.get(i),
                place.depth() < MAX_INDENT ? indent : place.indent(),
                place.depth() + 1,
                i == below.size() - 1));
      }
    }
    return text.stream().map(SafeText::line).collect(joining("\n"));
  }
}
