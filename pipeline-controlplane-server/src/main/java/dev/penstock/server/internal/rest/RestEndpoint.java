package dev.penstock.server.internal.rest;

import dev.penstock.server.internal.access.CallPermission;
import dev.penstock.server.internal.web.HttpRoute;
import io.javalin.http.HandlerType;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One REST route, with the permission and the fields that it takes.
 *
 * @param path the path below {@link #ROOT}
 * @param action completes the message "Cannot ACTION"
 * @param answer returns the reply's JSON
 */
record RestEndpoint(
    HandlerType method,
    String path,
    CallPermission permission,
    String action,
    List<RequestField<?>> query,
    List<RequestField<?>> body,
    Function<RestRequest, Object> answer) {
  static final String ROOT = "/api/v1";

  static RestEndpoint get(
      String path, String action, Function<RestRequest, Object> answer, RequestField<?>... query) {
    return new RestEndpoint(
        HandlerType.GET, path, CallPermission.READ, action, List.of(query), List.of(), answer);
  }

  /** Makes a paged GET endpoint, which also takes {@code cursor} and {@code limit}. */
  static RestEndpoint list(
      String path,
      String action,
      Function<RestRequest, Object> answer,
      RequestField<?>... filters) {
    RequestField<?>[] query =
        Stream.concat(Stream.of(filters), Stream.of(RequestField.CURSOR, RequestField.LIMIT))
            .toArray(RequestField<?>[]::new);
    return get(path, action, answer, query);
  }

  static RestEndpoint post(
      String path,
      CallPermission permission,
      String action,
      Function<RestRequest, Object> answer,
      RequestField<?>... body) {
    return new RestEndpoint(
        HandlerType.POST, path, permission, action, List.of(), List.of(body), answer);
  }

  boolean hasBody() {
    return !method.equals(HandlerType.GET);
  }

  HttpRoute route() {
    return HttpRoute.api(
        method,
        ROOT + path,
        caller -> {
          caller.guard().require(permission, action);
          caller.json(answer.apply(new RestRequest(caller, this)));
        });
  }
}
