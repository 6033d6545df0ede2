package dev.penstock.server.internal.console.figure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.internal.model.asset.StoredGraph;
import dev.penstock.runtime.store.AssetGraph;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LineageFigureTest {
  @Test
  void anEdgeThatSkipsAColumnPassesBesideItsBoxes() {
    LineageFigure figure = figure("a>b", "b>c", "a>c");

    LineageFigure.NodeBox middle = box(figure, "b");
    assertThat(middle.x()).isStrictlyBetween(box(figure, "a").x(), box(figure, "c").x());
    assertThat(figure.lines())
        .filteredOn(line -> !line.arrives())
        .singleElement()
        .extracting(lane -> Integer.parseInt(lane.path().replaceFirst(".* (\\d+) H.*", "$1")))
        .matches(y -> y < middle.y() || y > middle.y() + LineageFigure.BOX_HEIGHT);
  }

  @Test
  void branchesThatNeedNotCrossDoNot() {
    LineageFigure figure = figure("a>x", "b>y", "c>x", "x>z", "y>z");

    int b = box(figure, "b").y();
    assertThat(b > box(figure, "a").y())
        .isEqualTo(b > box(figure, "c").y())
        .isEqualTo(box(figure, "y").y() > box(figure, "x").y());
  }

  @Test
  void edgesThatLeadBackAreCountedAndNotDrawn() {
    LineageFigure figure = figure("a>b", "b>c", "c>a", "b>b");

    assertThat(figure.lines()).hasSize(2);
    assertThat(figure.undrawn()).isEqualTo(2);
  }

  @Test
  void inAnyGraphBoxesStayApartAndInsideAndEdgesRunRight() {
    Random random = new Random(1);
    for (int round = 0; round < 50; round++) {
      List<AssetGraph.Edge> edges =
          edges(
              Stream.generate(() -> "n" + random.nextInt(25) + ">n" + random.nextInt(25))
                  .limit(1 + 3L * round)
                  .distinct()
                  .toArray(String[]::new));
      LineageFigure figure = LineageFigure.of(nodes(edges), edges);

      assertThat(figure.boxes()).hasSameSizeAs(nodes(edges));
      for (LineageFigure.NodeBox box : figure.boxes()) {
        assertThat(box.x()).isBetween(0, figure.width() - box.width());
        assertThat(box.y()).isBetween(0, figure.height() - LineageFigure.BOX_HEIGHT);
        assertThat(figure.boxes()).filteredOn(other -> overlap(box, other)).containsExactly(box);
      }
      assertThat(edges)
          .filteredOn(edge -> box(figure, edge.from()).x() >= box(figure, edge.to()).x())
          .hasSize((int) figure.undrawn());
    }
  }

  private static boolean overlap(LineageFigure.NodeBox one, LineageFigure.NodeBox other) {
    return one.x() < other.x() + other.width()
        && other.x() < one.x() + one.width()
        && Math.abs(one.y() - other.y()) < LineageFigure.BOX_HEIGHT;
  }

  private static LineageFigure.NodeBox box(LineageFigure figure, String name) {
    return figure.boxes().stream()
        .filter(box -> box.node().name().equals(name))
        .findAny()
        .orElseThrow();
  }

  private static LineageFigure figure(String... arrows) {
    return LineageFigure.of(nodes(edges(arrows)), edges(arrows));
  }

  private static List<AssetGraph.Edge> edges(String... arrows) {
    return Stream.of(arrows)
        .map(arrow -> arrow.split(">", 2))
        .<AssetGraph.Edge>map(ends -> new StoredGraph.StoredEdge(ends[0], ends[1], "job"))
        .toList();
  }

  private static List<FigureNode> nodes(List<AssetGraph.Edge> edges) {
    return edges.stream()
        .flatMap(edge -> Stream.of(edge.from(), edge.to()))
        .distinct()
        .map(name -> FigureNode.ofOther(name, "External", Optional.empty()))
        .toList();
  }
}
