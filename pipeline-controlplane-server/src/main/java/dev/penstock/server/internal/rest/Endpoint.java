package dev.penstock.server.internal.rest;

import dev.penstock.server.internal.access.Permission;
import dev.penstock.server.internal.web.Route;
import io.javalin.http.HandlerType;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One REST route, with all that it takes.
 *
 * @param path below {@link #ROOT}
 * @param action continues "Cannot "
 * @param answer returns the reply's JSON
 */
record Endpoint(
    HandlerType method,
    String path,
    Permission permission,
    String action,
    List<Field<?>> query,
    List<Field<?>> body,
    Function<Given, Object> answer) {
  static final String ROOT = "/api/v1";

  static Endpoint get(
      String path, String action, Function<Given, Object> answer, Field<?>... query) {
    return new Endpoint(
        HandlerType.GET, path, Permission.READ, action, List.of(query), List.of(), answer);
  }

  /** Also takes {@code cursor} and {@code limit}. */
  static Endpoint list(
      String path, String action, Function<Given, Object> answer, Field<?>... filters) {
    Field<?>[] query =
        Stream.concat(Stream.of(filters), Stream.of(Field.CURSOR, Field.LIMIT))
            .toArray(Field<?>[]::new);
    return get(path, action, answer, query);
  }

  static Endpoint post(
      String path,
      Permission permission,
      String action,
      Function<Given, Object> answer,
      Field<?>... body) {
    return new Endpoint(
        HandlerType.POST, path, permission, action, List.of(), List.of(body), answer);
  }

  boolean hasBody() {
    return !method.equals(HandlerType.GET);
  }

  Route route() {
    return Route.api(
        method,
        ROOT + path,
        visit -> {
          visit.guard().require(permission, action);
          visit.json(answer.apply(new Given(visit, this)));
        });
  }
}
