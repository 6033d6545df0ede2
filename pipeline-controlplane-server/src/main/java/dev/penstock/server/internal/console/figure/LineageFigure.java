package dev.penstock.server.internal.console.figure;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.store.AssetGraph;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/**
 * A graph of a few hundred nodes at most, laid out in pixels. An edge that skips a column gets a
 * lane through it, so that no edge runs behind a box.
 *
 * @param undrawn how many edges point backwards, and so are listed but not drawn
 */
public record LineageFigure(
    List<NodeBox> boxes, List<EdgePath> lines, int width, int height, long undrawn) {

  public static final int BOX_HEIGHT = 56;
  private static final int LANE_HEIGHT = 4;
  private static final int ROW_GAP = 14;
  private static final int COLUMN_GAP = 56;
  private static final int MARGIN = 3;

  /** Columns are centred only near the top, so that a tall figure does not open on empty space. */
  private static final int CENTRED_WITHIN = 700;

  /** The width of one letter of the 13-pixel monospace font. */
  private static final double LETTER_WIDTH = 7.9;

  public record NodeBox(FigureNode node, int x, int y, int width) {}

  /** An SVG path, which has an arrowhead if it ends at a box. */
  public record EdgePath(String path, boolean arrives) {}

  /** The position of a node in its own column, or of the lane for its edges in a later one. */
  private record GridPosition(String name, int column) {}

  public static LineageFigure of(List<FigureNode> nodes, List<AssetGraph.Edge> edges) {
    Map<String, FigureNode> members = new LinkedHashMap<>();
    nodes.forEach(member -> members.put(member.name(), member));
    GraphColumns layers = new GraphColumns(List.copyOf(members.keySet()), edges);
    Map<GridPosition, Set<GridPosition>> sources = sources(members.keySet(), layers);
    Predicate<GridPosition> isBox = place -> layers.column(place.name()) == place.column();
    ToIntFunction<GridPosition> heightOf = place -> isBox.test(place) ? BOX_HEIGHT : LANE_HEIGHT;
    List<List<GridPosition>> columns =
        List.copyOf(
            sources.keySet().stream()
                .collect(
                    Collectors.groupingBy(
                        GridPosition::column,
                        TreeMap::new,
                        Collectors.toCollection(ArrayList::new)))
                .values());
    ColumnOrder.untangle(columns, sources);
    int height = columns.stream().mapToInt(column -> extent(column, heightOf)).max().orElse(0);
    Map<GridPosition, Integer> middles = new HashMap<>();
    List<NodeBox> boxes = new ArrayList<>();
    List<EdgePath> lines = new ArrayList<>();
    int x = MARGIN;
    for (List<GridPosition> column : columns) {
      int width =
          column.stream()
              .filter(isBox)
              .mapToInt(place -> width(requireNonNull(members.get(place.name()))))
              .max()
              .orElse(0);
      int y = MARGIN + Math.max(0, Math.min(height, CENTRED_WITHIN) - extent(column, heightOf)) / 2;
      for (GridPosition place : column) {
        int middle = y + heightOf.applyAsInt(place) / 2;
        middles.put(place, middle);
        if (isBox.test(place)) {
          boxes.add(new NodeBox(requireNonNull(members.get(place.name())), x, y, width));
        }
        for (GridPosition source : requireNonNull(sources.get(place))) {
          String curve = curve(x, requireNonNull(middles.get(source)), middle);
          lines.add(
              new EdgePath(isBox.test(place) ? curve : curve + " h" + width, isBox.test(place)));
        }
        y += heightOf.applyAsInt(place) + ROW_GAP;
      }
      x += width + COLUMN_GAP;
    }
    long undrawn =
        edges.stream().filter(edge -> !layers.after(edge.from()).contains(edge.to())).count();
    return new LineageFigure(boxes, lines, x - COLUMN_GAP + MARGIN, height + 2 * MARGIN, undrawn);
  }

  /** Maps each position to those in the previous column that lead to it. */
  private static Map<GridPosition, Set<GridPosition>> sources(
      Set<String> names, GraphColumns layers) {
    Map<GridPosition, Set<GridPosition>> sources = new LinkedHashMap<>();
    names.forEach(
        name -> sources.put(new GridPosition(name, layers.column(name)), new LinkedHashSet<>()));
    for (String from : names) {
      for (String to : layers.after(from)) {
        for (int column = layers.column(from) + 1; column <= layers.column(to); column++) {
          sources
              .computeIfAbsent(
                  new GridPosition(column == layers.column(to) ? to : from, column),
                  unused -> new LinkedHashSet<>())
              .add(new GridPosition(from, column - 1));
        }
      }
    }
    return sources;
  }

  /** Draws an edge across the gap before a column. It ends horizontally, like its arrowhead. */
  private static String curve(int x, int fromY, int toY) {
    int bend = x - COLUMN_GAP / 2 - 4;
    return "M%s %s C%s %s %s %s %s %s H%s"
        .formatted(x - COLUMN_GAP, fromY, bend, fromY, bend, toY, x - 8, toY, x);
  }

  private static int extent(List<GridPosition> column, ToIntFunction<GridPosition> heightOf) {
    return column.stream().mapToInt(place -> heightOf.applyAsInt(place) + ROW_GAP).sum() - ROW_GAP;
  }

  private static int width(FigureNode node) {
    return 34 + (int) Math.max(node.label().length() * LETTER_WIDTH, node.note().length() * 6.4);
  }
}
