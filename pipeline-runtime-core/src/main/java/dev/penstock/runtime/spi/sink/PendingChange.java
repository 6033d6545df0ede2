package dev.penstock.runtime.spi.sink;

import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Predicate;

/** What a publication that the store has decided on does to one asset of an {@link InPlaceSink}. */
public interface PendingChange {
  Destination destination();

  /** The version whose sealed data is to be published. */
  String version();

  /** The slots to change, each with the marker that it is to get. */
  SortedMap<AssetSlot, Sink.Marker> markers();

  /**
   * For an append or a merge, how far the job has read its source. Store the text as it is, in the
   * same transaction as the rows, and remove the stored one if this is empty.
   */
  Optional<String> checkpoint();

  /**
   * Decides whether the change has ended already. This is the fence against repeated and late
   * calls, so read the markers in the transaction that would set them.
   *
   * @param found the present marker of each of the change's slots that has one
   * @param isVoid tells whether a slot's present marker is void
   * @return empty if the change has yet to be made
   */
  default Optional<InPlaceSink.Outcome> earlierOutcome(
      Map<AssetSlot, Sink.Marker> found, Predicate<AssetSlot> isVoid) {
    Optional<InPlaceSink.Outcome> outcome = Optional.empty();
    for (var each : markers().entrySet()) {
      Sink.Marker present = found.get(each.getKey());
      Sink.Marker next = each.getValue();
      if (present == null) {
        continue;
      }
      if (present.isSameDecision(next)) {
        outcome =
            Optional.of(
                isVoid.test(each.getKey())
                    ? InPlaceSink.Outcome.VOID
                    : InPlaceSink.Outcome.APPLIED);
      } else if (present.generation() >= next.generation()
          || !present.storeId().equals(next.storeId())) {
        return Optional.of(InPlaceSink.Outcome.PASSED_BY);
      }
    }
    return outcome;
  }
}
