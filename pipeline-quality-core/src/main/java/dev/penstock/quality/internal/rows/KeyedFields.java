package dev.penstock.quality.internal.rows;

import dev.penstock.quality.internal.value.TextLimits;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds wanted names in maps, each of which may have other keys. A key that is left out is null.
 */
public final class KeyedFields {
  private final List<String> names;
  private final Set<String> exact;
  private final Map<String, Integer> byLetters = new HashMap<>();
  private final Map<String, Integer> known = new HashMap<>();
  private final Map<Integer, String> nearMisses = new HashMap<>();
  private final Set<Integer> ambiguous = new HashSet<>();
  private final BitSet found = new BitSet();
  private final boolean lenient;
  private boolean used;

  /** If {@code lenient}, the key {@code orderId} supplies the column {@code order_id}. */
  public KeyedFields(List<String> names, boolean lenient) {
    this.names = names;
    this.lenient = lenient;
    exact = Set.copyOf(names);
    for (int i = 0; i < names.size(); i++) {
      byLetters.merge(HeaderIndex.letters(names.get(i)), i, (first, second) -> -1);
    }
    byLetters.remove("");
  }

  public @Nullable Object get(Map<?, ?> map, int index) {
    return getOrDefault(map, index, null);
  }

  /** Returns {@code absent} if the map lacks the key, but null if the key's value is null. */
  public @Nullable Object getOrDefault(Map<?, ?> map, int index, @Nullable Object absent) {
    used = true;
    Object value = map.get(names.get(index));
    if (value != null || map.containsKey(names.get(index))) {
      found.set(index);
      return value;
    }
    int matches = 0;
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      if (indexOf(String.valueOf(entry.getKey())) == index) {
        value = entry.getValue();
        found.set(index);
        matches++;
      }
    }
    if (matches > 1) {
      ambiguous.add(index);
    }
    return matches == 0 ? absent : value;
  }

  /** The gaps for names that no map had, or that cannot be told from another key. */
  public Map<String, ColumnGap> gaps(String source) {
    Map<String, ColumnGap> gaps = new HashMap<>();
    for (int i = 0; used && i < names.size(); i++) {
      String name = names.get(i);
      if (nearMisses.containsKey(i)) {
        String spelt = source + " spells the key " + name + " as '" + nearMisses.get(i) + "'";
        gaps.put(name, new ColumnGap(ColumnGap.Kind.AMBIGUOUS, spelt + ", and names are literal"));
      } else if (ambiguous.contains(i)) {
        String cause = source + " does not tell the key " + name + " from another of that name";
        gaps.put(name, new ColumnGap(ColumnGap.Kind.AMBIGUOUS, cause));
      } else if (!found.get(i)) {
        gaps.put(
            name,
            new ColumnGap(ColumnGap.Kind.ABSENT, "no row of " + source + " has the key " + name));
      }
    }
    return gaps;
  }

  private int indexOf(String key) {
    if (known.size() > TextLimits.COLUMNS) {
      known.clear();
    }
    return known.computeIfAbsent(key, this::resolve);
  }

  private int resolve(String key) {
    int index = exact.contains(key) ? -1 : byLetters.getOrDefault(HeaderIndex.letters(key), -1);
    if (index < 0 || lenient || HeaderIndex.fold(key).equals(HeaderIndex.fold(names.get(index)))) {
      return index;
    }
    nearMisses.put(index, key);
    return -1;
  }
}
