package dev.penstock.controlplane.internal.jdbc.invalidation;

import dev.penstock.runtime.spi.sink.AssetSlot;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Finds the invalidated versions that a run's inputs were made from, at any depth.
 *
 * <p>An invalidation marks every pin downstream of it as suspect, and the search follows only
 * those. A run that passes saves unmarked pins, so the cost does not grow with later history.
 *
 * @param doubtfulInputs gives the inputs of a run that are invalid, or lead to a suspect pin
 * @param outputs gives the slots that a run wrote
 */
public record InvalidSourceSearch(
    Function<String, List<InputVersion>> doubtfulInputs,
    Function<String, List<AssetSlot>> outputs) {

  /** A version that a run reads. The run that made it is given only if that has a suspect pin. */
  public record InputVersion(AssetSlot slot, boolean invalid, Optional<String> suspectRun) {
    public boolean isDoubtful() {
      return invalid || suspectRun.isPresent();
    }
  }

  /** An input that must not be built on, with its invalid source unless it is invalid itself. */
  public record InvalidInput(AssetSlot input, Optional<AssetSlot> source) {
    /** The entry in the list of what a run waits for. */
    public String awaited() {
      return input
          + source
              .map(" (made from %s, which was invalidated)"::formatted)
              .orElse(" (invalidated)");
    }

    public String sentence() {
      return source.isPresent()
          ? "The input %s was made from %s, which was invalidated.".formatted(input, source.get())
          : "The input %s was invalidated after the run had pinned it.".formatted(input);
    }
  }

  /**
   * An input to look at, with the first partition of each asset that the runs below it write. Those
   * runs correct that partition, and later ones are rebuilt after them, so they must not wait for
   * either.
   */
  private record SearchStep(InputVersion input, Map<String, String> firstWritten) {
    boolean isRewritten() {
      String first = firstWritten.get(input.slot().asset());
      return first != null && first.compareTo(input.slot().partitionName()) <= 0;
    }
  }

  /**
   * Searches from the inputs of a run that writes the given slots. Of several inputs that lead to
   * an invalid version through the same run, only the first is returned.
   */
  List<InvalidInput> among(List<InputVersion> inputs, List<AssetSlot> written) {
    Map<String, String> firstWritten = withFirstPartitions(Map.of(), written);
    Set<String> seen = new HashSet<>();
    List<InvalidInput> found = new ArrayList<>();
    for (InputVersion input : inputs) {
      Optional<AssetSlot> source = nearestInvalid(new SearchStep(input, firstWritten), seen);
      if (source.isPresent()) {
        found.add(new InvalidInput(input.slot(), input.invalid() ? Optional.empty() : source));
      }
    }
    return found;
  }

  private Optional<AssetSlot> nearestInvalid(SearchStep start, Set<String> seen) {
    Deque<SearchStep> queue = new ArrayDeque<>(List.of(start));
    while (!queue.isEmpty()) {
      SearchStep step = queue.remove();
      if (step.isRewritten()) {
        continue;
      }
      if (step.input().invalid()) {
        return Optional.of(step.input().slot());
      }
      Optional<String> run = step.input().suspectRun().filter(seen::add);
      if (run.isPresent()) {
        Map<String, String> above =
            withFirstPartitions(step.firstWritten(), outputs.apply(run.get()));
        doubtfulInputs.apply(run.get()).forEach(input -> queue.add(new SearchStep(input, above)));
      }
    }
    return Optional.empty();
  }

  private static Map<String, String> withFirstPartitions(
      Map<String, String> known, List<AssetSlot> slots) {
    Map<String, String> all = new HashMap<>(known);
    for (AssetSlot slot : slots) {
      all.merge(slot.asset(), slot.partitionName(), (a, b) -> a.compareTo(b) < 0 ? a : b);
    }
    return all;
  }
}
