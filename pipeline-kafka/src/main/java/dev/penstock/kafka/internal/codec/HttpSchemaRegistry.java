package dev.penstock.kafka.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.internal.shaded.jackson.databind.ObjectMapper;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.text.SafeText;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;
import org.jspecify.annotations.Nullable;

/** A registry with Confluent's REST API. */
final class HttpSchemaRegistry implements SchemaRegistry {
  private static final String URL = "schema.registry.url";
  private static final String PREFIX = "schema.registry.";
  private static final String TYPE = "application/vnd.schemaregistry.v1+json";
  private static final Duration TIMEOUT = Duration.ofSeconds(15);
  private static final int MAX_REFERENCES = 200;
  private static final Pattern KNOWN =
      Pattern.compile(
          "url|ssl\\..*|basic\\.auth\\.user\\.info|bearer\\.auth\\.token|(basic|bearer)\\.auth\\.credentials\\.source|auto\\.register\\.schemas");

  private final KafkaConnection connection;
  private final ObjectMapper json = new ObjectMapper();

  /** The settings without the prefix, which some of them may have or lack. */
  private final Map<String, String> settings = new HashMap<>();

  private @Nullable HttpClient client;

  private record Answer(int status, JsonNode body) {
    /** A proxy or a wrong path also answers 404, but without the registry's own code. */
    boolean isNotFound() {
      return status == 404 && body.path("error_code").asInt() / 100 == 404;
    }
  }

  HttpSchemaRegistry(KafkaConnection connection) {
    this.connection = connection;
    connection
        .registrySettings()
        .forEach(
            (key, value) ->
                settings.put(key.startsWith(PREFIX) ? key.substring(PREFIX.length()) : key, value));
  }

  @Override
  public List<String> schema(int id) {
    String action = "fetch schema " + id;
    Answer answer = call(action, "/schemas/ids/" + id, null);
    if (answer.isNotFound() || !answer.body().path("schemaType").asText("AVRO").equals("AVRO")) {
      return List.of();
    }
    List<String> texts = new ArrayList<>();
    collect(action, answer, new HashSet<>(), texts);
    return texts;
  }

  @Override
  public int idOf(String subject, String schema) {
    String action = "register the schema of " + subject;
    String path = "/subjects/" + encoded(subject);
    String body = JsonCodec.write(Map.of("schema", schema));
    Answer answer = call(action, path, body);
    if (answer.isNotFound()) {
      if (settings.getOrDefault("auto.register.schemas", "").equalsIgnoreCase("false")) {
        throw failure(
            FailureClass.CONFIG_OR_BUG,
            action,
            "does not have it, and auto.register.schemas is false",
            "Register it first");
      }
      answer = call(action, path + "/versions", body);
    }
    if (answer.status() == 409 || answer.status() == 422) {
      throw failure(
          FailureClass.CONFIG_OR_BUG,
          action,
          "refused it: "
              + SafeText.line(SafeText.shorten(answer.body().path("message").asText(), 300)),
          "Make the schema compatible with the subject's earlier versions");
    }
    return field(action, answer, "id").asInt();
  }

  private void collect(String action, Answer answer, Set<String> seen, List<String> texts) {
    String text = field(action, answer, "schema").asText();
    for (JsonNode reference : answer.body().path("references")) {
      String path =
          "/subjects/"
              + encoded(reference.path("subject").asText())
              + "/versions/"
              + reference.path("version").asInt();
      if (seen.size() > MAX_REFERENCES) {
        throw failure(
            FailureClass.CONFIG_OR_BUG,
            action,
            "lists more than " + MAX_REFERENCES + " references for it",
            "Use fewer");
      }
      if (seen.add(path)) {
        collect(action, call(action, path, null), seen, texts);
      }
    }
    texts.add(text);
  }

  private JsonNode field(String action, Answer answer, String name) {
    if (answer.status() == 200 && answer.body().hasNonNull(name)) {
      return answer.body().get(name);
    }
    boolean denied = answer.status() == 401 || answer.status() == 403;
    throw failure(
        denied ? FailureClass.AUTH : FailureClass.CONFIG_OR_BUG,
        action,
        "answered with status "
            + answer.status()
            + (answer.status() == 200 ? " and no " + name : ""),
        "Check "
            + (denied ? "basic.auth.user.info or bearer.auth.token" : URL)
            + " in "
            + connection.variable()
            + "_CONFIG");
  }

  /** Tries each address in turn, until one gives an answer that is no passing fault. */
  private Answer call(String action, String path, @Nullable String body) {
    String fault = "";
    for (String address : addresses(action)) {
      try {
        HttpResponse<byte[]> response =
            client(action)
                .send(request(address + path, body), HttpResponse.BodyHandlers.ofByteArray());
        int status = response.statusCode();
        if (status < 500 && status != 408 && status != 429) {
          return new Answer(status, parsed(response.body()));
        }
        fault = "answered with status " + status;
      } catch (javax.net.ssl.SSLHandshakeException e) {
        throw failure(
            FailureClass.AUTH,
            action,
            "failed the TLS handshake",
            "Check schema.registry.ssl.* in " + connection.variable() + "_CONFIG");
      } catch (IOException e) {
        fault = "did not answer (" + e.getClass().getSimpleName() + ")";
      } catch (IllegalArgumentException e) {
        throw failure(
            FailureClass.CONFIG_OR_BUG,
            action,
            "has a malformed address or token",
            "Mend " + connection.variable() + "_CONFIG");
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new CancellationException("Stopping, since the thread was interrupted.");
      }
    }
    throw failure(FailureClass.TRANSIENT, action, fault, "Check that it is up");
  }

  private HttpRequest request(String url, @Nullable String body) {
    URI uri = URI.create(url);
    HttpRequest.Builder request =
        HttpRequest.newBuilder(uri).timeout(TIMEOUT).header("Accept", TYPE + ", application/json");
    String user = settings.getOrDefault("basic.auth.user.info", uri.getUserInfo());
    if (settings.containsKey("bearer.auth.token")) {
      request.header("Authorization", "Bearer " + settings.get("bearer.auth.token"));
    } else if (user != null) {
      request.header(
          "Authorization", "Basic " + Base64.getEncoder().encodeToString(user.getBytes(UTF_8)));
    }
    return (body == null
            ? request
            : request.header("Content-Type", TYPE).POST(HttpRequest.BodyPublishers.ofString(body)))
        .build();
  }

  private List<String> addresses(String action) {
    String urls = settings.getOrDefault("url", "");
    if (urls.isBlank()) {
      throw failure(
          FailureClass.CONFIG_OR_BUG,
          action,
          "is not set up",
          "Put " + URL + " in the file that " + connection.variable() + "_CONFIG names");
    }
    return Stream.of(urls.split(",", -1)).map(url -> url.strip().replaceFirst("/+$", "")).toList();
  }

  private synchronized HttpClient client(String action) {
    if (client == null) {
      settings.forEach(
          (key, value) -> {
            if (!KNOWN.matcher(key).matches()
                || (key.endsWith(".source") && !value.matches("USER_INFO|URL|STATIC_TOKEN"))) {
              throw failure(
                  FailureClass.CONFIG_OR_BUG,
                  action,
                  "has the setting " + key + ", which Penstock cannot honour",
                  "Use basic.auth.user.info, bearer.auth.token or schema.registry.ssl.*");
            }
          });
      HttpClient.Builder builder =
          HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT);
      if (settings.keySet().stream().anyMatch(key -> key.startsWith("ssl."))) {
        builder.sslContext(tls(action));
      }
      client = builder.build();
    }
    return client;
  }

  private SSLContext tls(String action) {
    try (DefaultSslEngineFactory factory = new DefaultSslEngineFactory()) {
      factory.configure(new ConfigDef().withClientSslSupport().parse(settings));
      return factory.sslContext();
    } catch (KafkaException e) {
      throw failure(
          FailureClass.CONFIG_OR_BUG,
          action,
          "has TLS settings that cannot be used: " + e.getMessage(),
          "Mend " + connection.variable() + "_CONFIG");
    }
  }

  private JsonNode parsed(byte[] body) {
    try {
      return json.readTree(body);
    } catch (IOException e) {
      return json.missingNode();
    }
  }

  private JobFailure failure(FailureClass kind, String action, String fault, String wayOut) {
    return new JobFailure(
        kind,
        connection
            .redactor()
            .apply(
                "Cannot %s: the schema registry of the connection '%s' %s. %s."
                    .formatted(action, connection.name(), fault, wayOut)));
  }

  private static String encoded(String name) {
    return URLEncoder.encode(name, UTF_8).replace("+", "%20");
  }
}
