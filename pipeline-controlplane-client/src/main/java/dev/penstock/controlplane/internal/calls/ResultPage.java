package dev.penstock.controlplane.internal.calls;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One page of a list. Rows that are added meanwhile never make a later page repeat or skip one.
 *
 * @param next the cursor of the page after it; empty at the end
 */
public record ResultPage<T>(List<T> items, Optional<String> next) {
  /** The most items on one page. */
  public static final int MAX = 500;

  /** Fetches one page. */
  public interface PageSource<T> {
    ResultPage<T> page(Optional<String> cursor, int limit);
  }

  /** Collects the first items from as many pages as it takes. The limit is 1 to 10,000. */
  static <T> List<T> first(int limit, PageSource<T> source) {
    return collect(RowLimit.checked(limit), source);
  }

  static <T> List<T> all(PageSource<T> source) {
    return collect(Integer.MAX_VALUE, source);
  }

  private static <T> List<T> collect(int limit, PageSource<T> source) {
    List<T> items = new ArrayList<>();
    Optional<String> cursor = Optional.empty();
    do {
      ResultPage<T> page = source.page(cursor, Math.min(limit - items.size(), MAX));
      items.addAll(page.items());
      cursor = page.next();
    } while (cursor.isPresent() && items.size() < limit);
    return List.copyOf(items);
  }
}
