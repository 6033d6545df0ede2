package dev.penstock.controlplane.internal.sql;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A statement whose parameters are being given. An empty {@link Optional} is null. */
public abstract sealed class Sql<S extends Sql<S>> permits Query, Update, Batch {
  final Channel channel;
  private final Text text;
  private final Map<String, @Nullable Object> values = new HashMap<>();

  Sql(Channel channel, String sql) {
    this.channel = channel;
    text = Text.of(sql);
  }

  /** A name that the statement lacks is passed over, so that its variants can share their code. */
  public S bind(String name, @Nullable Object value) {
    values.put(name, value instanceof Optional<?> optional ? optional.orElse(null) : value);
    return self();
  }

  /** For a {@code ?}, counting from 0. */
  public S bind(int position, @Nullable Object value) {
    return bind(Integer.toString(position), value);
  }

  public S bindMap(Map<String, ?> named) {
    named.forEach(this::bind);
    return self();
  }

  abstract S self();

  Bound bound() {
    List<@Nullable Object> ordered = new ArrayList<>(text.names().size());
    for (String name : text.names()) {
      Object value = values.get(name);
      if (value == null && !values.containsKey(name)) {
        throw new IllegalStateException("Nothing is bound to :" + name + " in " + text.jdbc());
      }
      ordered.add(value);
    }
    return new Bound(text, ordered);
  }
}
