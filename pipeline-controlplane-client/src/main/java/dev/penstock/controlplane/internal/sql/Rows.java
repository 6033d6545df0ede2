package dev.penstock.controlplane.internal.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collector;

/** What a query returns. It is made when one of these methods asks for its rows. */
public final class Rows<T> {
  /** Hands over one row after another, for as long as the action returns true. */
  private final Consumer<Predicate<T>> source;

  Rows(Consumer<Predicate<T>> source) {
    this.source = source;
  }

  public Rows<T> filter(Predicate<? super T> wanted) {
    return new Rows<>(action -> source.accept(row -> !wanted.test(row) || action.test(row)));
  }

  public void forEach(Consumer<? super T> action) {
    source.accept(
        row -> {
          action.accept(row);
          return true;
        });
  }

  /** At most that many, which is above 0. */
  public List<T> first(int most) {
    List<T> rows = new ArrayList<>();
    source.accept(row -> rows.add(row) && rows.size() < most);
    return rows;
  }

  public List<T> list() {
    return first(Integer.MAX_VALUE);
  }

  public <R> R collect(Collector<? super T, ?, R> collector) {
    return list().stream().collect(collector);
  }

  public Optional<T> findFirst() {
    return first(1).stream().findFirst();
  }

  /** Of a query that cannot have two. */
  public Optional<T> findOne() {
    List<T> rows = first(2);
    if (rows.size() > 1) {
      throw new IllegalStateException("A query for one row has found several");
    }
    return rows.isEmpty() ? Optional.empty() : Optional.of(rows.get(0));
  }

  public T one() {
    return findOne()
        .orElseThrow(() -> new IllegalStateException("A query for one row has found none"));
  }
}
