package dev.penstock.server.internal.console.page;

import dev.penstock.controlplane.internal.calls.ResultPage;
import dev.penstock.server.internal.console.format.PageLinks;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** One page of a list, with the addresses of its first page and its next. */
public record PagedList<T>(List<T> items, Optional<String> first, Optional<String> next) {
  private static final int SIZE = 50;
  private static final String CURSOR = "cursor";

  public static <T> PagedList<T> of(AuthenticatedRequest request, ResultPage.PageSource<T> source) {
    return of(request, SIZE, source);
  }

  /** Wraps a list that has no other page. */
  public static <T> PagedList<T> whole(List<T> items) {
    return new PagedList<>(items, Optional.empty(), Optional.empty());
  }

  static <T> PagedList<T> of(
      AuthenticatedRequest request, int size, ResultPage.PageSource<T> source) {
    Optional<String> cursor = PageParameters.text(request, CURSOR);
    ResultPage<T> page = source.page(cursor, size);
    return new PagedList<>(
        page.items(),
        cursor.map(unused -> address(request, Optional.empty())),
        page.next().map(next -> address(request, Optional.of(next))));
  }

  private static String address(AuthenticatedRequest request, Optional<String> cursor) {
    Map<String, String> query = new TreeMap<>();
    for (String name : request.http().queryParamMap().keySet()) {
      PageParameters.text(request, name).ifPresent(value -> query.put(name, value));
    }
    query.remove(CURSOR);
    cursor.ifPresent(value -> query.put(CURSOR, value));
    return PageLinks.with(request.http().path(), query);
  }
}
