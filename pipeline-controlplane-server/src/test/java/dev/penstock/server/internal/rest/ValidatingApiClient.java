package dev.penstock.server.internal.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.runtime.internal.json.JsonCodec;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A client that fails on any reply which the OpenAPI document does not describe. */
final class ValidatingApiClient {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final URI server;
  private final Map<String, String> headers;
  private final Set<String> succeeded;

  record Reply(HttpResponse<String> http) {
    JsonNode is(int status) {
      assertThat(http.statusCode()).as(http.body()).isEqualTo(status);
      return StrictOpenApi.parse(http.body());
    }

    JsonNode ok() {
      return is(200);
    }

    String refused(int status) {
      return is(status).get("detail").asText();
    }

    /** One field of each item on the page. */
    List<String> each(String field) {
      List<String> values = new ArrayList<>();
      ok().get("items").forEach(item -> values.add(item.get(field).asText()));
      return values;
    }
  }

  /** Adds each operation that succeeds to the set. */
  ValidatingApiClient(URI server, Map<String, String> headers, Set<String> succeeded) {
    this.server = server;
    this.headers = headers;
    this.succeeded = succeeded;
  }

  ValidatingApiClient with(String header, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(header, value);
    return new ValidatingApiClient(server, more, succeeded);
  }

  Reply get(String path) {
    return send("GET", RestEndpoint.ROOT + path, new byte[0]);
  }

  /** Single quotes stand for double ones. */
  Reply post(String path, String json) {
    return sendJson("POST", RestEndpoint.ROOT + path, json.replace('\'', '"'));
  }

  Reply because(String path, String reason) {
    return post(path, "{'reason': '" + reason + "'}");
  }

  Reply putPolicy(String yaml) {
    return sendJson(
        "PUT",
        RestEndpoint.ROOT + "/policy",
        JsonCodec.write(Map.of("yaml", yaml, "reason", "audit finding")));
  }

  /** The items of all pages. The path has a query. */
  List<JsonNode> all(String path) {
    List<JsonNode> items = new ArrayList<>();
    for (JsonNode page = get(path).ok();
        ;
        page = get(path + "&cursor=" + page.get("next").asText()).ok()) {
      page.get("items").forEach(items::add);
      if (page.get("next").isNull()) {
        return items;
      }
    }
  }

  /** A body that the server takes must be one that the document allows. */
  Reply sendJson(String method, String path, String json) {
    Reply reply = send(method, path, json.getBytes(UTF_8));
    if (reply.http().statusCode() < 300 && !json.isEmpty()) {
      JsonNode schema = StrictOpenApi.requestSchema(StrictOpenApi.operation(method, path));
      assertThat(StrictOpenApi.mistakes(schema, StrictOpenApi.parse(json)))
          .as("%s %s", path, json)
          .isEmpty();
    }
    return reply;
  }

  Reply send(String method, String path, byte[] body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(server.resolve(path))
            .method(method, HttpRequest.BodyPublishers.ofByteArray(body));
    headers.forEach(request::header);
    HttpResponse<String> reply =
        HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
    String operation = StrictOpenApi.operation(method, reply.uri().getRawPath());
    StrictOpenApi.requireReply(operation, reply);
    if (reply.statusCode() < 300) {
      succeeded.add(operation);
    }
    return new Reply(reply);
  }
}
