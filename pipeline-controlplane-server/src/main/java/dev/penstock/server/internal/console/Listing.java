package dev.penstock.server.internal.console;

import dev.penstock.controlplane.internal.calls.Page;
import dev.penstock.server.internal.web.Visit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** One page of a list, with the addresses of its first page and its next. */
public record Listing<T>(List<T> items, Optional<String> first, Optional<String> next) {
  private static final int SIZE = 50;
  private static final String CURSOR = "cursor";

  public static <T> Listing<T> of(Visit visit, Page.Source<T> source) {
    return of(visit, SIZE, source);
  }

  static <T> Listing<T> of(Visit visit, int size, Page.Source<T> source) {
    Optional<String> cursor = Asked.text(visit, CURSOR);
    Page<T> page = source.page(cursor, size);
    return new Listing<>(
        page.items(),
        cursor.map(unused -> address(visit, Optional.empty())),
        page.next().map(next -> address(visit, Optional.of(next))));
  }

  private static String address(Visit visit, Optional<String> cursor) {
    Map<String, String> query = new TreeMap<>();
    for (String name : visit.http().queryParamMap().keySet()) {
      Asked.text(visit, name).ifPresent(value -> query.put(name, value));
    }
    query.remove(CURSOR);
    cursor.ifPresent(value -> query.put(CURSOR, value));
    return Links.with(visit.http().path(), query);
  }
}
