package dev.penstock.server.internal.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.penstock.controlplane.internal.calls.ResultPage;
import dev.penstock.controlplane.internal.calls.StoreCalls;
import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.internal.shaded.jackson.databind.node.BigIntegerNode;
import dev.penstock.internal.shaded.jackson.databind.node.BooleanNode;
import dev.penstock.internal.shaded.jackson.databind.node.TextNode;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SpellingHint;
import dev.penstock.runtime.store.Approval;
import dev.penstock.server.internal.access.AccessDeniedException;
import dev.penstock.server.internal.rest.RequestField.JsonKind;
import dev.penstock.server.internal.web.ApprovalDecider;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import dev.penstock.server.internal.web.HttpRefusal;
import java.io.IOException;
import java.math.BigInteger;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A request whose query and body have been validated against the fields of its endpoint. */
final class RestRequest {
  private static final int DEFAULT_LIMIT = 50;
  private static final int MAX_SHOWN = 20;

  private final AuthenticatedRequest caller;
  private final RestEndpoint endpoint;
  private final Map<RequestField<?>, JsonNode> values = new HashMap<>();
  private final Set<String> problems = new LinkedHashSet<>();

  /** Throws an {@link HttpRefusal} that lists every mistake. */
  RestRequest(AuthenticatedRequest caller, RestEndpoint endpoint) throws IOException {
    this.caller = caller;
    this.endpoint = endpoint;
    readQuery(requireNonNullElse(caller.http().queryString(), ""));
    if (endpoint.hasBody()) {
      readBody(JsonBody.read(caller, endpoint.action()));
    }
    if (!problems.isEmpty()) {
      throw new HttpRefusal(400, report());
    }
  }

  AuthenticatedRequest caller() {
    return caller;
  }

  StoreCalls store() {
    return caller.store();
  }

  String id() {
    return caller.http().pathParam("id");
  }

  <T> Optional<T> find(RequestField<T> field) {
    return Optional.ofNullable(values.get(field)).map(field::read);
  }

  /** Returns the value of a required field. */
  <T> T get(RequestField<T> field) {
    return find(field).orElseThrow();
  }

  String reason() {
    return get(RequestField.REASON);
  }

  boolean isOn(RequestField<Boolean> flag) {
    return find(flag).orElse(false);
  }

  /** Fetches the page that {@code cursor} and {@code limit} ask for. */
  <T> JsonObject page(ResultPage.PageSource<T> source, Function<T, JsonObject> view) {
    ResultPage<T> page =
        source.page(find(RequestField.CURSOR), find(RequestField.LIMIT).orElse(DEFAULT_LIMIT));
    return new JsonObject()
        .with("items", page.items().stream().map(view).toList())
        .with("next", page.next());
  }

  /** Sets the status 201, with the location of this path below the API's root. */
  void created(String path) {
    caller.http().status(201).header("Location", RestEndpoint.ROOT + path);
  }

  /** Makes a refusal of this endpoint's action. The cause should end with the way out. */
  HttpRefusal refuse(int status, String cause) {
    return new HttpRefusal(status, "Cannot " + endpoint.action() + ": " + cause);
  }

  /** Decides the approval of the run or backfill in the path, which is known to exist. */
  Approval decideOnSubject(ApprovalDecider decider, boolean approve) {
    if (store().approvals().find(id()).isEmpty()) {
      throw refuse(
          409,
          "%s has asked for no approval. %s/approvals lists what waits for one."
              .formatted(SafeText.quote(id()), RestEndpoint.ROOT));
    }
    return decider.decide(caller, approve, id(), reason());
  }

  /** Looks up the id in the path, and answers 404 if it is unknown. */
  <T> T lookUp(String kind, Function<String, Optional<T>> byId) {
    return byId.apply(id()).orElseThrow(() -> unknown(kind));
  }

  /**
   * Makes a call that can refuse only an unknown name, since the fields have been checked, and
   * answers 404 for that.
   */
  <T> T ofKnown(Supplier<T> call) {
    try {
      return call.get();
    } catch (AccessDeniedException e) {
      throw e;
    } catch (PipelineException e) {
      throw e.exitCode() == ExitCode.INVALID
          ? new HttpRefusal(404, String.valueOf(e.getMessage()))
          : e;
    }
  }

  HttpRefusal unknown(String kind) {
    return refuse(
        404,
        "this store has no %1$s %2$s. %3$s/%1$ss lists those that it has."
            .formatted(kind, SafeText.quote(id()), RestEndpoint.ROOT));
  }

  // Javalin's own parser silently drops what it cannot decode.
  private void readQuery(String query) {
    Set<String> seen = new HashSet<>();
    for (String pair : Stream.of(query.split("&", -1)).filter(each -> !each.isEmpty()).toList()) {
      String[] parts = pair.split("=", 2);
      try {
        String name = URLDecoder.decode(parts[0], UTF_8);
        String text = parts.length == 2 ? URLDecoder.decode(parts[1], UTF_8) : "";
        known("query parameter", name, endpoint.query())
            .ifPresent(
                field -> {
                  if (!seen.add(name)) {
                    problems.add(name + ": it is given more than once");
                  } else if (text.isEmpty()) {
                    problems.add(name + ": it is empty; give a value, or leave it out");
                  } else {
                    take(field, typed(field.shape(), text));
                  }
                });
      } catch (IllegalArgumentException e) {
        problems.add("the query has a % that starts no escape; write it as %25");
      }
    }
  }

  private void readBody(Map<String, JsonNode> body) {
    body.forEach(
        (name, value) ->
            known("field", name, endpoint.body())
                .filter(field -> !value.isNull())
                .ifPresent(field -> take(field, value)));
    endpoint.body().stream()
        .filter(field -> field.isRequired() && !values.containsKey(field))
        .forEach(field -> problems.add(field.name() + ": it is missing from the body"));
  }

  private Optional<RequestField<?>> known(String kind, String name, List<RequestField<?>> fields) {
    Optional<RequestField<?>> found =
        fields.stream().filter(each -> each.name().equals(name)).findAny();
    if (found.isEmpty()) {
      String hint =
          fields.isEmpty()
              ? " (this route takes none)"
              : SpellingHint.hint(name, fields.stream().map(RequestField::name).toList());
      problems.add("unknown " + kind + " " + SafeText.quote(name) + hint);
    }
    return found;
  }

  private void take(RequestField<?> field, JsonNode value) {
    values.put(field, value);
    try {
      Object unused = field.read(value);
    } catch (PipelineException e) {
      problems.add(
          field.name() + ": " + String.valueOf(e.getMessage()).replaceFirst("^Cannot", "cannot"));
    }
  }

  private static JsonNode typed(JsonKind shape, String text) {
    if (shape == JsonKind.NUMBER && text.matches("-?\\d+")) {
      return new BigIntegerNode(new BigInteger(text));
    }
    return shape == JsonKind.FLAG && text.matches("true|false")
        ? BooleanNode.valueOf(text.equals("true"))
        : new TextNode(text);
  }

  private String report() {
    int more = problems.size() - MAX_SHOWN;
    String shown = problems.stream().limit(MAX_SHOWN).collect(joining("\n  "));
    return "Cannot %s, %s:\n  %s"
            .formatted(endpoint.action(), SafeText.count(problems.size(), "problem"), shown)
        + (more > 0 ? "\n  and " + more + " more" : "");
  }
}
