package dev.penstock.controlplane.internal.jdbc.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.controlplane.internal.jdbc.lineage.LineageWalk.WalkDirection;
import dev.penstock.runtime.internal.model.asset.StoredGraph.StoredEdge;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LineageWalkTest {
  @Test
  void eachAssetComesAfterAllThatLeadToIt() {
    assertThat(walk("a", WalkDirection.DOWNSTREAM, "ab", "ac", "cd", "db", "xa").assets())
        .containsExactly("a", "c", "d", "b");
  }

  @Test
  void anUpstreamWalkLeavesOutOtherReaders() {
    LineageWalk walk = walk("c", WalkDirection.UPSTREAM, "bc", "ab", "bx");
    assertThat(walk.assets()).containsExactly("c", "b", "a");
    assertThat(walk.edges()).containsExactly(edge("ab"), edge("bc"));
  }

  @Test
  void cyclesKeepTheirEdgesAndListEachAssetOnce() {
    LineageWalk walk = walk("a", WalkDirection.DOWNSTREAM, "aa", "ab", "bc", "cb", "ca");
    assertThat(walk.assets()).containsExactly("a", "b", "c");
    assertThat(walk.edges()).hasSize(5);
  }

  private static LineageWalk walk(String start, WalkDirection direction, String... edges) {
    return LineageWalk.from(
        start,
        direction,
        node ->
            Stream.of(edges)
                .map(LineageWalkTest::edge)
                .filter(edge -> direction.near(edge).equals(node)));
  }

  private static StoredEdge edge(String fromAndTo) {
    return new StoredEdge(fromAndTo.substring(0, 1), fromAndTo.substring(1), "job");
  }
}
