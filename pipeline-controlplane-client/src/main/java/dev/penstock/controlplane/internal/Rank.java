package dev.penstock.controlplane.internal;

import java.util.Optional;
import java.util.stream.Stream;

/**
 * How new a version is. Of two versions for one slot, the one that reaches further wins, and
 * between equals the one whose run was claimed later.
 *
 * @param reach how far its data goes, in microseconds since 1970; none is less than any
 * @param order the place of its run's first claim among all claims
 */
public record Rank(Optional<Long> reach, long order) {
  public boolean outranks(Rank other) {
    int byReach = Long.compare(reach.orElse(Long.MIN_VALUE), other.reach.orElse(Long.MIN_VALUE));
    return byReach == 0 ? order > other.order : byReach > 0;
  }

  public Rank reachingAtMost(long limit) {
    return new Rank(reach.map(own -> Math.min(own, limit)), order);
  }

  public Rank reachingAtLeast(Optional<Long> least) {
    return new Rank(Stream.concat(reach.stream(), least.stream()).max(Long::compare), order);
  }
}
