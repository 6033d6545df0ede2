package dev.penstock.controlplane.internal.jdbc.asset;

import java.util.Optional;
import java.util.stream.Stream;

/**
 * How new a version is. Of two versions for one slot, the one that reaches further wins, and
 * between equals the one whose run was claimed later.
 *
 * @param reach how far its data goes, in microseconds since 1970; none is less than any
 * @param order the place of its run's first claim among all claims
 */
public record VersionRank(Optional<Long> reach, long order) {
  public boolean outranks(VersionRank other) {
    int byReach = Long.compare(reach.orElse(Long.MIN_VALUE), other.reach.orElse(Long.MIN_VALUE));
    return byReach == 0 ? order > other.order : byReach > 0;
  }

  public VersionRank reachingAtMost(long limit) {
    return new VersionRank(reach.map(own -> Math.min(own, limit)), order);
  }

  public VersionRank reachingAtLeast(Optional<Long> least) {
    return new VersionRank(Stream.concat(reach.stream(), least.stream()).max(Long::compare), order);
  }
}
